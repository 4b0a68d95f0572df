"""The days worth reading, from the text alone."""

import math
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from statistics import fmean

from ntscot.domain.candidates import Candidate, quote_openings, select_candidates
from ntscot.domain.corpus import Corpus
from ntscot.domain.english.words import content_words
from ntscot.domain.event_day import sentences_by_day
from ntscot.domain.ranking.burst import BurstIndex
from ntscot.domain.ranking.gist import Gist, gist_of
from ntscot.domain.ranking.prominence import prominence
from ntscot.domain.ranking.saliency import Tallies
from ntscot.domain.ranking.vocabulary import Vocabulary
from ntscot.domain.scoring import SCORERS, ranked
from ntscot.domain.settings import Method
from ntscot.domain.state import DateScore, Passage
from ntscot.domain.stories import (
    LATE_REPORT_DAYS,
    Story,
    as_condensed,
    rank_stories,
    retold,
    tell_one_event,
)

_NEARLY_AS_GOOD = 0.4
SUFFICIENT_EVIDENCE = 2
# Added to the fitted prominence where articles have titles. Most of those in the fit have none.
_BURST_WEIGHT = 1.6
_COVERAGE_WEIGHT = 0.5
_READABLE_WORDS = 22
_PRICE_OF_LENGTH = 0.02
_LEADING_STORIES = 5


@dataclass(frozen=True)
class ListedDay:
    """A day with its stories, best first. If its main one `retells` another day's, it has none.

    If it `needs_model`, its evidence is too weak for a quotation that no model has read.
    `read_count` counts its passages that earlier rounds have read.
    """

    score: DateScore
    stories: list[Story]
    gist: Gist
    retells: Story | None = None
    needs_model: bool = False
    read_count: int = 0

    def passage(self, story: Story) -> Passage:
        return _passage(story.candidate, self.score.prominence, self.gist)


def listed_days(
    corpus: Corpus, method: Method, pinned: Collection[date] = ()
) -> Iterator[ListedDay]:
    """Best first. A pinned day is listed with its stories however low it ranks."""
    days = _score_days(corpus, method, pinned)
    late = _late_reports({day: one.stories for day, one in days.items()}, method.event_window)
    told: list[Story] = []
    for day in sorted(days.values(), key=lambda one: (-one.score.score, one.score.day)):
        score, found = day.score, day.stories
        rivals = [story for story in told if abs((story.candidate.day - score.day).days) <= 366]
        rivals += [late[score.day]] if score.day in late else []
        fresh = [story for story in found if not retold(story, rivals, method.event_window)]
        # A day whose main story belongs to another gives up its place.
        has_own = fresh and fresh[0].score >= found[0].score - _NEARLY_AS_GOOD
        if has_own or score.day in pinned:
            fresh = fresh or found
            if method.wording in {"condensed", "generated"}:
                fresh = as_condensed(fresh, day.gist, corpus.keywords)
            told += fresh[:_LEADING_STORIES]
            yield replace(day, stories=fresh)
        else:
            yield replace(day, stories=[], retells=retold(found[0], rivals, method.event_window))


def _score_days(corpus: Corpus, method: Method, pinned: Collection[date]) -> dict[date, ListedDay]:
    """Score the pinned days, and a bounded number of the most salient others that have evidence."""
    scorer, weights = SCORERS[method.scorer], method.fitted
    by_day, tallies = corpus.index(sentences_by_day), corpus.index(Tallies)
    get_saliency = scorer.saliency(corpus, (), weights)
    saliency = {day: get_saliency(day) for day in (*by_day, *pinned) if method.covers(day)}
    titled_share = fmean([bool(report.article.title) for report in corpus.on_topic] or [0])
    coverage = {
        day: titled_share * _COVERAGE_WEIGHT * math.log1p(tallies.get_coverage(day))
        for day in saliency
    }
    min_evidence = 1 if method.wording == "grounded" else SUFFICIENT_EVIDENCE
    days: dict[date, ListedDay] = {}
    for day in sorted(saliency, key=lambda day: (-saliency[day] - 2 * coverage[day], day)):
        if len(days) >= 4 * method.dates + 20 and day not in pinned:
            continue
        candidates = select_candidates(by_day.get(day, []), day)
        evidence = count_evidence(candidates)
        if day in pinned:
            candidates = candidates or quote_openings(corpus.on_topic, day)
            evidence = SUFFICIENT_EVIDENCE * bool(candidates)
        if evidence < min_evidence:
            continue
        words = corpus.index(Vocabulary).words_of(day, candidates, method.sentences)
        gist, bursts = (
            gist_of(words, weights.word),
            corpus.index(BurstIndex).find_bursts(day, words),
        )
        eve = day - timedelta(day > date.min)
        is_morning_after = saliency.get(eve, -math.inf) > saliency[day]
        best, *_ = stories = rank_stories(candidates, gist, bursts, corpus, is_morning_after)
        features = prominence(candidates, words, bursts, corpus.keywords)
        fitted = weights.prominence.dot(features) + coverage[day] - _shortcoming(best)
        fitted += titled_share * _BURST_WEIGHT * features.burst
        alike = (story for story in stories if story is best or tell_one_event(best, story))
        size = scorer.prominence([_passage(story.candidate, fitted, {}) for story in alike])
        (score,) = ranked(saliency, {day: size}, method.alpha)
        days[day] = ListedDay(score, stories, gist, needs_model=evidence < SUFFICIENT_EVIDENCE)
    return days


def count_evidence(candidates: Sequence[Candidate]) -> int:
    """A sound sentence is sufficient. Otherwise, count the timely articles that report the day."""
    if any(candidate.is_sound for candidate in candidates):
        return SUFFICIENT_EVIDENCE
    timely = (
        c for c in candidates if (c.source.article.published - c.day).days <= LATE_REPORT_DAYS
    )
    return len({candidate.source.origin for candidate in timely})


def _shortcoming(best: Story) -> float:
    """A day is only as good as the entry that it would get."""
    excess = max(0, len(best.entry.split()) - _READABLE_WORDS)
    return _PRICE_OF_LENGTH * excess


def _passage(candidate: Candidate, prominence: float, gist: Gist) -> Passage:
    source = candidate.source
    start, end = (0, 0) if source.is_title else source.span
    return Passage(
        article_id=source.article.id,
        start=start,
        end=end,
        includes_headline=source.is_title,
        day=candidate.day,
        prominence=prominence,
        gist={word: gist[word] for word in sorted(content_words(candidate.text)) if word in gist},
    )


def _late_reports(stories: dict[date, list[Story]], window: int) -> dict[date, Story]:
    """For each day whose best story is undated and retells an earlier day's, that earlier story."""
    late = {}
    for day, (story, *_) in stories.items():
        if not story.candidate.states_its_day:
            dated = (s for s in _leading_before(day, stories) if s.candidate.states_its_day)
            if first := retold(story, dated, window):
                late[day] = first
    return late


def _leading_before(day: date, stories: dict[date, list[Story]]) -> Sequence[Story]:
    return [found[0] for d, found in stories.items() if 0 < (day - d).days <= LATE_REPORT_DAYS]
