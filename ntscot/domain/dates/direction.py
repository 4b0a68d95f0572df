"""Whether a weekday, or a date without a year, has passed or is still to come."""

import re
from typing import Literal, NamedTuple

from ntscot.domain.english.grammar import (
    INFINITIVE,
    PREPOSITION,
    REPORTING_VERB,
    TIMETABLE_VERB,
    TenseCue,
    cue_after,
    tense_cue,
)


class Direction(NamedTuple):
    """The side is "nearest" if either will do, and "unknown" if the sentence gives no sign."""

    side: Literal["past", "future", "nearest", "unknown"]
    is_sure: bool = False


# Nobody gives the day of these beforehand.
_UNPLANNED = (
    r"(?:attack|crash|blast|explosion|bombing|shooting|killing|murder|massacre|(?:earth)?quake|fire"
    r"|blaze|flood|landslide|accident|incident|collapse|disaster|tragedy|riot|clash|violence|raid"
    r"|arrest|death|defeat|victory|win|loss|coup|air ?strike|assault|ambush|spill|remark|comment"
    r"|statement|resignation|unrest|bloodshed|fighting|crackdown|revelation)(?:e?s)?\b"
)
_PLANNED = (
    r"(?:vote|poll|election|run-?off|referendum|ballot|primary|caucus|summit|meeting|talks|hearing"
    r"|trial|debate|final|game|match|race|deadline|launch|funeral|ceremony|rally|march|strike"
    r"|protest|visit|budget|conference|session|concert|inauguration|wedding|opening|auction|expiry"
    r"|dividend|record)(?:e?s)?\b"
)
_WORDS = r"(?:(?!(?:and|the|to|of|in|at|that|after)\b)[\w-]+ )"
_NAMES_UNPLANNED = re.compile(rf" {_WORDS}{{0,3}}?{_UNPLANNED}")
_NAMES_PLANNED = re.compile(rf" {_WORDS}{{0,3}}?{_PLANNED}")
_HAS_UNPLANNED = re.compile(rf"\b{_UNPLANNED}")
_HAS_PLANNED = re.compile(rf"\b{_PLANNED}")
_AFTER_UNPLANNED = re.compile(rf"\b(?:after|following) (?:\w+ ){{0,3}}{_UNPLANNED} (?:on )?$")
_LOOKS_AHEAD = re.compile(rf"\b(?:{INFINITIVE}|{_PLANNED}|hopes? of|(?:for|until|by|from|to|of) $)")
_POSSESSIVE = re.compile(r" ?(?:['’]|â€ ?™) ?s\b")
_ARTICLE = re.compile(r"\b(?:[Tt]he|[Aa]n?|its|his|their) $")
_BEHIND = re.compile(r"\b(?:[Ss]ince|ended|dated) (?:the |early |late )?$")
_AHEAD = re.compile(r"\b(?:[Ee]ffective|[Ss]tarting|[Bb]eginning|[Uu]pcoming|of record) (?:on )?$")
_BUILD_UP = re.compile(
    r"\b(?:[Aa]head of|up to|eve of|advance of|(?:prepar\w+|ready|up|time|campaign\w*) for"
    r"|out of|out for|miss) (?:the )?$"
)
_AFTERMATH = re.compile(r"\b(?:[Aa]fter|[Ff]ollowing|wake of|aftermath of|results? of|from) \w* ?$")
_WHICH_WILL = re.compile(r"[^,]{0,40}, which (?:will|is (?:due|expected))")
_FORESEEN = re.compile(r"\b(?:[Bb]efore|for|in|at|to|until) (?:the )?$")
_OLD_PLAN = re.compile(r"\b(?:had(?: \w+)? been|had|originally|initially|previously|supposed) ")
_OVERTAKEN = re.compile(r"[^.;]{0,60}\bbut\b")
_CHRONOLOGY = re.compile(r" ?(?::|[-–—]+ )")
_INTRODUCED = re.compile(rf"\b(?:{PREPOSITION}|{REPORTING_VERB}) $")
_TIME_STAMP = re.compile(r"(?:\(|-LRB-)[^()]*\d ?[ap]\.?m\.?(?: [A-Z]{2,3})? $")
_QUOTATION_OPENS = re.compile(r"[\"“`]")
_CLOSE_WORDS = 6
_CAPTION = re.compile(
    r"\b(?:photo(?:graph)?|pictured|speaks|poses|waves|gestures|walks|stands|sits|looks|smiles)\b"
    r"|, (?:left|right|cent(?:re|er)) ?,|\((?:L|R|C)\)"
)
_REPORTS = re.compile(REPORTING_VERB)
_TIMETABLE = re.compile(rf"{TIMETABLE_VERB}|faces|resume|begin|reopen|reconvene|expire")
_IS_NOW = re.compile(r"\b(?:is|are|has|have)\b")
_IS_TO_COME = re.compile(r"\b(?:is|are) (?:now |also )?(?:on |[a-z]+ing (?:[^\s,]+ ){0,4})?$")


def direction_of(before: str, after: str) -> Direction:
    just_before = before[-60:]
    if _BEHIND.search(just_before) or _AFTER_UNPLANNED.search(just_before):
        return Direction("past", is_sure=True)
    if possessive := _POSSESSIVE.match(after):
        return _of_an_event(before, after[possessive.end() :])
    if _ARTICLE.search(just_before):
        return _of_an_event(before, after)
    if _TIME_STAMP.search(just_before):
        return Direction("nearest")
    if (label := _CHRONOLOGY.match(after)) and _is_a_label(before, label[0]):
        verb = cue_after(after)
        return Direction("future" if verb and verb.words.startswith("will") else "past")
    cue = tense_cue(before, after)
    if cue.tense == "future":
        return _after_a_future_cue(cue, before, after)
    if _AHEAD.search(just_before):
        return Direction("nearest" if cue.tense == "past" else "future")
    if cue.tense == "past":
        return _after_a_past_cue(cue, before, after)
    if cue.precedes and _TIMETABLE.match(cue.words):
        return Direction("future", is_sure=_is_close(cue))
    if re.search(r"\b(?:[Tt]he next|TO|WILL)\b", before):
        return Direction("future")
    # Headlines and captions tell the past in the present tense.
    return Direction("past" if before.isupper() or _CAPTION.search(before) else "unknown")


def _is_a_label(before: str, mark: str) -> bool:
    """As in a chronology, whose lines may have run together."""
    return not before.strip(" •*-–") or (":" in mark and not _INTRODUCED.search(before[-12:]))


def _is_close(cue: TenseCue) -> bool:
    return len(cue.between.split()) <= _CLOSE_WORDS


def _after_a_future_cue(cue: TenseCue, before: str, after: str) -> Direction:
    if not cue.precedes:
        # "The attack on Monday will raise fears."
        if _HAS_UNPLANNED.search(before):
            return Direction("past")
        return Direction("nearest" if _QUOTATION_OPENS.search(cue.between) else "future")
    lead = before[: before.rfind(cue.words) + len(cue.words)][-45:] + " "
    is_reported = re.search(r"\b(?:was|were|had)\b", lead)
    # "Was due on Monday, but ..." may be about either side of today.
    is_plan = re.search(r"due|schedul|expect|plan|set|slated|supposed", cue.words)
    if is_plan and (_OLD_PLAN.search(lead) or (is_reported and _OVERTAKEN.match(after))):
        return Direction("nearest")
    return Direction("future", is_sure=cue.words.startswith("will") or not is_reported)


def _after_a_past_cue(cue: TenseCue, before: str, after: str) -> Direction:
    if not cue.precedes:
        # "The vote is on Sunday, officials said", and "the vote on Sunday is the first since".
        is_told = _REPORTS.fullmatch(cue.words) and _IS_NOW.search(before)
        if is_told or (_HAS_PLANNED.search(before) and re.match(r" (?:is|are)\b", after)):
            return Direction("unknown")
        return Direction("past", is_sure=_is_close(cue))
    if _REPORTS.fullmatch(cue.words) and cue.between.strip() not in {"", "on"}:
        # "Officials said the vote on Sunday will go ahead", and "said the vote is on Sunday".
        verb = cue_after(after)
        is_subject = verb and verb.tense == "future" and not verb.between.strip()
        is_ahead = is_subject or _IS_TO_COME.search(cue.between)
        if is_ahead and not _HAS_UNPLANNED.search(cue.between):
            return Direction("future")
    # "The album is released on 3 May", but not "he is accused of a theft on 3 May".
    if cue.between in {" ", " on "} and re.search(rf"\b(?:is|are) {cue.words} (?:on )?$", before):
        return Direction("past" if _CAPTION.search(before) else "unknown")
    return Direction("past", is_sure=not _LOOKS_AHEAD.search(cue.between))


def _of_an_event(before: str, after: str) -> Direction:
    """As in "Sunday's vote" or "the 3 May attack", which the sentence's verb need not date."""
    just_before = before[-40:]
    if _NAMES_UNPLANNED.match(after):
        return Direction("past", is_sure=True)
    is_planned = _NAMES_PLANNED.match(after)
    if _BUILD_UP.search(just_before) or (is_planned and _WHICH_WILL.match(after)):
        return Direction("future")
    cue = tense_cue(before, after)
    if _AFTERMATH.search(just_before):
        return Direction("future" if is_planned and cue.words.startswith("will") else "past")
    is_subject = not cue.precedes or (_REPORTS.fullmatch(cue.words) and len(cue.between) < 25)
    if is_subject and (verb := cue_after(after)) and len(verb.between.split()) <= 6:
        cue = verb
    if cue.tense == "future":
        is_ahead = is_planned and not re.search(r"\b(?:after|following)\b", cue.between)
        return Direction("future" if is_ahead else "nearest")
    if cue.tense == "present" and is_planned:
        is_foreseen = _FORESEEN.search(just_before) or _TIMETABLE.match(cue.words)
        return Direction("future" if is_foreseen else "nearest")
    is_awaited = is_planned and re.search(r"\b(?:to|for|[Bb]efore) (?:the )?$", just_before)
    return Direction("nearest" if is_awaited else "past")
