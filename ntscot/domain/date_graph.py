"""The associated date graph (paper, section 3.2.1)."""

from collections.abc import Iterable, Iterator
from datetime import date
from typing import NamedTuple

from ntscot.domain.report import Report


class Edge(NamedTuple):
    """From an article's day of publication to a day that it points at."""

    report: Report
    target: date

    @property
    def source(self) -> date:
        return self.report.article.published


def text_edges(reports: Iterable[Report]) -> Iterator[Edge]:
    """Each article's loop, and an edge to each day that its sentences with a keyword mention."""
    for report in reports:
        yield Edge(report, report.article.published)
        if report.keyword_positions:
            days = (m.date for s in report.datable if s.has_keyword for m in s.mentions)
            yield from (Edge(report, day) for day in dict.fromkeys(days))


def summary_edges(summaries: Iterable[tuple[Report, date]]) -> Iterator[Edge]:
    distinct = {(report.article.id, day): report for report, day in summaries}
    return (Edge(report, day) for (_, day), report in distinct.items())
