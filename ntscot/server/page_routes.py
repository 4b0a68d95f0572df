"""The page at /, and the upload that it makes."""

import re
from contextlib import nullcontext
from importlib.resources import files
from pathlib import Path
from typing import Any

from fastapi import APIRouter, Request, Response
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import FormData, UploadFile

from ntscot.domain.errors import InputError, validated
from ntscot.readers.inputs import Allowance, Input, without_litter
from ntscot.readers.limits import MB
from ntscot.readers.reading import read_inputs, require_usable, warnings_of
from ntscot.readers.records import ReadingOptions
from ntscot.render.account import account_as_line
from ntscot.render.common import one_line
from ntscot.server.admission import admitted
from ntscot.server.errors import Refusal
from ntscot.server.schemas import UploadReport
from ntscot.server.service import RunService

_MOST_FILES = 10_000
_UNPACKED_TIMES = 10
_KINDS = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}
_FORM = {
    "type": "object",
    "required": ["topic", "files"],
    "properties": {
        "topic": {"type": "string"},
        "files": {"type": "array", "items": {"type": "string", "format": "binary"}},
    },
}


def page_routes(service: RunService) -> APIRouter:
    router = APIRouter()
    parts = {part.name: part for part in files("ntscot.server").joinpath("page").iterdir()}

    @router.get("/", include_in_schema=False)
    def page() -> Response:
        return part("index.html")

    @router.get("/page/{name}", include_in_schema=False)
    def part(name: str) -> Response:
        if name not in parts:
            raise Refusal(404, "Not Found")
        return Response(parts[name].read_bytes(), media_type=_KINDS[Path(name).suffix])

    @router.post(
        "/runs/files",
        status_code=202,
        tags=["runs"],
        openapi_extra={"requestBody": {"content": {"multipart/form-data": {"schema": _FORM}}}},
    )
    async def upload(request: Request) -> UploadReport:
        """Queue a run on files that `ntscot run` can read. Options are further form fields."""
        service.workers.require_room()
        async with request.form(max_files=_MOST_FILES) as form:
            return await run_in_threadpool(_started, form, service)

    return router


def _for_a_form(message: str) -> str:
    """The readers' advice names the command line's options."""
    message = re.sub(r"--(date|title|text)-(column|order)", r"“\1 \2”", one_line(message))
    return message.replace("Pass “", "Set the option “")


def _as_input(upload: UploadFile) -> Input:
    return Input(upload.filename or "file", lambda: nullcontext(upload.file))


def _started(form: FormData, service: RunService) -> UploadReport:
    uploads = [one for one in form.getlist("files") if isinstance(one, UploadFile)]
    if not uploads:
        raise InputError("files: attach at least one.")
    options: dict[str, Any] = {name: value for name, value in form.items() if value != ""}
    del options["files"]
    if "keywords" in options:
        words = (word for given in form.getlist("keywords") for word in str(given).split(","))
        options["keywords"] = [word for word in words if word.strip()]
    given = {name: options.pop(name) for name in ReadingOptions.model_fields if name in options}
    reading = validated(ReadingOptions, given)
    inputs = list(map(_as_input, uploads))
    allowance = Allowance(_UNPACKED_TIMES * service.limits.max_body_mb * MB)
    try:
        account = read_inputs(without_litter(inputs), reading, allowance)
        require_usable(account, reading)
    except InputError as error:
        raise InputError(_for_a_form(str(error))) from None
    job = service.start(admitted(options | {"articles": account.articles}, service))
    notes = [_for_a_form(note) for note in (account_as_line(account), *warnings_of(account))]
    return UploadReport(run_id=job.run.id, topic=job.run.topic, status="queued", notes=notes)
