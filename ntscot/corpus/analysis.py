"""Builds the analysed corpus for a topic."""

from collections.abc import Callable, Sequence

from ntscot.corpus.lexical_match import LexicalMatch
from ntscot.corpus.relevance import match_keywords, match_seeds
from ntscot.corpus.seeds import find_lexical_seeds, find_semantic_seeds
from ntscot.domain.articles import Article
from ntscot.domain.corpus import Corpus
from ntscot.domain.keywords import derive_terms
from ntscot.domain.state import TopicSeeds
from ntscot.domain.vectors import EmbedTexts


def analyze_corpus(
    articles: Sequence[Article],
    topic: str,
    keywords: Sequence[str] = (),
    *,
    seeds: TopicSeeds | None = None,
    embed_texts: EmbedTexts | None = None,
    on_progress: Callable[[int, int], None] = lambda done, total: None,
) -> Corpus:
    """Score `articles` by `keywords` if there are any, and otherwise against the topic's seeds.

    Unless `seeds` are given, they are found by meaning with `embed_texts`, or else lexically.
    """
    # A fixed order makes the timeline independent of the order of the input files.
    articles = sorted(articles, key=lambda article: (article.published, article.id))
    if keywords:
        return Corpus(articles, match_keywords(articles, keywords), on_progress)
    match = LexicalMatch(articles, derive_terms(topic, [article.body for article in articles]))
    seeds = seeds or (
        find_semantic_seeds(topic, match, embed_texts)
        if embed_texts
        else find_lexical_seeds(topic, match)
    )
    return Corpus(articles, match_seeds(match, seeds), on_progress)
