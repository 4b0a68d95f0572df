"""Dates that give a day and a month, and the year that they belong to."""

import re
from collections.abc import Callable
from datetime import date, timedelta

from ntscot.domain.dates.context import Context, Reading
from ntscot.domain.dates.patterns import (
    DAY,
    HOLIDAYS,
    MONTH,
    YEAR,
    caseless,
    month_number,
    number,
    weekday_number,
)

_STEPS = {"last": -1, "previous": -1, "next": 1, "following": 1}
_LINK = r"(?: ?[-–] ?|(?: ?,)? (?:to|and|or|through|until|till) (?:on )?| ?, )"
_ONE_DATE = rf"(?:{DAY} {MONTH}|{MONTH} {DAY})"
_LATER_IN_A_LIST = caseless(
    rf"(?:{_LINK}{_ONE_DATE}){{0,4}}?{_LINK}(?P<date>{_ONE_DATE})(?: ?,)? "
    rf"(?:(?P<year>{YEAR})|(?P<which>last|next) year\b)"
)
_RANGE_LINK = re.compile(r" ?[-–] ?| (?:to|through|until|till) ")
_YEAR_SETTING = caseless(
    rf"^\W*(?:(?:back )?in (?:{MONTH} )?(?P<opening>{YEAR})|(?P<last>last year\b))"
    r"(?! ?['’]s)(?!.*\b(?:but|now|this year)\b)"
    rf"|\bin (?P<adjacent>{YEAR}) ?,? on $"
)
_ANY_YEAR = re.compile(rf"\b{YEAR}")
_CHANGES_A_NUMBER = re.compile(
    r"\b(?:rose|fell|climbed|dropped|jumped|raised|cut|(?:in|de)creased|grew) (?:\w+ ){0,3}on $"
)
_LABEL = caseless(r"\bthe $")
_SAYS_WHEN = caseless(r"(?:\b(?:on|since|the)|ed) $")
_FRESH_DAYS = 30
_SAME_EPISODE_DAYS = 120


def read_iso(match: re.Match[str], context: Context) -> Reading:
    return Reading([date(*map(int, match[0].split(match["iso_mark"])))])


def read_numeric(match: re.Match[str], context: Context) -> Reading | None:
    first, second, year = map(int, match[0].split(match["mark"]))
    is_day_first = context.story.is_day_first
    if max(first, second) > 12:
        is_day_first = context.story.is_day_first = first > 12
    elif first == second or match["mark"] == ".":
        is_day_first = True
    # 03/04/2020 could be either, and a wrong day is worse than none.
    if is_day_first is None:
        return None
    day, month = (first, second) if is_day_first else (second, first)
    return Reading([date(_full_year(year, context.today), month, day)])


def read_hyphenated(match: re.Match[str], context: Context) -> Reading:
    day, month, year = match[0].split("-")
    return Reading([date(_full_year(int(year), context.today), month_number(month), int(day))])


def read_calendar(match: re.Match[str], context: Context) -> Reading | None:
    month = month_number(match["month_before"] or match["month_after"])
    days = _days(match, context)

    def in_year(year: int) -> list[date]:
        return [date(year, month, day) for day in days]

    if match["anchored_year"]:
        year = _anchored_year(match["anchored_year"], context)
        return Reading(in_year(year), names_month=True) if year else None
    if year := _stated_year(match, context, month):
        context.story.years[month, days[0]] = year
        return Reading(in_year(year), names_month=True)
    if match["which_month"]:
        step = _STEPS[match["which_month"].lower()]
        is_this_year = (month - context.today.month) * step > 0
        return Reading(in_year(context.today.year + step * (not is_this_year)), names_month=True)
    weekday = weekday_number(match["stated_weekday"]) if match["stated_weekday"] else None
    return _with_a_year(in_year, context, weekday)


def read_holiday(match: re.Match[str], context: Context) -> Reading | None:
    month, day = HOLIDAYS[re.sub(r"year\W*s", "year", match["holiday_name"].lower())]
    if match["holiday_year"] or match["holiday_last_year"]:
        year = int(match["holiday_year"] or context.today.year - 1)
        return Reading([date(year, month, day)], names_month=True)
    return _with_a_year(lambda year: [date(year, month, day)], context)


def read_nth_weekday(match: re.Match[str], context: Context) -> Reading | None:
    month, weekday = month_number(match["nth_month"]), weekday_number(match["nth_name"])

    def in_year(year: int) -> list[date]:
        first = date(year, month, 1)
        first += timedelta((weekday - first.weekday()) % 7)
        days = [day for week in range(5) if (day := first + timedelta(weeks=week)).month == month]
        return [days[-1 if match["nth"].lower() == "last" else number(match["nth"]) - 1]]

    if match["nth_year"]:
        return Reading(in_year(int(match["nth_year"])), names_month=True)
    return _with_a_year(in_year, context)


def read_day_of_month(match: re.Match[str], context: Context) -> Reading | None:
    """As in "Monday the 6th", "the 6th of last month", and "came on 3 May and left on the 6th"."""
    day, today, anchor = number(match["ordinal"]), context.today, context.anchor
    if match["its_month"]:
        step = _STEPS.get(match["its_month"].lower(), 0)
        year, month = divmod(today.year * 12 + today.month - 1 + step, 12)
        return Reading([date(year, month + 1, day)])
    if match["its_weekday"]:
        weekday = weekday_number(match["its_weekday"])
        near = (today + timedelta(days) for days in range(-21, 22))
        found = [each for each in near if each.day == day and each.weekday() == weekday]
        return Reading(found) if len(found) == 1 else None
    is_a_day = context.before.endswith((" on ", "On ", " until "))
    if is_a_day and anchor and anchor.mention.names_month and anchor.mention.date.day < day:
        days, is_guessed = [anchor.mention.date.replace(day=day)], anchor.mention.year_is_guessed
        return Reading(days, year_is_guessed=is_guessed, counts_from_previous=True)
    return None


def _days(match: re.Match[str], context: Context) -> list[int]:
    stated = match["days_before"] or match["days_after"]
    days = [int(day) for day in re.findall(r"\d+", stated)] or [number(stated)]
    # Neither "aged 30 and 5 May" nor "rose on May 3 to 12" is a range.
    is_a_total = " to " in stated and _CHANGES_A_NUMBER.search(context.just_before)
    if days != sorted(set(days)) or is_a_total:
        return days[-1:] if match["days_before"] else days[:1]
    return days


def _full_year(year: int, today: date) -> int:
    """Two digits mean the latest such year that is at most ten years ahead."""
    latest = today.year + 10
    return year if year > 99 else latest - (latest - year) % 100


def _stated_year(match: re.Match[str], context: Context, month: int) -> int | None:
    this_year = context.today.year
    if digits := match["year"] or match["short_year"]:
        return _full_year(int(digits), context.today)
    if match["which_year"]:
        return this_year + _STEPS.get(match["which_year"].lower(), 0)
    if match["years_ago"]:
        return this_year - number(match["years_ago"])
    if last := _LATER_IN_A_LIST.match(context.after):
        year = int(last["year"] or this_year + _STEPS[last["which"].lower()])
        last_month = month_number(re.sub(r"^\d\S* ", "", last["date"]))
        return year - (last_month < month)
    return None


def _anchored_year(words: str, context: Context) -> int | None:
    """For "that year" and "the following year"."""
    anchor = context.anchor
    years = _ANY_YEAR.findall(anchor.since if anchor else context.before)
    year = int(years[-1]) if years else anchor.mention.date.year if anchor else None
    return year and year + _STEPS.get(words.lower().split()[-1], 0)


def _with_a_year(
    in_year: Callable[[int], list[date]], context: Context, weekday: int | None = None
) -> Reading | None:
    """The year that the text around gives or, failing that, the likeliest near publication."""
    today, anchor, is_ahead = context.today, context.anchor, context.direction.side == "future"
    if setting := _YEAR_SETTING.search(context.before):
        year = today.year - 1 if setting["last"] else int(setting["opening"] or setting["adjacent"])
        if year >= today.year or not is_ahead:
            return Reading(in_year(year), names_month=True)
    candidates = _possible(in_year, today.year)
    if anchor and _RANGE_LINK.fullmatch(anchor.since):
        start = anchor.mention
        ends = [day for day in _possible(in_year, start.date.year) if day > start.date]
        if ends and (ends[0] - start.date).days < 330:
            return Reading(
                in_year(ends[0].year), names_month=True, year_is_guessed=start.year_is_guessed
            )
    if not candidates:
        return None
    best = min(candidates, key=lambda day: _cost(day, context, weekday))
    is_fresh = abs((best - today).days) <= _FRESH_DAYS and not _LABEL.search(context.just_before)
    if weekday is None and not is_ahead and not is_fresh:
        if year_given := context.story.years.get((best.month, best.day)):
            return Reading(in_year(year_given), names_month=True)
        if (day := _in_the_same_episode(in_year, context)) and day.year != best.year:
            return Reading(in_year(day.year), names_month=True, counts_from_previous=True)
    return Reading(in_year(best.year), names_month=True, year_is_guessed=best.weekday() != weekday)


def _possible(in_year: Callable[[int], list[date]], around: int) -> list[date]:
    days = []
    for year in range(around - 1, around + 2):
        try:
            days.append(in_year(year)[0])
        except ValueError:  # 29 February
            continue
    return days


def _in_the_same_episode(in_year: Callable[[int], list[date]], context: Context) -> date | None:
    """As in "joined on 1 June 2010 and left on 9 August"."""
    anchor = context.anchor
    if not anchor or anchor.mention.year_is_guessed or _ANY_YEAR.search(anchor.since):
        return None
    start = anchor.mention.date
    days = _possible(in_year, start.year) if anchor.mention.names_month else []
    soon = (day for day in days if 0 <= (day - start).days <= _SAME_EPISODE_DAYS)
    return next((day for day in soon if day <= context.today), None)


def _cost(day: date, context: Context, weekday: int | None) -> int:
    """In days from publication. A doubtful tense cannot outweigh a gap of only a few weeks."""
    ahead, (side, is_sure) = (day - context.today).days, context.direction
    if side == "past":
        is_sure = is_sure and bool(_SAYS_WHEN.search(context.just_before))
        against_tense = (ahead > 1) * (400 if is_sure else 270)  # a day is left for time zones
    elif side == "future":
        # A writer who meant nearly a year ahead would say "next year", if that is when it is.
        sure_cost = 400 if day.year < context.today.year else 330
        against_tense = (ahead < 0) * (sure_cost if is_sure else 270)
    else:
        against_tense = (ahead > 0 and side == "unknown") * 60
    return abs(ahead) + against_tense + 400 * (weekday not in (None, day.weekday()))
