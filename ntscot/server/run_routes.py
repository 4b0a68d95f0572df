"""Runs that outlive their connection, at /runs."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import suppress
from typing import Any

from fastapi import APIRouter, Request, Response
from sse_starlette import EventSourceResponse
from starlette.concurrency import run_in_threadpool

from ntscot.domain.errors import NtscotError, StoreDownError, validated
from ntscot.domain.review import Verdict
from ntscot.server.admission import admitted, json_object
from ntscot.server.errors import as_event
from ntscot.server.schemas import RunReport, Standing
from ntscot.server.service import NEWS_SECONDS, RunService

_FILES = {
    "text": ("text/plain", "timeline.txt"),
    "json": ("application/json", "timeline.json"),
    "markdown": ("text/markdown", "timeline.md"),
    "csv": ("text/csv", "timeline.csv"),
    "html": ("text/html", "timeline.html"),
    "timelinejs": ("application/json", "timelinejs.json"),
}
_INPUT = {"application/json": {"schema": {"$ref": "#/components/schemas/TimelineInput"}}}


def run_routes(service: RunService) -> APIRouter:
    router = APIRouter(prefix="/runs", tags=["runs"])

    @router.post("", status_code=202, openapi_extra={"requestBody": {"content": _INPUT}})
    async def start(request: Request) -> Standing:
        """Queue a run. Keep its `run_id`: nothing lists it, and whoever has it can use the run."""
        service.workers.require_room()
        body = await json_object(request)
        job = await run_in_threadpool(lambda: service.start(admitted(body, service)))
        return Standing(run_id=job.run.id, topic=job.run.topic, status="queued")

    @router.get("/{run_id}")
    def poll(run_id: str) -> RunReport:
        return service.report(run_id)

    @router.get("/{run_id}/stream", response_class=EventSourceResponse)
    def stream(run_id: str) -> Response:
        """Server-sent events: what polling gives, at each change, for as long as the run works."""
        return EventSourceResponse(_reports(service.report(run_id), service))

    @router.get("/{run_id}/timeline", response_class=Response)
    def download(run_id: str, format: str = "json") -> Response:
        """As text, json, markdown, csv, html or timelinejs."""
        content = service.timeline(run_id).render(format)
        kind, name = _FILES[format]
        disposition = {"Content-Disposition": f'inline; filename="{name}"'}
        return Response(content, media_type=kind, headers=disposition)

    @router.post("/{run_id}/cancel")
    def cancel(run_id: str) -> RunReport:
        """Stop the run. It keeps its work, and can be resumed."""
        service.cancel(run_id)
        return service.report(run_id)

    @router.post("/{run_id}/resume", status_code=202)
    def resume(run_id: str) -> RunReport:
        """Carry on with a run that was interrupted or cancelled, or has failed."""
        service.resume(run_id)
        return service.report(run_id)

    @router.post("/{run_id}/approve", status_code=202)
    async def approve(run_id: str, request: Request) -> RunReport:
        """Approve a paused run's dates, with an optional {"pin": [DAY], "drop": [DAY]}."""
        verdict = validated(Verdict, await json_object(request) if await request.body() else {})
        await run_in_threadpool(service.approve, run_id, verdict)
        return await run_in_threadpool(service.report, run_id)

    @router.delete("/{run_id}", status_code=204)
    def delete(run_id: str) -> None:
        """Stop the run, and delete it with the articles and replies that no other run uses."""
        service.delete(run_id)

    return router


async def _reports(report: RunReport, service: RunService) -> AsyncIterator[dict[str, Any]]:
    yield {"data": report.model_dump_json()}
    while report.is_active:
        await asyncio.sleep(NEWS_SECONDS)
        try:
            service.workers.require_open()
            with suppress(StoreDownError):
                told, report = report, await run_in_threadpool(service.report, report.run_id)
                if report != told:
                    yield {"data": report.model_dump_json()}
        except NtscotError as error:
            yield as_event(error)
            return
