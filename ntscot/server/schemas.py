"""What callers send and get."""

from datetime import date
from typing import Annotated, Any, Self

from langserve import CustomUserType
from pydantic import AliasChoices, BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from ntscot.domain.articles import Article, as_records
from ntscot.domain.events import DraftTimeline, Event, Progress
from ntscot.domain.review import Review
from ntscot.domain.run import Status
from ntscot.domain.settings import Method, Mode, Phrase, WordingName
from ntscot.domain.timeline import Entry, Sentence, Timeline
from ntscot.render.json import as_document


def _without_nulls(schema: dict[str, Any]) -> None:
    """The playground goes blank on a field that may be null."""
    for field in schema["properties"].values():
        if "anyOf" in field:
            field.update(field.pop("anyOf")[0])
            del field["default"]


class TimelineInput(CustomUserType):
    """Articles and a topic. The other fields are options of `ntscot run`."""

    # So that a model, a file, a URL or a stored corpus is refused, by name.
    model_config = ConfigDict(extra="forbid", json_schema_extra=_without_nulls)

    topic: Phrase
    articles: Annotated[
        list[Article], Field(min_length=1, fail_fast=True), BeforeValidator(as_records)
    ]
    mode: Mode | None = None
    dates: int | None = None
    sentences: int | None = None
    keywords: Annotated[list[str], Field(max_length=200, fail_fast=True)] | None = None
    start: date | None = Field(None, validation_alias=AliasChoices("start", "from"))
    end: date | None = Field(None, validation_alias=AliasChoices("end", "to"))
    wording: WordingName | None = None
    variant: str | None = None
    depth: int | None = None
    spare_days: float | None = None
    alpha: float | None = None
    chunk_size: int | None = None
    review: bool | None = None

    @property
    def options(self) -> dict[str, Any]:
        return self.model_dump(exclude={"topic", "articles"}, exclude_none=True)

    @model_validator(mode="after")
    def _has_usable_options(self) -> Self:
        Method().changed(**self.options)
        return self


class MarkedSentence(Sentence):
    note: str | None = Field(None, exclude_if=lambda note: note is None)


class MarkedEntry(BaseModel):
    date: date
    sentences: list[MarkedSentence]


class TimelineJson(Timeline):
    """As `ntscot run --format json` prints it."""

    entries: list[MarkedEntry]  # type: ignore[assignment]

    @classmethod
    def of(cls, timeline: Timeline) -> Self:
        return cls.model_validate(as_document(timeline))


class News(BaseModel):
    """A run's latest step, its count of that step's work, and the timeline as it stands."""

    step: str = ""
    done: int = 0
    total: int = 0
    draft: list[Entry] = []

    def after(self, event: Event) -> Self:
        if isinstance(event, Progress):
            return self.model_copy(update=event.model_dump(exclude={"event"}))
        if isinstance(event, DraftTimeline):
            return self.model_copy(update={"draft": event.entries})
        days = {entry.date: entry for entry in (*self.draft, event.entry)}
        return self.model_copy(update={"draft": [days[day] for day in sorted(days)]})


class Standing(BaseModel):
    run_id: str
    topic: str
    status: Status


class RunReport(News, Standing):
    """`timeline` comes with `finished`, `review` with `paused`, and `error` with `failed`."""

    error: str | None = None
    review: Review | None = None
    timeline: TimelineJson | None = None

    @property
    def is_active(self) -> bool:
        return self.status in {"queued", "running"}


class UploadReport(Standing):
    """`notes` account for the files' records, and name those that were skipped."""

    notes: list[str]
