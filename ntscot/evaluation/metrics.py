"""Alignment-based ROUGE (AR-1, AR-2) and Date F1, as docs/evaluation.md defines them."""

import string
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import pairwise
from statistics import fmean

from ntscot.evaluation.rouge import terms
from ntscot.evaluation.timelines import DatedSentences


@dataclass(frozen=True)
class Score:
    precision: float
    recall: float

    @property
    def f1(self) -> float:
        return _ratio(2 * self.precision * self.recall, self.precision + self.recall)


@dataclass(frozen=True)
class Scores:
    ar1: Score
    ar2: Score
    dates: Score

    def f1s(self) -> dict[str, float]:
        return {"ar1": self.ar1.f1, "ar2": self.ar2.f1, "date_f1": self.dates.f1}


def score(timeline: DatedSentences, reference: DatedSentences) -> Scores:
    found, wanted = _days(timeline), _days(reference)
    ar1, ar2 = map(
        Score, _shares_matched(found, wanted), _shares_matched(wanted, found), strict=False
    )
    shared = len(timeline.keys() & reference.keys())
    return Scores(ar1, ar2, Score(_ratio(shared, len(found)), _ratio(shared, len(wanted))))


def average(scores: Iterable[Scores]) -> Scores:
    """Precision and recall are averaged, so F is taken last."""
    columns = zip(*((one.ar1, one.ar2, one.dates) for one in scores), strict=True)
    return Scores(*map(_mean, columns))


def _mean(scores: Sequence[Score]) -> Score:
    return Score(fmean(one.precision for one in scores), fmean(one.recall for one in scores))


class _Day:
    def __init__(self, day: date, sentences: Sequence[str]) -> None:
        text = " ".join(sentences)
        self._day = day
        self._tokens = Counter(token for token in text.split() if token not in string.punctuation)
        unigrams = terms(text)
        self.ngrams = Counter(unigrams), Counter(map(" ".join, pairwise(unigrams)))

    def nearness(self, other: _Day) -> float:
        return 1 / (abs((self._day - other._day).days) + 1)

    def cost(self, other: _Day) -> float:
        shared = (self._tokens & other._tokens).total()
        overlap = Score(_ratio(shared, self._tokens.total()), _ratio(shared, other._tokens.total()))
        return (1 - self.nearness(other)) * (1 - overlap.f1)


def _days(timeline: DatedSentences) -> list[_Day]:
    """In order, so that the earliest partner wins a tie."""
    return [_Day(day, timeline[day]) for day in sorted(timeline)]


def _shares_matched(days: Sequence[_Day], partners: Sequence[_Day]) -> list[float]:
    """The shares of the days' unigrams and bigrams that their cheapest partners also have."""
    pairs = [(day, min(partners, key=day.cost)) for day in days if partners]
    return [
        _ratio(
            sum(a.nearness(b) * (a.ngrams[n] & b.ngrams[n]).total() for a, b in pairs),
            sum(day.ngrams[n].total() for day in days),
        )
        for n in (0, 1)
    ]


def _ratio(part: float, whole: float) -> float:
    return part / whole if whole else 0.0
