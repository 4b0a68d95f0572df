"""What a run tells while it works."""

from collections.abc import Callable
from typing import Literal

from pydantic import BaseModel

from ntscot.domain.timeline import Entry


class Progress(BaseModel):
    """`total` is 0 when a step starts, and for a step that has nothing to count."""

    event: Literal["progress"] = "progress"
    step: str
    done: int = 0
    total: int = 0


class DraftTimeline(BaseModel):
    """The timeline as it stands. It replaces any earlier draft."""

    event: Literal["draft"] = "draft"
    entries: list[Entry]


class RefinedEntry(BaseModel):
    """One day of the latest draft, after a reply of the model. Its words may be the same."""

    event: Literal["entry"] = "entry"
    entry: Entry


Event = Progress | DraftTimeline | RefinedEntry
Listener = Callable[[Event], None]
