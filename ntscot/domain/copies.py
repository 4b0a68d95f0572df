"""Wire copies: articles that share their text, whatever their headline, dateline or length."""

import re
from collections import Counter, deque
from collections.abc import Sequence
from datetime import date

from ntscot.domain.english.cleaning import clean
from ntscot.domain.english.words import WORD

_COPY_DAYS = 3
_SHORTEST_LINE = 30
# A copy's first line may be rewritten or have a dateline, so only each line's end is compared.
_COMPARED = 60
_NOT_A_LETTER = re.compile(r"[\W_]+")
_ASCII_MARKS = bytes(code for code in range(128) if not chr(code).isalnum())


class WireCopies:
    """Give it articles in order of publication. It keeps only the last few days' lines."""

    def __init__(self) -> None:
        self._origins: dict[str, str] = {}
        self._first_runs: deque[tuple[date, list[str]]] = deque()

    def origin(self, id: str, published: date, sentences: Sequence[str]) -> tuple[str, bool]:
        """The article that most of this one's text comes from, and whether its lead does too."""
        origins = self._origins
        while self._first_runs and (published - self._first_runs[0][0]).days > _COPY_DAYS:
            for key in self._first_runs.popleft()[1]:
                del origins[key]
        lead = WORD.findall(clean(sentences[0]).lower()) if sentences else []
        opening = " ".join([*lead, *map(fingerprint, sentences[1:2])])
        if earlier := origins.get(opening):
            return earlier, True
        lines = [key for key in map(fingerprint, sentences) if len(key) >= _SHORTEST_LINE]
        sources = Counter(filter(None, map(origins.get, lines)))
        origin, shared = max(sources.items(), key=lambda source: source[1], default=(id, 0))
        if shared < max(2, len(lines) / 2):
            origin = id
        # An update has a new lead on the old text, and that lead is news.
        if origin != id and lines[0] in origins:
            return origin, True
        new = [key for key in dict.fromkeys((opening, *lines)) if key not in origins]
        origins.update(dict.fromkeys(new, origin))
        self._first_runs.append((published, new))
        return origin, False


def fingerprint(sentence: str) -> str:
    # Deleting bytes is ten times as fast as the pattern, which most lines then do not need.
    end = sentence[-2 * _COMPARED :].encode().translate(None, _ASCII_MARKS).decode()
    return (end if end.isascii() else _NOT_A_LETTER.sub("", end)).lower()[-_COMPARED:]
