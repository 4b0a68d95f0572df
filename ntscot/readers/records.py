"""What every format's reader gives, and is given."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

from pydantic import BaseModel, ConfigDict

from ntscot.domain.dates.published import DayOrder
from ntscot.domain.fields import Named
from ntscot.readers.sources import Source


class Record(NamedTuple):
    """`place` is a line, a row or an item, or empty where the file is one article."""

    place: str
    fields: Mapping[Any, Any]
    problem: str = ""


class ReadingOptions(BaseModel):
    """A column's name applies to the files that have it."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    date_order: DayOrder | None = None
    date_column: str | None = None
    title_column: str | None = None
    text_column: str | None = None
    strict: bool = False

    @property
    def named(self) -> Named:
        given = (
            ("published", self.date_column),
            ("title", self.title_column),
            ("text", self.text_column),
        )
        return tuple((field, name) for field, name in given if name)


Reader = Callable[[Source, Named], Iterator[Record]]
