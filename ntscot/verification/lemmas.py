"""Content words in a form that is the same for "strikes" and "struck"."""

import re
from typing import NamedTuple

from ntscot.domain.english.grammar import FUNCTION_WORDS
from ntscot.domain.english.words import WORD, stem


class Token(NamedTuple):
    lemma: str
    match: re.Match[str]


def lemmatize_word(word: str) -> str:
    from simplemma import lemmatize

    return stem(lemmatize(word.lower(), "en"))


def tokenize_content(text: str) -> list[Token]:
    """Return the content words of `text` in order. "Said" counts, since it attributes a claim."""
    matches = WORD.finditer(text)
    return [
        Token(lemmatize_word(word), match)
        for match in matches
        if (word := match[0].lower()) not in FUNCTION_WORDS or word in {"say", "says", "said"}
    ]


def extract_lemmas(text: str) -> set[str]:
    return {token.lemma for token in tokenize_content(text)}
