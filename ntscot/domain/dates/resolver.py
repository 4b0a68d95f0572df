"""Turn date expressions into days. Anything vaguer than a day is left alone."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable
from dataclasses import replace
from datetime import date

from ntscot.domain.dates import calendar_days, relative_days
from ntscot.domain.dates.context import Anchor, Context, DateMention, Reading, Story
from ntscot.domain.dates.lookalikes import is_lookalike, is_vague_count
from ntscot.domain.dates.patterns import expressions
from ntscot.domain.dates.published import parse_day
from ntscot.domain.english.sentences import Span, sentence_spans

__all__ = ["DateMention", "find_mentions", "resolve_dates"]

_CONTEXT = 300
_DATELINE_DRIFT = 7
_LATELY_DAYS = 90
_OTHER_SPACES = "\n\r\t\f\v\xa0\u2009\u202f"

_PLACE = r"[A-Z][\w./'’-]*(?: [A-Z][\w./'’-]*| de| el| al| es| am){0,3}"
_AGENCY = r" ?(?:(?:\(|-LRB-) ?(?!\w+day\b)[A-Z][\w /.&-]{1,25}(?:\)|-RRB-)|/[A-Z][\w -]{1,25}/)"
_DASH = r" ?(?:[–—]|--|- )"
_PLACES = re.compile(rf"\s*(?!On )(?:{_PLACE}(?:{_AGENCY})?(?: ?,| [-–—|]+)? ){{0,3}}")
_AGENCY_FOLLOWS = re.compile(rf"{_AGENCY}(?P<mark>{_DASH}| ?:| ?-$)?")
_DASH_FOLLOWS = re.compile(rf"{_DASH}| -$")

_OPENS_A_LINE = re.compile(r"\W*(?:\d{4}\W+)?")
_YEAR_HEADING = re.compile(
    r"(?:^|(?<=\. ))((?:19|20)\d\d)(?=:? *$|:? \d\d? [A-Z]|:? [A-Z][a-z]+\.? \d)", re.MULTILINE
)
_HEADING_REACH = 5000

_READERS: dict[str | None, Callable[[re.Match[str], Context], Reading | None]] = {
    "iso": calendar_days.read_iso,
    "numeric": calendar_days.read_numeric,
    "hyphenated": calendar_days.read_hyphenated,
    "calendar": calendar_days.read_calendar,
    "holiday": calendar_days.read_holiday,
    "nth_weekday": calendar_days.read_nth_weekday,
    "day_of_month": calendar_days.read_day_of_month,
    "weekday": relative_days.read_weekday,
    "anchored_weekday": relative_days.read_anchored_weekday,
    "shifted": relative_days.read_shifted,
    "deictic": relative_days.read_deictic,
    "offset": relative_days.read_offset,
}


def resolve_dates(text: str, published: date | str) -> list[DateMention]:
    """Every day that `text` names, in order. A range gives its two ends."""
    today, matches = parse_day(published), list(expressions(_with_plain_spaces(text)))
    # Splitting sentences takes longer than all the rest, so it stops where it is no longer needed.
    needed = text[: matches[-1].end() + 2 * _CONTEXT] if matches else ""
    return _resolve(text, matches, Story(today), sentence_spans(needed))


def find_mentions(text: str, today: date, sentences: list[Span]) -> list[DateMention]:
    return _resolve(text, expressions(_with_plain_spaces(text)), Story(today), sentences)


def _with_plain_spaces(text: str) -> str:
    for space in _OTHER_SPACES:
        text = text.replace(space, " ")
    return text


def _resolve(
    text: str, matches: Iterable[re.Match[str]], story: Story, sentences: list[Span]
) -> list[DateMention]:
    mentions: list[DateMention] = []
    starts = [start for start, _ in sentences]
    for match in matches:
        index = bisect_right(starts, match.start()) - 1
        start, end = sentences[index]
        context = Context(
            story,
            anchor=_anchor(match, mentions, starts[max(index - 1, 0)]),
            before=match.string[max(start, match.start() - _CONTEXT) : match.start()],
            after=match.string[match.end() : min(end, match.end() + _CONTEXT)],
        )
        words = text[match.start() : match.end()]
        words = words.removesuffix(".") if match.end() == end else words
        try:
            found = [_under_its_heading(m, text, context) for m in _mentions(match, words, context)]
            mentions += (*_counted_from(found, text, context), *found)
        except ValueError, OverflowError:  # 30 February, or a day beyond the calendar's ends
            continue
    return mentions


def _anchor(match: re.Match[str], mentions: list[DateMention], earliest: int) -> Anchor | None:
    if not mentions or mentions[-1].start < max(earliest, match.start() - 3 * _CONTEXT):
        return None
    last, text = mentions[-1], match.string
    # After "two days after Monday's vote", "the next day" could follow either.
    if len(mentions) > 1 and mentions[-2].start < last.start < mentions[-2].end:
        return None
    return Anchor(last, text[max(0, last.start - 40) : last.start], text[last.end : match.start()])


def _mentions(match: re.Match[str], words: str, context: Context) -> list[DateMention]:
    in_dateline = bool(match["calendar"]) and _is_dateline(context)
    if not in_dateline and is_lookalike(match, context):
        return []
    # The verbs after a dateline say nothing of its year.
    own_context = replace(context, before="", after="") if in_dateline else context
    if not (reading := _READERS[match.lastgroup](match, own_context)):
        return []
    if in_dateline and _is_when_written(reading.days[0], context):
        context.story.today = reading.days[0]
    return [
        DateMention(
            day,
            match.start(),
            match.start() + len(words),
            words,
            in_dateline,
            reading.names_month,
            reading.year_is_guessed,
            reading.counts_from_previous,
        )
        for day in reading.days
    ]


def _under_its_heading(mention: DateMention, text: str, context: Context) -> DateMention:
    """A chronology gives each year once, above the lines that open with its days."""
    if mention.year_is_guessed and _OPENS_A_LINE.fullmatch(context.before):
        years = _YEAR_HEADING.findall(text, max(0, mention.start - _HEADING_REACH), mention.end)
        if years:
            day = mention.date.replace(year=int(years[-1]))
            return replace(mention, date=day, year_is_guessed=False, counts_from_previous=False)
    return mention


def _is_dateline(context: Context) -> bool:
    before, agency = context.before, _AGENCY_FOLLOWS.match(context.after)
    if agency:
        is_marked = agency["mark"] or before.endswith(", ")
        # A headline may have run into it.
        follows_a_place = re.search(r"\b[A-Z]{4,} ?, $", before) or _PLACES.fullmatch(before)
        return bool(is_marked and follows_a_place)
    has_capitals = _DASH_FOLLOWS.match(context.after) and re.match(r"\s*[A-Z][A-Z.]{2}", before)
    return bool(has_capitals and _PLACES.fullmatch(before))


def _is_when_written(dateline: date, context: Context) -> bool:
    """An agency's report may be reprinted long after. Without one, it may be a chronology."""
    age = (context.today - dateline).days
    return abs(age) <= _DATELINE_DRIFT or (age > 0 and bool(_AGENCY_FOLLOWS.match(context.after)))


def _counted_from(found: list[DateMention], text: str, context: Context) -> list[DateMention]:
    """The day that "two days after Monday" names. Its words include those of Monday's mention."""
    count = relative_days.COUNT_BEFORE_A_DATE.search(context.just_before)
    if not count or len(found) != 1:
        return []
    (mention,), lead = found, context.before.removesuffix(count[0])
    is_a_period = count["count"] and lead.lower().endswith(("the ", "in ", "first ", "last "))
    is_old = abs((mention.date - context.today).days) > _LATELY_DAYS
    if is_a_period or is_vague_count(lead) or (mention.year_is_guessed and is_old):
        return []
    start, day = mention.start - len(count[0]), relative_days.counted_from(mention.date, count)
    words = text[start : mention.end]
    return [DateMention(day, start, mention.end, words, year_is_guessed=mention.year_is_guessed)]
