"""The date of an article that has no fields: in a line at its head, or in its path."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import date
from pathlib import PurePosixPath

from ntscot.domain.dates.published import parse_day
from ntscot.domain.errors import InputError

_MONTH = r"[^\W\d_]{3,12}\.?"
_DAY = r"\d\d?(?:st|nd|rd|th|er|\.)?"
DATE = (
    rf"(?:\b{_MONTH} {_DAY},? \d{{4}}|\b{_DAY}[ -](?:of |de )?{_MONTH},?[ -](?:de )?\d{{4}}"
    r"|\b\d{4}[-/.]\d\d?[-/.]\d\d?|\b\d\d?[-/.]\d\d?[-/.](?:\d{4}|\d\d)|\d{4}年\d\d?月\d\d?日)(?!\d)"
)
_WEEKDAY = r"(?:(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]*\.?,? )?"
_TIME = r"(?:\d\d?[:.]\d\d ?(?:[AaPp]\.?[Mm]\.?)?(?: [A-Z]{2,4})?,? )?"
_LABELLED = re.compile(
    r"(?:^\W*(?:publication |pub\.? ?)?dated?"
    r"|\b(?:published|posted)(?: date| time| on| at| online)?)"
    rf"\W{{0,4}}{_TIME}{_WEEKDAY}({DATE})",
    re.IGNORECASE,
)
# A part of its line, as in "By Ann Reed | 4 March 2025, 10:15 GMT", and not of a sentence.
_ALONE = re.compile(
    rf"(?:^\W*|^By .*?|[|·•–—,-] ){_TIME}{_WEEKDAY}({DATE})"
    r"(?:\W*$|,? (?:at |- )?\d\d?[:.]\d\d|T\d\d| ?[|·•]| \w+day\b| \(| [–—-] .{0,30}$"
    r"| / |,? (?:Last )?[Uu]pdated|, (?:pp?\.|[Pp]age) )"
)
_DATELINE = re.compile(
    rf"^[A-Z][\w .,/'’-]{{2,50}}?(?:,| [-–—]| \() ?({DATE})\)? ?(?:[(/].{{2,25}}[)/] ?)?[-–—:]"
)
_OF_SOMETHING_ELSE = re.compile(
    r"\b(?:updated?|modified|revised|download|access|retriev|print(?:ed)?\b|saved|load-date|archived"
    r"|crawl|scrap|copyright)|^photo",
    re.IGNORECASE,
)
_LONGEST_LINE = 120
_WORDS_OF_A_STAMP = frozenset(
    "by on at and in of for de am pm a m p last first date time published posted online "
    "updated modified min mins minute minutes hour hours day days read ago page pp".split()
)
_RUN_INTO_A_TIME = re.compile(r"(?<= (?:19|20)\d\d)(?=\d\d?:\d\d)")
_IN_A_NAME = re.compile(r"(?<!\d)((?:18|19|20)\d\d)([-_./ ]?)([01]\d)\2([0-3]\d)(?!\d)")
_IN_FOLDERS = re.compile(r"(?:^|/)(\d{4})([-_./]?)(\d\d?)\2(\d\d?)$")
_IN_A_URL = re.compile(r"/((?:19|20)\d\d)[/-](\d\d?|[a-z]{3})[/-](\d\d?)(?![\da-z])")


def date_in_line(line: str) -> str | None:
    """In a line that is there to say it."""
    if not _could_be_a_stamp(line):
        return None
    line = _RUN_INTO_A_TIME.sub(" ", line)
    found = _LABELLED.search(line) or _ALONE.search(line)
    is_ours = found and not _OF_SOMETHING_ELSE.search(line[: found.start(1)])
    return found[1] if found and is_ours and _day(found[1]) else None


def is_about_dates(line: str) -> bool:
    """Whether it is a time stamp of any kind, and so no part of the story."""
    is_of_another_kind = _OF_SOMETHING_ELSE.match(line) and _could_be_a_stamp(line)
    return bool(date_in_line(line) or (is_of_another_kind and re.search(DATE, line)))


def date_at_head(lines: Sequence[str]) -> str | None:
    """The earliest of several: a masthead shows the day on which the page was saved."""
    dated = {line: day for line in lines if (day := date_in_line(line))}
    labelled = [day for line, day in dated.items() if _LABELLED.search(line)]
    datelines = [found[1] for line in lines if (found := _DATELINE.match(line)) and _day(found[1])]
    return min(
        labelled or list(dated.values()) or datelines[:1],
        key=lambda day: _day(day) or date.max,
        default=None,
    )


def date_in_path(path: PurePosixPath) -> str | None:
    """A folder's name counts only if it is nothing but the date: it may be that of a download."""
    for found in _IN_A_NAME.search(path.name), _IN_FOLDERS.search(str(path.parent)):
        if found and _day(day := f"{found[1]}-{found[3]}-{found[4]}"):
            return day
    words = re.sub(r"_|(?<=[^\W\d])-|-(?=[^\W\d])", " ", path.stem)
    found = re.search(DATE, words)
    return found[0] if found and _day(found[0]) else None


def date_in_url(url: str) -> str | None:
    found = _IN_A_URL.search(url)
    return f"{found[1]}-{found[2]}-{found[3]}" if found else None


def _could_be_a_stamp(line: str) -> bool:
    """And not a sentence, a caption or the end of either."""
    if len(line) > _LONGEST_LINE:
        return False
    ends_a_sentence = re.search(r"\d\d[.,]\W*$", line) and not _LABELLED.match(line)
    words = set(re.findall(r"\b[a-z]+\b", re.sub(DATE, "", line))) - _WORDS_OF_A_STAMP
    return not ends_a_sentence and len(words) <= 1 + line.startswith("By ")


def _day(words: str) -> date | None:
    with suppress(InputError):
        return parse_day(words, "day-first")
    return None
