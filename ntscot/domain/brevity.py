"""Which of a sentence's safe condensations makes the best entry."""

from collections.abc import Collection

from ntscot.domain.candidates import Candidate
from ntscot.domain.condensing import condensations
from ntscot.domain.cuts import Cut
from ntscot.domain.english.words import content_words
from ntscot.domain.keywords import Keywords
from ntscot.domain.ranking.gist import Gist, worth

_PRICE_OF_LENGTH = 0.3
# What a reader loses with each kind of part, beyond the worth of its words.
_LOSS = {"detail": -0.3, "aside": 0, "setting": 0.05, "cause": 0.3, "result": 0.3}
_LOSS_OF_WHO = 1.2
# The model's elements count for this much, shared among their words.
_WORTH_OF_THE_ELEMENTS = 1.0
_FEWEST_FACTS = 4


def by_preference(candidate: Candidate, keywords: Keywords, gist: Gist) -> list[str]:
    """The condensations that still name the topic and say something, best first."""
    if not candidate.source.is_english:
        return [candidate.text]
    named = keywords.named_in(candidate.text)
    merits = {}
    for text, cuts in condensations(candidate.text, candidate.day).items():
        keeps_its_predicate = all(cut.describes or cut.part == "detail" for cut in cuts)
        facts = content_words(text) - keywords.stems
        says_enough = keeps_its_predicate or len(facts) >= _FEWEST_FACTS
        if says_enough and keywords.named_in(text) >= named:
            loss = sum(_loss(cut, keywords) for cut in cuts)
            merits[text] = worth(text, gist, _PRICE_OF_LENGTH) - loss
    return sorted(merits, key=lambda text: (-merits[text], len(text), text))


def on_offer(
    candidate: Candidate, keywords: Keywords, gist: Gist, elements: Collection[str]
) -> list[str]:
    """The best version by the other reports and, if the model's elements favour another, that."""
    words = content_words(candidate.text).intersection(elements)
    bonus = _WORTH_OF_THE_ELEMENTS / max(1, len(words))
    swayed = {**gist, **{word: gist.get(word, 0) + bonus for word in words}}
    return list(dict.fromkeys(by_preference(candidate, keywords, g)[0] for g in (gist, swayed)))


def _loss(cut: Cut, keywords: Keywords) -> float:
    # The reader knows who the topic is, but needs telling who anybody else is.
    if cut.describes:
        return 0 if keywords.named_in(cut.describes) else _LOSS_OF_WHO
    return _LOSS[cut.part]
