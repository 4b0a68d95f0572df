"""Cuts inside a sentence: brackets, ages, and descriptions of somebody who is named."""

import re
from collections.abc import Iterator

from ntscot.domain.cuts.cut import Cut
from ntscot.domain.dates.patterns import MONTH_NAMES
from ntscot.domain.english.clauses import MainClause
from ntscot.domain.english.grammar import AUXILIARY, FUNCTION_WORDS, PAST_VERB, PREPOSITION

_NAME = r"(?:[A-Z][\w.-]* )*[A-Z][\w.-]*"
_ENDS_IN_NAME = re.compile(rf"(?P<comma>, )?(?P<name>\b{_NAME})$")
_GOES_ON = rf"(?= (?:[a-z]+ly |never )?(?:{AUXILIARY}|{PAST_VERB}|{PREPOSITION}|that|as)\b)"
_BRACKET = re.compile(r" ?\((?:(?P<initials>[A-Z]{2,6})|[^\w(]?(?:US|A|C)?[$£€] ?\d[\d.,]* ?\w*)\)")
_AGE = re.compile(
    rf"\b(?!{'|'.join(MONTH_NAMES)})[A-Z][a-z]+(?P<age>, (?:aged )?[2-9]\d)"
    rf"(?:,{_GOES_ON}|(?=\.$|, (?:an?|the|who) ))"
)
_HOME_TOWN = re.compile(r" (?:from|of) [A-Z][^,]{0,40},")
_RELATIVE = r"(?:who|whose|which)(?: [^\s,;:]+)+"
# With "and", the words could be the rest of a list. With a pronoun, they could be a clause.
_DESCRIPTION = r"(?:an?|the|one of|once)(?: (?!(?:and|or|s?he|they) )[^\s,;:]+)+"
_ASIDE = re.compile(rf", (?:{_RELATIVE}|(?P<noun>{_DESCRIPTION}))(?:,{_GOES_ON}|(?=\.$))")
# The name says who it is, so "who" only adds to it: "Ann Reed, a nurse who lived in Tarn".
_MORE_ON_THEM = re.compile(
    rf", an?(?: (?!{PAST_VERB} (?:by|in|at) )[\w-]+){{1,4}}?(?P<clause> who(?: [^\s,;:]+)+?)"
    rf"(?=\.$|,{_GOES_ON})"
)
_OWN_VERB = re.compile(
    rf"(?:(?!\b(?:who|that|which)\b).)*?(?:\b{AUXILIARY}\b|\b{PAST_VERB}(?: the | an? |\W*$))"
)
_PARTICIPIAL = re.compile(
    r", (?:speaking|appearing|facing|wearing|known|born|widely) [^,;:]+,(?= )"
)
_DASH = r"(?: [-–]{1,2} | ?— ?)"
_DASHED = re.compile(rf"{_DASH}(?:who|which|an?|the|including) (?:(?!{_DASH}).)+{_DASH}(?=[a-z])")
_ROLE = (
    "president|minister|senator|governor|candidate|hopeful|nominee|leader|chief|head|boss|founder"
    "|executive|producer|singer|star|actor|actress|firm|company|giant|manufacturer|maker|automaker"
    "|carmaker|trader|group|lady"
)
# In "the man police chief Ann Reed arrested has died", the name is not the subject.
_NOT_DESCRIPTIVE = FUNCTION_WORDS | {"man", "woman", "men", "women", "person", "people"}
_EPITHET = re.compile(
    rf"(?:The |the )?(?P<words>(?:[\w.'’-]+ ){{0,5}}?(?:vice-)?(?:{_ROLE}))"
    rf"(?P<comma>,)? (?P<name>[A-Z][\w-]+(?: [A-Z][\w-]+){{1,2}})(?(comma),)"
)


def details(narration: str) -> Iterator[Cut]:
    for bracket in _BRACKET.finditer(narration):
        if not bracket["initials"] or narration.count(bracket["initials"]) == 1:
            yield Cut(*bracket.span(), "detail")
    for age in _AGE.finditer(narration):
        name = _ENDS_IN_NAME.search(narration, 0, age.start("age"))
        # In "the mayor, Ann Reed, 54, resigned", the last comma closes the name too.
        keeps_comma = (name and name["comma"]) or _HOME_TOWN.match(narration, age.end())
        end = age.end("age") if keeps_comma else age.end()
        yield Cut(age.start("age"), end, "detail")


def epithets(narration: str, clause: MainClause) -> Iterator[Cut]:
    """A subject such as "the veteran mining boss Ann Reed" comes down to the name."""
    subject = _EPITHET.fullmatch(narration[clause.start : clause.verb_start].rstrip())
    if subject and not set(subject["words"].lower().split()) & _NOT_DESCRIPTIVE:
        name = subject["name"]
        yield Cut(clause.start, clause.start + subject.end(), "epithet", name, name)


def asides(narration: str, clause: MainClause) -> Iterator[Cut]:
    for dashed in _DASHED.finditer(narration, clause.start, clause.end):
        if not dashed.start() < clause.verb_start < dashed.end():
            yield Cut(*dashed.span(), "aside", joint=" ")
    for comma in re.compile(", ").finditer(narration, clause.start):
        # Only a name is whole without its description.
        name = _ENDS_IN_NAME.search(narration, clause.start, comma.start())
        aside = _ASIDE.match(narration, comma.start())
        if (
            name
            and (more := _MORE_ON_THEM.match(narration, comma.start()))
            and more.end() <= clause.end
        ):
            yield Cut(*more.span("clause"), "aside")
        if aside and aside["noun"] and _OWN_VERB.match(aside["noun"]):
            continue
        if comma.start() < clause.verb_start:
            aside = aside or _PARTICIPIAL.match(narration, comma.start())
        if name and aside and _is_one_aside(aside, name, clause):
            end = aside.end() - bool(name["comma"] and aside[0].endswith(","))
            yield Cut(aside.start(), end, "aside", describes=name["name"])


def _is_one_aside(aside: re.Match[str], name: re.Match[str], clause: MainClause) -> bool:
    spans_a_joint = any(
        aside.start() <= at < aside.end() - 1 for at in (clause.verb_start, clause.end)
    )
    # An earlier comma that is still open would lose its partner.
    open_commas = aside.string.count(",", clause.start, name.start()) % 2
    return not spans_a_joint and not (open_commas and aside[0].endswith(","))
