"""Whether a date goes with its sentence's main event, or with some other part."""

import re
from functools import lru_cache

from ntscot.domain.english.grammar import FINITE_VERB, PAST_VERB, REPORTING_VERB
from ntscot.domain.english.searching import ends_with

_BEING_TOLD = re.compile(
    rf", (?:(?!(?:who|which|that|and|but|as|after|when) )[^\s,]+ ){{1,8}}{REPORTING_VERB} (?:on )?$"
)
_GOVERNED = re.compile(
    r"\b(?:until|till|since|by|from|before|after|of|for|to|through|between|and|or|than|dated|in|at"
    r"|during|with|about|ending|ended|starting|the|a|an|its|his|her|their)\s$|\w[-–]$",
    re.IGNORECASE,
)
_SUBORDINATE = re.compile(
    r"\b(?!WHO)(?i:after|before|when|while|who|which|that|since|because|following|where|until"
    r"|ahead of|run.{0,3}up to|(?<=, )with(?= .*ing )"
    rf"|as(?= (?:[^\s,]+ ){{1,8}}(?-i:{PAST_VERB})\b))\b"
)
# "Was convicted of the murder of Ann Reed on 3 May" may date the murder.
_ANOTHER_EVENT = re.compile(
    r"\b(?:of|for|with|over|about|into|from) (?!murder on )"
    r"(?:[a-z]+(?<!thing)ing(?= [A-Z]| the| an? | his| her| [a-z]+ [A-Z])"
    r"|(?:\w+ ){0,2}(?:murder|killing|death|attack|crash|bombing|shooting|assault|raid|fire|riot"
    r"|explosion|blast|earthquake|collapse|arrest|incident|accident|coup)s?\b)"
)
_CLOSED_ASIDE = re.compile(r", (?:who|which|whose|an?|the) [^,]*,")


def is_governed(before: str) -> bool:
    """Whether a date that follows these words belongs to a preposition or a noun."""
    return bool(ends_with(_GOVERNED, before, reach=10))


@lru_cache(maxsize=2_000)
def in_main_clause(before: str) -> bool:
    """Whether a date that follows these words dates the sentence's main event, or its telling."""
    if _BEING_TOLD.search(before):
        return True
    before = _CLOSED_ASIDE.sub("", before)
    clause = _SUBORDINATE.search(before)
    opens_sentence = clause and not FINITE_VERB.search(before[: clause.start()])
    if clause and opens_sentence and (comma := before.find(", ", clause.end())) >= 0:
        clause = _SUBORDINATE.search(before, comma)
    if clause or before.count("(") > before.count(")") or is_governed(before):
        return False
    verb = FINITE_VERB.search(before)
    return not (verb and _ANOTHER_EVENT.search(before, verb.end()))
