"""Fast searches. A pattern that cannot start with a literal is tried at every character."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter

_BASE_LETTERS = {
    letter: unicodedata.normalize("NFD", letter)[0]
    for letter in map(chr, (*range(ord("a"), ord("z") + 1), *range(0xE0, 0x180)))
}
# With those that `re.IGNORECASE` takes for the same letter, though `lower` does not.
_FOLDS = {
    **{letter: base.lower() for letter, base in _BASE_LETTERS.items() if letter != base},
    **{"ı": "i", "ſ": "s", "ς": "σ", "µ": "μ"},
}
_FOLDABLE = re.compile(f"[{''.join(_FOLDS)}]")


def _accented_forms() -> dict[str, str]:
    forms: dict[str, str] = defaultdict(str)
    for letter, base in _BASE_LETTERS.items():
        forms[base] += letter
    return {letter: f"[{group}]" for group in forms.values() for letter in group}


_ANY_ACCENT = _accented_forms()


def with_any_accents(text: str) -> str:
    """As a pattern."""
    return "".join(_ANY_ACCENT.get(letter.lower()) or re.escape(letter) for letter in text)


def lowered(text: str) -> str:
    """At the same length: İ is the one letter that is longer in lower case."""
    return text.replace("İ", "I").lower()


def folded(text: str) -> str:
    """In lower case and without accents, at the same length."""
    text = lowered(text)
    return text if text.isascii() else _FOLDABLE.sub(lambda letter: _FOLDS[letter[0]], text)


def _occurrences(words: Iterable[str], text: str) -> list[int]:
    found = []
    for word in words:
        position = -1
        while (position := text.find(word, position + 1)) >= 0:
            found.append(position)
    return sorted(found)


@dataclass(frozen=True)
class Clued:
    """A pattern that is tried only where one of its `clues` is: every match starts with one."""

    pattern: re.Pattern[str]
    clues: frozenset[str]
    ignores_case: bool = False

    def finditer(self, text: str) -> Iterator[re.Match[str]]:
        end = 0
        for start in _occurrences(self.clues, folded(text) if self.ignores_case else text):
            if start >= end and (match := self.pattern.match(text, start)):
                end = match.end()
                yield match

    def search(self, text: str) -> re.Match[str] | None:
        return next(self.finditer(text), None)

    def removed_from(self, text: str) -> str:
        edges = [0, *(edge for match in self.finditer(text) for edge in match.span()), len(text)]
        return "".join(map(text.__getitem__, map(slice, edges[::2], edges[1::2], strict=False)))


def clued(pattern: str, *clues: str) -> Clued:
    return Clued(re.compile(pattern), frozenset(clues))


def caseless_clued(pattern: str, *clues: str) -> Clued:
    return Clued(re.compile(pattern, re.IGNORECASE), frozenset(map(folded, clues)), True)


def last_words(text: str, count: int) -> str:
    """All that a pattern needs which ends in `$` and has fewer spaces than this."""
    return " ".join(text.rsplit(" ", count)[-count:])


def any_word(words: Iterable[str]) -> str:
    """As a pattern. Grouped by their first letters, most are ruled out in one step."""
    groups = groupby(sorted(words, key=itemgetter(0)), key=itemgetter(0))
    return "|".join(f"{first}(?:{'|'.join(word[1:] for word in rest)})" for first, rest in groups)


def ends_with(pattern: re.Pattern[str], text: str, reach: int) -> re.Match[str] | None:
    """Search for a pattern that ends in `$` and is at most `reach` characters long."""
    return pattern.search(text, max(0, len(text) - reach))
