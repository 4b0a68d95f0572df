"""The parts of a sentence that can go without changing what the rest claims.

Each rule lists what may go, since a list of what must stay could never be complete.
"""

import re
from collections.abc import Iterator
from dataclasses import replace

from ntscot.domain.cuts.asides import asides, details, epithets
from ntscot.domain.cuts.cut import Cut
from ntscot.domain.cuts.ends import opening, tails
from ntscot.domain.english.clauses import main_clause
from ntscot.domain.english.grammar import PREPOSITION, REPORTING_VERB
from ntscot.domain.english.quotations import narration_of

__all__ = ["Cut", "safe_cuts"]

# What limits or undoes the rest of a sentence, from wherever it stands.
_BEARS_ON_THE_REST = re.compile(
    r"n['’]t\b|\b(?:not|no|never|neither|nor|none|without|only|if|unless|until|provided|assuming"
    r"|pending|barring|depending|subject to|conditional|except|excluding|but|although|though"
    r"|however|yet|instead|according|den(?:y|ie|ial)\w*|disput\w+|contest\w*|false\w*|wrong\w*"
    r"|hoax|fake"
    r"|unconfirmed|unverified|retract\w*|overturn\w*|mistak\w+|accident\w*|self.defen[cs]e"
    r"|suspended|revers\w+|quash\w+|veto\w*|withdr[ae]wn?|rejected|acquitted|cleared|freed|released"
    r"|bailed|recovered|rebounded|later|subsequently|then|eventually|jok\w+|ha(?:s|ve|d) since)\b"
    rf"|\b{REPORTING_VERB}(?: {PREPOSITION} [^,]*)?\W*$|\bsees? it\b|\bputs? it\b",
    re.IGNORECASE,
)
_REFERS_BACK = re.compile(
    r"\b(?:he|she|him|his|her|it|its|they|them|their|there|this|these|such|other|another|same"
    r"|the (?:[a-z]+ )?(?:company|firm|group|country|city|state|party|agency|bank|move|deal|plan)"
    r"|the (?:country|nation)['’]s)\b"
)
_OF_THE_SUBJECT = {"his", "her", "its", "their"}


def safe_cuts(sentence: str) -> Iterator[Cut]:
    if not (clause := main_clause(sentence)):
        return
    narration = narration_of(sentence)
    yield from (replace(cut, removed=sentence[cut.start : cut.end]) for cut in details(narration))
    for rule in (opening, epithets, asides, tails):
        for cut in rule(narration, clause):
            removed = narration[cut.start : cut.end]
            if (
                removed.count("(") == removed.count(")")
                and not _BEARS_ON_THE_REST.search(removed)
                and not _is_referred_to(removed, cut, narration[cut.end :])
            ):
                yield replace(cut, removed=sentence[cut.start : cut.end])


def _is_referred_to(removed: str, cut: Cut, rest: str) -> bool:
    """Whether the words that follow may mean somebody or something in the removed ones."""
    names = re.findall(r"(?<=\w )[A-Z]\w+", removed)
    references = _REFERS_BACK.findall(rest)
    if re.search(r"\b(?:trial|charged)\b", removed) and re.search(
        r"\bthe (?:court|case|jury)\b", rest
    ):
        return True
    if cut.part == "epithet":
        return any(reference.startswith("the ") or reference == "there" for reference in references)
    if not names:  # then "his" or "its" is the subject's
        references = [] if cut.describes else [r for r in references if r not in _OF_THE_SUBJECT]
    return bool(references) or any(name in rest for name in names)
