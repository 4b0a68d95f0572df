"""The compiled graph, with guards wherever LangGraph trusts its caller."""

import logging
from collections.abc import AsyncIterator, Iterator, Mapping, Sequence
from contextlib import aclosing
from dataclasses import replace
from typing import Any, ClassVar, cast

from langchain_core.runnables import RunnableConfig
from langchain_core.runnables.config import (
    DEFAULT_RECURSION_LIMIT,
    ensure_config,
    merge_configs,
    run_in_executor,
)
from langgraph.graph.state import CompiledStateGraph
from langgraph.types import Command, StateSnapshot, StateUpdate
from pydantic import BaseModel

from ntscot.graph.node import thread_id
from ntscot.graph.state import Shelf
from ntscot.graph.updates import checked_update

Supersteps = Sequence[Sequence[StateUpdate]]

# Every loop has its own bound; this only has to be above their sum.
_STEP_LIMIT = 1000

log = logging.getLogger(__name__)


class TimelineGraph(CompiledStateGraph[Any, Any, Any, Any]):
    """It keeps its step limit, keeps articles out of checkpoints, and checks direct updates."""

    shelf: ClassVar[Shelf]

    @classmethod
    def of(cls, graph: CompiledStateGraph[Any, Any, Any, Any], shelf: Shelf) -> TimelineGraph:
        parts = dict(vars(graph))
        parts.pop("__orig_class__", None)
        # LangGraph copies a graph through its constructor, so only the class can carry the shelf.
        return cast(TimelineGraph, type(cls.__name__, (cls,), {"shelf": shelf})(**parts))

    def stream(
        self, input: Any, config: RunnableConfig | None = None, **options: Any
    ) -> Iterator[Any]:
        snapshot = self.get_state(config or {}) if _has_update(input) else None
        input = self._admitted(input, config, snapshot)
        yield from super().stream(input, self._with_room(config), **options)

    async def astream(
        self, input: Any, config: RunnableConfig | None = None, **options: Any
    ) -> AsyncIterator[Any]:
        snapshot = await self.aget_state(config or {}) if _has_update(input) else None
        input = await run_in_executor(None, self._admitted, input, config, snapshot)
        chunks: Any = super().astream(input, self._with_room(config), **options)
        async with aclosing(chunks):
            async for chunk in chunks:
                yield chunk

    def bulk_update_state(self, config: RunnableConfig, supersteps: Supersteps) -> RunnableConfig:
        return super().bulk_update_state(config, self._checked(supersteps, self.get_state(config)))

    async def abulk_update_state(
        self, config: RunnableConfig, supersteps: Supersteps
    ) -> RunnableConfig:
        snapshot = await self.aget_state(config)
        checked = await run_in_executor(None, self._checked, supersteps, snapshot)
        return await super().abulk_update_state(config, checked)

    def write(self, config: RunnableConfig, changes: BaseModel, as_node: str) -> None:
        """`update_state` for changes that code has made, which are not a person's words."""
        update = self.shelf.as_update(changes, thread_id(config))
        super().bulk_update_state(config, [[StateUpdate(update, as_node)]])

    def _admitted(
        self, input: Any, config: RunnableConfig | None, snapshot: StateSnapshot | None
    ) -> Any:
        schema = self.builder.input_schema
        if snapshot:
            update = checked_update(input.update, snapshot.values, schema, self.shelf)
            return replace(input, update=update)
        if not isinstance(input, Mapping | BaseModel):
            return input
        given, config = dict(input), merge_configs(self.config, config)
        # A parent passes its whole state, but a person means every key.
        if not _is_nested(config) and (
            unread := given.keys() - schema.model_fields.keys() - {"usage"}
        ):
            log.warning(
                "The graph's input has no %s, so that is ignored.", ", ".join(sorted(unread))
            )
        if not (thread := thread_id(config)):
            return input
        # A checkpointer would keep the articles three times over.
        request = schema.model_validate(given)
        plain = request.model_dump(mode="json", exclude_none=True, exclude={"articles"})
        store = self.shelf.store.used_by(thread)
        if request.articles is None:
            store.claim([request.corpus_id])
        else:
            plain["corpus_id"] = store.save_corpus(request.articles)
        return plain

    def _with_room(self, config: RunnableConfig | None) -> RunnableConfig | None:
        """Batches, pipes and tools pass down a limit of 25 steps, and a parent graph its own."""
        limit = ensure_config(config)["recursion_limit"]
        if limit != DEFAULT_RECURSION_LIMIT and not _is_nested(config):
            return config
        own = (self.config or {}).get("recursion_limit", _STEP_LIMIT)
        return {**(config or {}), "recursion_limit": own}

    def _checked(self, supersteps: Supersteps, snapshot: StateSnapshot) -> Supersteps:
        values = dict(snapshot.values)

        def checked(update: StateUpdate) -> StateUpdate:
            if update.values is None or (update.as_node or "").startswith("__"):
                return update
            plain = checked_update(update.values, values, self.builder.input_schema, self.shelf)
            values.update(plain)
            return update._replace(values=plain)

        return [[checked(StateUpdate(*one)) for one in updates] for updates in supersteps]


def _has_update(input: object) -> bool:
    return isinstance(input, Command) and input.update is not None


def _is_nested(config: RunnableConfig | None) -> bool:
    return "langgraph_node" in ensure_config()["metadata"] | ensure_config(config)["metadata"]
