"""Pseudo-relevance feedback: scores every article by the terms that the seeds share."""

import re
from array import array
from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from ntscot.corpus.lexical_match import LexicalMatch
from ntscot.domain.articles import Article
from ntscot.domain.english.words import content_words
from ntscot.domain.keywords import Term
from ntscot.domain.language import FOREIGN_FUNCTION_WORDS

_OPENING_CHARS = 700
# Stems are truncated, so that a name matches its adjective in any language.
_MAX_STEM_CHARS = 6
_MIN_TERM_ARTICLES = 3
_MIN_TERM_SHARE = 0.15
_MIN_PROFILE_TERMS = 2
# With fewer terms than this on average, an article lacks the story's terms by chance.
_MIN_FULL_TEXT_TERMS = 40
# These are ratios to a typical seed's score. Semantic seeds need less widening.
_MIN_CORE_RATIO = {"short": 0.35, "lexical": 0.7, "semantic": 1.0}
_RELEVANCE_RATIO_RANGE = 0.33, 0.63
_MIN_KEYWORD_SHARE = 0.3
_MIN_RELATED_NAME_SHARE = 0.7
_FOREIGN_FUNCTION_STEMS = content_words(" ".join(FOREIGN_FUNCTION_WORDS))
_NAME = re.compile(r"(?<=[a-z,] )[A-Z][^\W\d_]{2,}")


def get_opening(article: Article) -> str:
    """Return the title and the start of the text."""
    text = article.body[:_OPENING_CHARS]
    return text if text.startswith(article.title) else f"{article.title}. {text}"


def count_names(texts: Iterable[str]) -> Counter[str]:
    """Count the texts in which each capitalised word occurs inside a sentence."""
    return Counter(name for text in texts for name in sorted(set(_NAME.findall(text))))


def score_by_profile(
    match: LexicalMatch, is_seed: NDArray[np.bool_], is_semantic: bool
) -> NDArray[np.float64] | None:
    """Return each article's relevance from 0 to 1, or None if the seeds share too few terms."""
    articles = match.articles
    matrix = _TermMatrix(articles)
    corpus_counts = matrix.count_articles(np.ones_like(is_seed))
    seed_shares = matrix.get_frequent_shares(is_seed)
    if np.count_nonzero(seed_shares) < _MIN_PROFILE_TERMS:
        return None
    contrast = (seed_shares - corpus_counts / len(articles) / 2).clip(0)
    is_short = corpus_counts.sum() < _MIN_FULL_TEXT_TERMS * len(articles)
    min_ratio = _MIN_CORE_RATIO["short" if is_short else "semantic" if is_semantic else "lexical"]
    is_similar = matrix.score_articles(contrast**1.5, is_seed) >= min_ratio
    is_core = is_seed | (is_similar & match.can_define_story)
    # A term that other stories also use, such as a president's name, says little.
    precision = matrix.count_articles(is_core) / corpus_counts
    weights = matrix.get_frequent_shares(is_core) * precision
    return np.interp(matrix.score_articles(weights, is_core), _RELEVANCE_RATIO_RANGE, (0, 1))


def expand_terms(topic_terms: Sequence[Term], seeds: Sequence[Article]) -> tuple[Term, ...]:
    """Return the `topic_terms` that `seeds` use. If some are unused, add the seeds' own names."""
    openings = [get_opening(seed) for seed in seeds]

    def get_share(term: Term) -> float:
        return sum(map(term.is_in, openings)) / len(openings)

    terms = [term for term in topic_terms if get_share(term) >= _MIN_KEYWORD_SHARE]
    if len(terms) == len(topic_terms):
        return tuple(terms)
    known_stems = _extract_stems(" ".join(form for term in terms for form in term.forms))
    for name, count in count_names(openings).most_common():
        term, is_new = Term((name,), is_name=True), not _extract_stems(name) <= known_stems
        is_frequent = count >= _MIN_KEYWORD_SHARE * len(openings)
        if is_new and is_frequent and get_share(term) >= _MIN_RELATED_NAME_SHARE:
            terms.append(term)
            known_stems |= _extract_stems(name)
    return tuple(terms or topic_terms)


class _TermMatrix:
    """Which terms each article's opening has, as a sparse matrix in coordinate form."""

    def __init__(self, articles: Sequence[Article]) -> None:
        vocabulary: dict[str, int] = {}
        columns, row_lengths = array("I"), []
        for article in articles:
            stems = sorted(_extract_stems(get_opening(article)) - _FOREIGN_FUNCTION_STEMS)
            columns.extend([vocabulary.setdefault(stem, len(vocabulary)) for stem in stems])
            row_lengths.append(len(stems))
        self._shape = len(articles), len(vocabulary)
        self._columns = np.asarray(columns)
        self._rows = np.repeat(np.arange(len(articles), dtype=np.uint32), row_lengths)

    def count_articles(self, row_mask: NDArray[np.bool_]) -> NDArray[np.intp]:
        return np.bincount(self._columns[row_mask[self._rows]], minlength=self._shape[1])

    def get_frequent_shares(self, row_mask: NDArray[np.bool_]) -> NDArray[np.float64]:
        """Return each term's share of the masked articles, or 0 for a rare term."""
        counts, size = self.count_articles(row_mask), max(1, int(row_mask.sum()))
        return np.where(counts >= max(_MIN_TERM_ARTICLES, _MIN_TERM_SHARE * size), counts / size, 0)

    def score_articles(
        self, weights: NDArray[np.float64], reference_mask: NDArray[np.bool_]
    ) -> NDArray[np.float64]:
        """Sum each article's term weights, relative to a typical article of `reference_mask`."""
        scores = np.bincount(self._rows, weights[self._columns], minlength=self._shape[0])
        return np.asarray(scores / (np.quantile(scores[reference_mask], 0.3) or np.inf))


def _extract_stems(text: str) -> set[str]:
    return {stem[:_MAX_STEM_CHARS] for stem in content_words(text)}
