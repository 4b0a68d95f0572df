"""What is recorded of a stored run, beside its checkpoints."""

import secrets
from datetime import UTC, datetime
from typing import Literal

from pydantic import BaseModel, Field

from ntscot.domain.settings import Settings
from ntscot.domain.timeline import Entry

Status = Literal["queued", "running", "paused", "interrupted", "cancelled", "failed", "finished"]


class Baseline(BaseModel):
    """A run's timeline before its last update, and the number of articles that it had then."""

    entries: list[Entry]
    articles: int


class Breakpoints(BaseModel):
    before: list[str] = []
    after: list[str] = []


class Fork(BaseModel):
    """The run that another was forked from, after which step, and with what edits."""

    run_id: str
    step: int
    notes: list[str]


class Run(BaseModel):
    """`own_models` lists the Python objects that the run was given, which cannot be stored."""

    id: str
    topic: str
    corpus: str
    settings: Settings
    created: datetime = Field(default_factory=lambda: datetime.now(UTC))
    own_models: list[str] = []
    baseline: Baseline | None = None
    breakpoints: Breakpoints = Breakpoints()
    forked_from: Fork | None = None
    status: Status = "interrupted"
    error: str | None = None


class Deletion(BaseModel):
    """`shared_with` names the runs for whose sake some articles or replies have stayed."""

    articles: int
    replies: int
    shared_with: list[str]


def new_run_id() -> str:
    return secrets.token_hex(6)
