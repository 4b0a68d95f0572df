"""Term bursts: the words that a day's coverage uses far more than the days before it did."""

import heapq
import math
from collections import defaultdict
from collections.abc import Iterable, Mapping
from datetime import date
from typing import NamedTuple

from ntscot.domain.corpus import Corpus
from ntscot.domain.english.words import content_words
from ntscot.domain.event_day import sentences_by_day

# The weight of each day's articles, by its offset in days.
_BASELINE_WINDOW = {-offset: 0.8 ** (offset - 1) for offset in range(1, 15)}
_EVENT_WINDOW = {0: 1.0, 1: 0.5}
_FOLLOW_UP_WINDOW = {offset: 0.85 ** (offset - 1) for offset in range(1, 15)}
# The baseline is smoothed with this many articles at the corpus's rate.
_PRIOR_ARTICLE_COUNT = 4
# Every term of a candidate occurs in its own article, which is no evidence.
_OWN_ARTICLE_COUNT = 0.8
_SCORED_TERM_COUNT = 5


class TermBursts(NamedTuple):
    """Poisson log-likelihood ratios by term, for the day's coverage and for what follows it."""

    event: Mapping[str, float]
    follow_up: Mapping[str, float]


def score_burst(text: str, bursts: Mapping[str, float]) -> float:
    """Return the log of the summed bursts of the strongest terms of `text`."""
    scores = (bursts.get(term, 0) for term in content_words(text))
    return math.log1p(sum(heapq.nlargest(_SCORED_TERM_COUNT, scores)))


class BurstIndex:
    """Relevance-weighted article counts by term and day (as an ordinal)."""

    def __init__(self, corpus: Corpus) -> None:
        self._article_counts: dict[int, float] = defaultdict(float)
        self._term_counts: dict[int, dict[str, float]] = {}
        self._corpus_counts: dict[str, float] = defaultdict(float)
        for day, sentences in corpus.index(sentences_by_day).items():
            terms_by_article: dict[str, set[str]] = defaultdict(set)
            for report, sentence in sentences:
                terms_by_article[report.article.id] |= content_words(sentence.raw)
            counts = self._term_counts[day.toordinal()] = defaultdict(float)
            for article_id, terms in terms_by_article.items():
                weight = corpus.reports[article_id].focus
                self._article_counts[day.toordinal()] += weight
                for term in terms:
                    counts[term] += weight
                    self._corpus_counts[term] += weight
        self._total_count = math.fsum(self._article_counts.values()) or 1

    def find_bursts(self, day: date, terms: Iterable[str]) -> TermBursts:
        terms = set(terms)
        baseline_size, baseline = self._count_terms(day, _BASELINE_WINDOW, terms)
        rates = {
            term: (baseline[term] + _PRIOR_ARTICLE_COUNT * count / self._total_count)
            / (baseline_size + _PRIOR_ARTICLE_COUNT)
            for term in terms
            if (count := self._corpus_counts.get(term))
        }

        def score_window(window: Mapping[int, float], own_count: float) -> dict[str, float]:
            size, counts = self._count_terms(day, window, terms)
            return {
                term: _get_log_likelihood_ratio(counts[term] - own_count, rate * size)
                for term, rate in rates.items()
            }

        return TermBursts(
            score_window(_EVENT_WINDOW, _OWN_ARTICLE_COUNT), score_window(_FOLLOW_UP_WINDOW, 0)
        )

    def _count_terms(
        self, day: date, window: Mapping[int, float], terms: set[str]
    ) -> tuple[float, dict[str, float]]:
        size, counts = 0.0, defaultdict[str, float](float)
        for offset, weight in window.items():
            if day_counts := self._term_counts.get(ordinal := day.toordinal() + offset):
                size += weight * self._article_counts[ordinal]
                for term in terms & day_counts.keys():
                    counts[term] += weight * day_counts[term]
        return size, counts


def _get_log_likelihood_ratio(observed: float, expected: float) -> float:
    if observed <= expected:
        return 0
    return observed * math.log(observed / expected) - (observed - expected)
