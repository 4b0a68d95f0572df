"""Scores each article's relevance to a topic, from 0 to 1."""

from collections.abc import Sequence

import numpy as np

from ntscot.corpus.lexical_match import LexicalMatch, match_terms
from ntscot.corpus.story_profile import expand_terms, score_by_profile
from ntscot.domain.articles import Article
from ntscot.domain.corpus import TopicMatch
from ntscot.domain.keywords import Keywords, Term
from ntscot.domain.state import TopicSeeds

_MIN_PROFILE_SCORE = 0.2


def match_keywords(articles: Sequence[Article], keywords: Sequence[str]) -> TopicMatch:
    """Match the articles that contain any of `keywords`."""
    terms = tuple(Term((keyword,)) for keyword in keywords)
    matches = {article.id: match_terms(article, terms) for article in articles}
    return TopicMatch(
        Keywords(terms, given=True),
        relevance={id: match.emphasis for id, match in matches.items()},
        keyword_positions={id: match.positions for id, match in matches.items()},
    )


def match_seeds(match: LexicalMatch, seeds: TopicSeeds) -> TopicMatch:
    """Match the articles that resemble `seeds`, or that have all of the topic's terms."""
    if not seeds.is_covered:
        return TopicMatch(Keywords(match.terms), {}, {}, seeds)
    articles, seed_ids = match.articles, set(seeds.article_ids)
    is_seed = np.array([article.id in seed_ids for article in articles])
    emphasis = np.array([one.emphasis for one in match.matches])
    is_present = match.presence.any(axis=0)
    terms = tuple(term for term, found in zip(match.terms, is_present, strict=True) if found)
    profile_scores = score_by_profile(match, is_seed, seeds.is_semantic)
    if profile_scores is None:
        is_match = match.has_name | (match.term_coverage > 0.5)
        relevance = is_match * emphasis * (0.7 + 0.3 * match.term_coverage)
        if seeds.is_semantic:
            relevance = np.maximum(relevance, 0.6 * is_seed)
    else:
        is_match = (profile_scores >= _MIN_PROFILE_SCORE) | (match.term_coverage > 0.99)
        # A name that most articles lack asks for its own story, and not for the one around it.
        if all(term.is_name for term in match.terms) and match.has_name.mean() < 0.5:
            is_match &= match.has_name
        relevance = is_match * np.maximum(profile_scores, emphasis * match.term_coverage**2)
        terms = expand_terms(match.terms, [one for one in articles if one.id in seed_ids])
    terms = terms or match.terms
    positions = {
        article.id: (found if terms == match.terms else match_terms(article, terms)).positions
        for article, found, score in zip(articles, match.matches, relevance, strict=True)
        if score
    }
    scores = dict(zip((one.id for one in articles), relevance.round(4).tolist(), strict=True))
    return TopicMatch(Keywords(terms), scores, positions, seeds)
