"""Publication dates, as files and callers spell them."""

import re
import unicodedata
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta
from functools import lru_cache
from typing import Any, Literal

from dateutil import parser
from dateutil.relativedelta import relativedelta

from ntscot.domain.errors import InputError

DayOrder = Literal["day-first", "month-first"]

_NUMERIC = re.compile(r"\s*(?:[A-Za-z]+,? )?(\d\d?)([/.-])(\d\d?)\2(?:\d{4}|\d\d)\b")
_ISO = re.compile(r"\d{4}-\d\d-\d\d(?:$|[T ])")
_EPOCH = re.compile(r"(\d{9,10})(?:\d{3}|\d{6}|\d{9})?(?:\.\d+)?")
_COMPACT = re.compile(r"(?:19|20)\d\d[01]\d[0-3]\d(?:(?:[0-2]\d[0-5]\d)(?:[0-5]\d)?)?(?=\.0$|$)")
_PLACEHOLDER = re.compile(r"000[01]-0[01]-0[01]|1970-01-01[T ]00:00:00|1899-12-3[01]|9999-12-31")
_LONGEST = 100
_YEAR = re.compile(r"(?<![\d:+.-])(?:19|20)\d\d\b")
_LANGUAGES = "de fr es it pt nl sv da nb fi pl cs ro hu tr el ru uk id zh ja".split()
_IN_WORDS = re.compile(
    r"\d\d?(?:\.|er|º)? (?:de )?[^\W\d]{3,12}\.?,? (?:de )?\d{4}|\d{4} ?年 ?\d\d? ?月 ?\d\d? ?日"
)
_TIME_OR_ZONE = re.compile(
    r"(?:,| at| -| \|)? \d\d?[:.]\d\d.*|^(?:Published|Posted)(?: on)?:? ", re.I
)
_SPREADSHEET_DAY = re.compile(r"[2-6]\d{4}(?:\.\d+)?")
# A field that the text leaves out comes back different under these two defaults.
_PROBES = (datetime(2000, 1, 1), datetime(2004, 3, 3))


class AmbiguousDateError(InputError):
    """The day and the month could be either way round."""


def evident_order(value: object) -> DayOrder | None:
    """The order of day and month, where `value` can be read only one way."""
    if isinstance(value, str) and (match := _NUMERIC.match(value)):
        first, second = int(match[1]), int(match[3])
        if first > 12 >= second:
            return "day-first"
        if second > 12 >= first:
            return "month-first"
    return None


def could_be_either_way(value: object) -> bool:
    if not (isinstance(value, str) and (match := _NUMERIC.match(value))):
        return False
    first, second = int(match[1]), int(match[3])
    return first != second and max(first, second) <= 12


def parse_day(value: object, order: DayOrder | None = None) -> date:
    """The day in the value's own time zone: converting to UTC could move it."""
    if isinstance(value, date):
        return date(value.year, value.month, value.day)
    text = " ".join(unicodedata.normalize("NFKC", str(value)[:_LONGEST]).split())
    if _PLACEHOLDER.match(text):
        raise InputError(f"{text[:40]!r} stands for no date")
    if _ISO.match(text):
        with suppress(ValueError):  # dateutil reads more, at a hundred times the cost
            return datetime.fromisoformat(text).date()
    if compact := _COMPACT.match(text):
        text = compact[0][:8]
    elif epoch := _EPOCH.fullmatch(text):
        return datetime.fromtimestamp(int(epoch[1]), UTC).date()
    if _SPREADSHEET_DAY.fullmatch(text):
        return date(1899, 12, 30) + timedelta(int(float(text)))
    numeric, order = _NUMERIC.match(text), evident_order(text) or order
    if numeric and not order and numeric[2] != "." and could_be_either_way(text):
        raise AmbiguousDateError(f"{text!r} could be day-first or month-first")
    day_first = bool(numeric) and order != "month-first"
    for spelling in text, _TIME_OR_ZONE.sub("", text):
        with suppress(ValueError, ArithmeticError):
            first, second = (
                parser.parse(spelling, default=probe, dayfirst=day_first, ignoretz=True).date()
                for probe in _PROBES
            )
            break
    else:
        if (words := _IN_WORDS.search(text)) and (day := _in_another_language(words[0])):
            return day
        raise InputError(f"{text[:40]!r} is not a date")
    if first != second:
        raise InputError(f"{text[:40]!r} does not give a day, a month and a year")
    if f"{first.year:04}" in text:
        return first
    if _YEAR.search(spelling):  # "March 3-4, 2025" is not in 2004
        raise InputError(f"{text[:40]!r} is not one day")
    return first - relativedelta(years=100 * (first.year > date.today().year + 1))


@lru_cache(maxsize=10_000)
def _in_another_language(words: str) -> date | None:
    import dateparser

    settings: Any = {"STRICT_PARSING": True, "PARSERS": ["absolute-time"]}
    found = dateparser.parse(words, languages=_LANGUAGES, settings=settings)
    return found.date() if found else None
