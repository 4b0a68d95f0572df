"""Comparing texts by the words that carry their meaning."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from functools import lru_cache
from itertools import chain

from ntscot.domain.english.grammar import FUNCTION_WORDS
from ntscot.domain.english.searching import ends_with

Vector = Mapping[str, float]

WORD = re.compile(r"\d+(?:[.,]\d+)*|[^\W\d_]+")
_NUMBER_WORDS = "two three four five six seven eight nine ten eleven twelve".split()
_DIGITS = {word: str(number) for number, word in enumerate(_NUMBER_WORDS, 2)}
_SUFFIX = re.compile(r"(?<=\w{3})(?:ies|ied|ing|ed|es|(?<!s)s|e|y)$")


@lru_cache(maxsize=100_000)
def stem(word: str) -> str:
    root = word.lower().replace(",", "")
    if suffix := ends_with(_SUFFIX, root, reach=3):
        root = root[: suffix.start()]
    doubled = len(root) > 3 and root[-1] == root[-2] and root.isalpha()
    return root[:-1] if doubled else root


def content_words(text: str) -> set[str]:
    return set(chain.from_iterable(map(_stems, text.split())))


@lru_cache(maxsize=100_000)
def _stems(token: str) -> tuple[str, ...]:
    words = [token] if token.isalpha() else WORD.findall(token)
    return tuple([stem(word) for word in words if word.lower() not in FUNCTION_WORDS])


def numbers(text: str) -> set[str]:
    """In digits, so that "seven" and "7" are the same."""
    spelled = (_DIGITS.get(word.lower(), word) for word in WORD.findall(text))
    return {word.replace(",", "") for word in spelled if word[0].isdigit()}


def share_within(words: set[str], others: set[str]) -> float:
    return len(words & others) / len(words) if words else 1.0


def inverse_frequencies(texts: Iterable[set[str]]) -> dict[str, float]:
    counts: Counter[str] = Counter()
    total = 0
    for words in texts:
        counts.update(words)
        total += 1
    return {word: math.log(1 + total / count) for word, count in counts.items()}


def unit_vector(weights: Vector) -> Vector:
    length = math.sqrt(math.fsum(weight * weight for weight in weights.values())) or 1.0
    return {word: weight / length for word, weight in weights.items()}


def dot(first: Vector, second: Vector) -> float:
    # fsum makes the result independent of set order, which differs between processes.
    return math.fsum(weight * second[word] for word, weight in first.items() if word in second)
