"""The safe condensations of a source sentence. A model only chooses among them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from functools import lru_cache

from ntscot.domain.causes import stated_cause, with_cause
from ntscot.domain.cuts import Cut, safe_cuts
from ntscot.domain.dates.patterns import EXPRESSION
from ntscot.domain.dates.resolver import find_mentions
from ntscot.domain.english.names import BareName, bare_names
from ntscot.domain.english.repair import capitalised
from ntscot.domain.english.standalone import why_not_alone
from ntscot.domain.report import SourceSentence

_MIN_WORDS = 5
_MAX_VERSIONS = 48


@dataclass(frozen=True)
class Named:
    """A sentence with its bare surnames given in full, and the names that were."""

    text: str
    names: tuple[BareName, ...]


def is_safe_condensation(
    text: str, sources: Sequence[SourceSentence], day: date, known: frozenset[str] = frozenset()
) -> bool:
    """Whether `text`, as an entry for `day`, says only what its cited sentences say.

    It must be the first source after its repairs and some safe cuts. Other sources may supply a
    full name for a surname that is not `known`, and a cause that they state of the same event.
    """
    if not sources or why_not_alone(text, is_headline=True):
        return False
    base, others = sources[0], sources[1:]
    for version in condensations(base.repaired(day), day):
        named = with_full_names(version, base, known)
        is_cited = all(any(n.full_name in other.raw for other in sources) for n in named.names)
        for wording in {version, named.text if is_cited else version}:
            causes = (stated_cause(wording, other.repaired(day)) for other in others)
            if text == wording or text in (with_cause(wording, c) for c in causes if c):
                return True
    return False


@lru_cache(maxsize=2_000)
def condensations(sentence: str, day: date) -> Mapping[str, tuple[Cut, ...]]:
    """The sentence and each of its safe shortenings, with the cuts that make it."""
    versions: dict[str, tuple[Cut, ...]] = {sentence: ()}
    unexplored = [sentence]
    while unexplored and len(versions) < _MAX_VERSIONS:
        text = unexplored.pop(0)
        for shorter, cut in _shortenings(text, day):
            if shorter not in versions:
                versions[shorter] = (*versions[text], cut)
                unexplored.append(shorter)
    return versions


def with_full_names(text: str, source: SourceSentence, known: frozenset[str]) -> Named:
    found = () if source.is_title else bare_names(text, source.article.body, known)
    names = tuple(name for name in found if name.full_name)
    for name in reversed(names):
        text = text[: name.span[0]] + name.full_name + text[name.span[1] :]
    return Named(text, names)


def _shortenings(text: str, day: date) -> Iterator[tuple[str, Cut]]:
    for cut in safe_cuts(text):
        shorter = capitalised(text[: cut.start] + cut.joint + text[cut.end :])
        if cut.end == len(text):  # the full stop was inside a closing quotation
            shorter += "."
        if (
            len(shorter.split()) >= _MIN_WORDS
            and not _names_the_day(cut.removed, day)
            and not why_not_alone(shorter, is_headline=True)
        ):
            yield shorter, cut


def _names_the_day(words: str, day: date) -> bool:
    """The day is still in a repaired sentence only where it dates one part and not the whole."""
    mentions = find_mentions(words, day, [(0, len(words))]) if EXPRESSION.search(words) else []
    return any(mention.date == day for mention in mentions)
