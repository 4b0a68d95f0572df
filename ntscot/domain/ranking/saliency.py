"""A day's features in the associated date graph."""

import math
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from datetime import date
from typing import Self

from ntscot.domain.corpus import Corpus
from ntscot.domain.date_graph import Edge
from ntscot.domain.ranking.features import Saliency
from ntscot.domain.report import Report

_LEAD_SENTENCES = 2
_WEEKS_LATER = range(7, 45)
_SHORTEST_CHRONOLOGY = 5
_SATURDAY = 5


class Tallies:
    """Days are ordinals here, so that the calendar's first and last days have neighbours."""

    def __init__(self, corpus: Corpus) -> None:
        self._published: dict[int, float] = defaultdict(float)
        self._mentions: Counter[int] = Counter()
        self._citing: dict[int, dict[str, int]] = defaultdict(dict)
        self._mentioned_on: dict[int, set[int]] = defaultdict(set)
        self._foreseeing: dict[int, set[str]] = defaultdict(set)
        self._recalling: dict[int, dict[str, float]] = defaultdict(dict)
        self._chronologies: list[tuple[set[int], float]] = []
        for report in corpus.on_topic:
            if not report.is_copy:
                self._add(report)
        self._cited = {day: len(articles) for day, articles in self._citing.items()}
        self._listed, self._unlisted, self._spanning = self._count_listings()

    def with_edges(self, summaries: Iterable[Edge]) -> Self:
        added: dict[int, dict[str, int]] = defaultdict(dict)
        for edge in summaries:
            # Most summaries only repeat an edge that the text has given.
            if edge.report.focus and not edge.report.is_copy and edge.target != edge.source:
                day, source = edge.target.toordinal(), edge.source.toordinal()
                if source not in self._mentioned_on.get(day, ()):
                    added[day][edge.report.article.id] = source
        citing = {day: self._citing.get(day, {}) | articles for day, articles in added.items()}
        tallies = copy(self)
        tallies._citing = self._citing | citing
        tallies._cited = self._cited | {day: len(articles) for day, articles in citing.items()}
        return tallies

    def get_coverage(self, day: date) -> float:
        """Return the relevance-weighted count of the independent articles published on `day`."""
        return self._published.get(day.toordinal(), 0)

    def features(self, of: date) -> Saliency:
        day, log = of.toordinal(), math.log1p
        published, cited = self._published, self._cited
        spanning = self._spanning.get(day, 0) + 0.5
        return Saliency(
            published=log(published.get(day, 0)),
            published_day_before=log(published.get(day - 1, 0)),
            published_day_after=log(published.get(day + 1, 0)),
            published_that_quarter=log(
                _total(published, day - 45, day - 8) + _total(published, day + 8, day + 45)
            ),
            citing=log(cited.get(day, 0)),
            citing_on_the_day=log(list(self._citing.get(day, {}).values()).count(day)),
            citing_day_before=log(cited.get(day - 1, 0)),
            citing_week_before=log(_total(cited, day - 7, day - 2)),
            citing_week_after=log(_total(cited, day + 2, day + 7)),
            mentions=log(self._mentions[day]),
            days_that_mention=log(len(self._mentioned_on.get(day, ()))),
            leads_that_foresee=log(len(self._foreseeing.get(day, ()))),
            recalled_weeks_later=log(sum(self._recalling.get(day, {}).values())),
            is_weekend=of.weekday() >= _SATURDAY,
            listed=self._listed.get(day, 0) / spanning,
            unlisted=self._unlisted.get(day, 0) / spanning,
        )

    def _add(self, report: Report) -> None:
        id, source = report.article.id, report.article.published.toordinal()
        self._published[source] += report.focus**2
        for sentence in report.datable:
            for mention in () if sentence.is_furniture else sentence.mentions:
                if mention.in_dateline:
                    continue
                day = mention.date.toordinal()
                self._mentions[day] += 1
                self._mentioned_on[day].add(source)
                if sentence.has_keyword:
                    self._citing[day][id] = source
                if day > source and sentence.position < _LEAD_SENTENCES:
                    self._foreseeing[day].add(id)
                if source - day in _WEEKS_LATER:
                    self._recalling[day][id] = report.focus
        if len(listed := report.chronicled_days) >= _SHORTEST_CHRONOLOGY:
            self._chronologies.append(({day.toordinal() for day in listed}, report.focus))

    def _count_listings(self) -> tuple[dict[int, float], ...]:
        """A chronology that lists every day says little for any of them."""
        listed, unlisted, spanning = (defaultdict[int, float](float) for _ in range(3))
        known = sorted({*self._published, *self._mentions})
        for days, focus in self._chronologies:
            spanned = _between(known, min(days), max(days))
            choosiness = math.log(max(1, len(spanned) / len(days)))
            for day in spanned:
                spanning[day] += focus
                listed[day] += focus * choosiness * (day in days)
                unlisted[day] += focus * (day not in days)
        return listed, unlisted, spanning


def _total(by_day: Mapping[int, float], first: int, last: int) -> float:
    return sum(filter(None, map(by_day.get, range(first, last + 1))))


def _between(days: Sequence[int], first: int, last: int) -> Sequence[int]:
    return days[bisect_left(days, first) : bisect_right(days, last)]
