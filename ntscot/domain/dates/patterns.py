"""The ways in which English news names a day."""

import re
from collections.abc import Iterator

from ntscot.domain.english.searching import lowered

MONTH_NAMES = (
    "January February March April May June July August September October November December".split()
)
MONTHS = {name[:3].lower(): number for number, name in enumerate(MONTH_NAMES, 1)}
WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday".split()
HOLIDAYS = {
    "christmas eve": (12, 24),
    "christmas day": (12, 25),
    "boxing day": (12, 26),
    "new year eve": (12, 31),
    "new year day": (1, 1),
}

_CARDINALS = (
    "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
    "sixteen seventeen eighteen nineteen".split()
)
_ORDINALS = (
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth "
    "fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth".split()
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()
_NUMBERS = {
    "a": 1,
    "thirtieth": 30,
    **{word: number for number, word in enumerate(_CARDINALS, 1)},
    **{word: number for number, word in enumerate(_ORDINALS, 1)},
    **{word: 10 * number for number, word in enumerate(_TENS, 2)},
}


def _any_of(words: list[str]) -> str:
    return f"(?:{'|'.join(words)})"


# The pieces are for patterns that ignore case. `\s` stands for a space, which VERBOSE would drop.
MONTH = rf"(?:{_any_of(MONTH_NAMES)}\b|(?:sept|{'|'.join(m for m in MONTHS if m != 'may')})\b\.?)"
WEEKDAY = rf"{_any_of(WEEKDAYS)}\b"
DAY = r"(?:3[01]|[12]\d|0?[1-9])(?:st|nd|rd|th)?\b"
YEAR = r"(?:1[6-9]|20)\d\d\b"
COUNT = (
    rf"(?:\d{{1,3}}|{_any_of(_TENS)}(?:[\s-]{_any_of(_CARDINALS[:9])})?|{_any_of(_CARDINALS)}|a)"
)
DAYPART = r"(?:morning|afternoon|evening|night)\b"
# What follows a number that counts nothing, or a noun that describes nothing.
PHRASE_END = (
    r"(?:\s?[,.;:!?)\"”](?!\d)|\s*$|\s(?:-RRB-|--?\s|[–—]|''"
    r"|(?:in|at|on|and|but|after|when|as|with|to|for|by|because|while|before|that|this|last|next"
    r"|the|an?|s?he|it|they)\b))"
)
_SPELLED_DAY = rf"(?:(?:twenty|thirty)[\s-])?(?:{'|'.join(_ORDINALS)}|thirtieth)\b"
_SHORT_WEEKDAY = r"(?:mon|tues?|wed|thu(?:rs?)?|fri|(?-i:Sat|Sun))\b\.?"
_TO = r"(?:\s?[-–&]\s?|/|(?:\s?,)?\s(?:to|and|or|through|until|till)\s)"
_MEASURE = (
    r"\s?%|[.,:]\d(?!\d{3}\b)|\s,\d{3}\b|-[a-z]+-"
    r"|\s?(?:per\s?cent|[mb]illion|[ap]\.?m|gmt|days?\s(?:ago|later|earlier))\b"
)
_CROWD = r"\s(?:people|troops|soldiers|workers|protesters|police|men|women|students|homes|jobs)\b"
_OPEN, _CLOSE = r"\s?(?:\(|-LRB-)\s?", r"\s?(?:\)|-RRB-)"
_WHICH = r"(?:last|next|this\spast|this\scoming|this)"

_CALENDAR = rf"""
    (?:
      (?:(?:{_WHICH}\s)?(?P<stated_weekday>{WEEKDAY}|{_SHORT_WEEKDAY})|yesterday|today|tomorrow)
      (?:\s{DAYPART})?(?:(?P<bracket>{_OPEN})|(?:\s?,)?\s)
    | (?P<which_month>last|next)\s(?=[a-z])
    )?
    (?:
      (?:the\s(?=\d+[a-z]|[a-z]))?
      (?P<days_before>
        (?:{DAY}(?:\s?,\s{DAY}){{0,5}}{_TO}(?:the\s|{WEEKDAY}\s)?)?{DAY} | {_SPELLED_DAY}(?=\sof)
      )
      \s(?:(?:day\s)?of\s)?(?P<month_after>{MONTH})(?!\s{DAY}(?:\s?[,.](?!\d)|$))
    | (?P<month_before>{MONTH})(?:\s(?:the\s)?|(?<=\.))
      (?P<days_after>
        {DAY}(?!{_MEASURE})
        (?:
          [-–]{DAY}(?!\s{MONTH}|{_MEASURE})
        | (?:\s?,\s{DAY}){{0,5}}{_TO}{DAY}(?!\s{MONTH})(?={PHRASE_END}|\s{YEAR})
        )?
      | {_SPELLED_DAY}(?={PHRASE_END})
      )
    )
    (?:
      (?:\s?,\s?|\s(?:of\s|in\s)?)(?!\d\d00{_CROWD})(?P<year>{YEAR})(?!{_MEASURE})
    | (?:\s?,)?\s['’](?P<short_year>\d\d)\b
    | (?:\s?,|\sof)?\s(?P<which_year>last|this|next)\syear\b(?!\s?['’]s)
    | (?:\sof)?\s(?P<anchored_year>that|that\ssame|the\s(?:same|following|next|previous))\syear\b
    | \s(?P<years_ago>{COUNT})\syears?\sago\b
    )?
    (?(bracket){_CLOSE}|(?:{_OPEN}{WEEKDAY}{_CLOSE})?)
"""

EXPRESSION = re.compile(
    rf"""\b(?<![/$£€\#@=])(?<!\d[.,:])(?:
      (?<!\d-)(?:
        (?P<iso>{YEAR}(?P<iso_mark>[-/.])\d\d(?P=iso_mark)\d\d)(?![/-]?\d|[/-][a-z])
      | (?P<numeric>\d\d?(?P<mark>[/.-])\d\d?(?P=mark)(?:{YEAR}|\d\d\b))(?![/.-]\w)
      | (?P<hyphenated>\d\d?-{MONTH}-(?:{YEAR}|\d\d\b))
      )
    | (?P<calendar>(?:(?<!\d-)|(?=[a-z])){_CALENDAR})
    | (?P<nth_weekday>
        the\s(?P<nth>first|second|third|fourth|last)\s(?P<nth_name>{WEEKDAY})\s(?:of|in)\s
        (?P<nth_month>{MONTH})(?:(?:\s?,)?\s(?P<nth_year>{YEAR}))?
      )
    | (?P<holiday>
        (?P<holiday_name>christmas\s(?:eve|day)|boxing\sday|new\syear\s?['’]?s\s(?:eve|day))\b
        (?:\s{DAYPART})?
        (?:(?:\s?,|\sin)?\s(?P<holiday_year>{YEAR})|\s(?P<holiday_last_year>last\syear\b))?
      )
    | (?P<day_of_month>
        (?:(?P<its_weekday>{WEEKDAY})(?:\s?,)?\s)?the\s(?P<ordinal>\d\d?(?:st|nd|rd|th))\b
        (?:\sof\s(?P<its_month>last|this|next)\smonth\b|(?={PHRASE_END}))
      )
    | (?P<anchored_weekday>
        the\s(?P<side>following|next|previous|preceding)\s(?P<anchored_name>{WEEKDAY})
        (?:\s{DAYPART})?
      )
    | (?P<shifted>
        (?<!for\s)(?:exactly\s)?(?P<shift>{COUNT})\s(?P<shift_unit>day|week|year)s?\s
        (?P<shift_way>ago|from)\s
        (?P<origin>yesterday\b|today\b|tonight\b|tomorrow\b|{WEEKDAY})(?!\s?['’]s)
      )
    | (?P<weekday>
        (?:(?P<which>{_WHICH})\s)?(?P<weekday_name>{WEEKDAY})(?:\s{DAYPART})?
        (?:(?:\sof)?\s(?P<which_week>last|this|next)\sweek\b(?!\s?['’]s))?
      )
    | (?P<deictic>
        (?:the\sday\s(?:before\s(?=y)|after\s(?=tom)))?(?:yesterday|today|tonight|tomorrow)\b
        (?:\s{DAYPART})?
      | last\s(?:night|evening)\b | this\s(?:morning|afternoon|evening)\b
      )
    | (?P<offset>
        (?:(?:just|only)\s|(?P<exactly>exactly\s))?(?P<count>{COUNT})\s
        (?:days?|(?(exactly)(?P<weeks>weeks?)|(?!)))\s
        (?:
          ago|later|earlier|from\snow
        | (?:before|after(?:wards?)?|(?:before|after)\sthat|previously)(?=\s?[,.;])
        )\b(?!\sthan)
      | the\s(?:very\s)?(?:next|following|previous)\s(?:day\b|{DAYPART})
      | the\s(?:day|night|evening)\s(?:before|after)(?=\s?[,.;])
      | (?:that\s(?:same\s)?|the\ssame\s)(?:day\b|{DAYPART})
      | in\s(?P<count_ahead>{COUNT})\sdays\s?['’]?\stime\b
      )
    )""",
    re.VERBOSE | re.IGNORECASE | re.ASCII,
)

# Every expression has one of these in lower case, near its start. A pattern that begins with a
# literal is found many times faster than one with alternatives, so each has a pass of its own.
_CLUES = [
    re.compile(clue, re.ASCII)
    for clue in (
        r"day\b",
        r"days(?= (?:ago|later|earlier|from|before|after|previously|time)| ?['’])",
        r"night\b",
        r"mor(?:ning|row)",
        r"afternoon",
        r"eve(?:ning)?\b",
        r"exactly",
        r"[0-9](?:[-/.]\d\d?[-/.]\d|(?:st|nd|rd|th)\b)",
        rf" (?:{'|'.join(MONTHS)})(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\b",
        rf"-(?:{'|'.join(MONTHS)})",
    )
]
_MONTH_AFTER_A_MARK = re.compile(rf"[(\[\"'“‘>–—](?:{'|'.join(MONTHS)})")
_FIRST_WORDS = [
    *MONTHS,
    *(weekday[:3] for weekday in WEEKDAYS),
    *(word for word in _NUMBERS if word != "a"),
    *"last next this that yesterday tod ton tom exactly just only christmas boxing new".split(),
]
_OPENING = re.compile(rf"\b(?:\d|(?:the|a|in)\b|{'|'.join(_FIRST_WORDS)})", re.ASCII)
# As in "3 Marías". But "â€" is a garbled quotation mark.
_ACCENTED_LETTER = re.compile(r"(?!â€)[^\W\x00-\x7f]")
_BEFORE_A_CLUE = 32
_LONGEST_FIRST_WORD = max(map(len, _FIRST_WORDS)) + 1


def expressions(text: str) -> Iterator[re.Match[str]]:
    """The matches of EXPRESSION, which is slow, and so is tried only just before a clue."""
    unshifted, tried = lowered(text), 0
    shifted = " " + unshifted  # the space marks the first word's start
    found = (clue.finditer(shifted) for clue in (*_CLUES, _MONTH_AFTER_A_MARK))
    for clue in sorted(match.start() for matches in found for match in matches):
        start = max(tried, clue - _BEFORE_A_CLUE)
        for word in _OPENING.finditer(unshifted, start, clue + _LONGEST_FIRST_WORD):
            if tried <= word.start() <= clue and (match := EXPRESSION.match(text, word.start())):
                tried = match.end()
                if not _ACCENTED_LETTER.match(text, tried):
                    yield match
        tried = max(tried, clue + 1)


def number(words: str) -> int:
    """The value of "21", "21st", "twenty-one" or "twenty-first"."""
    if words[0].isdigit():
        return int(words.lower().rstrip("stndrh"))
    return sum(_NUMBERS[word] for word in words.lower().replace("-", " ").split())


def month_number(name: str) -> int:
    return MONTHS[name[:3].lower()]


def weekday_number(name: str) -> int:
    return [weekday[:3] for weekday in WEEKDAYS].index(name[:3].lower())


def caseless(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE | re.ASCII)
