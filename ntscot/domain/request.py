"""The graph's input."""

from datetime import date
from typing import Annotated, Any, ClassVar, Self

from pydantic import BaseModel, BeforeValidator, model_validator

from ntscot.domain.articles import Article, as_records
from ntscot.domain.settings import Method, Mode, Phrase, WordingName


class CorpusRequest(BaseModel):
    # Element-CoT leaves a parent graph with both, and the articles then count.
    takes_one_source: ClassVar[bool] = False

    topic: Phrase
    articles: Annotated[list[Article], BeforeValidator(as_records)] | None = None
    corpus_id: str | None = None
    wording: WordingName | None = None
    keywords: list[str] | None = None

    @property
    def options(self) -> dict[str, Any]:
        return self.model_dump(include=set(Method.model_fields), exclude_none=True)

    @model_validator(mode="after")
    def _is_usable(self) -> Self:
        sources = (self.articles is not None) + (self.corpus_id is not None)
        if not sources or (sources > 1 and self.takes_one_source):
            raise ValueError("give either articles or corpus_id")
        Method().changed(**self.options)
        return self


class TimelineRequest(CorpusRequest):
    """A topic, and articles or the id of a stored corpus. Options override the graph's settings."""

    takes_one_source = True

    mode: Mode | None = None
    variant: str | None = None
    dates: int | None = None
    sentences: int | None = None
    start: date | None = None
    end: date | None = None
    depth: int | None = None
    spare_days: float | None = None
    alpha: float | None = None
    chunk_size: int | None = None
    review: bool | None = None
