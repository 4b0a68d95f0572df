"""One analysed article: its sentences, their dates, and what kind of piece it is."""

import re
from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Container, Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property
from itertools import accumulate, chain
from operator import attrgetter
from typing import NamedTuple

from ntscot.domain.articles import Article
from ntscot.domain.dates.resolver import DateMention, find_mentions
from ntscot.domain.english.cleaning import remove_dateline
from ntscot.domain.english.front_matter import furniture, with_seams_opened
from ntscot.domain.english.repair import repair
from ntscot.domain.english.sentences import Span, sentence_spans
from ntscot.domain.headlines import find_headline_span, has_non_news_label
from ntscot.domain.keywords import Keywords
from ntscot.domain.language import detect_language, is_english, plain_sentence_spans
from ntscot.domain.state import Passage
from ntscot.domain.timeline import Citation, CitedField

OPENING_SENTENCES = 3
RECENT_DAYS = 3
_FULL_STOP = re.compile(r"[.!?。！？؟।][\s\"'’”)»」]*$")
_BEFORE_A_LABEL = re.compile(r"\W*(?:On )?")
_CHRONOLOGY_DAYS = 3
_WRITER_SPEAKS = re.compile(r"^[^\"“”`‘]*?(?:\b(?:I|[Ww]e|[Oo]ur|[Yy]ou|my)\b|\?)[^\"“”]*(?<!'')$")
_ATTRIBUTES = re.compile(r"\b(?:said|says|told|according to|announced|reported)\b")
_SENTENCES_THAT_SET_THE_TONE = 15
_START = attrgetter("start")


class SourceSentence(NamedTuple):
    """`position` counts the whole sentences before it. `origin` is that of its report.

    For a sentence that `is_title`, `article` has no text, so that `article.body` is the title.
    """

    article: Article
    origin: str
    position: int
    span: Span
    mentions: tuple[DateMention, ...]
    has_keyword: bool
    is_furniture: bool = False
    is_headline: bool = False
    is_english: bool = True
    is_title: bool = False

    @property
    def raw(self) -> str:
        return self.article.body[slice(*self.span)]

    @property
    def label(self) -> DateMention | None:
        """A past calendar date that opens the sentence."""
        first = self.mentions[0] if self.mentions else None
        if not (first and first.names_month and first.date < self.article.published):
            return None
        opens_it = _BEFORE_A_LABEL.fullmatch(self.article.body, self.span[0], first.start)
        return first if opens_it else None

    @property
    def citation(self) -> Citation:
        field: CitedField = "title" if self.is_title else "text"
        return Citation(article_id=self.article.id, quote=self.raw, start=self.span[0], field=field)

    def repaired(self, day: date) -> str:
        if not self.is_english:
            return remove_dateline(" ".join(self.raw.split()))
        return repair(self.article.body, self.span, self.mentions, day, self.article.published)


class _Layout(NamedTuple):
    """By sentence, in arrays: an object for each would fill the memory on a large corpus."""

    starts: Sequence[int]
    ends: Sequence[int]
    positions: Sequence[int]
    furniture: Container[int]
    has_headline: bool


@dataclass
class Report:
    """An analysed article. `focus` is 0 off the topic, and 1 if the article is all about it.

    `origin` names the article that most of its text comes from: itself, if it is independent.
    It `is_copy` if its lead comes from there too. `familiar` names run through the whole story.
    """

    article: Article
    keywords: Keywords
    keyword_positions: Sequence[int]
    focus: float
    origin: str
    is_copy: bool = False
    familiar: frozenset[str] = frozenset()

    @property
    def spans(self) -> list[Span]:
        return list(zip(self._layout.starts, self._layout.ends, strict=True))

    @cached_property
    def is_english(self) -> bool:
        return is_english(self.article.body)

    @cached_property
    def language(self) -> str:
        article = self.article
        return "en" if self.is_english else detect_language(f"{article.title} {article.text}")

    @cached_property
    def mentions(self) -> list[DateMention]:
        if not self.is_english:
            return []
        return find_mentions(self.article.body, self.article.published, self.spans)

    @property
    def sentences(self) -> list[SourceSentence]:
        return self.first(len(self._layout.starts))

    def first(self, count: int) -> list[SourceSentence]:
        return self._sentences(range(min(count, len(self._layout.starts))))

    def within(self, start: int, end: int) -> list[SourceSentence]:
        layout = self._layout
        return self._sentences(
            range(bisect_left(layout.starts, start), bisect_right(layout.ends, end))
        )

    @cached_property
    def headline(self) -> SourceSentence | None:
        """The title as a sentence, or the first sentence if that is the headline."""
        article = self.article
        if self._layout.has_headline:
            return self.first(1)[0]
        if not article.title:
            return None
        title_only = article.model_copy(update={"text": ""})
        start, end = span = find_headline_span(title_only)
        mentions = (
            find_mentions(article.title, article.published, [span]) if self.is_english else []
        )
        body_dates = {(one.date.month, one.date.day): one.date for one in self.mentions}
        mentions = [  # the text's years have been corrected against the other articles
            replace(one, date=body_dates.get((one.date.month, one.date.day), one.date))
            for one in mentions
        ]
        return SourceSentence(
            title_only,
            self.origin,
            position=0,
            span=span,
            mentions=tuple(one for one in mentions if start <= one.start and one.end <= end),
            has_keyword=bool(self.keywords.named_in(article.title)),
            is_headline=True,
            is_english=self.is_english,
            is_title=True,
        )

    def get_passage_sentences(self, passage: Passage) -> list[SourceSentence]:
        headline = [self.headline] if passage.includes_headline and self.headline else []
        return headline + [s for s in self.within(passage.start, passage.end) if s not in headline]

    def find_cited_sentence(self, citation: Citation) -> SourceSentence | None:
        """Return what `citation` quotes. It may span several sentences of a stored run."""
        if citation.field == "title":
            return self.headline if self.headline and self.headline.citation == citation else None
        if not (parts := self.within(citation.start, citation.start + len(citation.quote))):
            return None
        start = citation.start if parts[0].is_headline else parts[0].span[0]
        source = parts[0]._replace(
            span=(start, parts[-1].span[1]),
            mentions=tuple(mention for part in parts for mention in part.mentions),
        )
        return source if source.citation == citation else None

    @cached_property
    def datable(self) -> list[SourceSentence]:
        """The sentences that can report on a day: the opening ones, and those that name one."""
        starts, _, positions, *_ = self._layout
        opening = range(bisect_left(positions, OPENING_SENTENCES - 1, hi=len(starts)))
        naming = (bisect_right(starts, mention.start) - 1 for mention in self.mentions)
        return self._sentences(sorted({*opening, *naming}))

    @cached_property
    def is_comment(self) -> bool:
        """Whether it is labelled as opinion, or its writer speaks in person."""
        if has_non_news_label(self.article):
            return True
        lines = self._opening
        personal = sum(bool(_WRITER_SPEAKS.match(line[:400])) for line in lines)
        return personal > 1 and personal > self._attributions + 1

    @cached_property
    def chronicled_days(self) -> tuple[date, ...]:
        return tuple({label.date for sentence in self.datable if (label := sentence.label)})

    @property
    def is_chronology(self) -> bool:
        return len(self.chronicled_days) >= _CHRONOLOGY_DAYS

    def chronicles(self, sentence: SourceSentence) -> DateMention | None:
        """The sentence's date, if it is a line of a chronology."""
        return sentence.label if self.is_chronology else None

    @property
    def is_essay(self) -> bool:
        """Whether it goes on for long with hardly a source, as analysis and colour pieces do."""
        return len(self._layout.starts) >= 10 and self._attributions <= 1

    @property
    def _opening(self) -> list[str]:
        body = self.article.body
        return [body[start:end] for start, end in self.spans[:_SENTENCES_THAT_SET_THE_TONE]]

    @cached_property
    def _attributions(self) -> int:
        return sum(bool(_ATTRIBUTES.search(line)) for line in self._opening)

    @cached_property
    def _layout(self) -> _Layout:
        article = self.article
        body, has_title = article.body, bool(article.title)
        headline_start, headline = find_headline_span(article)
        if self.is_english:
            spans = with_seams_opened(body, sentence_spans(body), has_title)
        else:
            spans = plain_sentence_spans(body)
        if headline:
            spans = [
                (headline_start, headline),
                *(span for span in spans if span[0] >= len(article.title)),
            ]
        above = furniture(body, spans, has_title) if self.is_english else set()
        # Headings and bylines have no full stop, and must not push the lead down.
        is_whole = [
            n not in above
            and (n > 0 or not headline)
            and (body[end - 1] == "." or bool(_FULL_STOP.search(body, max(start, end - 8), end)))
            for n, (start, end) in enumerate(spans)
        ]
        has_headline = bool(headline) or (len(spans) == 1 and not _FULL_STOP.search(body))
        edges = array("I", chain.from_iterable(spans))
        positions = array("I", accumulate(is_whole, initial=0))
        return _Layout(edges[::2], edges[1::2], positions, above or (), has_headline)

    def _sentences(self, numbers: Sequence[int]) -> list[SourceSentence]:
        starts, ends, positions, above, has_headline = self._layout
        mentions, keywords = self.mentions, self.keyword_positions
        sentences = []
        for n in numbers:
            start, end = starts[n], ends[n]
            first = bisect_left(mentions, start, key=_START)
            last = bisect_left(mentions, end, first, key=_START)
            sentences.append(
                SourceSentence(
                    self.article,
                    self.origin,
                    positions[n],
                    (start, end),
                    tuple(mentions[first:last]),
                    bisect_left(keywords, start) < bisect_left(keywords, end),
                    n in above,
                    has_headline and not n,
                    self.is_english,
                )
            )
        return sentences
