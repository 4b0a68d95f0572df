"""The lexical first pass: where each article has the topic's terms."""

import math
from array import array
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ntscot.domain.articles import Article
from ntscot.domain.keywords import Term

_PROMINENT_CHARS = 400
_NAME_WEIGHT = 1.5


@dataclass(frozen=True, slots=True)
class TermMatch:
    """`presence` is by term: 1 in the title or opening, 0.5 later, else 0.

    `emphasis` is from 0, for an article with no term, to 1, for one that has them early and often.
    """

    positions: Sequence[int]
    presence: tuple[float, ...]
    emphasis: float


def match_terms(article: Article, terms: Sequence[Term]) -> TermMatch:
    """Find `terms` in the title and text of `article`."""
    by_term = [term.positions(article.body) for term in terms]
    presence = tuple(
        1.0
        if (found and found[0] < _PROMINENT_CHARS) or term.positions(article.title)
        else 0.5 * bool(found)
        for term, found in zip(terms, by_term, strict=True)
    )
    positions = array("I", sorted(position for found in by_term for position in found))
    per_1000_chars = 1000 * len(positions) / len(article.body)
    emphasis = 0.1 + 0.4 * (1 in presence) + min(0.5, per_1000_chars / 4)
    return TermMatch(positions, presence, emphasis if any(presence) else 0)


class LexicalMatch:
    """The matches of `terms` in all `articles`. Arrays have a row an article, a column a term."""

    def __init__(self, articles: Sequence[Article], terms: tuple[Term, ...]) -> None:
        self.articles, self.terms = articles, terms
        self.matches = [match_terms(article, terms) for article in articles]
        self.presence = np.array([one.presence for one in self.matches]).reshape(-1, len(terms))
        weights = np.array(
            [
                (_NAME_WEIGHT if term.is_name else 1) * math.sqrt(math.log1p(len(articles) / count))
                if count
                else 0
                for term, count in zip(terms, (self.presence > 0).sum(axis=0), strict=True)
            ]
        )
        specific_weights = weights * [not term.is_generic for term in terms]
        weights = specific_weights if specific_weights.any() else weights
        weights = weights / (weights.sum() or 1)
        self.scores = self.presence @ weights
        self.term_coverage = (self.presence > 0) @ weights
        name_presence = self.presence[:, [term.is_name for term in terms]]
        self.has_name = name_presence.any(axis=1)
        # A name that is only mentioned in passing must not pull in another story.
        self.can_be_seed = (name_presence == 1).any(axis=1) | (not self.has_name.any())
        # Similar articles define the story only if they have its name or, unless the topic is a
        # paraphrase, one of its words. Otherwise a side story would grow into the main one.
        is_literal = (self.presence > 0).all(axis=1).any()
        has_term = self.presence.any(axis=1) | (not is_literal)
        self.can_define_story = self.has_name if self.has_name.any() else has_term
