"""Words that may lean on an earlier sentence. A lead has none before it, but any other might."""

import re
from collections.abc import Iterator

from ntscot.domain.english.clauses import main_clause
from ntscot.domain.english.grammar import FINITE_VERB, FUNCTION_WORDS, PREPOSITION
from ntscot.domain.english.quotations import outside_quotations
from ntscot.domain.english.words import WORD

_CARRIES_ON = re.compile(
    r"\b(?:also|however|meanwhile|in turn|likewise|similarly|further|[Aa]nother|Both|instead|too"
    r"|^\w+ other|the same(?! \w+ (?:as|in))|in response(?! to)|at the time(?! of)|as well(?! as)"
    r"|(?:this|these|those|such)(?! who| of| as)(?: [a-z]+)?|there(?=[,.])"
    r"|that (?!the |an? )[a-z]+(?=[,.]| when| of| in| by))\b"
)
# Whoever owns one of these, only an earlier sentence says what it was.
_SOMEBODY_S = re.compile(
    r"\b(?:his|her|its|their|\w+['’]s) (?:move|decision|announcement|comment|remark|statement|plan"
    r"|proposal|claim|warning|letter|offer|concern|word|action|view|about-turn|[Uu]-turn)s?\b"
    r"(?! (?:to|that|of|for|on|about)\b)"
)
_STANDS_IN = re.compile(
    r"(?:move|news|deal|loss|plan|claim|case|report|issue|matter|event|letter|offer|charge|attack"
    r"|company|firm|group|man|woman|pair|couple|money|[a-z]+(?:ion|ment|ing|ian|er|or|al|ure))s?$"
)
# "The Texas senator" does not say which.
_ONE_OF_MANY = re.compile(r"senator|candidate|frontrunner|singer|star|actor|billionaire|tycoon")
_ROLE = re.compile(r"(?:er|or|star|ist|ate|aire)$")
_SELDOM = 0.25
_OFTEN = 0.6
_DEFINITE = re.compile(r"\b[Tt]he (?P<words>(?:[\w$£€.'’-]*[\w'’] ?){1,6})")
_IDENTIFIES = re.compile(r"[A-Z\d]|\w\w+est\b|\b(?:first|last|most|worst|previous|following)\b")
_IDENTIFIED_BY = re.compile(r"(?:of|who|that|which|between|against)\b|, [A-Z_]|_")
_KNOWN_TO_ALL = frozenset(
    "world government court jury police public media press economy internet day night morning "
    "evening weekend year week month time streets air ground sea north south east west military "
    "army opposition prosecution defence defense head face chest future past right way end start "
    "polls presidency authorities judge election campaign trial hospital state country nation "
    "mouth phone stage stand market markets".split()
)


def loose_ends(sentence: str, known: frozenset[str]) -> Iterator[tuple[str, float]]:
    """Each one, and the chance that it does no harm. `known` are the topic's own words."""
    narration, clause = outside_quotations(sentence), main_clause(sentence)
    subject_at = clause.start if clause else 0
    for pattern in (_CARRIES_ON, _SOMEBODY_S):
        for words in pattern.finditer(narration):
            yield words[0], 0 if words.start() == subject_at else _SELDOM
    for the in re.finditer(r"\b[Tt]he ", narration):
        if noun := _unidentified(narration, the.start(), known):
            is_doubtful = _STANDS_IN.search(noun) or not known.intersection(WORD.findall(sentence))
            chance = _SELDOM if is_doubtful else _OFTEN
            yield f"the {noun}", 0 if the.start() == subject_at else chance
    if narration.startswith("_"):
        yield "its opening quotation", 0


def _unidentified(narration: str, start: int, known: frozenset[str]) -> str | None:
    """The words after a "the", unless they or the sentence say which one is meant."""
    phrase = _DEFINITE.match(narration, start)
    words: list[str] = []
    for word in phrase["words"].split() if phrase else ():
        is_verb = FINITE_VERB.fullmatch(word) or word.endswith("ing")
        if word in FUNCTION_WORDS or re.fullmatch(PREPOSITION, word) or (words and is_verb):
            break
        words.append(word)
        if word.endswith(("'s", "’s")):
            break
    noun = " ".join(words)
    head = re.sub(r"['’]s$", "", words[-1]) if words else ""
    before, after = narration[:start], narration[start + len(f"the {noun}") :]
    # "Reed's doctor said that the singer was ill" names the singer itself.
    is_named_role = _ROLE.search(head) and known.intersection(WORD.findall(before))
    is_described = _IDENTIFIES.search(noun) and not _ONE_OF_MANY.fullmatch(head)
    is_known = head in _KNOWN_TO_ALL or head in known or head in before or is_named_role
    return None if is_described or is_known or _IDENTIFIED_BY.match(after.lstrip()) else noun
