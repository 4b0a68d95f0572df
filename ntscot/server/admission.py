"""The limits on a request for new runs, checked before the work of validating it."""

from typing import Any

from fastapi import Request

from ntscot.domain.errors import InputError, validated
from ntscot.server.errors import Refusal
from ntscot.server.schemas import TimelineInput
from ntscot.server.service import RunService

_MOST_FIELDS = 100


async def json_object(request: Request) -> dict[str, Any]:
    """Whatever its content type: `curl -d` states that of a form."""
    try:
        body = await request.json()
    except (ValueError, RecursionError) as error:
        raise Refusal(400, f"The body is not JSON: {error}") from None
    if not isinstance(body, dict):
        raise InputError("The body must be a JSON object.")
    return body


def admitted(given: object, service: RunService, place: str = "") -> TimelineInput:
    """It can take seconds, so call it off the event loop."""
    if not isinstance(given, dict) or len(given) > _MOST_FIELDS:
        raise InputError(f"{place or 'The body'} must be an object with articles and a topic.")
    if isinstance(given.get("articles"), list):
        service.require_few_enough(len(given["articles"]))
    try:
        return validated(TimelineInput, given)
    except InputError as error:
        raise InputError(f"{place}: {error}" if place else str(error)) from None
