"""Weekdays, and days that are counted from today or from another date."""

import re
from datetime import date, timedelta

from ntscot.domain.dates.context import Context, Reading
from ntscot.domain.dates.patterns import (
    COUNT,
    DAYPART,
    MONTH_NAMES,
    WEEKDAY,
    YEAR,
    caseless,
    number,
    weekday_number,
)
from ntscot.domain.english.grammar import REPORTING_VERB

_FROM_TODAY = {"yesterday": -1, "last": -1, "tomorrow": 1}
_WEEK_BEFORE = caseless(r"(?<!the )\b(last|next) week ?,? (?:on )?$")
_LINK = r"(?: ?[-–] ?| (?P<link>to|through|into|and|or) )"
_LINKED = re.compile(_LINK)
_RANGE_END = caseless(rf"{_LINK}(?P<name>{WEEKDAY})(?! ?['’]s)")
_ENDS_IN_WEEKDAY = caseless(rf"{WEEKDAY}(?: {DAYPART})?$")
_MOVED = re.compile(r"\b(?:postponed|moved|delayed|pushed|switched|rescheduled)\b.* from $")
_ANOTHER_TIME = re.compile(
    rf"\b(?:{YEAR}|(?:{'|'.join(MONTH_NAMES)})\b|(?:[Ll]ast|[Nn]ext) (?:week|month|year)"
    r"|(?:days|weeks?|months?|years?) (?:ago|later|earlier|after|before)\b|weekend)"
)
_TOLD = re.compile(rf"\b{REPORTING_VERB} (?:\w+ ){{0,2}}$")
_BACKWARDS = caseless(r"\b(?:ago|earlier|before|previous(?:ly)?|preceding)\b")
COUNT_BEFORE_A_DATE = caseless(
    rf"\b(?:(?:(?:just|only|exactly) )?(?P<count>{COUNT}) days?|the day) (?P<way>before|after)"
    r" (?:the )?$"
)


def read_weekday(match: re.Match[str], context: Context) -> Reading:
    today, weekday = context.today, weekday_number(match["weekday_name"])
    ahead = weekday - today.weekday()
    coming, gone = ahead % 7, -(-ahead % 7)
    which = (match["which"] or "").lower()
    week_before = _WEEK_BEFORE.search(context.just_before)
    week = (match["which_week"] or (week_before[1] if week_before else "")).lower()
    if week == "last":
        # On a Sunday, last week is the one that is ending.
        days = ahead if today.weekday() == 6 and ahead else ahead - 7
    elif week == "next":
        days = ahead + 7
    elif week and today.weekday() != 6:
        days = ahead
    # Nobody calls yesterday "last Tuesday", or tomorrow "next Thursday".
    elif which.endswith(("last", "past")):
        days = gone - 7 if gone == 0 or (gone, which) == (-1, "last") else gone
    elif which.endswith(("next", "coming")):
        days = coming + 7 if coming == 0 or (coming, which) == (1, "next") else coming
    else:
        return Reading([_in_a_range(weekday, context) or _by_direction(weekday, context)])
    return Reading([today + timedelta(days)])


def _by_direction(weekday: int, context: Context) -> date:
    today, settled, (side, is_sure) = context.today, context.story.weekdays, context.direction
    coming = (weekday - today.weekday()) % 7
    gone = -((today.weekday() - weekday) % 7)
    if side == "nearest":
        side = "future" if coming < -gone else "past"
    elif side == "unknown":  # the present tense looks ahead, except in captions of yesterday
        side = "past" if gone == -1 else "future"
    day = today + timedelta(gone if side == "past" else coming)
    if not is_sure:  # an article seldom speaks of two Sundays without saying which is which
        return settled.get(weekday, day)
    # Six days ago is too doubtful to go by: the article may have been updated the day after.
    if (today - day).days < 6:
        settled[weekday] = day
    return day


def _in_a_range(weekday: int, context: Context) -> date | None:
    """The ends of "Friday to Monday" are in order, on whichever side of today they lie."""
    anchor = context.anchor
    link = _LINKED.fullmatch(anchor.since) if anchor else None
    if anchor and link and _ENDS_IN_WEEKDAY.search(anchor.mention.text):
        length = _length(anchor.mention.date.weekday(), weekday, link)
        is_possessive = context.after.lstrip().startswith(("'", "’"))
        return anchor.mention.date + timedelta(length) if length and not is_possessive else None
    end = _RANGE_END.match(context.after)
    if end and context.direction.side == "past" and not _MOVED.search(context.before):
        last = weekday_number(end["name"])
        length = _length(weekday, last, end)
        if length and (weekday, length) != (context.today.weekday(), 1):  # a late update
            return context.today - timedelta((context.today.weekday() - last) % 7 + length)
    return None


def _length(first: int, last: int, link: re.Match[str]) -> int:
    """In days, or 0 for a pair like "Tuesday and Monday", which is not in order."""
    length = (last - first) % 7
    return 0 if link["link"] in {"and", "or"} and length > 3 else length


def read_deictic(match: re.Match[str], context: Context) -> Reading:
    words = match[0].lower().split()
    days = sum(_FROM_TODAY.get(word, 0) for word in words)
    return Reading([context.today + timedelta(days * (2 if "day" in words else 1))])


def read_shifted(match: re.Match[str], context: Context) -> Reading | None:
    """As in "50 years ago today" and "a week from Monday"."""
    origin, unit, today = match["origin"].lower(), match["shift_unit"].lower(), context.today
    step = -1 if match["shift_way"].lower() == "ago" else 1
    if origin.startswith(("to", "yes")):
        start = today + timedelta(_FROM_TODAY.get(origin, 0))
    elif unit == "week":
        start = today + timedelta(step * (step * (weekday_number(origin) - today.weekday()) % 7))
    else:
        return None
    count = step * number(match["shift"])
    if unit == "year":
        return Reading([start.replace(year=start.year + count)])
    return Reading([start + timedelta(count * (7 if unit == "week" else 1))])


def read_offset(match: re.Match[str], context: Context) -> Reading | None:
    words, count = match[0].lower(), match["count"] or match["count_ahead"]
    days = number(count) if count else int(not words.startswith(("that", "the same")))
    days *= (7 if match["weeks"] else 1) * (-1 if _BACKWARDS.search(words) else 1)
    if words.endswith(("ago", "now", "time")):
        return Reading([context.today + timedelta(days)])
    return _from_the_anchor(days, context)


def read_anchored_weekday(match: re.Match[str], context: Context) -> Reading | None:
    if not context.anchor:
        return None
    step = -1 if _BACKWARDS.match(match["side"]) else 1
    apart = weekday_number(match["anchored_name"]) - context.anchor.mention.date.weekday()
    return _from_the_anchor(step * (step * apart % 7 or 7), context)


def _from_the_anchor(days: int, context: Context) -> Reading | None:
    anchor = context.anchor
    if not anchor or anchor.mention.in_dateline or _ANOTHER_TIME.search(anchor.since):
        return None
    day = anchor.mention.date + timedelta(days)
    # In "said on Monday that he fell ill and died the next day", Monday is only when it was told.
    is_told = days >= 0 and _TOLD.search(anchor.before) and "." not in anchor.since
    if context.direction.side == "past" and (is_told or day > context.today):
        return None
    return Reading([day], year_is_guessed=anchor.mention.year_is_guessed, counts_from_previous=True)


def counted_from(day: date, count: re.Match[str]) -> date:
    """The day that a match of COUNT_BEFORE_A_DATE names, if the date after it is `day`."""
    days = number(count["count"] or "one")
    return day + timedelta(days if count["way"].lower() == "after" else -days)
