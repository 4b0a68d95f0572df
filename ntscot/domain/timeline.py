"""The result of a run."""

import datetime as dt
from os import PathLike
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import BaseModel, ConfigDict, PlainSerializer

from ntscot.domain.settings import Mode

Origin = Literal["quoted", "condensed", "generated", "edited"]
CitedField = Literal["text", "title"]
# Dumped as text in every mode: LangServe cannot send an event that has a date as a key.
DayKey = Annotated[dt.date, PlainSerializer(dt.date.isoformat, return_type=str)]


class Citation(BaseModel):
    """`quote` stands in the article's `field` character for character, starting at `start`."""

    model_config = ConfigDict(frozen=True)

    article_id: str
    quote: str
    start: int
    field: CitedField = "text"


class Sentence(BaseModel):
    """`citations` hold the sentence's words, and `dating` says how they give its day.

    `date_inferred` is true if the day is only that of publication. `reports` counts the outlets
    that report the event, the cited ones included, and `corroboration` quotes a few of the others.
    """

    text: str
    origin: Origin
    citations: list[Citation]
    dating: str = ""
    date_inferred: bool = False
    reports: int = 1
    corroboration: list[Citation] = []


class Entry(BaseModel):
    date: dt.date
    sentences: list[Sentence]

    @property
    def texts(self) -> list[str]:
        return [sentence.text for sentence in self.sentences]


class OmittedDate(BaseModel):
    """A well-ranked day that has no entry, with the headline of its best article."""

    date: dt.date
    headline: str
    article_id: str


class ChangedEntry(BaseModel):
    date: dt.date
    before: list[Sentence]
    after: list[Sentence]


class Changes(BaseModel):
    """How a timeline differs from the one before an update, or from that of the run `against`."""

    against: str | None = None
    new_articles: int = 0
    added: list[Entry]
    changed: list[ChangedEntry]
    dropped: list[Entry]
    unchanged: list[dt.date] = []


class Source(BaseModel):
    id: str
    published: dt.date
    title: str
    url: str
    source: str


class Usage(BaseModel):
    """What was sent to the model. `prompt_tokens` includes `cached_prompt_tokens`."""

    llm_calls: int = 0
    prompt_tokens: int = 0
    cached_prompt_tokens: int = 0
    completion_tokens: int = 0

    @property
    def uncached_tokens(self) -> int:
        return self.prompt_tokens - self.cached_prompt_tokens + self.completion_tokens

    def __add__(self, other: Self) -> Usage:
        return Usage(**{name: count + getattr(other, name) for name, count in self})

    def __sub__(self, other: Self) -> Usage:
        return Usage(**{name: count - getattr(other, name) for name, count in self})


class ArticleCounts(BaseModel):
    total: int
    off_topic: int


class Timeline(BaseModel):
    """`reason` says why there are fewer entries than asked for, or which topic word was ignored.

    `notes` say where entries rest on headlines, or on articles that are not in English.
    `omitted_dates` are the best days that were left out, best first.
    `coverage` counts the independent reports on the topic by their day of publication.
    `set_aside` counts, for each step, the replies that were still invalid after their retry.
    `changes` are those of the run's last update, or those from the run that it was forked from.
    """

    run_id: str
    topic: str
    mode: Mode
    keywords: list[str]
    entries: list[Entry]
    sources: list[Source]
    coverage: dict[DayKey, int]
    reason: str | None
    notes: list[str] = []
    omitted_dates: list[OmittedDate] = []
    articles: ArticleCounts | None = None
    set_aside: dict[str, int]
    usage: Usage
    changes: Changes | None = None

    @property
    def citations(self) -> list[Citation]:
        return [c for entry in self.entries for s in entry.sentences for c in s.citations]

    @property
    def caveats(self) -> str:
        """What a reader should be told beside the entries."""
        return " ".join(filter(None, (self.reason, *self.notes)))

    def render(self, format: str = "text") -> str:
        """The timeline as text, markdown, html, csv, json or timelinejs."""
        # The formats import this module, so each method imports them late.
        from ntscot.render import render

        return render(self, format)

    def save(self, path: str | PathLike[str], format: str | None = None) -> None:
        """Writes the whole file or nothing, by default in the format that its extension names."""
        from ntscot.render import save

        save(self, Path(path), format)

    def _repr_html_(self) -> str:
        from ntscot.render import as_notebook_html

        return as_notebook_html(self)
