"""A cause or a result that one report states, and that can be added to another's sentence."""

import re
from typing import NamedTuple

from ntscot.domain.english.clauses import main_clause
from ntscot.domain.english.grammar import QUALIFIER
from ntscot.domain.english.quotations import outside_quotations
from ntscot.domain.english.words import content_words, share_within

_MAX_CLAUSE_WORDS = 14
_MAX_JOINED_WORDS = 30
_CAUSE = r"because(?: of)?|owing to|due to|as a result of|in response to|after|following"
_DELAY = r"(?:an?|two|three|(?<=, )) ?(?:minute|hour|day)s?|shortly"
_RESULT = r"killing|injuring|wounding|leaving|forcing|causing|prompting|triggering|raising|putting"
_CLAUSE = re.compile(
    rf"(?:,? (?=(?:(?:{_DELAY}) after|{_CAUSE}) )|, (?=(?P<result>{_RESULT}) ))"
    r"(?P<words>(?:[^,;:]|,(?=\d))+?)(?=\.$|, (?:\w+ing|which|the|an?) )"
)
_CONNECTIVE = re.compile(rf"\b(?:{_CAUSE})\b|, \w+ing\b")
# After these, a clause at the end of the sentence could attach to another verb.
_SECOND_CLAUSE = re.compile(
    r"[;:_]|\b(?:who|which|whose|that|where|when|while|before|but|as (?!an? ))"
)
_REFERENCE = re.compile(r"\b(?:s?he|him|his|her|they|them|their|it|this|these|there|such)\b")
_INTERVAL = re.compile(
    r"\b(?:(?:minute|hour|day|week|month|year)s?|soon|just|only|than|nearly|almost|about)$"
)


class CausalClause(NamedTuple):
    """`words` is the clause, and `event` its sentence without it."""

    words: str
    event: str
    is_result: bool


def find_causal_clause(base: str, donor: str) -> CausalClause | None:
    """Return the first clause of `donor` if it is a plain cause or result that `base` lacks.

    This checks grammar only. The caller must check that the two sentences report one event.
    """
    match = _CLAUSE.search(donor)
    if not match or _INTERVAL.search(donor, 0, match.start()) or _CONNECTIVE.search(base):
        return None
    words, event = match["words"], f"{donor[: match.start()]}."
    if QUALIFIER.search(donor, match.end()):  # a closing attribution or hedge covers the clause
        return None
    is_usable = (
        len(words.split()) <= _MAX_CLAUSE_WORDS
        and len(f"{base} {words}".split()) <= _MAX_JOINED_WORDS
        and not (QUALIFIER.search(words) or _REFERENCE.search(words))
        and share_within(content_words(words), content_words(base)) < 0.5
        and _is_single_assertion(base)
        and _is_single_assertion(event)
    )
    return CausalClause(words, event, bool(match["result"])) if is_usable else None


def append_clause(base: str, words: str) -> str:
    return f"{base[:-1]}{',' if re.match(_RESULT, words) else ''} {words}."


def _is_single_assertion(sentence: str) -> bool:
    clause = main_clause(sentence)
    if not clause or not clause.is_event or clause.attribution or not sentence.endswith("."):
        return False
    predicate = outside_quotations(sentence)[clause.verb_end :]
    is_hedged = QUALIFIER.search(re.sub(r"\bannounced\b|\breport\b", "", sentence))
    return not (is_hedged or _SECOND_CLAUSE.search(predicate) or _CONNECTIVE.search(predicate))
