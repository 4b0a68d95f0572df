"""Event clusters (paper, section 3.2.2)."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from itertools import chain

from ntscot.domain.english.deeds import are_synonyms
from ntscot.domain.english.grammar import QUALIFIER, main_verb
from ntscot.domain.english.repair import SPELLED_DATE
from ntscot.domain.english.words import content_words, numbers, share_within
from ntscot.domain.state import Cluster, Reading, Summary

_ONE_MORE = re.compile(r"\b(?:second|third|fourth|fifth|[Aa]nother|again|further|more(?! than))\b")
_PLAINLY_SAME = 0.8
_SAME_WITH_ITS_VERB = 0.6
_PLAINLY_DIFFERENT = 0.5
# One story's successive steps read alike, so reports of different days must be much closer.
_PLAINLY_DIFFERENT_DAYS = 0.75


def representative_day(days: Iterable[date]) -> date:
    """Eq. 1: the most frequent day. Reports follow their event, so a tie goes to the earliest."""
    counts = Counter(days)
    return min(counts, key=lambda day: (-counts[day], day))


def cluster(days: Mapping[int, date], same_event: Iterable[tuple[int, int]]) -> list[Cluster]:
    """Group the summaries, given by position and day, that same-event links connect."""
    parent = {member: member for member in days}

    def root(member: int) -> int:
        while parent[member] != member:
            parent[member] = parent[parent[member]]
            member = parent[member]
        return member

    for first, second in same_event:
        parent[root(first)] = root(second)
    groups = defaultdict(list)
    for member in sorted(days):
        groups[root(member)].append(member)
    return [
        Cluster(day=representative_day(days[member] for member in members), members=members)
        for members in groups.values()
    ]


def one_each(readings: Sequence[Reading]) -> list[Cluster]:
    """The clusters before any pair has been judged."""
    return cluster({n: r.summary.day for n, r in enumerate(readings) if r.summary}, same_event=[])


def most_central(summaries: Sequence[Summary]) -> Summary:
    """The one whose words the others share most."""
    words = [content_words(summary.sentence.text) for summary in summaries]
    uses = Counter(chain(*words))
    shared = [sum(uses[word] - 1 for word in own) / math.sqrt(len(own) or 1) for own in words]
    return summaries[shared.index(max(shared))]


def plain_verdict(first: Summary, second: Summary, similarity: float) -> bool | None:
    """Whether two summaries report one event, where that needs no judge."""
    one, other = first.sentence.text, second.sentence.text
    if first.day == second.day:
        if similarity < _PLAINLY_DIFFERENT:
            return False
        shared = share_within(*sorted((content_words(one), content_words(other)), key=len))
        same_verb = main_verb(one) == main_verb(other) != ""
        needed = _SAME_WITH_ITS_VERB if same_verb else _PLAINLY_SAME
        alike = shared >= 0.5 and similarity >= needed
        return True if alike and QUALIFIER.findall(one) == QUALIFIER.findall(other) else None
    return None if similarity >= _PLAINLY_DIFFERENT_DAYS and could_retell(one, other) else False


def could_retell(one: str, other: str) -> bool:
    """A new verb or a new figure on another day is a development, however alike the rest is."""
    one, other = SPELLED_DATE.sub("", one), SPELLED_DATE.sub("", other)
    verbs = [verb for text in (one, other) if (verb := main_verb(text))]
    figures_differ = numbers(one) - numbers(other) and numbers(other) - numbers(one)
    is_one_more = set(_ONE_MORE.findall(one)) != set(_ONE_MORE.findall(other))
    return (len(verbs) < 2 or are_synonyms(*verbs)) and not figures_differ and not is_one_more
