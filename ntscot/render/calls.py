"""Model calls for a terminal. Their text keeps its own line breaks, and is not wrapped."""

import json
from collections.abc import Iterator, Mapping

from ntscot.domain.history import ModelCall
from ntscot.render.common import one_line, printable

_MARGIN = 11


def calls_as_lines(calls: Mapping[int, ModelCall], with_schema: bool) -> Iterator[str]:
    first_with: dict[str, int] = {}
    for number, call in calls.items():
        yield one_line(f"Call {number}: {'; '.join(_facts(call))}")
        prefix, request = call.messages[:-1], call.messages[-1:]
        if (first := first_with.setdefault(repr(prefix), number)) != number:
            yield " " * _MARGIN + f"(the instructions and examples of call {first})"
        for role, text in call.messages if first == number else request:
            yield _turn(role, text)
        if with_schema:
            yield _turn("schema", json.dumps(call.reply_schema, ensure_ascii=False))
        yield _turn("REPLY", call.reply)
        if call.rejected:
            yield _turn("REJECTED", call.rejected)
        yield ""


def _facts(call: ModelCall) -> Iterator[str]:
    yield f"the prompt {call.prompt}, to {call.model}"
    if usage := call.usage:
        yield f"{usage.prompt_tokens:,} tokens in, {usage.completion_tokens:,} out"
    else:
        yield "from the store"
    if call.attempt > 1:
        yield "a retry"
    if call.truncated:
        yield "cut off"
    if call.odds is not None:
        yield f"log-odds of yes {call.odds:+.2f}"


def _turn(label: str, text: str) -> str:
    return (
        label.rjust(_MARGIN - 2) + "| " + printable(text).replace("\n", f"\n{'|':>{_MARGIN - 1}} ")
    )
