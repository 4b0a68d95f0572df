"""The repairs that every quoted sentence gets: debris cleaned, and its days made plain."""

import re
from collections.abc import Sequence
from datetime import date
from itertools import pairwise

from ntscot.domain.dates import DateMention
from ntscot.domain.dates.patterns import MONTH_NAMES
from ntscot.domain.english.clauses import main_clause
from ntscot.domain.english.cleaning import clean
from ntscot.domain.english.date_scope import in_main_clause, is_governed
from ntscot.domain.english.grammar import (
    DETERMINER,
    PARTICIPLE,
    PREPOSITION,
    REPORTING_VERB,
    tense_around,
)
from ntscot.domain.english.periods import pin_periods
from ntscot.domain.english.quotations import outside_quotations
from ntscot.domain.english.searching import ends_with

# Stands in for a date while the words around it are cleaned.
_SLOT = "\ue000"
SPELLED_DATE = re.compile(r"\d\d? [A-Z][a-z]+ \d{4}")
_CONNECTIVE = re.compile(
    r"^(?:(?:But|And|Yet)\b,?|(?:However|Meanwhile|Also|Still|So|Instead|Separately|Moreover"
    r"|Nevertheless|Earlier|Then|In addition|Indeed|Elsewhere|Finally|Later),|Meanwhile|However"
    r"|(?:Also|Earlier|Then|Later)(?= on\b| \ue000)) "
)
_ADVERBIAL = re.compile(r"(?:\b(?:(?:early|earlier|late|later) )?(?:on )?)$", re.IGNORECASE)
_ZONE = re.compile(r" (?:\w+ time\b|(?:and|or) (?:on )?\ue000|alone\b)")
_PREDICATE = re.compile(r" (?:is|was|will|would|marks?|marked|saw|sees)\b")
_SPEAKS = re.compile(rf"\b{REPORTING_VERB} (?:on )?$")
_PAIRED = re.compile(
    r"(?: [^\s,]+){0,4}?,? (?:and|but|or) (?:[^\s,]+ ){0,12}(?:\d\d? [A-Z]|[A-Z]\w+ \d)"
)
_WEEKLY_RITE = re.compile(r" (?:prayers?|sermon|[Mm]ass|service|lunch)\b")
_RELATIVE_WORD = re.compile(
    r"\b(?:last|next|this|that|same|following|previous|ago|yesterday|today|tomorrow)\b",
    re.IGNORECASE,
)
_RANGE_LINK = re.compile(r" ?[-–] ?| (?:to|through|into) ")
_AFTER_A_LABEL = re.compile(r":| ?[–—-]+ | [A-Z]")
_PARTICIPLE_BEFORE = re.compile(rf"\b(?:Born|{PARTICIPLE}) $")
_NOUN_FOLLOWS = re.compile(rf" (?!(?:{PREPOSITION}|{DETERMINER}|and|when|as|that)\b)\w")
_OPENS_NOUN_PHRASE = re.compile(r"\b(?:an?|the) (?:[a-z]+-[a-z]+|[a-z]+(?:al|ive|ous|ic|ed)) $")
_COMMON_NOUN_FOLLOWS = re.compile(rf"(?={_NOUN_FOLLOWS.pattern}) (?!{PARTICIPLE}\b)[a-z]")
_POSSESSIVE = re.compile(r" ?['’] ?s\b")


def spell(day: date) -> str:
    return f"{day.day} {MONTH_NAMES[day.month - 1]} {day.year}"


def capitalised(text: str) -> str:
    keeps_case = text[1:2].isupper()  # iPhone, eBay
    return text if keeps_case else text[:1].upper() + text[1:]


def is_quoted(before: str, after: str) -> bool:
    """Whether the point between two parts of a cleaned sentence lies inside a quotation."""
    return outside_quotations(before + _SLOT + after)[len(before)] != _SLOT


def repair(
    text: str, span: tuple[int, int], mentions: Sequence[DateMention], day: date, published: date
) -> str:
    """The cleaned sentence. Words that only repeat `day` go, and other dates are spelled out."""
    start, end = span
    slots, pieces = [], []
    for mention in mentions:
        if not _stays_as_written(mention, mentions):
            pieces += [text[start : mention.start].replace(_SLOT, ""), _SLOT]
            slots.append(mention)
            start = mention.end
    marked = clean("".join(pieces) + text[start:end].replace(_SLOT, ""))
    marked = _CONNECTIVE.sub("", marked)
    for mention in reversed(slots):  # from the end, since a dateline takes its date away with it
        before, found, after = marked.rpartition(_SLOT)
        if found:
            # In "arrested on Monday and charged on Tuesday", each day needs the other.
            is_paired = mention is not slots[-1] and _PAIRED.match(after)
            redundant = mention.date == day and _SLOT not in before and not is_paired
            marked = _fill(before, mention, after, redundant, _ends_a_range(text, mention, slots))
    return capitalised(pin_periods(marked, day, published))


def _stays_as_written(mention: DateMention, mentions: Sequence[DateMention]) -> bool:
    """As do "3-7 May", the count in "two days after Monday", and "Monday ... the same day"."""
    return any(
        mention.start <= other.start < mention.end
        or (mention.counts_from_previous and other.date == mention.date and other.end < mention.end)
        for other in mentions
        if other is not mention
    )


def _ends_a_range(text: str, mention: DateMention, mentions: Sequence[DateMention]) -> bool:
    return any(
        mention in (first, last) and _RANGE_LINK.fullmatch(text, first.end, last.start)
        for first, last in pairwise(mentions)
    )


def _fill(before: str, mention: DateMention, after: str, redundant: bool, in_range: bool) -> str:
    if is_quoted(before, after) or _WEEKLY_RITE.match(after):
        return before + clean(mention.text) + after
    # A calendar date stays as written: its year may be only a guess.
    is_plain = mention.names_month and not _RELATIVE_WORD.search(mention.text)
    spelled = clean(mention.text) if is_plain else spell(mention.date)
    if redundant and mention.names_month and not before and _AFTER_A_LABEL.match(after):
        return after.lstrip(":–—- ")
    if (
        is_plain
        and not before.endswith(("on ", "On "))
        and (not redundant or _NOUN_FOLLOWS.match(after))
    ):
        return before + spelled + after  # it may be part of a name, as in "3 May inquiry"
    before = re.sub(r"\bon the $", "on ", before) if after[:1] in ",." else before
    if possessive := _POSSESSIVE.match(after):
        return f"{before}the {spelled}{after[possessive.end() :]}"
    starts_clause = not before or re.search(r"\b(?:said|says|that|as|because) $", before)
    is_subject = starts_clause and _PREDICATE.match(after)
    is_object = re.search(r"\bspen(?:t|ds?|ding) $", before)
    if is_subject or is_object or in_range or is_governed(before):
        return before + spelled + after
    if _OPENS_NOUN_PHRASE.search(before) and _COMMON_NOUN_FOLLOWS.match(after):
        return before + spelled + after  # as in "a tense Monday hearing"
    adverbial = ends_with(_ADVERBIAL, before, reach=12)
    lead = before[: adverbial.start()] if adverbial else before
    is_modified = re.search(r"\b(?:only|just|not|even|as|both) $", lead) or _ZONE.match(after)
    needed = is_modified or tense_around(before, after) == "future" or not in_main_clause(before)
    if not redundant or needed or _completes_a_participle(lead, after):
        return f"{lead}on {spelled}{after}"
    if not lead:
        return after.lstrip(",:–—- ")
    if after.startswith(", when ") and not lead.endswith(", "):
        return lead + after[2:]
    if "," in mention.text and after.startswith((", to ", ", that ")):  # "Monday, 3 May,"
        after = after[1:]
    if lead.endswith(("; ", ": ")):
        return lead + after.lstrip(", ")
    if lead.endswith(", ") and after[:1] in ",.":
        lead, after = lead[:-2], after.removeprefix(",")
    return lead.rstrip().removesuffix("." if after == "." else "") + after


def _completes_a_participle(before: str, after: str) -> bool:
    """As in "according to figures released today", which cannot do without its day."""
    participle = ends_with(_PARTICIPLE_BEFORE, before, reach=24)
    clause = main_clause(before + after.lstrip()) if participle else None
    if not participle or (clause and clause.verb_end >= len(before) - 1):
        return bool(participle and clause and clause.verb_start > participle.start())
    return not _SPEAKS.search(before)
