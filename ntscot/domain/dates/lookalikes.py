"""Words that have the shape of a date and name no one day: names, habits, counts and codes."""

import re

from ntscot.domain.dates.context import Context
from ntscot.domain.dates.patterns import DAYPART, PHRASE_END, caseless

_QUOTE = r"['\"‘“`]+ ?"
_IN_AN_ADDRESS = re.compile(r"(?:://|www\.)\S*$")
_DATE_PREPOSITION = caseless(r"\b(?:on|since|until|till|by|from|dated|before|after|to|and) $")
_ON = caseless(r"\b(?:on|since|until|dated) $")

_CODE_BEFORE = caseless(
    r"(?:\b(?:no|nos|number|case|docket|file|ref|reference|version|v|release|build|section|rule"
    r"|article|serial|flight|order|invoice|call|tel|phone|fax|id|scores?|record of)\b\.?|#) ?:? ?$"
)
_COUNTED = caseless(
    r" (?:people|miles|years|months|weeks|days|hours|minutes|points|times|km|kilomet\w+|metres"
    r"|meters|tonnes|tons|dollars|euros|pounds|cents|men|women|children|soldiers|workers|others|more)\b"
)
_MONTH_ALONE = re.compile(r"\W*(?:In|During|Last|Throughout) ")
_PERSON_BEFORE = re.compile(r"\b(?:Mrs?|Ms|Miss|Dr)\.? $")
_NUMBERED_BEFORE = re.compile(
    r"\b(?:No\.?|[Nn]umber|[Cc]hapter|[Aa]rticle|[Ss]ection|[Pp]age|[Ff]light|Apollo|aged?) $"
    r"|\b(?:[Ss]ome|[Nn]early|[Aa]lmost) $|[A-Za-z]-$"
)
_NAMED_AFTER_A_DATE = re.compile(
    r" (?:(?:Youth )?(?:[Mm]ovement|[Cc]oalition|[Aa]lliance|[Bb]rigades?|[Cc]ommi(?:ssion|ttee))"
    r"|[Bb]loc|[Bb]ridge|Street|Avenue|Road|Square|Stadium|City|Park|University|Hospital|Group"
    r"|Museum|Memorial|Foundation|Fund|Martyrs|Day)\b"
)
_YEARLY_BEFORE = caseless(r"\b(?:every|each|(?:every|each) year(?: ?,)? on|annually on) $")
_YEARLY_AFTER = caseless(r"(?: ?,| of)? (?:(?:every|each) year|annually)\b")

_NAME_BEFORE = re.compile(
    r"\b(?:Good|Black|Bloody|Super|Ash|Palm|Easter|Cyber|Shrove|Maundy|Holy|Fat|Giving|Whit|Ruby"
    r"|Sheffield|Remembrance|Mothering|Pentecost|Blue|Man|Fox News|Business) $"
)
_NAME_AFTER = re.compile(
    r" (?:Times|Telegraph|Mirror|Herald|Express|Mail|Post|Independent|People|Tribune|Life|Sun|Star"
    r"|World|Business Post|Age|Observer|Island|Club|Group|[Ss]chool|[Ss]how|programme"
    r"|roast|league|drivers?|trading laws?|(?:news)?papers?)\b"
)
_SUNDAY_PAPER = re.compile(r"\b(?:Mail|Scotland|Independent|Sun|Wales|Herald) on $")
_SOME_WEEKDAY = caseless(
    r"\b(?:every(?: other| single| second)?|each|any|one|per|the (?:last|first|second|third|final"
    r"|same)|(?:every|each) \w+day(?:(?: ?,| and| or) \w+day)*(?: ?,| and| or)"
    r"|an?(?: (?:quiet|busy|typical|normal|recent|sunny|rainy|cold|hot|warm|chilly|wet|lazy"
    r"|ordinary|average|given))*|(?:straight|consecutive|successive)) $"
)
_TOLL_OF_ONE = re.compile(r"\b(?:kill|injur|wound|arrest)\w+ one $")
_A = caseless(r"\ba $")
_A_DATED_NOUN = re.compile(
    r" (?:statement|interview|news|press|filing|report|letter|e-?mail|memo|meeting|hearing|speech"
    r"|post|tweet|note|briefing|ruling|vote|deadline|attack|raid)\b"
)
_WEEKDAY_OF_SOMETHING = caseless(
    rf"s\b|(?: {DAYPART})? (?:mornings|afternoons|evenings|nights|(?:of )?(?:every|each) week)\b"
)
_THE = caseless(r"\b(?:the|that) $")
_OF_ANOTHER_TIME = caseless(r" (?:before|after|of|in|following|prior)\b| ?[,.;]")
_HABIT = re.compile(
    r"\b(?:usually|normally|typically|always|traditionally|weekly)\b[^,;]*$"
    r"|\b(?:once|twice|times) a week ?,? on (?:\w+ and )?$"
)
_WORKING_WEEK = caseless(r"\bmonday(?: ?[-–] ?| to | through )(?:friday|saturday)\b")

_OWNED = caseless(r"\b(?:the|his|(?:on|of|for|spent) her|their|its|our|my|your) $")
_TITLE_BEFORE = re.compile(rf"\w (?:{_QUOTE})?$")
_NOWADAYS_BEFORE = caseless(
    r"\b(?:even|no|better|brighter|(?:world|youth|children|leaders|people|cars|stars|jobs) of"
    r"|(?:still|remains?)(?: \w+)? (?:in use|stands?|exists?|alive|standing|visible)"
    r"|still (?:stands?|exists?|\w+s)|than (?:it is|they are|it does|they do)|worth \S+(?: \w+)?) $"
)
_NOWADAYS_AFTER = caseless(
    r" ?['’]s (?:(?:modern|digital|global|young|competitive) |(?:world|society|standards|money"
    r"|prices|dollars|terms|teenagers|teens|youth|children|kids|generation|economy|climate"
    r"|environment|technology|consumers|students|parents|leaders|workers|politicians)\b)"
)
_STATE_OF_THINGS = re.compile(r"(?: ?,)? (?:[^\s,]+ ){1,6}(?:is|are|remains?) (?!\w+ing\b|to\b)")
_VAGUE_COUNT = caseless(
    r"\b(?:than|about|almost|nearly|over|around|some|or|under|roughly|half|hundred(?: and)?|least"
    r"|perhaps|approximately|within|for|\d+ to|up to) $|\w[-–]$"
)
_NOT_POINTING_BACK = caseless(r" (?:or two|or so|of|after|care|shift|delivery)\b|-\w")
_IN_A_PERIOD = caseless(r"\b(?:over|within|in|during|through(?:out)?) $")
_ENDS_PHRASE = caseless(PHRASE_END)
_CLAUSE_FOLLOWS = re.compile(r" (?:(?:that|as|the|an?|s?he|it|they|his|her)\b|[A-Z])")


def is_lookalike(match: re.Match[str], context: Context) -> bool:
    check = _CHECKS.get(str(match.lastgroup))
    is_in_an_address = "/" in context.just_before and _IN_AN_ADDRESS.search(context.before)
    return bool(is_in_an_address or (check and check(match, context)))


def is_vague_count(before: str) -> bool:
    return bool(_VAGUE_COUNT.search(before[-20:]))


def _is_a_code(match: re.Match[str], context: Context) -> bool:
    before = context.just_before
    # With two digits for its year, it could as well be a score.
    is_short = match["numeric"] and not match[0][-4:].isdigit()
    if is_short and not (match["mark"] == "/" and _DATE_PREPOSITION.search(before)):
        return True
    return bool(_CODE_BEFORE.search(before) or re.search(r"[A-Za-z]-$", before))


def _is_no_calendar_date(match: re.Match[str], context: Context) -> bool:
    before, after = context.just_before, context.after
    if _YEARLY_BEFORE.search(before) or _YEARLY_AFTER.match(after):
        return True
    if match["year"]:
        return False
    month, days = match["month_before"] or match["month_after"], match["days_after"]
    is_introduced = _ON.search(before) or match["stated_weekday"]
    if month.islower():
        is_a_verb = match["month_after"] and month in {"may", "march", "mar"}
        return not is_introduced or bool(is_a_verb and not _ENDS_PHRASE.match(after))
    if is_introduced:
        return False
    if _NAMED_AFTER_A_DATE.match(after):
        return True
    if not days:
        is_a_rank = match["days_before"].isalpha() and re.match(r" ?['’]s", after)
        ends_a_range = context.anchor and context.anchor.since == "-"
        return bool(is_a_rank or (_NUMBERED_BEFORE.search(before) and not ends_a_range))
    is_a_count = days.isdigit() and (_COUNTED.match(after) or _MONTH_ALONE.fullmatch(before))
    is_an_adverb = month == "May" and days.isalpha()  # "May first, then Reed"
    return bool(is_a_count or is_an_adverb or _PERSON_BEFORE.search(before))


def _is_no_holiday(match: re.Match[str], context: Context) -> bool:
    """Only "on Christmas Day" is sure to say when. "The Christmas Day bomber" is a name."""
    return not _ON.search(context.just_before) or bool(
        _YEARLY_AFTER.match(context.after) or _HABIT.search(context.before)
    )


def _is_a_rule(match: re.Match[str], context: Context) -> bool:
    """As in "elections are held on the first Tuesday in May"."""
    is_timeless = re.search(r"\b(?:is|are|falls|each|every)\b", context.before)
    return not match["nth_year"] and bool(is_timeless or _YEARLY_AFTER.match(context.after))


def _is_no_one_weekday(match: re.Match[str], context: Context) -> bool:
    before, after, name = context.just_before, context.after, match["weekday_name"]
    if match["which"]:
        return bool(_OWNED.search(before) or _NAME_AFTER.match(after))
    if name.islower() and not _ON.search(before):
        return True
    if _NAME_BEFORE.search(before) or (name == "Sunday" and _SUNDAY_PAPER.search(before)):
        return True
    # "On Sunday People said" has no paper's name in it.
    is_introduced = _ON.search(before) and after[1:2].isupper()
    is_a_show = match[0].endswith(" Night") and re.match(r" [A-Z]", after)
    if is_a_show or (_NAME_AFTER.match(after) and not is_introduced):
        return True
    if _WEEKDAY_OF_SOMETHING.match(after):
        return True
    if _SOME_WEEKDAY.search(before):
        is_a_toll = _TOLL_OF_ONE.search(before)
        return not (is_a_toll or (_A.search(before) and _A_DATED_NOUN.match(after)))
    if _THE.search(before) and _OF_ANOTHER_TIME.match(after):
        return True
    if _WORKING_WEEK.search(before[-16:] + match[0] + after[:18]):
        return not context.direction.is_sure or "open" in before
    return bool(_HABIT.search(before))


def _is_not_counted_from_today(match: re.Match[str], context: Context) -> bool:
    before, after, words = context.just_before, context.after, match[0].lower()
    if words.startswith("last"):
        return bool(_OWNED.search(before))
    # A capital in mid-sentence: "the Today programme", "Kiss Tomorrow Goodbye".
    if match[0].istitle() and (_TITLE_BEFORE.search(before) or _NAME_AFTER.match(after)):
        is_quoted_speech = re.search(rf"{_QUOTE}$", before) and re.match(
            r" ?[,'’]s?(?= )| [a-z]+ ", after
        )
        return not is_quoted_speech or bool(_NAME_AFTER.match(after))
    if before.endswith(("ago ", "USA ")):
        return True
    if words not in {"today", "tomorrow", "yesterday"}:
        return False
    opens_a_state = words == "today" and not before and _STATE_OF_THINGS.match(after)
    return bool(
        _NOWADAYS_BEFORE.search(before)
        or _NOWADAYS_AFTER.match(after)
        or (opens_a_state and context.direction.side == "unknown")
    )


def _is_no_exact_offset(match: re.Match[str], context: Context) -> bool:
    before, after, words = context.just_before, context.after, match[0].lower()
    if match["count"] or match["count_ahead"]:
        return is_vague_count(before)
    if _NOT_POINTING_BACK.match(after) or _IN_A_PERIOD.search(before):
        return True
    if "same" in words:  # "the same day the pit shut"
        runs_on = _CLAUSE_FOLLOWS.match(after) or not _ENDS_PHRASE.match(after)
        is_fronted = re.search(r"^(?:On )?$|[Ll]ater (?:on )?$", before)
        return bool(runs_on and not is_fronted) or after.startswith((" that ", " as "))
    if words.startswith("that"):  # "said that night raids would stop"
        return not (_ENDS_PHRASE.match(after) or re.search(r"(?i)(?:later|earlier) $", before))
    return False


_CHECKS = {
    "iso": _is_a_code,
    "numeric": _is_a_code,
    "hyphenated": _is_a_code,
    "calendar": _is_no_calendar_date,
    "holiday": _is_no_holiday,
    "nth_weekday": _is_a_rule,
    "weekday": _is_no_one_weekday,
    "shifted": lambda _, context: is_vague_count(context.before),
    "deictic": _is_not_counted_from_today,
    "offset": _is_no_exact_offset,
}
