"""A cause that one report states, and that can be joined to another report of the same event."""

import re

from ntscot.domain.english.clauses import MainClause, main_clause
from ntscot.domain.english.grammar import PARTICIPLE, QUALIFIER
from ntscot.domain.english.quotations import outside_quotations
from ntscot.domain.english.words import content_words, share_within

_CONNECTIVE = r"because(?: of)?|owing to|due to|as a result of|after|following"
_CAUSE = re.compile(rf",? (?P<cause>(?:{_CONNECTIVE}) [^,;:]+)\.$")
_MORE_THAN_ONE_CLAUSE = re.compile(
    rf"[;:_,]|\b(?:{_CONNECTIVE}|who|which|whose|that|where|when|while|as|before|and|or"
    rf"|to (?!the |an? )[a-z]+|[a-z]+ing(?= )|(?<!the ){PARTICIPLE})\b"
)
_POINTS_ELSEWHERE = re.compile(r"\b(?:him|them|this|these|there|such)\b")
_INTERVAL = re.compile(r"\b(?:minute|hour|day|week|month|year)s?$|\b(?:shortly|soon|just|only)$")
# A description that makes its noun somebody else.
_ANOTHER = content_words("deputy former vice acting assistant junior second another other late")
_SOMEBODY = re.compile(r"(?i:an?|two|three|several|some) [a-z -]+")
_LONGEST_JOIN = 30


def stated_cause(base: str, donor: str) -> str | None:
    """The cause that `donor` states, if both sentences plainly assert the very same event."""
    match = _CAUSE.search(donor)
    if not match or _INTERVAL.search(donor, 0, match.start()):
        return None
    cause, event = match["cause"], donor[: match.start()] + "."
    ours, theirs = _plain_clause(base), _plain_clause(event)
    if not ours or not theirs or (ours.verb, ours.is_passive) != (theirs.verb, theirs.is_passive):
        return None
    same_event = _is_same(ours.subject, theirs.subject) and _is_same(
        base[ours.verb_end :], event[theirs.verb_end :]
    )
    is_new = share_within(content_words(cause), content_words(base)) < 0.5
    is_bare = not QUALIFIER.search(cause) and not _POINTS_ELSEWHERE.search(cause)
    # "A man" in two reports may be two men.
    is_anybody = any(
        _SOMEBODY.fullmatch(words)
        for words in (theirs.subject, event[theirs.verb_end : -1].strip())
    )
    fits = len(f"{base} {cause}".split()) <= _LONGEST_JOIN
    return cause if same_event and not is_anybody and is_new and is_bare and fits else None


def with_cause(base: str, cause: str) -> str:
    return f"{base[:-1]} {cause}."


def _plain_clause(sentence: str) -> MainClause | None:
    """One asserted clause, so that words added at its end can belong to one verb only."""
    clause = main_clause(sentence)
    if not clause or not clause.is_event or clause.attribution or clause.start:
        return None
    rest = outside_quotations(sentence)[clause.verb_end :]
    is_plain = not _MORE_THAN_ONE_CLAUSE.search(rest) and not QUALIFIER.search(sentence)
    return clause if is_plain and sentence.endswith(".") else None


def _is_same(one: str, other: str) -> bool:
    """Whether two phrases name one thing, the longer with more description."""
    shorter, longer = sorted((content_words(one), content_words(other)), key=len)
    heads = [re.sub(r" (?:in|at) .*|\W+$", "", phrase).split()[-1:] for phrase in (one, other)]
    has_owner = [bool(re.search(r"['’]s | of ", phrase)) for phrase in (one, other)]
    return (
        shorter <= longer
        and not (longer - shorter) & _ANOTHER
        and heads[0] == heads[1]
        and has_owner[0] == has_owner[1]
    )
