"""Cuts at either end of a sentence: what comes before its main clause, or after it is complete."""

import re
from collections.abc import Iterator

from ntscot.domain.cuts.cut import Cut, Part
from ntscot.domain.english.clauses import MainClause
from ntscot.domain.english.grammar import (
    AUXILIARY,
    DETERMINER,
    PARTICIPLE,
    PAST_VERB,
    PREPOSITION,
    REPORTING_VERB,
)

_COUNT = r"(?:an?|a few|several|one|two|three|four|five|six|seven|eight|nine|ten|\d+)"
_UNIT = r"(?:moment|minute|hour|day|week|month|year|decade)s?"
_DEGREE = r"(?:just|nearly|almost|about|barely|more than|less than|exactly)"
_INTERVAL = rf"(?:{_DEGREE} )*(?:(?:{_COUNT} )?{_UNIT}|shortly|soon)"
# A noun that comments on the event. "In a video" or "in a dream" would frame it instead.
_GLOSS = (
    r"(?:[\w-]+ ){0,3}?(?:move|step|bid|effort|attempt|sign|blow|setback|boost|twist|show|shift"
    r"|development|gesture|display|push|escalation|reversal|rebuke|snub|milestone)\b"
)
_OPENING = re.compile(
    rf"(?i:(?P<cause>after|following)|{_INTERVAL} (?:after|before)|amid|despite|in an? {_GLOSS}"
    r"|in what|facing|bowing|seeking|hoping|responding|ending|capping|shrugging|ignoring) "
)
_OCCASION = re.compile(
    r"(?:Speaking|Addressing|Appearing|(?:In|At|During) (?:an?|his|her|its) (?:[\w-]+ ){0,3}?"
    r"(?:speech|address|statement|interview|conference|briefing))\b"
)
_HARM = "killing|injuring|wounding|destroying|leaving|forcing|causing|raising|bringing|taking"
_STIRRED = "alarmed|gripped|shocked|stunned|divided|outraged|captivated|transfixed|riveted"
_NOT_AN_ACTION = "acting|aiming|believing|fearing|thinking|intending|concerning|regarding|providing"
_TAIL_STARTS: list[tuple[str, Part]] = [
    (r", including .*\d", "result"),
    (r", (?:who|whose|which|where|including|(?:some|many|most) of wh\w+) ", "aside"),
    (rf",? in (?:an?|(?:the|its|his|her) latest) {_GLOSS}|,? in what ", "aside"),
    (r", in an? (?:[\w-]+ ){0,2}(?:case|ruling|verdict|decision) (?:that|which) ", "aside"),
    (rf" in an? (?:case|trial|ruling|verdict) that (?:has |had )?(?:{_STIRRED}) ", "aside"),
    (r", in one of the (?:most \w+|biggest|largest|worst|deadliest|closest) ", "aside"),
    (rf", an? {_GLOSS} (?:that|which|{PARTICIPLE}|likely)\b", "aside"),
    (rf", (?:{_HARM}) (?=.*(?:\d|\b{_COUNT} \w+s\b|people|toll|dead))", "result"),
    (
        rf",? after (?!all\b)|,? following (?!{PREPOSITION} )|,? in order to ",
        "cause",
    ),
    (
        rf", (?!{_NOT_AN_ACTION})[a-z]+(?<!thing)ing (?:{DETERMINER}|{PREPOSITION}|that|it|s?he"
        r"|him|them|[A-Z_]\w*|fears|questions|concerns?|hopes)\b",
        "setting",
    ),
    (
        r",? (?:amid|amidst|despite) |, (?:as|while) (?!well|part|did|has|was|is|an? |\w+ (?:is"
        r"|are) )",
        "setting",
    ),
    (rf", with (?:\S+ ){{1,6}}[a-z]+ing |,? {_INTERVAL} (?:after|before) ", "setting"),
    (
        rf" as (?!an? |well |part |one |s?he |they )(?:[^\s,]+ ){{1,6}}{PAST_VERB} (?!by )\w",
        "setting",
    ),
    (rf",? and {PAST_VERB} (?:{DETERMINER}|that|to|for|s?he|it|they|[A-Z]\w+) ", "result"),
]
_TAILS = [(re.compile(start), part) for start, part in _TAIL_STARTS]
_RESUMES = re.compile(
    rf"[;:—]| [-–]+ |, (?:and|or|so|that|as|{PREPOSITION}|{AUXILIARY}|{PAST_VERB})\b"
    rf"|, .*\b{REPORTING_VERB}\b"
)
_NAME_ASIDE = re.compile(r", (?:[A-Z][\w.'’-]* ?){1,4},(?= (?!and|that))")
_UNFINISHED = re.compile(
    rf"\b(?:{PREPOSITION}|{DETERMINER}|{AUXILIARY}|{REPORTING_VERB}|{_COUNT}|{_UNIT}|{_DEGREE}|and"
    r"|or|as|that|both|such|even|only|soon|shortly|long|well|right|immediately|than|came|comes?"
    r"|followed|named|looked|went|sought|twist|turn|snag|blow|setback|boost|turmoil|crisis|history"
    r"|time|large|huge|loyal|strong|cult)\W*$|[-–—]$"
)
_AWAITS_MORE = re.compile(
    r"\b(?:accused(?!.* of )|(?:between|both)(?!.* and )|either(?!.* or )|prevented(?!.* from )"
    r"|described(?!.* as )|(?:urged|asked|forced|ordered \w+)(?!.* to )|compared(?!.* (?:to"
    r"|with) ))\b"
)
# "Did not resign after the vote" and "the worst fall after a merger" need their last words.
_DENIES = (
    r"n['’]t\b|\b(?:not|no|never|without|only|few|den(?:y|ie)\w+|refus\w+|declined|ban(?:ned)?"
    r"|barred|if|whether)\b"
)
_NARROWS = re.compile(
    rf"{_DENIES}|\b(?:will|would|could|may|might|must|should|can|first|last|best|worst|most|least"
    r"|(?!prot|arr|inter|requ|cont|sugg|unr|inqu)[a-z]{3,}est|any|all|every|fail\w+"
    r"|(?:re)?named|modell?ed)\b"
)
_ANOTHER_VERB = re.compile(
    rf"(?<!\bthe)(?<!\ba)(?<!\ban) (?:{PARTICIPLE}|[a-z]+ing|to (?!{DETERMINER} )[a-z]+)\b"
)
_BARE_TIME = re.compile(r" (?:after|before) (?:\d|[a-z]+(?: [a-z]+)?$)")
_CLAUSE_AFTER_AS = re.compile(
    rf",? as (?:\S+ ){{0,7}}(?!(?:{DETERMINER}|most|\w+est|\w+ly) )\S+ "
    rf"(?:{AUXILIARY}|{PAST_VERB}|[a-z]+s(?= {DETERMINER} ))\b"
)
_PLANS = re.compile(
    r"\b(?:agreed|promised|pledged|vowed|plans?|offered|decided|voted|told \w+) to "
)
_TAKES_AS = re.compile(
    r"\b(?:as|such|same|describ|se(?:e|en)\b|saw|regard|view|nam(?:e|ing)|serv|resign|quit|step"
    r"|known|sworn|swore|appoint|elect|cho[os]|pick|select|hail|dismiss|condemn|denounc|portray"
    r"|identif"
    r"|emerg|confirm|nominat|brand|label|attack|critici|treat|us(?:e|ing)|act|work|pos(?:e|ing)|cit"
    r"|list|classif|designat|rank|rat(?:e|ing)|defin|recogni|reject|defend|prais|present|cast"
    r"|paint|refer|return|replac|succeed|remov|oust|instal)"
)
_TAKES_WITH = re.compile(
    r"\b(?:charg|threaten|replac|credit|present|provid|suppl)\w+ (?!.*\bwith\b)"
)
_OPENS_CLAUSE = re.compile(
    rf"\b(?:{REPORTING_VERB}(?:[^,]{{0,40}}? that)?|that|who|which|whose|where|what|how|why|when)\b"
)
# A bare participle may be a verb or not, so only these count as one.
_SURE_VERB = re.compile(
    rf"\b(?:{AUXILIARY}(?: \w+)?|(?:s?he|it|they) {PAST_VERB}|^ {PAST_VERB}"
    rf"|{PAST_VERB}(?= {DETERMINER} ))\b"
)
# With these the tail is the news, or the other side of the story.
_NEEDS_ITS_TAIL = frozenset(
    "reacted responded replied commented spoke spoken shot stabbed punched attacked hailed "
    "celebrated welcomed joined".split()
)
_TAKES_A_NOUN = {"announced", "declared", "confirmed", "revealed", "reported", "admitted", "found"}


def opening(narration: str, clause: MainClause) -> Iterator[Cut]:
    words = narration[: clause.start]
    kind = _OPENING.match(words)
    is_detachable = kind or (_OCCASION.match(words) and clause.reports_speech)
    is_asserted = clause.is_event and not _NARROWS.search(narration, clause.start, clause.verb_end)
    if is_detachable and is_asserted and words.count(",") == 1:
        yield Cut(0, clause.start, "cause" if kind and kind["cause"] else "setting")


def tails(narration: str, clause: MainClause) -> Iterator[Cut]:
    for space in re.compile(",? ").finditer(narration, clause.verb_end, clause.end):
        tail = narration[space.start() : clause.end]
        part = next((part for start, part in _TAILS if start.match(tail)), None)
        predicate = narration[clause.verb_start : space.start()]
        if (
            part
            and not _RESUMES.search(_NAME_ASIDE.sub("", tail[1:]))
            and _is_complete(predicate, clause)
            and not _limits(tail, predicate, clause)
        ):
            yield Cut(space.start(), clause.end, part)


def _is_complete(predicate: str, clause: MainClause) -> bool:
    if _UNFINISHED.search(predicate) or _AWAITS_MORE.search(predicate):
        return False
    # "Said a man arrested" and "said the man who fled" are each still waiting for a verb.
    verbs = [len(_SURE_VERB.findall(part)) for part in _OPENS_CLAUSE.split(predicate)[1:]]
    takes_a_noun = (
        clause.verb in _TAKES_A_NOUN
        and verbs == [0]
        and not re.search(rf"\bthat\b|\b{PARTICIPLE}$", predicate)
    )
    return takes_a_noun or sum(verbs) >= len(verbs)


def _limits(tail: str, predicate: str, clause: MainClause) -> bool:
    """Whether the claim would be wider, or another, without the tail."""
    if tail.startswith(", wh"):
        return False
    claim = f"{clause.subject} {predicate}".lower()
    if not clause.is_event or (clause.verb in _NEEDS_ITS_TAIL and " after " not in predicate):
        return True
    if tail.lstrip(", ").startswith("and"):
        shares_its_object = re.search(rf"\b{PAST_VERB}$", predicate)
        return bool(shares_its_object or "," in predicate or re.search(_DENIES, claim))
    if re.match(",? as ", tail):
        has_own_verb = _CLAUSE_AFTER_AS.match(tail)
        if not has_own_verb or _TAKES_AS.search(predicate):
            return True
    if tail.startswith(", with ") and _TAKES_WITH.search(predicate):
        return True
    if tail.startswith(", ") and not tail.startswith((", after", ", following")):
        return False
    is_time = re.match(rf",? (?:{_INTERVAL} )?(?:after|before|following) ", tail)
    # With no comma, the time may go with any later verb or noun: "a law banning sales after 10pm".
    complement = predicate[clause.verb_end - clause.verb_start :]
    may_attach = not tail.startswith(",") and (
        _ANOTHER_VERB.search(complement) or _BARE_TIME.match(tail)
    )
    is_narrowed = is_time and (may_attach or _NARROWS.search(predicate) or _PLANS.search(predicate))
    return bool(is_narrowed or re.search(_DENIES, claim))
