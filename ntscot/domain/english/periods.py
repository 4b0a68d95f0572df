"""Words such as "last month", which mean nothing once a sentence has left its article."""

import re
from datetime import date

from ntscot.domain.dates.patterns import MONTH_NAMES
from ntscot.domain.english.grammar import PREPOSITION
from ntscot.domain.english.quotations import outside_quotations
from ntscot.domain.english.searching import clued

_SEASONS = "|".join(["spring", "summer", "autumn", "fall", "winter", *MONTH_NAMES])
RELATIVE_PERIOD = clued(
    r"(?<!\b[Tt]he )(?<!\bhis )(?<!\bher )(?<!\bits )(?<!their )(?<!['’]s )"
    rf"\b(?P<which>[Ll]ast|[Tt]his|[Nn]ext) (?P<unit>weekend|week|month|year|{_SEASONS})\b"
    r"(?P<possessive>['’]s)?|(?<=\w )(?<!long )ago\b",
    *("Last ", "last ", "This ", "this ", "Next ", "next ", "ago"),
)
_NEEDS_NO_PREPOSITION = re.compile(
    rf"\b(?:(?i:{PREPOSITION}|than|and|with)|{'|'.join(MONTH_NAMES)}(?: \d\d?)?) $"
)
_IS_THE_SUBJECT = re.compile(r" (?:is|was|will|has|had|saw|marked|marks|brought)\b")
_STEPS = {"last": -1, "this": 0, "next": 1}
_FROM_THE_ENTRY = {-1: "the previous", 0: "that", 1: "the following"}
_FRESH_DAYS = 3


def pin_periods(sentence: str, day: date, published: date) -> str:
    """Months and years are named. Other periods are told from `day`, if it is the same thing."""
    for period in reversed(list(RELATIVE_PERIOD.finditer(outside_quotations(sentence)))):
        before, after = sentence[: period.start()], sentence[period.end() :]
        sentence = before + (_pinned(period, before, day, published) or period[0]) + after
    return sentence


def _pinned(period: re.Match[str], before: str, day: date, published: date) -> str | None:
    is_fresh = 0 <= (published - day).days <= _FRESH_DAYS
    if not period["which"]:
        return "earlier" if is_fresh and not re.search(r"\b(?:days?|hours?) $", before) else None
    step, unit = _STEPS[period["which"].lower()], period["unit"]
    if unit in {"month", "year"}:
        year, month = divmod(published.year * 12 + published.month - 1 + step, 12)
        name = f"{MONTH_NAMES[month]} {year}" if unit == "month" else str(published.year + step)
        if period["possessive"]:
            return f"the {name}"
        starts_clause = not before or re.search(r"\b(?:said|that) $", before)
        is_subject = starts_clause and _IS_THE_SUBJECT.match(period.string, period.end())
        return name if is_subject or _NEEDS_NO_PREPOSITION.search(before) else f"in {name}"
    same_week = day.isocalendar()[:2] == published.isocalendar()[:2]
    if not (same_week if unit.startswith("week") else is_fresh):
        return None
    return f"{_FROM_THE_ENTRY[step]} {unit}{period['possessive'] or ''}"
