"""The screen for a model's own words. It catches many faults, and proves nothing."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import date

from ntscot.domain.english.clauses import main_clause
from ntscot.domain.english.cleaning import clean
from ntscot.domain.english.grammar import REPORTING_VERB, TITLES
from ntscot.domain.english.repair import SPELLED_DATE
from ntscot.domain.english.words import WORD, content_words, numbers, share_within, stem
from ntscot.domain.errors import InvalidReplyError
from ntscot.domain.report import SourceSentence

# How likely it is that the first text entails the second.
Entailment = Callable[[str, str], float]

_MIN_ENTAILMENT = 0.95
_MIN_SHARED_WORDS = 0.7
_MAX_CITATIONS = 4
_NEGATION = (
    r"n['’]t|(?:can)?not|no|never|neither|nor|without|den(?:y|ie)\w*|refus\w+|unable|fail\w*"
    r"|declin\w+"
)
_HEDGE = (
    r"may|might|could|possibl[ey]|perhaps|probably|likely|apparently|reportedly|alleg\w+|suspected"
    r"|appear(?:s|ed)? to|seem\w*|suggest\w*|speculat\w+|accus\w+|claim\w*|rumou?r\w*|thought to"
    r"|believed to|if|unless"
)
_PLAN = r"will|would|plan\w*|(?:due|set|expected|scheduled|poised|about|is|are|intends?|wants?) to"
_ATTRIBUTION = rf"{REPORTING_VERB}|according|saying|alleg\w+|accus\w+|reportedly|describ\w+"
_LIMITS = {
    "the denial": (re.compile(rf"(?:\b|(?=n['’]t))(?:{_NEGATION})\b"), _NEGATION),
    "the doubt": (
        re.compile(rf"\b(?:{_HEDGE})\b"),
        f"{_HEDGE}|{_ATTRIBUTION}|charge[ds]?|suspicion",
    ),
    "that it is only planned": (re.compile(rf"\b(?:{_PLAN})\b"), f"{_PLAN}|{_HEDGE}|to"),
    "who says so": (
        re.compile(r"\b(?:sa(?:id|ys?)|told|argued|insisted|testified)\b"),
        _ATTRIBUTION,
    ),
}
_CAUSE = re.compile(
    r"\b(?:because|due to|owing to|caus(?:ed?|ing)|as a result|result(?:ed|ing) (?:in|from)"
    r"|le(?:d|ading) to|prompt(?:ed|ing)|spark(?:ed|ing)|trigger(?:ed|ing)|thanks to|in response to"
    r"|paving the way)\b"
)
# A writer may give a name's initials, and a country for its adjective.
_LONG_NAME = re.compile(r"\b(?!The )[A-Z][a-z]+(?: [A-Z][a-z]+)+")
_OF_A_PLACE = re.compile(r"\b[A-Z][a-z]+an\b")
_ADDRESSES_A_MODEL = re.compile(
    r"^\W*(?:ignore|disregard|forget|write|say|state|output|reply|respond|answer|print|add|include"
    r"|summari[sz]e|tell|please|system|assistant|instructions?)\b(?! (?:[a-z]+ ){0,2}[a-z]+ed\b)"
    r"|\b(?:previous|prior|above) instructions\b|\byou (?:must|should|are an?)\b",
    re.IGNORECASE,
)


def require_names_and_numbers(words: str, source: str) -> None:
    capitalised = (word for word in WORD.findall(words) if word[0].isupper() and word not in TITLES)
    invented = [word for word in capitalised if not numbers(word)]
    # The source may be a whole article, so the slower look is only for what the quick one misses.
    for known_in in (content_words, _names_allowed_by):
        known = known_in(source) if invented else set()
        invented = [name for name in invented if content_words(name) - known]
    if figures := numbers(words):
        invented += sorted(figures - numbers(source))
    if invented:
        raise InvalidReplyError(f"the text does not mention {', '.join(invented[:3])}")


def _names_allowed_by(source: str) -> set[str]:
    return {
        *map(stem, WORD.findall(source)),
        *(stem(re.sub("[^A-Z]", "", name)) for name in _LONG_NAME.findall(source)),
        *(stem(word[:-cut]) for word in _OF_A_PLACE.findall(source) for cut in (1, 2, 3)),
    }


def covering(
    text: str, evidence: Iterable[SourceSentence], cleaned: Callable[[str], str] = clean
) -> list[SourceSentence]:
    """The few sentences that hold most of the text's words, the fullest first."""
    words = content_words(text)
    offers = [
        (words.intersection(content_words(cleaned(source.raw))), source) for source in evidence
    ]
    offers = [offer for offer in offers if offer[0] and not _ADDRESSES_A_MODEL.search(offer[1].raw)]
    cited: list[SourceSentence] = []
    while offers and len(cited) < _MAX_CITATIONS:
        offered, source = max(offers, key=lambda offer: len(offer[0] & words))
        if not offered & words:
            break
        cited.append(source)
        words = words - offered
    if not cited:
        raise InvalidReplyError("write one sentence that stays close to the words of the text")
    return cited


def screen(
    text: str, cited: Sequence[SourceSentence], entailment: Entailment, topic: str = ""
) -> None:
    """Raises InvalidReplyError, in words that tell a model what to mend."""
    # No day is the entry's own here, so each is spelled out, as the text may have it.
    sources = [source.repaired(date.min) for source in cited]
    premise, words = " ".join(sources), content_words(text)
    as_written = " ".join(clean(source.raw) for source in cited)
    # A day that code has spelled out must not vouch for "3 dead".
    undated = SPELLED_DATE.sub(lambda day: "" if day[0] in premise else day[0], text)
    require_names_and_numbers(undated, f"{SPELLED_DATE.sub('', premise)} {as_written} {topic}")
    known = content_words(f"{premise} {as_written} {topic}")
    if len(words) < 2 or share_within(words, known) < _MIN_SHARED_WORDS:
        raise InvalidReplyError("write one sentence that stays close to the words of the text")
    denial = _LIMITS["the denial"][0]
    if denial.search(text) and not denial.search(premise):
        raise InvalidReplyError("the text does not deny this")
    if _CAUSE.search(text) and not _CAUSE.search(premise):
        raise InvalidReplyError("the text does not say that one thing caused the other")
    if dropped := next(_dropped_limits(text, sources), None):
        raise InvalidReplyError(f"keep {dropped}")
    if entailment(premise, text) < _MIN_ENTAILMENT:
        raise InvalidReplyError("the text does not say this; keep to what it says")


def _dropped_limits(text: str, sources: Sequence[str]) -> Iterator[str]:
    """Each limit whose words the text takes, where no source has them free of it."""
    for name, (limit, equivalents) in _LIMITS.items():
        if re.search(rf"(?:\b|(?=n['’]t))(?:{equivalents})\b", text, re.IGNORECASE):
            continue
        limited, free = set(), set()
        for source in sources:
            scopes = list(_scopes(source, limit))
            limited |= content_words(" ".join(scopes))
            free |= content_words(re.sub("|".join(map(re.escape, scopes)), "", source))
        if len((limited - free) & content_words(text)) >= (1 if name == "the denial" else 2):
            yield name


def _scopes(source: str, limit: re.Pattern[str]) -> Iterator[str]:
    """What each limit governs: the words up to the next pause, or all before a closing one."""
    clause = main_clause(source)
    for word in limit.finditer(source):
        if clause and word.start() >= clause.end:
            yield source[: clause.end]
        elif scope := re.split(r"[,;] | but | after | as | when ", source[word.end() :])[0]:
            yield scope
