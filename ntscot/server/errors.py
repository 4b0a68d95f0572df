"""Each failure as an HTTP status, with a message for the caller."""

import json
from collections.abc import Sequence
from typing import Any

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import ValidationError

from ntscot.domain.errors import (
    InputError,
    ModelError,
    NoSuchRunError,
    NtscotError,
    RunBusyError,
    StoreError,
    explain_problems,
)
from ntscot.domain.review import ReviewNeeded
from ntscot.render.common import one_line

_RETRY_SECONDS = 5
_LONGEST_MESSAGE = 1000


class Refusal(NtscotError):
    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


_STATUSES: dict[type[NtscotError], int] = {
    NoSuchRunError: 404,
    InputError: 422,
    RunBusyError: 409,
    ReviewNeeded: 409,
    ModelError: 502,
    StoreError: 503,
}


def _status_of(error: NtscotError) -> int:
    if isinstance(error, Refusal):
        return error.status
    return next((status for kind, status in _STATUSES.items() if isinstance(error, kind)), 500)


def as_response(error: NtscotError, run_ids: Sequence[str] = ()) -> JSONResponse:
    status = _status_of(error)
    body: dict[str, Any] = {"detail": _message(error)}
    if error.run_id:
        body["run_id"] = error.run_id
    if len(run_ids) > 1:  # or the rest of a batch could not be deleted
        body["run_ids"] = run_ids
    headers = {"Retry-After": str(_RETRY_SECONDS)} if status in {429, 503} else {}
    if status == 401:
        # A browser then asks for the key itself, for the page, the playground and the docs alike.
        headers["WWW-Authenticate"] = 'Basic realm="ntscot", charset="UTF-8"'
    return JSONResponse(body, status, headers)


def as_event(error: NtscotError) -> dict[str, str]:
    """For a stream that has begun, in the form that LangServe's client reads."""
    cause = {"status_code": _status_of(error), "message": _message(error), "run_id": error.run_id}
    return {"event": "error", "data": json.dumps(cause)}


def _message(error: NtscotError) -> str:
    return one_line(str(error)[:_LONGEST_MESSAGE])


def explain_errors(app: FastAPI) -> None:
    @app.exception_handler(NtscotError)
    async def ours(request: Request, error: NtscotError) -> JSONResponse:
        return as_response(error, getattr(request.state, "run_ids", ()))

    # FastAPI's own answer would repeat the articles.
    @app.exception_handler(ValidationError)
    @app.exception_handler(RequestValidationError)
    async def invalid(request: Request, error: RequestValidationError) -> JSONResponse:
        return as_response(InputError(explain_problems(error.errors())))
