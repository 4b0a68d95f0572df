"""Decides whether a corpus covers a topic, or only shares some words with it."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from ntscot.corpus.lexical_match import LexicalMatch
from ntscot.corpus.story_profile import count_names, get_opening
from ntscot.domain.articles import Article
from ntscot.domain.keywords import Term

# Cosine similarities under the default embedding model.
_MIN_TOPIC_SIMILARITY = 0.35
_MIN_DESCRIPTION_SIMILARITY = 0.27
_SUGGESTED_NAME_COUNT = 5
_SUGGESTION_SAMPLE_SIZE = 1000


class TopicCoverage(NamedTuple):
    """`notice` tells the user why the topic is not covered, or which of its words was ignored."""

    is_covered: bool
    notice: str | None = None


def check_topic_coverage(
    topic: str, match: LexicalMatch, get_max_similarity: Callable[[str], float] | None
) -> TopicCoverage:
    """Check that the articles of `match` are about `topic`.

    A name must occur in the corpus. Other words may be paraphrased: `get_max_similarity`, which
    compares a text with the articles' embeddings, decides that if it is given.
    """
    articles, terms = match.articles, list(match.terms)
    columns = [n for n, term in enumerate(terms) if not term.is_generic] or [*range(len(terms))]
    terms, is_present = [terms[n] for n in columns], match.presence[:, columns] > 0
    found = dict(zip(terms, is_present.any(axis=0), strict=True))
    absent_words = [term.forms[0] for term in terms if not found[term]]
    names = [term for term in terms if term.is_name and found[term]]
    if absent_names := [name for word in absent_words if (name := _as_name(word, topic, names))]:
        return _reject(f"none mentions {_quote_words(absent_names)}", articles)

    nearest = is_present[is_present.sum(axis=1).argmax()]
    missing_words = [t.forms[0] for t, has_term in zip(terms, nearest, strict=True) if not has_term]
    if 3 * len(missing_words) <= len(terms):
        return TopicCoverage(True)
    if get_max_similarity and names:
        description = " ".join(term.forms[0] for term in terms if not term.is_name)
        if description and get_max_similarity(description) >= _MIN_DESCRIPTION_SIMILARITY:
            return TopicCoverage(True)
    elif get_max_similarity and get_max_similarity(topic) >= _MIN_TOPIC_SIMILARITY:
        return TopicCoverage(True)
    # If the corpus is about the topic's name, one unmatched word is probably a synonym.
    name_count = sum(any(t.is_in(get_opening(article)) for t in names) for article in articles)
    if len(missing_words) == 1 and 2 * name_count >= len(articles):
        ignored = f"never say {_quote_words(missing_words)}, so that word was ignored"
        return TopicCoverage(True, f"The articles on {names[0].forms[0]} {ignored}.")
    if not get_max_similarity and 2 * len(missing_words) < len(terms):
        return TopicCoverage(True)
    return _reject(f"the nearest does not mention {_quote_words(missing_words)}", articles)


def _as_name(word: str, topic: str, known_names: Sequence[Term]) -> str | None:
    """Return `word` as `topic` spells it if it is a proper name, and otherwise None."""
    from simplemma.strategies.dictionaries import DefaultDictionaryFactory

    if not (match := re.search(rf"(?<!\w){re.escape(word)}(?!\w)", topic, re.IGNORECASE)):
        return None
    spelling, dictionary = match[0], DefaultDictionaryFactory().get_dictionary("en")
    if word.lower() not in dictionary:
        return spelling if spelling[0].isupper() or word.title() in dictionary else None
    # In title case, capitals mark a name only if the topic has no other.
    has_other_name = any(name.forms[0].lower() not in dictionary for name in known_names)
    if not spelling[0].isupper() or (has_other_name and topic.istitle()):
        return None
    # A common word is capitalised at the start of a topic, and is a name there only within one.
    is_in_name = match.start() > 0 or topic[match.end() :].lstrip()[:1].isupper()
    return spelling if is_in_name else None


def _reject(cause: str, articles: Sequence[Article]) -> TopicCoverage:
    sample = articles[:: max(1, len(articles) // _SUGGESTION_SAMPLE_SIZE)]
    names = count_names(map(get_opening, sample)).most_common(_SUGGESTED_NAME_COUNT)
    examples = f" (frequent names: {', '.join(name for name, _ in names)})" if names else ""
    advice = f"Try a topic that the articles cover{examples}, or match exact words with --keyword."
    return TopicCoverage(False, f"No article is about this topic: {cause}. {advice}")


def _quote_words(words: Sequence[str]) -> str:
    return ", ".join(f"“{word}”" for word in words)
