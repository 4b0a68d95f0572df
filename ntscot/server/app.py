"""The app factory."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version
from typing import Any

from fastapi import FastAPI
from fastapi_offline import FastAPIOffline
from langchain_core.embeddings import Embeddings
from starlette.concurrency import run_in_threadpool

from ntscot.domain.errors import validated
from ntscot.domain.settings import Settings
from ntscot.models.chat import LanguageModel
from ntscot.runs.runner import Runner
from ntscot.server.errors import explain_errors
from ntscot.server.guard import Guard
from ntscot.server.health import health_routes
from ntscot.server.langserve_routes import langserve_routes
from ntscot.server.page_routes import page_routes
from ntscot.server.run_routes import run_routes
from ntscot.server.service import RunService
from ntscot.server.settings import ServerSettings
from ntscot.store import RunStore


def create_app(
    llm: LanguageModel | None = None,
    embeddings: Embeddings | None = None,
    settings: Settings | None = None,
    store: RunStore | None = None,
    **server_settings: Any,
) -> FastAPI:
    """All that `ntscot serve` serves. `settings` name the models and the options' defaults."""
    limits = validated(ServerSettings, server_settings)
    runner = Runner(store or RunStore(), llm, embeddings)
    service = RunService(runner, settings or Settings(), limits)

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        yield
        await run_in_threadpool(service.close)

    # FastAPI's own docs page would load its scripts from a CDN.
    app = FastAPIOffline(
        title="ntscot",
        summary="Dated news timelines in which every sentence cites its source.",
        version=version("ntscot"),
        redoc_url=None,
        swagger_ui_parameters={"validatorUrl": None},
        lifespan=lifespan,
    )
    app.state.service = service
    for routes in langserve_routes, run_routes, page_routes, health_routes:
        app.include_router(routes(service))
    explain_errors(app)
    app.add_middleware(Guard, settings=limits)
    return app
