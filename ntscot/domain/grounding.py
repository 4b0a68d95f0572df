"""The spans of a passage that a model may give as its elements."""

import re

from ntscot.domain.english.grammar import FUNCTION_WORDS
from ntscot.domain.english.words import WORD
from ntscot.domain.errors import InvalidReplyError

_MAX_PHRASE_WORDS = 6
_PUNCTUATION = re.compile(r"[,;:.!?](?:\s|$)|[\"“”()\\]|\s[-–—]+\s")
_NAME = re.compile(r"\b[A-Z][\w'’-]*(?: [A-Z][\w'’-]*)*")
_PLACE = re.compile(rf"\b(?:[Ii]n|[Aa]t|near|outside|across) (?:the )?({_NAME.pattern})")


def phrases(text: str, limit: int) -> list[str]:
    """The short runs of words in `text` that could be a news element."""
    found = []
    for stretch in _PUNCTUATION.split(text):
        words = stretch.split()
        for start in range(len(words)):
            for end in range(start + 1, min(start + _MAX_PHRASE_WORDS, len(words)) + 1):
                if words[end - 1].lower() not in FUNCTION_WORDS:
                    found.append(" ".join(words[start:end]))
    return sorted(dict.fromkeys(found), key=lambda phrase: phrase.count(" "))[:limit]


def places(text: str) -> list[str]:
    return list(dict.fromkeys(_PLACE.findall(text)))


def require_span(name: str, words: str, source: str) -> None:
    if words and _bare(words) not in _bare(source):
        raise InvalidReplyError(f'the {name} "{words}" is not in the text; copy its exact words')


def _bare(text: str) -> str:
    return " ".join(WORD.findall(text.lower()))
