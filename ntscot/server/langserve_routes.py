"""The graph under LangServe. Each call is a stored run, which stops if its caller hangs up."""

import asyncio
import re
import threading
import warnings
from collections.abc import AsyncIterable, AsyncIterator, Callable, Coroutine
from contextvars import ContextVar, copy_context
from typing import Any, NamedTuple

import orjson
from fastapi import APIRouter, Depends, Request, Response
from fastapi.routing import APIRoute
from langchain_core.runnables import RunnableConfig, RunnableLambda
from langchain_core.runnables.config import var_child_runnable_config
from langserve import add_routes
from langserve.serialization import WellKnownLCSerializer
from pydantic import BaseModel
from sse_starlette import EventSourceResponse
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import State

from ntscot.domain.errors import InputError, NtscotError
from ntscot.server.admission import admitted, json_object
from ntscot.server.errors import Refusal, as_event
from ntscot.server.schemas import RunReport, TimelineInput, TimelineJson
from ntscot.server.service import NEWS_SECONDS, RunService

_PLAYGROUND_FILE = re.compile(r"(?:(?:assets/)?[\w-]{1,50}\.\w{1,5})?", re.ASCII)


class _Caller(NamedTuple):
    gone: threading.Event
    state: State


_caller: ContextVar[_Caller] = ContextVar("caller")


def langserve_routes(service: RunService) -> APIRouter:
    async def timeline(
        request: TimelineInput, config: RunnableConfig
    ) -> AsyncIterator[RunReport | TimelineJson]:
        # With this, the graph's events reach `stream_events` from the worker's thread.
        context = copy_context()
        context.run(var_child_runnable_config.set, config)
        job = await run_in_threadpool(context.run, service.start, request, _caller.get().gone)
        _caller.get().state.run_ids.append(job.run.id)
        outcome, told = asyncio.wrap_future(job.outcome), None
        outcome.add_done_callback(lambda done: done.exception())  # its caller may have gone
        while not told or not outcome.done():
            if (news := job.news) is not told:
                told, run = news, job.run
                status: Any = "running" if news.step else "queued"
                yield RunReport(run_id=run.id, topic=run.topic, status=status, **dict(news))
            await asyncio.wait([outcome], timeout=NEWS_SECONDS)
        yield TimelineJson.of(outcome.result())

    async def attend(request: Request) -> AsyncIterator[None]:
        if request.method != "POST":
            if not _PLAYGROUND_FILE.fullmatch(request.path_params.get("file_path", "")):
                raise Refusal(404, "Not Found")
            yield
            return
        service.workers.require_room()
        is_batch = request.url.path.endswith("/batch")
        await run_in_threadpool(_validate_in_place, await json_object(request), is_batch, service)
        _caller.set(caller := _Caller(threading.Event(), request.state))
        request.state.run_ids = []
        # The body has been read, so the next message says that the connection has closed.
        closing = asyncio.ensure_future(request.receive())
        closing.add_done_callback(lambda _: caller.gone.set())
        try:
            yield
        finally:
            closing.cancel()

    warnings.filterwarnings("ignore", "astream_log is deprecated")  # the playground uses it
    router = APIRouter(route_class=_ExplainedStreams)
    add_routes(
        router,
        RunnableLambda(timeline),
        path="/timeline",
        input_type=TimelineInput,
        output_type=TimelineJson,
        config_keys=(),  # a caller cannot name a thread
        enabled_endpoints=[
            *("invoke", "batch", "stream", "stream_log", "stream_events", "playground"),
            *("input_schema", "output_schema", "config_schema"),
        ],
        enable_feedback_endpoint=False,
        serializer=_Serializer(),
        dependencies=[Depends(attend)],
    )
    return router


def _validate_in_place(body: dict[str, Any], is_batch: bool, service: RunService) -> None:
    """LangServe reads this same object, and would validate the articles on the event loop."""
    body["config"] = {}
    if not is_batch:
        body["input"] = admitted(body.get("input"), service, "input")
    elif isinstance(inputs := body.get("inputs"), list):
        service.workers.require_room(len(inputs))
        body["inputs"] = [admitted(one, service, f"inputs.{n}") for n, one in enumerate(inputs)]
    else:
        raise InputError("inputs must be a list.")


class _Serializer(WellKnownLCSerializer):
    def dumps(self, obj: Any) -> bytes:
        def plain(value: object) -> object:
            # A failed call's event holds the client's own exception, which may quote a key.
            return value.model_dump() if isinstance(value, BaseModel) else type(value).__name__

        return orjson.dumps(obj, default=plain)


class _ExplainedStreams(APIRoute):
    """LangServe ends a failed stream with "Internal Server Error", whatever the cause."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handler = super().get_route_handler()

        async def explained(request: Request) -> Response:
            response = await handler(request)
            if isinstance(response, EventSourceResponse):
                response.body_iterator = _with_cause(response.body_iterator)
            return response

        return explained


async def _with_cause(events: AsyncIterable[Any]) -> AsyncIterator[Any]:
    try:
        async for event in events:
            if event["event"] != "error":  # its cause is raised next
                yield event
    except NtscotError as error:
        yield as_event(error)
