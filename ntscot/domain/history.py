"""A run's steps and model calls, as a person reads them."""

from collections.abc import Mapping
from typing import Any, Self

from pydantic import BaseModel

from ntscot.domain.state import Call, StepLog
from ntscot.domain.timeline import Usage


class Step(BaseModel):
    """`reused` counts the replies that the store had, and `usage` the calls that were made."""

    number: int
    node: str
    seconds: float
    usage: Usage
    reused: int
    retries: int
    rejections: int
    notes: list[str]

    @classmethod
    def of(cls, number: int, log: StepLog) -> Self:
        return cls(
            number=number,
            node=log.node,
            seconds=log.seconds,
            usage=sum((call.usage for call in log.calls if call.usage), Usage()),
            reused=sum(call.usage is None for call in log.calls),
            retries=sum(call.reply.number > 1 for call in log.calls),
            rejections=len(log.rejections),
            notes=log.notes,
        )


class ModelCall(BaseModel):
    """`messages` are exactly as they were sent, and `reply` as it came.

    There is no `usage` if the store had the reply. `rejected` says what was wrong with it.
    """

    prompt: str
    model: str = ""
    messages: list[tuple[str, str]] = []
    reply_schema: dict[str, Any] = {}
    reply: str
    truncated: bool
    odds: float | None
    attempt: int
    usage: Usage | None
    rejected: str | None

    @classmethod
    def of(cls, call: Call, sent: Mapping[str, Any], rejections: Mapping[str, str]) -> Self:
        return cls(
            **sent,
            prompt=call.prompt,
            reply=call.reply.text,
            truncated=call.reply.truncated,
            odds=call.reply.odds,
            attempt=call.reply.number,
            usage=call.usage,
            rejected=rejections.get(call.reply.question),
        )
