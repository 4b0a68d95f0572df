"""The article, and a corpus of them from whatever records a user has."""

import hashlib
import re
from collections.abc import Iterable, Iterator, Mapping
from datetime import date
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, ValidationError, field_validator, model_validator

from ntscot.domain.dates.published import parse_day
from ntscot.domain.documents import Document, with_documents_unpacked
from ntscot.domain.errors import InputError, explain
from ntscot.domain.fields import article_fields

MAX_ARTICLE_CHARS = 1_000_000

_LONE_SURROGATE = re.compile(r"[\ud800-\udfff]")


class Article(BaseModel):
    """One news report. Only `published` and a text or a title are needed."""

    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True)

    id: str = ""
    published: date
    title: str = ""
    text: str = ""
    url: str = ""
    source: str = ""

    @property
    def body(self) -> str:
        """The text that is read and quoted: the title, where there is nothing else."""
        return self.text or self.title

    @property
    def content(self) -> tuple[object, ...]:
        """All but its id."""
        return self.published, self.title, self.text, self.url, self.source

    @model_validator(mode="before")
    @classmethod
    def _accept_other_names(cls, record: Any) -> Any:
        return article_fields(record) if isinstance(record, Mapping) else record

    @field_validator("published", mode="before")
    @classmethod
    def _parse_day(cls, value: object) -> date:
        return parse_day(value)

    @field_validator("id", "title", "text", "url", "source", mode="before")
    @classmethod
    def _storable(cls, value: object) -> object:
        # An export that cuts an emoji in half leaves a lone surrogate, which UTF-8 cannot hold.
        is_unusual = isinstance(value, str) and not value.isascii()
        return _LONE_SURROGATE.sub("?", str(value)) if is_unusual else value

    @field_validator("id", "title", "url", "source")
    @classmethod
    def _trimmed(cls, value: str) -> str:
        """Not the text: citations count characters from its start."""
        return value.strip()

    @model_validator(mode="after")
    def _has_usable_text(self) -> Self:
        if not self.body:
            raise ValueError("no text or title")
        if len(self.body) > MAX_ARTICLE_CHARS:
            raise ValueError(f"the text is over the limit of {MAX_ARTICLE_CHARS:,} characters")
        return self


Articles = Iterable[Article | Mapping[str, Any] | Document]


def as_records(given: object) -> list[Any]:
    if isinstance(given, str | bytes | Mapping | BaseModel) or not isinstance(given, Iterable):
        raise InputError("Give a list of articles. `ntscot.read_articles` reads them from files.")
    return with_documents_unpacked(given)


def as_corpus(records: Articles) -> list[Article]:
    """Valid articles, each with an id of its own, so that a citation names exactly one."""
    valid = (_numbered(number, record) for number, record in enumerate(as_records(records), 1))
    return list({article.id: article for article in with_own_ids(valid)}.values())


def with_own_ids(articles: Iterable[Article]) -> Iterator[Article]:
    """Two get the same id only if they are the same article."""
    seen: dict[str, Article] = {}
    for article in articles:
        if not article.id or seen.get(article.id, article) != article:
            content = f"{article.published}{article.title}{article.text}{article.url}"
            digest = hashlib.sha256(content.encode()).hexdigest()[:10]
            article = article.model_copy(update={"id": f"{article.id or 'article'}-{digest}"})
        yield seen.setdefault(article.id, article)


def _numbered(number: int, record: Article | Mapping[str, Any]) -> Article:
    try:
        return _validated(record)
    except ValidationError as error:
        raise InputError(f"Article {number}: {explain(error)}") from None


def _validated(record: Article | Mapping[str, Any]) -> Article:
    if not isinstance(record, Article):
        return Article.model_validate(record)
    # `model_copy` takes any value.
    published, *texts = record.content
    is_sound = type(published) is date and all(type(text) is str for text in (record.id, *texts))
    return record if is_sound and record.body else Article.model_validate(vars(record))
