"""Selects the seeds: the articles that are most certainly on the topic."""

import heapq
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from ntscot.corpus.lexical_match import LexicalMatch
from ntscot.corpus.story_profile import get_opening
from ntscot.corpus.topic_coverage import check_topic_coverage
from ntscot.domain.state import TopicSeeds
from ntscot.domain.vectors import EmbedTexts, embed_normalized

MAX_EMBEDDED_ARTICLES = 150
# These are sampled evenly, for a topic that has few words in common with its articles.
_SAMPLED_ARTICLE_COUNT = 45
_EMBEDDED_CHARS = 240
_MIN_SEED_COUNT, _MAX_SEED_COUNT = 8, 60
_MIN_SEED_SCORE_RATIO = 0.7
_SEMANTIC_WEIGHT = 2
# As a ratio to a typical seed's similarity to the seeds' centroid.
_MIN_NEIGHBOUR_SIMILARITY = 0.6


def find_lexical_seeds(topic: str, match: LexicalMatch) -> TopicSeeds:
    """Select seeds by the topic's words alone."""
    coverage = check_topic_coverage(topic, match, get_max_similarity=None)
    indexes = _select_seeds(match.scores * match.can_be_seed) if coverage.is_covered else []
    ids = tuple(match.articles[index].id for index in indexes)
    return TopicSeeds(article_ids=ids, is_semantic=False, **coverage._asdict())


def find_semantic_seeds(topic: str, match: LexicalMatch, embed_texts: EmbedTexts) -> TopicSeeds:
    """Select seeds by meaning, among at most MAX_EMBEDDED_ARTICLES articles."""
    all_indexes = range(len(match.articles))
    best = _select_best(all_indexes, match.scores, MAX_EMBEDDED_ARTICLES - _SAMPLED_ARTICLE_COUNT)
    remaining = set(all_indexes).difference(best)
    embedded = sorted(best + _select_best(remaining, 0 * match.scores, _SAMPLED_ARTICLE_COUNT))
    openings = [get_opening(match.articles[index])[:_EMBEDDED_CHARS] for index in embedded]
    vectors = embed_normalized(embed_texts, openings)

    def get_similarities(text: str) -> NDArray[np.float64]:
        return np.asarray(vectors @ embed_normalized(embed_texts, [text])[0]).clip(0)

    coverage = check_topic_coverage(topic, match, lambda text: get_similarities(text).max())
    similarity, lexical_scores = get_similarities(topic), match.scores[embedded]
    scores = _SEMANTIC_WEIGHT * similarity / (similarity.max() or 1)
    scores += lexical_scores / (lexical_scores.max() or 1)
    rows = _select_seeds(scores * match.can_be_seed[embedded]) if coverage.is_covered else []
    if rows:  # the best articles all repeat the topic's words, and their neighbours need not
        to_centroid = vectors @ vectors[rows].mean(axis=0)
        threshold = _MIN_NEIGHBOUR_SIMILARITY * np.quantile(to_centroid[rows], 0.3)
        rows = np.flatnonzero(
            (to_centroid >= threshold) & match.can_define_story[embedded]
        ).tolist()
    ids = tuple(match.articles[embedded[row]].id for row in rows)
    return TopicSeeds(article_ids=ids, is_semantic=True, **coverage._asdict())


def _select_seeds(scores: NDArray[np.float64]) -> list[int]:
    """Return the indexes of the better half of the scores that are near the maximum."""
    eligible = np.flatnonzero((scores > 0) & (scores >= _MIN_SEED_SCORE_RATIO * scores.max()))
    count = min(_MAX_SEED_COUNT, max(_MIN_SEED_COUNT, len(eligible) // 2))
    return _select_best(eligible.tolist(), scores, count)


def _select_best(indexes: Iterable[int], scores: NDArray[np.float64], count: int) -> list[int]:
    """Break ties by a multiplicative hash, so that the result is spread over the whole period."""
    return heapq.nlargest(count, indexes, key=lambda n: (scores[n], n * 2654435761 % 2**32))
