"""Finds the other reports of an entry's event, and counts their outlets."""

import re
from collections import defaultdict
from collections.abc import Iterable
from datetime import date, timedelta
from itertools import pairwise
from urllib.parse import urlsplit

from ntscot.domain.articles import Article
from ntscot.domain.copies import fingerprint
from ntscot.domain.corpus import Corpus
from ntscot.domain.english.clauses import main_clause
from ntscot.domain.english.deeds import are_synonyms, is_deed
from ntscot.domain.english.grammar import PAST_VERB
from ntscot.domain.english.repair import SPELLED_DATE
from ntscot.domain.english.words import WORD, Vector, content_words, dot, numbers, stem, unit_vector
from ntscot.domain.event_day import dating_mention, event_day, get_term_rarity, sentences_by_day
from ntscot.domain.report import SourceSentence
from ntscot.domain.timeline import Sentence
from ntscot.domain.vectors import EmbedTexts, embed_normalized

_MIN_LEXICAL_SIMILARITY = 0.25
_MIN_QUIET_DAY_SIMILARITY = 0.08
_MAX_QUIET_DAY_ARTICLES = 3
_MIN_SEMANTIC_SIMILARITY = 0.7
_MAX_COMPARED_SENTENCES = 60
_MAX_EMBEDDED_SENTENCES = 4
_CONTEXT_CHARS = 600
_DENIAL = re.compile(
    r"n['’]t\b|\b(?:not|never|no longer|den(?:y|ie)\w*|reject\w*|refus\w+|fail\w+)\b"
)
_INNER_NAME = re.compile(r"(?<=\w )[A-Z]\w+")


class SameEventFinder:
    """Compares sentences by their rare words and, given `embed_texts`, by their meaning."""

    def __init__(self, corpus: Corpus, embed_texts: EmbedTexts | None = None) -> None:
        self.corpus, self._embed_texts = corpus, embed_texts

    def find_reports(
        self, sentence: Sentence, day: date, min_similarity: float = _MIN_LEXICAL_SIMILARITY
    ) -> list[SourceSentence]:
        """Return the sentences of other articles that report the same event, most similar first."""
        cited = self.corpus.sources_of(sentence)
        if not cited:
            return []
        origins, vector = {one.origin for one in cited}, self._vectorize(sentence.text)
        scored = [
            (dot(vector, self._vectorize(source.raw)), source)
            for source in self._get_sentences(day)
            if source.origin not in origins and source.is_english == cited[0].is_english
        ]
        scored.sort(key=lambda pair: -pair[0])
        compatible = [
            (similarity, source)
            for similarity, source in scored[:_MAX_COMPARED_SENTENCES]
            if not has_conflict(
                sentence.text,
                source.repaired(day),
                self._get_context(cited[0]),
                self._get_context(source),
            )
        ]
        is_quiet_day = len({source.origin for _, source in scored}) <= _MAX_QUIET_DAY_ARTICLES
        reports, others = [], list[SourceSentence]()
        for similarity, source in compatible:
            # On a quiet day, two leads that name the day probably have the same news.
            is_probable = is_quiet_day and not source.position and dating_mention(source)
            if similarity >= (_MIN_QUIET_DAY_SIMILARITY if is_probable else min_similarity):
                reports.append(source)
            elif len(others) < _MAX_EMBEDDED_SENTENCES:
                others.append(source)
        if self._embed_texts and others and cited[0].is_english:
            texts = [sentence.text, *(source.repaired(day) for source in others)]
            vectors = embed_normalized(self._embed_texts, texts)
            is_similar = vectors[1:] @ vectors[0] >= _MIN_SEMANTIC_SIMILARITY
            reports += [source for source, found in zip(others, is_similar, strict=True) if found]
        return reports

    def _get_sentences(self, day: date) -> list[SourceSentence]:
        """Return the sentences that report on `day`, and the next day's undated ones."""
        by_day = self.corpus.index(sentences_by_day)
        next_day = by_day.get(day + timedelta(1), []) if day < date.max else []
        sources = [source for _, source in by_day.get(day, []) if event_day(source) == day]
        sources += [source for _, source in next_day if not dating_mention(source)]
        return [one for one in sources if not self.corpus.reports[one.article.id].is_comment]

    def _vectorize(self, text: str) -> Vector:
        rarity = self.corpus.index(get_term_rarity)
        words = content_words(SPELLED_DATE.sub("", text)) - self.corpus.keywords.stems
        return unit_vector({word: rarity.get(word, 1) for word in words})

    def _get_context(self, source: SourceSentence) -> str:
        article = self.corpus.reports[source.article.id].article
        topic = " ".join(self.corpus.keywords.forms)
        return f"{topic} {article.title} {article.text[:_CONTEXT_CHARS]} {source.raw}"


def has_conflict(first: str, second: str, first_context: str, second_context: str) -> bool:
    """Whether two similar sentences differ in a denial, a plan, their verb, a figure or a name.

    A name conflicts only if each sentence has one that the other's context lacks.
    """
    first, second = SPELLED_DATE.sub("", first), SPELLED_DATE.sub("", second)
    if bool(_DENIAL.search(first)) != bool(_DENIAL.search(second)):
        return True
    if (one := main_clause(first)) and (other := main_clause(second)):
        # The second sentence is dated by its past verb, so "will pay, it decided" is no preview.
        is_decided = re.search(rf", (?:\w+ ){{1,3}}{PAST_VERB}\b[\w ]*\.$", second)
        if (one.aspect == "planned") != (other.aspect == "planned" and not is_decided):
            return True
        # In otherwise equal sentences, another verb may be the opposite one.
        is_parallel = len(content_words(first) ^ content_words(second)) <= 2
        are_deeds = is_deed(one.verb) and is_deed(other.verb)
        has_same_subject = content_words(one.subject) & content_words(other.subject)
        if (is_parallel or (are_deeds and has_same_subject)) and not are_synonyms(
            one.verb, other.verb
        ):
            return True
    counts, other_counts = _find_counts(first), _find_counts(second)
    if any(counts[noun].isdisjoint(other_counts[noun]) for noun in counts.keys() & other_counts):
        return True
    return bool(_find_new_names(first, second_context) and _find_new_names(second, first_context))


def select_independent(sources: Iterable[SourceSentence]) -> list[SourceSentence]:
    """Return the first of `sources` from each outlet. Copies of one text count as one outlet."""
    seen: set[tuple[str, str]] = set()
    selected = []
    for source in sources:
        keys = {
            ("origin", source.origin),
            ("sentence", fingerprint(source.raw)),
            ("outlet", _get_outlet(source.article)),
        }
        if not keys & seen:
            selected.append(source)
        seen |= keys
    return selected


def _get_outlet(article: Article) -> str:
    """Return the outlet's name, or else its host. An article with neither is its own outlet."""
    try:
        host = (urlsplit(article.url).hostname or "").removeprefix("www.")
    except ValueError:
        host = ""
    return article.source.casefold().removeprefix("the ") or host or article.id


def _find_counts(sentence: str) -> dict[str, set[str]]:
    """Return the figures of `sentence`, by the stem of the word that follows each."""
    counts = defaultdict[str, set[str]](set)
    for word, following in pairwise([*WORD.findall(sentence), ""]):
        if figures := numbers(word):
            counts[stem(following)] |= figures
    return counts


def _find_new_names(sentence: str, context: str) -> set[str]:
    names = _INNER_NAME.findall(sentence)
    is_title_case = 2 * len(names) > len(sentence.split())
    return set() if is_title_case else content_words(" ".join(names)) - content_words(context)
