"""Bare surnames, and the full names that their article gives them."""

import re
from collections import Counter
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from ntscot.domain.english.grammar import FUNCTION_WORDS, TITLES
from ntscot.domain.english.quotations import outside_quotations
from ntscot.domain.english.searching import clued

_CAPITALISED = r"[A-ZÀ-Þ][a-zß-ÿ]+(?:[A-Z][a-z]+)?"
_LONE_NAME = re.compile(
    rf"(?<![\w'’-])(?:(?P<honorific>(?:Mr|Mrs|Ms|Miss)\.? )|(?P<doctor>Dr\.? ))?"
    rf"(?P<surname>{_CAPITALISED})(?![\w-]| [A-Z]| (?:de|van|bin|al)\b)"
)
_NAME_BEFORE = re.compile(rf"(?:\b(?:{_CAPITALISED}|[A-Z]\.) )+$")
_AFTER_A_NAME = re.compile(r"\b(?:(?P<word>[A-Z]\w*)\.?|de|da|van|von|bin|al|el) $")
_GOES_WITH_A_PRONOUN = re.compile(r" (?:[a-z]+ed|said|told) (?:(?!\b[A-Z][a-z]).)*?\b(?:he|she)\b")
_HONORIFIC_BEFORE = re.compile(r"\b(Mr|Mrs|Ms|Miss|Dr) ?\.? \Z")
_BEFORE_A_THING = re.compile(r"\b(?:at|in|[Tt]he) \Z")
_AFTER_A_PERSON = re.compile(r" ?['’]s| [a-z]+ (?:said|told)")
_MORE_OF_A_NAME = re.compile(r" (?:[A-Z]|family\b)")
_KIN = re.compile(
    r"\b(?:husband|wife|sons?|daughters?|brothers?|sisters?|father|mother|widow|first lady)\b", re.I
)
_NOT_GIVEN_NAMES = TITLES | set(
    "North South East West Northern Southern New Republican Democrat".split()
)
_ALSO_PLACES = frozenset(
    "Jordan Georgia Washington London Paris France Holland Israel Chad Ireland England Scotland "
    "Wales Houston Austin Lincoln Hamilton Kent York Berlin Sydney Wellington Santiago".split()
)
_FAMILIAR_SHARE = 0.2
_FAMILIAR_ARTICLES = 10


@dataclass(frozen=True)
class BareName:
    """`full_name` stands in the article at `named_at`. It is empty if it is not certain."""

    span: tuple[int, int]
    surname: str
    full_name: str = ""
    named_at: int = 0


def familiar_names(articles: Sequence[str]) -> frozenset[str]:
    """The names that open so many of the articles that a timeline's reader will have met them."""
    counts = Counter(
        name for text in articles for name in set(re.findall(_CAPITALISED, text[:800]))
    )
    needed = max(_FAMILIAR_ARTICLES, _FAMILIAR_SHARE * len(articles))
    return frozenset(name for name, count in counts.items() if count >= needed)


def bare_names(sentence: str, article: str, known: Container[str]) -> Iterator[BareName]:
    """Each person whom the sentence first calls by surname alone, other than the `known` ones."""
    narration = outside_quotations(sentence)
    for name in _LONE_NAME.finditer(narration):
        surname, before = name["surname"], narration[: name.start()]
        previous = _AFTER_A_NAME.search(before, before.rfind(" ", 0, -1) + 1)
        word = previous["word"] or "" if previous else ""
        is_part_of_name = previous and (len(word) == 1 or word.lower() not in FUNCTION_WORDS)
        if is_part_of_name or surname in known or surname in before or surname in TITLES:
            continue
        is_he_or_she = _GOES_WITH_A_PRONOUN.match(narration, name.end()) and not before
        if surname.lower() not in FUNCTION_WORDS and (
            is_he_or_she or _is_a_person(surname, article)
        ):
            span = name.start("surname" if name["doctor"] else 0), name.end()
            yield BareName(span, surname, *_full_name(surname, article))


# These go over the whole article, and many of its sentences ask the same.
@lru_cache(maxsize=256)
def _is_a_person(surname: str, article: str) -> bool:
    uses = [(article[max(0, use - 8) : use], use + len(surname)) for use in _uses(surname, article)]
    if any(_HONORIFIC_BEFORE.search(before) for before, _ in uses):
        return True
    is_thing = any(
        _BEFORE_A_THING.search(before) and not _AFTER_A_PERSON.match(article, end)
        for before, end in uses
    )
    has_given_names = bool(_given_names(article, article.find(surname)))
    return not is_thing and has_given_names and f"{surname.lower()} " not in article


def _uses(surname: str, article: str) -> list[int]:
    return [use.start() for use in clued(rf"\b{surname}\b", surname).finditer(article)]


@lru_cache(maxsize=256)
def _has_in_lower_case(word: str, article: str) -> bool:
    return f" {word.lower()} " in article


def _given_names(article: str, position: int) -> list[str]:
    run = _NAME_BEFORE.search(article[max(0, position - 60) : position])
    names: list[str] = []
    for word in reversed(run[0].split() if run else []):
        is_common = word.lower() in FUNCTION_WORDS or _has_in_lower_case(word, article)
        if word in _NOT_GIVEN_NAMES or is_common:
            break
        names.insert(0, word)
    return names


@lru_cache(maxsize=256)
def _full_name(surname: str, article: str) -> tuple[str, int]:
    uses = _uses(surname, article)
    titles = (_HONORIFIC_BEFORE.search(article[max(0, use - 8) : use]) for use in uses)
    given = [_given_names(article, position) for position in uses]
    is_shared = (
        len({names[-1] for names in given if names}) > 1
        or len({title[1] for title in titles if title} & {"Mr", "Mrs", "Ms"}) > 1
        or surname in _ALSO_PLACES
        or any(_MORE_OF_A_NAME.match(article, use + len(surname)) for use in uses)
        or any(_KIN.search(article, max(0, use - 80), use + 80) for use in uses)
    )
    if is_shared or not given or not 0 < len(given[0]) <= 2:
        return "", 0
    full_name = " ".join([*given[0], surname])
    return full_name, uses[0] + len(surname) - len(full_name)
