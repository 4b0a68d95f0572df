"""Find a news sentence's main clause, without a parser. Where it is unsure, it finds none."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from ntscot.domain.english.grammar import (
    AUXILIARY,
    DETERMINER,
    FINITE_VERB,
    FUNCTION_WORDS,
    PARTICIPLE,
    PAST_VERB,
    PREPOSITION,
    REPORTING_VERB,
)
from ntscot.domain.english.quotations import narration_of
from ntscot.domain.english.searching import last_words

Aspect = Literal["past", "perfect", "present", "earlier", "state", "planned"]

_BRACKETED = re.compile(r"\([^()]*\)|(?: [-–]{1,2} | ?— ?).*?(?: [-–]{1,2}(?= )|—)")
_NAME_ASIDE = r"(?:, [A-Z][^,]{1,60},)?"
_SPEAKER = r"(?!(?:who|which|whose|where|and|but|as|after|when|while|with|\w+ing) )[^,;]{2,90}?"
_ATTRIBUTION = re.compile(
    rf"(?:,|(?<=_)) (?:according to .+|(?P<verb>said|says|reports) (?!that |s?he |it |they |to ).+"
    rf"|{_SPEAKER}{_NAME_ASIDE}(?<!\bto)(?<!\bwho)(?<!\bwhich)(?<!\band) (?P<said>{REPORTING_VERB})"
    rf"(?:(?<=told) [^,;]{{1,50}}| (?:{PREPOSITION}|as) [^;]{{1,150}})?)\.?$"
)
_OPENING_PHRASE = re.compile(
    rf"(?i:{PREPOSITION}|as|when|while|if|although|though|because|once|unlike|like|according)\b"
    r"|(?:[\w-]+ ){1,5}?(?:after|before|since|into|through)\b"
    r"|[A-Z][a-z]+(?:ing|ed|ly)\b(?! [A-Z])|(?:Born|Ahead)\b"
)
_BEFORE_A_SUBJECT = re.compile(rf", (?!(?:who|which|where|and|but|{AUXILIARY}|{PAST_VERB}) )")
_ADVERBS = (
    r"(?: (?:\w+ly|not|never|also|now|just|already|again|all|both|since|long|still|once|further"
    r"|always|later|then))*"
)
_PRESENT = (
    "faces|says|say|offers|marks|remains|remain|seems|seem|looks|comes|appears|appear|shows|means"
    "|needs|wants|stands|continues|continue|begins|takes|makes|gets|goes|tells|finds|knows"
    "|suggests|reveals|warns|claims|concludes|reports|indicates"
)
_VERB = re.compile(
    rf"(?<= )(?=[a-z])(?:(?P<auxiliary>{AUXILIARY}|won['’]t|should)(?:n['’]t)?{_ADVERBS}"
    rf"(?P<passive> (?:been|being|be){_ADVERBS})?(?: (?P<next>[a-z]+|_+))?"
    rf"|(?P<past>{PAST_VERB})|(?P<present>{_PRESENT}|[a-z]{{3,}}(?<!ing|.ly)(?= {DETERMINER} )))"
    r"(?![\w-])"
)
_NOT_A_VERB = (FUNCTION_WORDS - {"say", "says"}) | set(
    "across along amidst among around behind despite inside near outside since throughout toward "
    "towards within without half once like unlike although though whether twice times down back "
    "aside away forward ahead apart dead open".split()
)
_NO_VERB_AFTER = re.compile(
    rf"(?:\b(?:(?i:{DETERMINER}|{PREPOSITION}|newly|highly|widely|most|more|some|several)|be|being)"
    r"|['’]s|s['’]|-) $"
)
_RELATIVE = re.compile(r"\b(?:who|whom|which|whose|where|that|what|how|why)\b")
_LINK = re.compile(
    r"[,;:_]|\b(?:and|but|or|that|who|whom|which|whose|where|when|while|after|before|as|because|if"
    r"|since|until|than|what|how|why|whether|s?he|they|it|there|amid|despite|following|although"
    r"|though|unless|\w+ing)\b"
)
_TAKES_BY = re.compile(r"(?:rose|fell|dropped|grew|increased|plunged|jumped|soared|won|lost|voted)")
_PLANNED = re.compile(
    r"(?:due|set|expected|scheduled|likely|unlikely|poised|about|going|to|preparing|planning"
    r"|slated|tipped|supposed|meant|planned|hoped|intended|prepared|braced)$"
)
_STATIVE = re.compile(
    r"(?:seemed|appeared|looked|remained|faced|felt|had|knew|wanted|needed|meant|thought|believed"
    r"|understood|known|considered|lived|liked|loved|included|owned|sounded|involved|based"
    r"|united|divided|surrounded|locked|fixated|concerned)$"
)
_WITH_A_PARTICIPLE: dict[str, Aspect] = {
    "has": "perfect",
    "have": "perfect",
    "had": "earlier",
    "was": "past",
    "were": "past",
}


@dataclass(frozen=True, slots=True)
class MainClause:
    """Positions in the sentence. `end` is where a closing attribution, or the full stop, begins."""

    start: int
    verb_start: int
    verb_end: int
    end: int
    subject: str
    verb: str
    aspect: Aspect
    is_passive: bool
    attribution: str

    @property
    def is_event(self) -> bool:
        return self.aspect in {"past", "perfect"}

    @property
    def reports_speech(self) -> bool:
        return bool(re.fullmatch(REPORTING_VERB, self.verb))


@lru_cache(maxsize=20_000)
def main_clause(sentence: str) -> MainClause | None:
    plain = _BRACKETED.sub(lambda aside: " " * len(aside[0]), narration_of(sentence))
    end = _attribution_start(plain) or len(plain.rstrip(".!"))
    for start in _possible_starts(plain[:end]):
        if verb := _main_verb(plain[:end], start):
            head = verb["past"] or verb["present"] or verb["next"] or verb["auxiliary"]
            subject = sentence[start : verb.start()].strip()
            is_passive = bool(verb["passive"]) or verb["auxiliary"] in {"was", "were", "is", "are"}
            aspect = _aspect(verb, head, plain[verb.end() :])
            attribution = sentence[end:].strip(",.! ")
            return MainClause(
                start, *verb.span(), end, subject, head, aspect, is_passive, attribution
            )
    return None


def _attribution_start(plain: str) -> int | None:
    for mark in re.finditer(r",|(?<=_) ", plain):
        closing = _ATTRIBUTION.match(plain, mark.start())
        is_verbal = closing and (closing["verb"] or closing["said"])
        speaker = plain[mark.end() : closing.start("said")] if closing and closing["said"] else ""
        if not closing or re.search(rf"\b(?:{AUXILIARY} \w+ \w|that |who |after )", speaker):
            continue
        # "Reed, the mayor, said in a letter that" has no clause before its comma.
        claim = plain[: mark.start()]
        if any(_main_verb(claim, start) for start in _possible_starts(claim)) or (
            is_verbal and "_" in claim
        ):
            return mark.start()
    return None


def _possible_starts(plain: str) -> Iterator[int]:
    """The sentence's start or, after an opening phrase, each place where the subject could be."""
    opening = _OPENING_PHRASE.match(plain)
    if not opening or re.match(r"(?:At least|About|Around|Over|Up to) \d|At least ", plain):
        yield 0
        return
    is_clause = opening[0].lower() in {"when", "while", "if", "although", "though", "as", "because"}
    # "Reed resigned after the vote" and "Rising prices hit sales, ..." only look like openings.
    has_subject = " " in opening[0] and FINITE_VERB.search(opening[0])
    if not has_subject:
        yield from (comma.end() for comma in _BEFORE_A_SUBJECT.finditer(plain))
    if not is_clause:
        yield 0


def _main_verb(plain: str, start: int) -> re.Match[str] | None:
    verbs = list(_verbs(plain, start))
    searched = start
    for verb, following in zip(verbs, [*verbs[1:], None], strict=False):
        before, after = plain[start : verb.start()], plain[verb.end() :]
        in_aside = before.count(",") % 2 and not re.search(r", [^,]* and |\d,\s+$", before)
        if before.rstrip().endswith(",") and before.count(",") > 1:
            in_aside = False
        in_relative = _RELATIVE.search(plain[searched : verb.start()].rpartition(",")[2])
        if in_relative or re.search(r" and $", before):
            searched = verb.end()
        elif not in_aside and not _is_participle(verb, after, following):
            return (
                verb if not re.fullmatch(r"(?:[A-Z][a-z]{3,}(?<!al)ly)?", before.strip()) else None
            )
    return None


def _verbs(plain: str, start: int) -> Iterator[re.Match[str]]:
    for verb in _VERB.finditer(plain, start + 1):
        before = last_words(plain[max(start, verb.start() - 12) : verb.start()], 2)
        if verb["present"] not in _NOT_A_VERB and not _rules_out_a_verb(before):
            yield verb


@lru_cache(maxsize=20_000)
def _rules_out_a_verb(word_before: str) -> bool:
    return bool(_NO_VERB_AFTER.search(word_before))


def _is_participle(verb: re.Match[str], after: str, following: re.Match[str] | None) -> bool:
    """As in "a man hurt in the fire has died"."""
    if verb["auxiliary"] or verb[0] in {"seemed", "appeared", "looked", "remained", "became"}:
        return False
    has_agent = after.startswith((" by ", " of ")) and not _TAKES_BY.match(verb[0])
    if has_agent and verb[0] not in {"died", "warned", "spoke", "told", "heard", "complained"}:
        return True
    if not following or re.fullmatch(REPORTING_VERB, verb[0]):
        return False
    between = after[: following.start() - verb.end()]
    if _LINK.search(between):
        return False
    if not following["past"]:
        return bool(following["auxiliary"]) or between == " "
    # Of two verbs in the past, the second is the participle if a phrase of its own follows it.
    has_own_phrase = re.match(r" (?:by|in|at|on|with) ", following.string[following.end() :])
    is_dated = re.search(r"(?:day|night|\d{4}) $", between)
    return bool(re.match(rf" (?:{PREPOSITION} |$)", between) and (is_dated or not has_own_phrase))


def _aspect(verb: re.Match[str], head: str, after: str) -> Aspect:
    auxiliary = verb["auxiliary"]
    if auxiliary in {"will", "would", "could", "can", "may", "might", "must", "should"}:
        return "planned"
    if head == "used" and after.startswith(" to "):
        return "state"
    if _PLANNED.match(head) and (head == "to" or after.startswith((" to ", " for "))):
        return "planned"
    turned_up = head == "appeared" and re.match(" (?:in|before|at|on) ", after)
    if _STATIVE.match(head) and not turned_up:
        return "state"
    if not auxiliary:
        return "past" if verb["past"] else "present"
    if auxiliary == "did":
        return "past"
    if not re.fullmatch(PARTICIPLE, head) or head == auxiliary:
        return "state"
    return _WITH_A_PARTICIPLE.get(auxiliary, "present")
