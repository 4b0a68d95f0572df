"""The result of a dry run."""

from pydantic import BaseModel

from ntscot.domain.settings import Mode
from ntscot.domain.timeline import Usage


class Estimate(BaseModel):
    """What a run would send: in all, and by step. `reason` says why it would find nothing."""

    topic: str
    mode: Mode
    articles: int
    usage: Usage
    steps: dict[str, Usage]
    stored_replies: int
    reason: str | None
