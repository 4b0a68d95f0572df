"""Whether a sentence can be understood away from its article."""

import re

from ntscot.domain.dates.patterns import WEEKDAYS
from ntscot.domain.english.clauses import MainClause, main_clause
from ntscot.domain.english.periods import RELATIVE_PERIOD
from ntscot.domain.english.quotations import outside_quotations
from ntscot.domain.truncation import TRUNCATION_MARK

_POINTS_BACK = re.compile(
    r"(?!IT\b)(?i:he|she|they|it|his|her|their|its|this|that|these|those|such|others"
    r"|(?:both|another)(?= of|$| [a-z]+ed\b| w(?:as|ere)\b)|here|but|and|yet|so|or|nor|neither"
    r"|the latter|the former$|the (?:two|pair|three)$"
    r"|(?:some|many|most|all|one|none)(?: of th(?:em|ese|ose)\b|$))\b"
)
_FIRST_PERSON = re.compile(
    r"\b(?:(?<!War )I(?![-.])|[Ww]e|[Oo]ur|[Mm]y|me|us|[Yy]ou|[Yy]our|[Ll]et['’]s)\b"
)
_RELATIVE_DAY = re.compile(
    r"\b(?:[Yy]esterday|today|[Tt]omorrow|[Tt]onight|[Ll]ast night|^Today"
    r"|[Tt]his (?:morning|afternoon|evening)"
    r"|^(?:On t|T)h(?:e (?:following|next|previous|same)|at) (?:day|morning|afternoon|evening"
    r"|night)"
    rf"|(?:[Oo]n|last|next) (?:{'|'.join(map(str.title, WEEKDAYS))})(?!,? (?:\d|[A-Z])))\b"
)
# Short patterns that start with a literal are found faster than their union.
_DEBRIS = {
    "markup": [
        r"[|•·©\\]",
        r"https?:",
        r"www\.",
        r"\*(?:\*|(?<=^\*))",
        r"</?\w+>",
        r"-[LR][RSC]B-",
    ],
    "garbling": [r"[\ufffdÃÂ]", r"â€", r"[;:,] ?[;:,]", r"day(?:when|after|as|that)\b"],
    "truncation": [TRUNCATION_MARK, r"\.\.$", r"…$"],
    "time stamp": [
        r"^.{0,40}\b(?:GMT|BST|[ECP][SD]T)\b",
        r"(?:GMT|BST) [A-Z][a-z]* [a-z]",
        r"\[updated\]",
        r"ast (?<=[Ll]ast )(?:updated|modified)",
        r"[.:](?<=\d.)\d\d ?(?:[ap]m:|[AP]M [A-Z])",
    ],
    "byline": [
        r"^(?:By (?:the )?[A-Z]\w+ [A-Z]|(?:[A-Z]\w+ ){2}(?:reports|writes|reviews|looks at)\b)"
    ],
    "headline": [r"^(?P<name>[A-Z]\w+) (?:\w+ ){0,3}‘[^’]+’ (?:[A-Z]\w+ )?(?P=name)\b"],
    "dateline or speaker": [r"\)(?<=\w.) --? [A-Z]", r"^(?:[A-Z]{4,} [A-Z]{2,}\b|[A-Z]{6,}\b[,:])"],
    "caption": [
        r"Photo(?:graph)?:",
        r"Getty\b(?<=\bGetty)",
        r"file photo\b(?<=\bfile photo)",
        r", (?:left|right|centre|center|pictured),",
        r"\((?:L|R|C|left|right|centre|center|pictured[^)]*)\)",
    ],
    "page": [
        r"Th(?:is|e) article (?:was|incorrectly)",
        r"\.$(?<=\b(?:above|below)\.)",
        r"[-–:|] (?i:video|audio|live|in pictures|as it happened)$",
    ],
}
_FURNITURE = [re.compile(pattern) for patterns in _DEBRIS.values() for pattern in patterns]
_WEEKDAY = re.compile(
    rf"(?<!Black )(?<!Good )(?<!Super )(?<!Bloody )\b(?:{'|'.join(map(str.title, WEEKDAYS))})\b"
    r"(?! (?:Times|Telegraph|Mirror|Night [A-Z]))"
)
_ENDING = re.compile(r"[.!][\"'”’)]*$")
_PRONOUN = re.compile(r"\b(?:he|she|him|his|her)\b")
# In "The Reed campaign said she had lied", "she" is somebody else.
_A_BODY = re.compile(r"^The [A-Z]\w+ (?:camp|campaign|team|administration|government|family)$")
_PRONOUN_BEFORE_A_NAME = re.compile(r"(?: [a-z]+,?){0,5} [“\"]?(?:[Ss]he|[Hh]e) ")
_ENDS_IN_PRONOUN = re.compile(r"\b(?:s?he|they|it)$")
_COULD_BE_A_PERSON = re.compile(
    r"[a-z,] [A-Z][a-z]|^(?!(?:The|An?|In|On|At|After) )[A-Z][a-z]+"
    r"|\b[a-z]+(?:er|or|ist|ent|ant|ian|ess|man|ive|ary|ee)s?\b"
    r"|\b(?:judge|chief|boss|star|girl|boy|wife|husband|son|pope|king|queen|head|nurse|guard)\b"
)
_HAS_BOILERPLATE = "has a byline, caption or other debris"
_IS_SPEECH = "is somebody speaking, not a report"
# The reasons that concern what a sentence is, and not its grammar.
CONTENT_REASONS = frozenset({_HAS_BOILERPLATE, _IS_SPEECH})


def has_weekday(sentence: str) -> bool:
    """Whether a weekday stands outside quotations, and is not part of a name."""
    return bool(_WEEKDAY.search(outside_quotations(sentence)))


def why_not_alone(sentence: str, is_headline: bool = False) -> str | None:
    """What rules a repaired sentence out as an entry, under any wording."""
    narration, clause = outside_quotations(sentence), main_clause(sentence)
    has_debris = any(pattern.search(sentence) for pattern in _FURNITURE)
    if has_debris or (clause and ":" in clause.subject):
        return _HAS_BOILERPLATE
    if (
        len(sentence.split()) < 3
        or not (is_headline or _ENDING.search(sentence))
        or re.search(r"[\"“”`]|^[^\w_$£€]|\?", narration)
        or narration.count("(") != narration.count(")")
    ):
        return "is not a whole statement"
    if narration.count("_") >= 0.6 * len(sentence) or _FIRST_PERSON.search(narration):
        return _IS_SPEECH
    if _RELATIVE_DAY.search(narration) or RELATIVE_PERIOD.search(narration):
        return "has a relative date that cannot be pinned down"
    if _POINTS_BACK.match(sentence) or _has_an_unknown_pronoun(sentence, clause):
        return "points back to an earlier sentence"
    return None


def _has_an_unknown_pronoun(sentence: str, clause: MainClause | None) -> bool:
    narration = outside_quotations(sentence)
    if clause and (_POINTS_BACK.match(clause.subject) or _ENDS_IN_PRONOUN.search(clause.subject)):
        return True
    is_a_body = clause and _A_BODY.search(clause.subject)
    if clause and is_a_body and _PRONOUN_BEFORE_A_NAME.match(sentence, clause.verb_end):
        return True
    pronoun = _PRONOUN.search(narration)
    # In "After her trial, Reed resigned", it points ahead.
    if not pronoun or (clause and pronoun.start() < clause.start):
        return False
    return not _COULD_BE_A_PERSON.search(narration[: pronoun.end()])
