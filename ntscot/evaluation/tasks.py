"""All that the system is told about a reference."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from statistics import fmean

from ntscot.domain.articles import Article
from ntscot.domain.errors import InputError
from ntscot.domain.settings import Settings
from ntscot.evaluation.dataset import Topic


@dataclass(frozen=True)
class Task:
    subject: str
    settings: Settings

    def within_span(self, articles: Iterable[Article]) -> list[Article]:
        return [article for article in articles if self.settings.covers(article.published)]


def tasks_for(topic: Topic, settings: Settings, margin: int | None = None) -> list[Task]:
    """One for each reference. `margin` is the days by which its span is widened each way."""
    margin = topic.usual_margin if margin is None else margin
    keywords = topic.keywords()
    try:
        return [
            Task(
                topic.name.replace("_", " "),
                settings.changed(
                    keywords=keywords,
                    dates=len(reference),
                    sentences=max(1, round(fmean(map(len, reference.values())))),
                    start=_moved(min(reference), -margin),
                    end=_moved(max(reference), margin),
                ),
            )
            for reference in topic.references
        ]
    except InputError as error:
        raise InputError(f"A reference of {topic.name} is too long: {error}") from None


def _moved(day: date, days: int) -> date:
    return date.fromordinal(min(max(day.toordinal() + days, 1), date.max.toordinal()))
