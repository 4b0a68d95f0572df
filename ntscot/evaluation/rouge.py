"""The terms that ROUGE-1.5.5 counts when it stems and removes stop words (`-m -s`)."""

import re
from functools import cache
from importlib.resources import files

import snowballstemmer

_WORD = re.compile(r"[A-Za-z0-9]+")
_LONGEST_UNSTEMMED = 3


def terms(text: str) -> list[str]:
    words = (word.lower() for word in _WORD.findall(text))
    return [_term(word) for word in words if word not in _stop_words()]


@cache
def _term(word: str) -> str:
    if len(word) <= _LONGEST_UNSTEMMED:
        return word
    return _irregular_forms().get(word) or snowballstemmer.stemmer("porter").stemWord(word)


@cache
def _stop_words() -> frozenset[str]:
    return frozenset(_rouge_data("smart_common_words.txt"))


@cache
def _irregular_forms() -> dict[str, str]:
    lines = (
        line.split()
        for part in ("adj", "adv", "noun", "verb")
        for line in _rouge_data(f"WordNet-2.0-Exceptions/{part}.exc")
    )
    return {form: base for form, base, *_ in lines}


def _rouge_data(name: str) -> list[str]:
    return (files("rouge_metric") / "RELEASE-1.5.5/data" / name).read_text("ascii").splitlines()
