"""The articles as the method sees them: how far each is on topic, and which are copies."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ntscot.domain.articles import Article
from ntscot.domain.copies import WireCopies
from ntscot.domain.english.names import familiar_names
from ntscot.domain.guessed_years import GuessedYears
from ntscot.domain.keywords import Keywords
from ntscot.domain.report import Report, SourceSentence
from ntscot.domain.state import TopicSeeds
from ntscot.domain.timeline import Sentence

_ARTICLES_BETWEEN_REPORTS = 500


@dataclass(frozen=True)
class TopicMatch:
    """How the articles match a topic, by article id. There are no `seeds` for given keywords."""

    keywords: Keywords
    relevance: Mapping[str, float]
    keyword_positions: Mapping[str, Sequence[int]]
    seeds: TopicSeeds | None = None


class Corpus:
    def __init__(
        self,
        articles: Sequence[Article],
        match: TopicMatch,
        on_progress: Callable[[int, int], None],
    ) -> None:
        """`articles` must be in order of publication."""
        self.keywords, self.seeds = match.keywords, match.seeds
        self.reports: dict[str, Report] = {}
        self._indexes: dict[object, Any] = {}
        copies, years = WireCopies(), GuessedYears()
        for article in articles:
            report = self.reports[article.id] = Report(
                article,
                self.keywords,
                match.keyword_positions.get(article.id, ()),
                focus=match.relevance.get(article.id, 0),
                origin=article.id,
            )
            if report.focus:
                body = article.body
                lines = [body[start:end] for start, end in report.spans]
                report.origin, report.is_copy = copies.origin(article.id, article.published, lines)
                years.add(report)
            if len(self.reports) % _ARTICLES_BETWEEN_REPORTS == 0:
                on_progress(len(self.reports), len(articles))
        self.on_topic = [report for report in self.reports.values() if report.focus]
        self.independent = [
            report for report in self.on_topic if report.origin == report.article.id
        ]
        years.correct()
        familiar = familiar_names([report.article.body for report in self.independent])
        for report in self.on_topic:
            report.familiar = familiar

    def index[Index](self, build: Callable[[Corpus], Index]) -> Index:
        """What `build` makes of this corpus, made once."""
        if build not in self._indexes:
            self._indexes[build] = build(self)
        made: Index = self._indexes[build]
        return made

    def sources_of(self, sentence: Sentence) -> list[SourceSentence]:
        """The cited sentences, or none unless each citation consists of whole sentences."""
        sources = [
            source
            for citation in sentence.citations
            if (report := self.reports.get(citation.article_id))
            and (source := report.find_cited_sentence(citation))
        ]
        return sources if len(sources) == len(sentence.citations) else []
