"""Joining the lines that a page's width has broken."""

import re
from collections.abc import Sequence
from itertools import pairwise

# A shorter line with no full stop is a heading, and a longer one was never wrapped.
_FULL_LINE = range(45, 151)
_ENDS_A_SENTENCE = re.compile(r"[.!?:。][\"'”’)]*$")


def unwrapped(lines: Sequence[str]) -> str:
    stripped = [line.strip() for line in lines]
    parts = (line + _joint(line, following) for line, following in pairwise([*stripped, ""]))
    return re.sub(r"\n{3,}", "\n\n", "".join(parts)).strip()


def _joint(line: str, following: str) -> str:
    if not line or not following:
        return "\n"
    is_full = len(line) in _FULL_LINE and len(following) < _FULL_LINE.stop
    if following[0].islower() or (is_full and not _ENDS_A_SENTENCE.search(line)):
        return "" if re.search(r"\w-$", line[-2:]) else " "
    return "\n"
