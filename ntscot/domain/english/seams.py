"""Where a lead starts, if a headline or caption is run into it.

A wrong split could make a claim of what was only alleged, so every doubt leaves the line whole.
"""

import re

from ntscot.domain.english.clauses import main_clause
from ntscot.domain.english.cleaning import clean
from ntscot.domain.english.glued import ANY_VERB, INTRODUCES_NAME
from ntscot.domain.english.grammar import QUALIFIER, REPORTING_VERB
from ntscot.domain.english.searching import last_words
from ntscot.domain.english.words import content_words

_POSSIBLE_SEAM = re.compile(
    r"(?P<word>\b\w{2,}+|''|['”’)]|-RRB-) (?=(?P<next>[A-Z]\w*) (?P<then>\S))"
)
_STARTS_AFRESH = frozenset(
    "The A An At In On After More Most Some Many Another Almost Nearly About Around Several "
    "Hundreds Thousands Dozens While".split()
)
_INTRODUCES_TITLE = re.compile(
    r"film|movie|book|novel|show|series|comedy|drama|musical|play|band|album|song|single|hit"
    r"|(?:news)?paper|daily|tabloid|magazine|(?:web)?site|outlet|charity|called|titled|named"
    r"|class|type|group|grade|plan|vitamin"
)
_DESCRIBES_A_NAME = re.compile(
    r"\w+(?:ed|ee|er|or|an|ic|ly|ef|ist|ant|ive|ary|ese|ing|al)"
    r"|first|second|third|last|next|new|old|young|top|senior|late|again"
)
_TAKES_A_CLAUSE = re.compile(
    r"\b(?:th(?:ink|ought)|kn[oe]w|doubt|hop(?:e|ing)|mean|pro[vo]|fe(?:el|lt)|find|found|learn|hear"
    r"|evidence|signs?\b|idea|news\b|word\b|concern|speculat|theor|worr|ensur|assum|agree|rul[ei])",
    re.IGNORECASE,
)
_OPEN_CLAUSE = re.compile(
    rf"\b(?:{REPORTING_VERB}|den\w+|who|whom|whose|which|that|when|where|after|before|as|and|if"
    r"|whether|because)(?: \S+){0,3} $"
)
_SHORTEST_HEADLINE = 20
_FEWEST_WORDS = 6


def lead_start(line: str, article: str) -> int:
    seams = list(_POSSIBLE_SEAM.finditer(line[:500], _SHORTEST_HEADLINE))
    return next((seam.end() for seam in reversed(seams) if _is_seam(seam, line, article)), 0)


def _is_seam(seam: re.Match[str], line: str, article: str) -> bool:
    headline, lead, word = line[: seam.end()], line[seam.end() :], seam["word"]
    if len(lead.split()) < _FEWEST_WORDS:
        return False
    if word in {"''", "”"} and re.search(r"[A-Z]\w+ ?: ?(?:``|“)[^`“]*$", headline):
        return _is_a_report(lead)  # after a video's caption: Ann Reed: "We never knew"
    if word.lower() in INTRODUCES_NAME or _INTRODUCES_TITLE.fullmatch(word.lower()):
        return False
    if _OPEN_CLAUSE.search(last_words(headline, 5)):
        return False
    # No sentence or name has "More than" or "A jury" in its middle.
    if seam["next"] in _STARTS_AFRESH and not seam["then"].isupper():
        return _repeats(headline, lead) > 0 and _is_a_report(lead)
    return _has_a_needless_capital(seam, headline, article) and _follows_a_headline(headline, lead)


def _is_a_report(lead: str) -> bool:
    clause = main_clause(clean(lead))
    return bool(clause and (clause.is_event or clause.reports_speech))


def _repeats(headline: str, lead: str) -> int:
    """A headline gives itself away by saying what the lead then says again."""
    return len(content_words(clean(headline)) & content_words(clean(lead).partition(" ")[2]))


def _has_a_needless_capital(seam: re.Match[str], headline: str, article: str) -> bool:
    """An ordinary word with a capital, or a name that has been given once already."""
    word, following = seam["word"], seam["next"]
    ends_a_name = word[0].isupper() and not re.search(r"(?: in [A-Z]\w+|day) $", headline)
    if _DESCRIBES_A_NAME.fullmatch(word) or (ends_a_name and following not in _STARTS_AFRESH):
        return False
    is_ordinary = seam["then"].islower() and f" {following.lower().removesuffix('s')}" in article
    is_repeated = re.search(rf"\b{following[:5]}", headline)
    return bool(following in _STARTS_AFRESH or is_ordinary or is_repeated)


def _follows_a_headline(headline: str, lead: str) -> bool:
    """One in the present tense, with a verb of its own and nothing that could govern the lead."""
    if "has" not in lead and "have" not in lead:
        return False
    own, leads = main_clause(clean(headline)), main_clause(clean(lead))
    return bool(
        leads
        and leads.aspect == "perfect"
        and ANY_VERB.search(headline.rstrip().rpartition(" ")[0])
        and not (own and own.is_event and own.verb_start < _SHORTEST_HEADLINE * 2)
        and not QUALIFIER.search(headline)
        and not _TAKES_A_CLAUSE.search(headline)
        and _repeats(headline, lead) > 0
    )
