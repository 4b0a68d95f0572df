"""Where and when the articles use each word."""

import math
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import date
from functools import partial

from ntscot.domain.candidates import Candidate
from ntscot.domain.corpus import Corpus
from ntscot.domain.english.deeds import is_deed
from ntscot.domain.english.grammar import FUNCTION_WORDS
from ntscot.domain.english.words import WORD, content_words, stem
from ntscot.domain.ranking.features import Word
from ntscot.domain.report import Report, SourceSentence

_OPENING_CHARS = 1500
_LONGEST_SENTENCE = 800
# A word's share of a few articles is pulled towards its share of all, by this many articles.
_SMOOTHING = 3

Text = tuple[float, Iterable[str]]


class Vocabulary:
    def __init__(self, corpus: Corpus) -> None:
        self._days: list[int] = []
        self._used_on: dict[str, list[int]] = defaultdict(list)
        self._published: dict[int, list[tuple[Report, tuple[str, ...]]]] = defaultdict(list)
        self._naming: dict[date, list[tuple[Report, SourceSentence]]] = defaultdict(list)
        for report in corpus.on_topic:
            if not report.is_copy:
                self._add(report)

    def words_of(self, day: date, candidates: Sequence[Candidate], asked: int) -> dict[str, Word]:
        """The features of each word of a day's candidates, where `asked` sentences are wanted."""
        n, naming = day.toordinal(), self._naming.get(day, [])
        said = [(report, s, content_words(s.raw)) for report, s in naming]
        around = [*self._published.get(n, ()), *self._published.get(n + 1, ())]
        uses = _earliest_uses(candidates)
        pool = partial(_Pool, set(uses))
        rivals = pool((c.weight, content_words(c.text)) for c in candidates)
        mentions = pool((report.focus, words) for report, _, words in said)
        recollections = pool(
            (report.focus, words)
            for report, _, words in said
            if (report.article.published - day).days > 1
        )
        chronologies = pool(
            (1, words)
            for report, s, words in said
            if (label := report.chronicles(s)) and label.date == day
        )
        headlines = pool((report.focus, _headline(report)) for report, _ in around)
        coverage = pool((report.focus, words) for report, words in around)
        return {
            word: Word(
                bias=1,
                in_candidates=rivals.root_share(word),
                in_mentions=mentions.root_share(word),
                in_recollections=recollections.root_share(word),
                in_chronologies=chronologies.root_share(word),
                in_headlines=headlines.root_share(word),
                in_coverage=coverage.root_share(word),
                in_month_before=self._root_share(word, n - 30, n - 1),
                in_months_after=self._root_share(word, n + 2, n + 60),
                commonness=self._commonness(word),
                mentions=math.log1p(mentions.weights.get(word, 0)),
                is_number=word[0].isdigit(),
                is_deed=is_deed(spelling),
                lateness=min(1, position / 200),
                sentences_asked=math.log(asked),
                rival_candidates=math.log1p(rivals.total),
                has_chronology=chronologies.total > 0,
            )
            for word, (position, spelling) in uses.items()
        }

    def _add(self, report: Report) -> None:
        day = report.article.published.toordinal()
        self._days.append(day)
        words, used_on = tuple(_opening(report)), self._used_on
        self._published[day].append((report, words))
        for word in words:
            used_on[word].append(day)
        for sentence in report.datable:
            start, end = sentence.span
            if sentence.mentions and not sentence.is_furniture and end - start < _LONGEST_SENTENCE:
                for named in {m.date for m in sentence.mentions if not m.in_dateline}:
                    self._naming[named].append((report, sentence))

    def _commonness(self, word: str) -> float:
        return len(self._used_on.get(word, ())) / len(self._days)

    def _root_share(self, word: str, first: int, last: int) -> float:
        uses = _count(self._used_on.get(word, ()), first, last)
        prior = _SMOOTHING * self._commonness(word)
        return math.sqrt((uses + prior) / (_count(self._days, first, last) + _SMOOTHING))


class _Pool:
    def __init__(self, wanted: set[str], texts: Iterable[Text]) -> None:
        self.total = 0.0
        self.weights: dict[str, float] = defaultdict(float)
        for weight, words in texts:
            self.total += weight
            for word in wanted.intersection(words):
                self.weights[word] += weight

    def root_share(self, word: str) -> float:
        return math.sqrt(self.weights.get(word, 0) / (self.total + 0.5))


def _count(days: Sequence[int], first: int, last: int) -> int:
    return bisect_right(days, last) - bisect_left(days, first)


def _top(report: Report) -> list[SourceSentence]:
    """The lead, and any headings above it."""
    return [s for s in report.datable[:10] if not s.position and not s.is_furniture]


def _headline(report: Report) -> set[str]:
    return content_words(" ".join([report.article.title, *(s.raw[:400] for s in _top(report))]))


def _opening(report: Report) -> set[str]:
    start = next((sentence.span[0] for sentence in _top(report)), 0)
    article = report.article
    return content_words(f"{article.title} {article.body[start : start + _OPENING_CHARS]}")


def _earliest_uses(candidates: Iterable[Candidate]) -> dict[str, tuple[int, str]]:
    uses = sorted(
        (word.start(), word[0])
        for candidate in candidates
        for word in WORD.finditer(candidate.text)
        if word[0].lower() not in FUNCTION_WORDS
    )
    return {stem(spelling): (position, spelling) for position, spelling in reversed(uses)}
