"""The inputs and outputs of Element-CoT and Causal-CoT when each is used alone."""

import datetime as dt

from pydantic import BaseModel

from ntscot.domain.request import CorpusRequest
from ntscot.domain.settings import WordingName
from ntscot.domain.state import Elements
from ntscot.domain.timeline import Sentence, Timeline, Usage


class ArticleSummary(BaseModel):
    """It has no `date` and no `sentence` if the article reports no event."""

    article_id: str
    elements: Elements | None = None
    date: dt.date | None = None
    sentence: Sentence | None = None


class ElementOutput(BaseModel):
    """It is also an input for Causal-CoT."""

    topic: str
    corpus_id: str
    wording: WordingName
    keywords: list[str]
    summaries: list[ArticleSummary]
    usage: Usage


class CausalRequest(CorpusRequest):
    """Without `summaries`, each article's best sentence stands for it."""

    summaries: list[ArticleSummary] | None = None


class DatedLink(BaseModel):
    date: dt.date
    cause: str
    effect: str


class CausalOutput(BaseModel):
    timeline: Timeline
    links: list[DatedLink]
