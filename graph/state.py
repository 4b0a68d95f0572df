"""The graph's state: one validating channel for each field of RunState."""

import json
from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from typing import Annotated, Any, ClassVar, Self

from langgraph.channels import EphemeralValue, LastValue
from pydantic import BaseModel, TypeAdapter, create_model

from ntscot.domain.state import RunState
from ntscot.domain.timeline import Timeline
from ntscot.store import RunStore

# A checkpointer may write every field again at every step, so a larger one goes to the run store.
_LARGEST_CHECKPOINTED = 100_000
_IN_STORE = "in_run_store"


@cache
def _adapter(kind: Any) -> TypeAdapter[Any]:
    return TypeAdapter(kind)


class Shelf:
    """Turns a field's value into plain data, or into a reference to the run store, and back."""

    def __init__(self, store: RunStore, whole_checkpoints: bool) -> None:
        self.store, self._is_unused = store, whole_checkpoints
        # LangGraph reads each update twice: to choose the route, and to apply it.
        self._fetched = lru_cache(maxsize=4)(self._fetch)

    def as_update(self, changes: BaseModel, run_id: str) -> dict[str, Any]:
        kinds: dict[str, Any] = {
            name: field.annotation
            for name, field in type(changes).model_fields.items()
            if name in changes.model_fields_set
        }
        return {
            name: self._put(_adapter(kind).dump_json(getattr(changes, name)), name, run_id)
            for name, kind in kinds.items()
        }

    def value_of(self, data: Any, kind: Any) -> Any:
        if _is_reference(data):
            return self._fetched(data[_IN_STORE], kind)
        return _adapter(kind).validate_python(data)

    def own_copy_of(self, data: Any, kind: Any) -> Any:
        """For a value that a user gets, and may change in place."""
        return (
            self._fetch(data[_IN_STORE], kind) if _is_reference(data) else self.value_of(data, kind)
        )

    def state_from(self, values: Mapping[str, Any]) -> RunState:
        known = {name: values[name] for name in values.keys() & RunState.model_fields.keys()}
        stored = (name for name, data in known.items() if _is_reference(data))
        known |= {name: json.loads(self.store.state(known[name][_IN_STORE])) for name in stored}
        return RunState.model_validate(known)

    def _put(self, text: bytes, name: str, run_id: str) -> Any:
        # The timeline is the graph's output, which a stream of updates must show whole.
        if len(text) <= _LARGEST_CHECKPOINTED or name == "timeline" or self._is_unused:
            return json.loads(text)
        return {_IN_STORE: self.store.used_by(run_id).save_state(text)}

    def _fetch(self, key: str, kind: Any) -> Any:
        return _adapter(kind).validate_json(self.store.state(key))


class Validated(LastValue[Any]):
    """Holds typed values and checkpoints plain JSON data.

    LangGraph validates neither a node's output nor `update_state`. Plain data also opens under
    any checkpointer, and does not tie a stored run to the names of our classes.
    """

    shelf: ClassVar[Shelf]
    _reference: Any = None

    def update(self, values: Sequence[Any]) -> bool:
        is_updated = super().update([self.shelf.value_of(data, self.typ) for data in values])
        if is_updated:
            self._reference = values[-1] if _is_reference(values[-1]) else None
        return is_updated

    def copy(self) -> Self:
        channel = super().copy()
        channel._reference = self._reference
        return channel

    def checkpoint(self) -> Any:
        if not self.is_available():
            return super().checkpoint()
        return self._reference or _adapter(self.typ).dump_python(self.value, mode="json")

    def from_checkpoint(self, checkpoint: Any) -> Self:
        channel = super().from_checkpoint(checkpoint)
        if channel.is_available():
            channel.value = self.shelf.own_copy_of(checkpoint, self.typ)
            channel._reference = checkpoint if _is_reference(checkpoint) else None
        return channel


def state_schema(
    shelf: Shelf, request: type[BaseModel], output: type[BaseModel]
) -> type[BaseModel]:
    # LangGraph makes the channels itself, so only their class can carry the shelf.
    validated = type("Validated", (Validated,), {"shelf": shelf})
    fields = _on_channels(output, validated) | _on_channels(RunState, validated)
    # The request lasts for one step, so a second run on a thread inherits none of its options.
    return create_model("State", **fields | _on_channels(request, EphemeralValue))


class TimelineOutput(BaseModel):
    timeline: Timeline


def shelved_in(values: Mapping[str, Any]) -> list[str]:
    """The run store's keys that a checkpoint's values refer to."""
    return [data[_IN_STORE] for data in values.values() if _is_reference(data)]


def _is_reference(data: Any) -> bool:
    return isinstance(data, dict) and _IN_STORE in data


def _on_channels(model: type[BaseModel], channel: type) -> dict[str, Any]:
    return {
        name: (Annotated[field.annotation, channel], None if field.is_required() else field.default)
        for name, field in model.model_fields.items()
    }
