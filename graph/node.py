"""A step as a node: it is timed and logged, its update is validated, and it can be cancelled."""

import threading
import time
from collections.abc import Callable
from typing import Any

from langchain_core.runnables import Runnable, RunnableConfig, ensure_config
from langchain_core.runnables.config import run_in_executor
from pydantic import BaseModel

from ntscot.domain.events import Progress
from ntscot.domain.run import new_run_id
from ntscot.domain.state import RunState
from ntscot.graph.state import Shelf
from ntscot.nodes.services import Services

Step = Callable[[Any, Services], BaseModel]


class Node(Runnable[Any, dict[str, Any]]):
    def __init__(self, name: str, step: Step, services: Services, shelf: Shelf) -> None:
        self.name: str = name
        self._step, self._services, self._shelf = step, services, shelf

    def invoke(self, input: Any, config: RunnableConfig | None = None, **_: Any) -> dict[str, Any]:
        return self._run(input, config, self._services.stop)

    async def ainvoke(
        self, input: Any, config: RunnableConfig | None = None, **_: Any
    ) -> dict[str, Any]:
        # Cancelling a task does not end its thread, which would go on calling the model.
        stop = threading.Event()
        try:
            return await run_in_executor(None, self._run, input, config, stop)
        finally:
            stop.set()

    def _run(
        self, given: BaseModel, config: RunnableConfig | None, stop: threading.Event
    ) -> dict[str, Any]:
        began = time.perf_counter()
        run_id = given.run_id if isinstance(given, RunState) else thread_id(config) or new_run_id()
        services = self._services.for_step(run_id, stop)
        services.tell(Progress(step=self.name))
        update = self._shelf.as_update(self._step(given, services), run_id)
        services.store.confirm_lock()
        log = services.log(self.name, time.perf_counter() - began)
        return update | self._shelf.as_update(RunState(log=log), run_id)


def thread_id(config: RunnableConfig | None) -> str:
    return str(ensure_config(config)["configurable"].get("thread_id", "") or "")
