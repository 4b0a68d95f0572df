"""The sentences of an article that could stand in a timeline, each with its day."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property

from ntscot.domain.english.standalone import CONTENT_REASONS, why_not_alone
from ntscot.domain.event_day import event_day, get_past_mentions
from ntscot.domain.faults import (
    GRAMMAR_PENALTY,
    Fault,
    foreign_faults,
    reading_faults,
    relevance_faults,
)
from ntscot.domain.news import news_faults
from ntscot.domain.report import Report, SourceSentence
from ntscot.domain.state import Summary
from ntscot.domain.timeline import Sentence

# Below this a sentence is background or a passing mention, and would only pad a timeline.
MIN_WEIGHT = 0.15
_MIN_WEAK_WEIGHT = 1e-4
_MIN_SENTENCE_WORDS = 3
_CANDIDATES_PER_DAY = 60


@dataclass(frozen=True)
class Candidate:
    """`weight` is how well the sentence, taken alone, reports an event of the topic on `day`."""

    source: SourceSentence
    day: date
    faults: tuple[Fault, ...]

    @cached_property
    def weight(self) -> float:
        return math.prod(factor for _, factor in self.faults)

    @cached_property
    def text(self) -> str:
        return self.source.repaired(self.day)

    @cached_property
    def states_its_day(self) -> bool:
        return any(mention.date == self.day for mention in get_past_mentions(self.source))

    @property
    def is_sound(self) -> bool:
        return self.weight >= MIN_WEIGHT

    @property
    def quoted(self) -> Summary:
        sentence = Sentence(text=self.text, origin="quoted", citations=[self.source.citation])
        return Summary(day=self.day, sentence=sentence)


def assess(
    report: Report, sentence: SourceSentence, day: date, min_weight: float = MIN_WEIGHT
) -> Candidate:
    """Collect the sentence's faults, until they take its weight below `min_weight`."""
    faults, weight = [], 1.0
    for reason, factor in _faults(report, sentence, day):
        if factor < 1:
            faults.append((reason, factor))
        if (weight := weight * factor) < min_weight:
            break
    return Candidate(sentence, day, tuple(faults))


def select_candidates(
    sentences: Sequence[tuple[Report, SourceSentence]], day: date
) -> list[Candidate]:
    """Return the day's sound candidates, best first, or its weak ones if none is sound."""
    for min_weight in (MIN_WEIGHT, _MIN_WEAK_WEIGHT):
        assessed = (assess(report, sentence, day, min_weight) for report, sentence in sentences)
        if candidates := [one for one in assessed if one.weight >= min_weight]:
            return sorted(candidates, key=lambda one: -one.weight)[:_CANDIDATES_PER_DAY]
    return []


def quote_openings(reports: Iterable[Report], day: date) -> list[Candidate]:
    """Return the opening of each article published on `day`, for a day that is pinned."""
    return [
        Candidate(opening, day, (("is the only text of a pinned day", _MIN_WEAK_WEIGHT),))
        for report in reports
        if report.article.published == day
        for opening in [report.headline or report.first(1)[0]]
    ]


def as_candidate(report: Report, sentence: SourceSentence) -> Candidate | None:
    day = event_day(sentence)
    candidate = assess(report, sentence, day) if day else None
    return candidate if candidate and candidate.is_sound else None


def rank_candidates(report: Report, sentences: Iterable[SourceSentence]) -> list[Candidate]:
    """Return the sound ones of a report's `sentences`, best first."""
    found = filter(None, (as_candidate(report, sentence) for sentence in sentences))
    return sorted(found, key=lambda candidate: -candidate.weight)


def _faults(report: Report, sentence: SourceSentence, day: date) -> Iterator[Fault]:
    """Cheapest first, since most sentences are ruled out early."""
    if event_day(sentence) != day:
        yield "names the day only in a subordinate clause", GRAMMAR_PENALTY
    yield from relevance_faults(report, sentence, day)
    text = sentence.repaired(day)
    if not sentence.is_english:
        yield from foreign_faults(sentence, text)
        return
    if len(text.split()) < _MIN_SENTENCE_WORDS:
        yield "is a fragment", 0
    if reason := why_not_alone(text, sentence.is_headline):
        yield reason, 0 if reason in CONTENT_REASONS else GRAMMAR_PENALTY
    yield from news_faults(report, sentence, day, text)
    yield from reading_faults(report, sentence, day, text)
