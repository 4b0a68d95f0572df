"""Which words of its quotes a sentence has kept."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import NamedTuple

from ntscot.domain.timeline import Sentence

# Cuts "didn't" and "did n't", or "$1m" and "$ 1 m", into the same pieces.
_PIECE = re.compile(
    r"(?P<debris>-[LR][RSC]B-|&#?\w+;)|[^\W\d_]+?(?=n['’]t\b)|[^\W\d_]+|\d+|[$£€%]", re.IGNORECASE
)
# One of these, with no kept neighbour, is in both texts by chance.
_COMMONPLACE = frozenset("a an and at in of on s the to".split())


class Stretch(NamedTuple):
    text: str
    kept: bool


def highlight(sentence: Sentence) -> list[list[Stretch]]:
    """Each quote, cut into stretches. A later quote is searched for what the earlier ones lack."""
    words = [piece[0].casefold() for piece in _pieces(sentence.text)]
    missing: list[str | None] = list(words)
    quotes = []
    for citation in sentence.citations:
        pieces = _pieces(citation.quote)
        kept = set(_claim(missing, words, [piece[0].casefold() for piece in pieces]))
        quotes.append(_stretches(citation.quote, pieces, kept))
    return quotes


def _pieces(text: str) -> list[re.Match[str]]:
    return [piece for piece in _PIECE.finditer(text) if not piece["debris"]]


def _claim(missing: list[str | None], words: list[str], quoted: list[str]) -> Iterator[int]:
    """The positions in `quoted` that supply `missing` words, which are struck off."""
    blocks = SequenceMatcher(None, missing, quoted, autojunk=False).get_matching_blocks()
    for start, found, size in blocks[:-1]:
        if size == 1 and start > 0 and words[start] in _COMMONPLACE:
            continue
        end, shift = start + size, found - start
        missing[start:end] = [None] * size
        # A quote that supplies a first name shows the surname with it.
        while min(start, start + shift) > 0 and words[start - 1] == quoted[start + shift - 1]:
            start -= 1
        while end < min(len(words), len(quoted) - shift) and words[end] == quoted[end + shift]:
            end += 1
        yield from range(start + shift, end + shift)


def _stretches(quote: str, pieces: list[re.Match[str]], kept: set[int]) -> list[Stretch]:
    cuts = [0]
    for position in sorted(kept):
        if position - 1 not in kept:
            cuts.append(pieces[position].start())
        if position + 1 not in kept:
            cuts.append(pieces[position].end())
    spans = enumerate(zip(cuts, [*cuts[1:], len(quote)], strict=True))
    return [Stretch(quote[start:end], n % 2 == 1) for n, (start, end) in spans if start < end]
