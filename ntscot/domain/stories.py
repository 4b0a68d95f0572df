"""One day's candidate sentences, ranked, and whether they retell another day's."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from ntscot.domain.brevity import by_preference
from ntscot.domain.candidates import Candidate
from ntscot.domain.clusters import could_retell
from ntscot.domain.corpus import Corpus
from ntscot.domain.english.clauses import main_clause
from ntscot.domain.english.repair import SPELLED_DATE
from ntscot.domain.english.words import Vector, content_words, dot, stem, unit_vector
from ntscot.domain.event_day import get_term_rarity
from ntscot.domain.keywords import Keywords
from ntscot.domain.ranking.burst import TermBursts, score_burst
from ntscot.domain.ranking.gist import Gist, worth

_SAME_STORY = 0.25
_RETOLD = 0.3
_RETOLD_LATE = 0.5
_REPEATED = 0.7
# A timeline lists deeds before remarks on them.
_SPEECH_FACTOR = 0.6
_REPORTS_SPEECH = re.compile(r"^[^,]{0,70}\b(?:said|says?|told|tells|warn(?:s|ed))\b|\bsays?$")
# Nothing has checked that it reports an event, so even an English headline comes first.
_NOT_ENGLISH = 0.3
# An undated lead on the day after a bigger one often reports that day's event.
_MAYBE_LATE = 0.4
# Later sentences take the lead as read in more ways than rules can find.
_MAY_NEED_ITS_LEAD = 0.65
# Not fitted: overlap with a reference cannot show that a sentence misleads.
_PRICE_OF_DOUBT = 0.7
# Of a word too many. Condensed entries give up some overlap to average 22 words.
_QUOTED_PRICE = 0.04
_CONDENSED_PRICE = 0.09
_EVENT_BURST_WEIGHT = 1.3
_FOLLOW_UP_BURST_WEIGHT = 0.5
_CONDENSED_STORIES = 8
# An undated lead may come this long after its event.
LATE_REPORT_DAYS = 6


@dataclass(frozen=True)
class Story:
    """`entry` is the candidate as it would stand in the timeline, and `score` its merit there."""

    candidate: Candidate
    vector: Vector
    weight: float
    entry: str
    burst: float = 0
    price_of_length: float = _QUOTED_PRICE
    score: float = 0

    def merit(self, gist: Gist) -> float:
        doubt = _PRICE_OF_DOUBT * math.log(self.weight)
        return worth(self.entry, gist, self.price_of_length) + self.burst + doubt


def rank_stories(
    candidates: Sequence[Candidate],
    gist: Gist,
    bursts: TermBursts,
    corpus: Corpus,
    is_morning_after: bool,
) -> list[Story]:
    stories: dict[str, Story] = {}
    rarity = corpus.index(get_term_rarity)
    for candidate in candidates:
        weight, text = candidate.weight, candidate.text
        report = corpus.reports[candidate.source.article.id]
        if _REPORTS_SPEECH.search(text):
            weight *= _SPEECH_FACTOR
        if is_morning_after and not candidate.states_its_day:
            weight *= _MAYBE_LATE
        if not candidate.source.is_english:
            weight *= _NOT_ENGLISH
        if candidate.source.position and not report.chronicles(candidate.source):
            weight *= _MAY_NEED_ITS_LEAD
        burst = _EVENT_BURST_WEIGHT * score_burst(text, bursts.event)
        burst += _FOLLOW_UP_BURST_WEIGHT * score_burst(text, bursts.follow_up)
        stories.setdefault(text, Story(candidate, _vector(text, rarity), weight, text, burst))
    return _best_first(stories.values(), gist)


def as_condensed(stories: Sequence[Story], gist: Gist, keywords: Keywords) -> list[Story]:
    """Reordered by their best condensations. Only the first few: condensing is slow."""
    leading = [
        replace(story, entry=by_preference(story.candidate, keywords, gist)[0])
        for story in stories[:_CONDENSED_STORIES]
    ]
    both = [*leading, *stories[_CONDENSED_STORIES:]]
    return _best_first((replace(story, price_of_length=_CONDENSED_PRICE) for story in both), gist)


def retold(story: Story, others: Iterable[Story], window: int) -> Story | None:
    """The story of another day that this one tells again."""
    return next((other for other in others if _retells(story, other, window)), None)


def tell_one_event(one: Story, other: Story) -> bool:
    clause = main_clause(one.candidate.text)
    has_its_verb = clause and not clause.reports_speech and stem(clause.verb) in other.vector
    return bool(has_its_verb) or dot(one.vector, other.vector) >= _SAME_STORY


def _retells(one: Story, other: Story, window: int) -> bool:
    first, second = one.candidate, other.candidate
    apart, likeness = abs((first.day - second.day).days), dot(one.vector, other.vector)
    if first.states_its_day and second.states_its_day:
        # Two that name their own days must be nearly alike, and if far apart, one must look back.
        looks_back = max((c.source.article.published - c.day).days for c in (first, second)) > 1
        is_near = apart <= window or looks_back
        return is_near and likeness >= _REPEATED and could_retell(first.text, second.text)
    if apart <= window and first.source.article.id == second.source.article.id:
        return True
    if apart > max(window, LATE_REPORT_DAYS):
        return False
    needed = _RETOLD if apart <= window else _RETOLD_LATE
    return likeness >= needed and could_retell(first.text, second.text)


def _best_first(stories: Iterable[Story], gist: Gist) -> list[Story]:
    scored = (replace(story, score=story.merit(gist)) for story in stories)
    return sorted(scored, key=lambda story: -story.score)


def _vector(text: str, rarity: Vector) -> Vector:
    return unit_vector(
        {word: rarity.get(word, 1) for word in content_words(SPELLED_DATE.sub("", text))}
    )
