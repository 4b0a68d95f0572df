"""How well a sentence tells its day, from how likely an editor is to use each of its words."""

import math
from collections.abc import Mapping

from ntscot.domain.english.words import content_words
from ntscot.domain.ranking.features import Word

Gist = Mapping[str, float]

# A word earns its place if it is likelier than this.
_PRICE_OF_A_WORD = 0.12
_COMFORTABLE_WORDS = 20
_WORTH_WHEN_REPEATED = 0.5


def gist_of(words: Mapping[str, Word], weights: Word) -> Gist:
    return {word: (1 + math.tanh(weights.dot(one) / 2)) / 2 for word, one in words.items()}


def worth(text: str, gist: Gist, price_of_length: float) -> float:
    """`price_of_length` is for each word beyond a comfortable number."""
    excess = max(0, len(text.split()) - _COMFORTABLE_WORDS)
    told = math.fsum(gist[word] - _PRICE_OF_A_WORD for word in content_words(text) & gist.keys())
    return told - price_of_length * excess


def after_telling(text: str, gist: Gist) -> Gist:
    return {**gist, **{w: gist.get(w, 0) * _WORTH_WHEN_REPEATED for w in content_words(text)}}
