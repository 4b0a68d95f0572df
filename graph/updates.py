"""What a person writes to the state directly, checked before LangGraph stores it."""

from collections.abc import Iterator, Mapping
from typing import Any

from pydantic import BaseModel

from ntscot.domain.consistency import faults_in, with_new_words_marked
from ntscot.domain.errors import InputError
from ntscot.domain.settings import Method
from ntscot.domain.state import RunState
from ntscot.graph.state import Shelf


def checked_update(
    given: Any, values: Mapping[str, Any], request: type[BaseModel], shelf: Shelf
) -> dict[str, Any]:
    """As plain data. Raises pydantic's ValidationError or InputError."""
    update = _fields_of(given)
    if "topic" in values:
        return _checked_request(update, values, request)
    if not values.get("corpus"):
        raise InputError("That checkpoint has no state yet. Give the graph an input instead.")
    before, changes = shelf.state_from(values), shelf.state_from(update)
    options = {name: update[name] for name in update.keys() & Method.model_fields.keys()}
    if unknown := update.keys() - options.keys() - RunState.model_fields.keys():
        raise InputError(f"{min(unknown)} is neither a field of the state nor a method's setting.")
    if options:
        unset = [name for name, value in options.items() if value is None]
        method = (changes if "method" in update else before).method.as_given(without=unset)
        changes = changes.model_copy(update={"method": method.changed(**options)})
    changes = with_new_words_marked(changes, before)
    after = before.model_copy(update=_fields_of(changes))
    if fault := next(_new_faults(before, after, shelf), None):
        raise InputError(f"That update would break the run: {fault}.")
    return shelf.as_update(changes, after.run_id)


def _fields_of(given: Any) -> dict[str, Any]:
    if isinstance(given, BaseModel):
        return {name: getattr(given, name) for name in given.model_fields_set}
    return dict(given)


def _checked_request(
    update: Mapping[str, Any], values: Mapping[str, Any], request: type[BaseModel]
) -> dict[str, Any]:
    """Before the first step. The rest of the request would not outlast the update."""
    if unknown := update.keys() - request.model_fields.keys():
        raise InputError(f"{min(unknown)} can be updated only after the first step.")
    whole = {name: values[name] for name in request.model_fields.keys() & values.keys()}
    return request.model_validate(whole | dict(update)).model_dump(mode="json")


def _new_faults(before: RunState, after: RunState, shelf: Shelf) -> Iterator[str]:
    """Between two steps a field may be out of date, and about to be worked out again."""
    articles = shelf.store.articles(after.corpus)
    old = set(faults_in(before, articles)) if before.corpus == after.corpus else set()
    return (fault for fault in faults_in(after, articles) if fault not in old)
