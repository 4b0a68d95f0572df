"""Word classes and tense cues of English news, without a parser."""

import re
from typing import Literal, NamedTuple

from ntscot.domain.english.searching import any_word

Tense = Literal["past", "future", "present"]

_PAST = (
    "beat became began bid blew bore bought broke brought built burnt burst came caught chose cut "
    "dealt did drew drove dug fell felt fled flew forbade fought found froze gave got grew had "
    "heard held hid hit hung hurt kept knew laid led left lent lost made meant met overcame "
    "overthrew overtook paid put quit ran read rebuilt rode rose said sang sank sat saw sent set "
    "shed shook shot shut slid sold sought spent split spoke spread stole stood struck stuck "
    "swept swore taught thought threw told took tore undertook underwent upheld was went were "
    "withdrew withheld woke won wore wrote bent clung crept flung leapt lit rang shrank slept "
    "sprang strode swung wept"
)
_NOT_PAST = "hundred|need|speed|indeed|red|bed|feed|seed|exceed|proceed|succeed|sacred"
PAST_VERB = rf"(?:{any_word(_PAST.split())}|(?!(?:{_NOT_PAST})\b)[a-z]+ed)"
_ONLY_PARTICIPLES = (
    "beaten become begun blown born broken chosen come done drawn driven fallen flown forbidden "
    "frozen given gone grown hidden overthrown overtaken risen run seen shaken shown shrunk slain "
    "spoken stolen sunk sworn taken thrown torn undergone withdrawn written"
)
PARTICIPLE = rf"(?:{PAST_VERB}|{any_word(_ONLY_PARTICIPLES.split())})"
REPORTING_VERB = (
    "(?:sa(?:id|ys?)|told|tells?|writes?|wrote|heard|f(?:ound|inds?)|show(?:s|ed|n)?|learn(?:t|ed)"
    "|(?:report|claim|confirm|reveal|warn|add|insist|suggest|predict|explain)(?:s|ed)?|admit(?:s"
    "|ted)?|(?:announce|allege|argue|emerge|rule|state|declare|disclose|estimate|indicate|believe"
    "|acknowledge|conclude|concede|note)[sd]?|testifie[sd])"
)
PREPOSITION = (
    "(?:about|across|after|against|amid|amidst|among|around|at|before|behind|between|by|despite"
    "|during|following|for|from|in|inside|into|near|of|off|on|outside|over|since|through|to"
    "|towards?|under|until|with|within|without)"
)
DETERMINER = "(?:the|an?|his|her|its|their)"
AUXILIARY = r"(?:is|are|was|were|has|have|had|will|would|could|can|may|might|must|does|did)"
FINITE_VERB = re.compile(rf"\b(?:{AUXILIARY}|{PAST_VERB}|says?)\b")

# After "to", a word that is likely a verb.
INFINITIVE = r"to(?= [a-z])(?! (?:the|an?|his|her|its|their|death|hospital|prison|jail|court)\b)"
# Verbs whose present tense tells what is to come: "the trial opens on Monday".
TIMETABLE_VERB = (
    r"(?:(?:re)?(?:opens|convenes)|begins|resumes|expires|continues|concludes|starts|ends|closes"
    r"|matures|faces(?= an?\b)|(?:goes|go) (?:to the polls|on (?:trial|sale)|before|into effect)"
    r"|takes? (?:effect|place|office)|comes? into (?:force|effect)|kicks? off|runs (?:until|from)"
    r"|(?:(?<=and )|(?<=but ))(?:resume|begin|reopen|reconvene|expire))"
)
_FUTURE = (
    r"will|would|shall|wo ?n['’]t|(?<=['’])ll|could|must|should|(?:may|might)(?= [a-z])"
    r"|(?:due|set|expected|scheduled|slated|going|likely|poised|about|supposed|forecast) to"
    r"|(?:is|are) to|plan(?:s|ned|ning)? (?:to|for)|(?:due|scheduled|set|slated) for"
    r"|(?:is|are|was|were)(?: not| now| also)? (?:due|expected|scheduled|planned)|due(?= (?:on )?$)"
    rf"|sets?(?= $)|(?:was|were) {INFINITIVE}(?! blame)"
    r"|upcoming|forthcoming|payable|ahead of(?! [A-Z]\w+\b(?! ?['’]s)| schedule)"
    r"|(?:adjourned|postponed|delayed|remanded|extended|rescheduled|deferred|put off|pushed back)"
    r"(?: \w+){0,4} (?:until|till|to(?= $))|(?:has|have|gave|given?|gives)(?: \w+){0,3} until"
    r"|(?:ordered|summoned|bailed|invited)(?= to)"
    r"|(?:(?:threaten|vow|intend|want|aim|expect)(?:s|ed|ing)?"
    rf"|(?:promis|pledg|prepar|hop)(?:es?|ed|ing)) {INFINITIVE}"
    rf"|(?:remanded|bailed)(?: \w+){{1,3}} {INFINITIVE}"
    # "Has agreed" cannot take a past date, and "voted on Monday" has one already.
    rf"|ha(?:s|ve) (?:been )?\w+ed {INFINITIVE}|(?<=day ){INFINITIVE}"
    r"|(?:(?:announc|call|book|schedul|plann|order|fix|arrang)ed|set|forecast)(?: [\w-]+){1,6}"
    r" for(?= $)"
)
_PAST_MODAL = (
    r"could ?n(?:ot|['’]t)|could be (?:seen|heard)|(?:would|could|must|should|may|might) have"
    r"|would ?n(?:ot|['’]t) (?:comment|say|discuss|confirm|elaborate|disclose|give|answer)"
)
_TENSE_CUE = re.compile(
    # A word that only looks like a verb is matched, so that it is passed over, but in no group.
    rf"\b(?=[a-z]|^|Th|A)(?:(?:[Tt]he|[Aa]n?|his|its|their|of|be|being|to) (?:will|{PARTICIPLE})"
    rf"|(?P<modal>{_PAST_MODAL})"
    rf"|(?P<future>{_FUTURE})(?:(?: not| also| be| then| soon| [a-z]+ly)* {PARTICIPLE})?"
    rf"|(?P<present>{TIMETABLE_VERB}|ha(?:s|ve)(?= an?\b))"
    rf"|(?P<past>(?!(?:be)?come|run){PARTICIPLE}|has|have|since|after [a-z]+ing"
    rf"|^(?:[A-Z][a-z]+ed|Born|Found|Held|Shot|Speaking)(?= {PREPOSITION}\b)))(?!\w)"
)
_TENSES: dict[str | None, Tense] = {
    "future": "future",
    "present": "present",
    "past": "past",
    "modal": "past",
}
_CLOSED_ASIDE = re.compile(
    r", (?:who|which|whose|where|[a-z]+ed|beaten|born) [^,]*,(?= [a-z]+ )(?! on $)"
    r"|\([^()]*\)|-LRB-.*?-RRB-"
)
_OPENS_CLAUSE = re.compile(r"(?:\b(?:and|but|that|while|when|because)|;) (?:on |by )?$")
_STILL_OPENING = re.compile(r"(?! ?,? (?:and|but|or|to|when|after|as|which|who)\b)(?: ?,)? \w")
_SAME_CLAUSE = re.compile(
    r"(?: (?!(?:that|who|which|after|when|as|because|and|but|s?he|it|they|how|why)\b)[^\s,]+){0,8} "
)
_NOUN_FOLLOWS = re.compile(rf" (?!(?:{PREPOSITION}|{DETERMINER}|up|down|out|late|early)\b)[a-z]")
_RELATIVE_PRONOUN = ("who ", "which ", "that ")

FUNCTION_WORDS = frozenset(
    "a about after against all also amid an and any are as at be because been before being between "
    "but by can could did do does during for from had has have he her here him his how i if in "
    "into is it its just may me more most mr mrs ms my no nor not now of off on one only or other "
    "our out over s said say says she should since so some such than that the their them then "
    "there these they this those through to under until up was we were what when where which "
    "while who whom whose why will with would you your".split()
)
TITLES = frozenset(
    "Mr Mrs Ms Miss Dr Prof Professor Sir Dame Lord Lady President Minister Senator Sen Governor "
    "Gov Rep Judge Justice General Gen Col Lt Sgt Capt Captain Mayor Chancellor Secretary King "
    "Queen Prince Pope Rev St Chairman Chairwoman Chief Director Executive Officer Commissioner "
    "Ambassador Speaker Leader Congressman Congresswoman Attorney Detective Inspector".split()
)
# Words that limit a claim. A cut or a join must never part them from what they govern.
QUALIFIER = re.compile(
    r"n['’]t\b|\b(?:not|no|never|neither|nor|none|without|only|if|unless|provided|assuming|pending"
    r"|depending|subject to|whether|except|excluding|but|although|though|however|may|might|could"
    r"|would|possibl[ey]|potential(?:ly)?|perhaps|probabl[ey]|(?:un)?likely|apparent(?:ly)?"
    r"|alleg\w+|report\w*|suppos\w+|purport\w+|suspect\w*|accus\w+|claim\w*|rumou?r\w*|according"
    r"|sa(?:y|ys|id|ying)|t(?:old|ells?|elling)|add(?:ed|s|ing)|wr(?:ote|ites?)|den(?:y|ie)\w*"
    r"|insist\w*|argu\w+|believ\w+|suggest\w*|warn\w*|fear\w*|estimat\w+|predict\w*|citing|cited"
    r"|testif\w+|heard|announc\w+|show(?:s|ed|n)?|indicat\w+|stat(?:ed|ing)|disput\w+|false\w*"
    r"|wrong\w*|unconfirmed|unverified|retract\w*|overturn\w*|mistaken\w*"
    r"|suspended|revers\w+|quash\w+)\b",
    re.IGNORECASE,
)


def main_verb(sentence: str) -> str:
    """The first verb in the past tense or the perfect that says more than "said", or ""."""
    verbs = re.findall(rf"\b{PAST_VERB}\b", sentence)
    return next((verb for verb in verbs if verb not in FUNCTION_WORDS), "")


class TenseCue(NamedTuple):
    """The `words` that give a tense, and what stands `between` them and the point in question."""

    tense: Tense
    words: str = ""
    between: str = ""
    precedes: bool = False


def tense_around(before: str, after: str) -> Tense:
    return tense_cue(before, after).tense


def tense_cue(before: str, after: str) -> TenseCue:
    """The cue for a point in a sentence: the nearest one before it, or else the next one."""
    if before.endswith("until ") and re.search(r"\bha(?:s|ve)\b", before):
        return TenseCue("future", "until", precedes=True)
    # In "she quit, and on Friday the board will meet", the day's verb is still to come.
    if _OPENS_CLAUSE.search(before[-15:]) and _STILL_OPENING.match(after):
        return cue_after(after) or _cue_before(before) or TenseCue("present")
    return _cue_before(before) or cue_after(after) or TenseCue("present")


def _cue_before(before: str) -> TenseCue | None:
    before = _CLOSED_ASIDE.sub("", before)
    last = None
    for cue in _TENSE_CUE.finditer(before):
        # In "will free 20 jailed activists", "jailed" is no verb.
        is_adjective = (
            last
            and last["future"]
            and cue[0].endswith("ed")
            and _SAME_CLAUSE.fullmatch(before, last.end(), cue.start())
            and _NOUN_FOLLOWS.match(before, cue.end())
        )
        if cue.lastgroup and not is_adjective:
            last = cue
    return last and TenseCue(_TENSES[last.lastgroup], last[0], before[last.end() :], precedes=True)


def cue_after(after: str) -> TenseCue | None:
    """A relative clause's verb counts only if there is no other."""
    after, relative = _CLOSED_ASIDE.sub("", after), None
    for cue in _TENSE_CUE.finditer(after):
        if cue.lastgroup:
            found = TenseCue(_TENSES[cue.lastgroup], cue[0], after[: cue.start()])
            if not found.between.endswith(_RELATIVE_PRONOUN):
                return found
            relative = relative or found
    return relative
