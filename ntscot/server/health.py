"""Whether the server can take runs, and whether its model is ready."""

import logging
import threading
import time
from contextlib import suppress
from typing import Literal

from fastapi import APIRouter, Response
from pydantic import BaseModel

from ntscot.domain.errors import NtscotError, StoreError
from ntscot.models.chat import ChatModel
from ntscot.server.service import RunService

ModelState = Literal["ready", "loading", "unavailable", "unused"]

_FRESH_SECONDS = 3
_WAIT_SECONDS = 1

log = logging.getLogger(__name__)


class Health(BaseModel):
    """It needs no key, so it gives no reasons. The server's log has them."""

    store: Literal["ready", "unavailable"]
    model: ModelState
    model_ready: bool


class ModelWatch:
    """Loads the model at once, in the background, so that the first run need not."""

    def __init__(self, service: RunService) -> None:
        self._service, self._starting = service, threading.Lock()
        self._state: ModelState = "loading"
        self._checked_at, self._problem = 0.0, ""
        self._check = self._started() if service.settings.uses_model else None

    def state(self) -> ModelState:
        with self._starting:
            if not self._check:
                return "unused"
            if not self._check.is_alive() and time.monotonic() - self._checked_at > _FRESH_SECONDS:
                self._check = self._started()
        self._check.join(_WAIT_SECONDS if self._state != "loading" else 0)
        return self._state

    def _started(self) -> threading.Thread:
        thread = threading.Thread(target=self._look, daemon=True)
        thread.start()
        return thread

    def _look(self) -> None:
        try:
            ChatModel(self._service.settings, self._service.runner.llm).check()
            self._state, self._problem = "ready", ""
        except NtscotError as error:
            if str(error) != self._problem:
                log.warning("%s", error)
            self._state, self._problem = "unavailable", str(error)
        self._checked_at = time.monotonic()


def health_routes(service: RunService) -> APIRouter:
    router, model, store = APIRouter(), ModelWatch(service), service.runner.store

    @router.get("/health")
    def health(response: Response) -> Health:
        """503 if the store is down. Without the model, extractive runs still work."""
        state = model.state()
        with suppress(StoreError):
            store.database.check()
            if store.chroma.url:
                store.chroma.check()
            return Health(store="ready", model=state, model_ready=state == "ready")
        response.status_code = 503
        return Health(store="unavailable", model=state, model_ready=state == "ready")

    return router
