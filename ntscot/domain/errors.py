"""Errors whose message is written for the user."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from pydantic import BaseModel, ValidationError


class NtscotError(Exception):
    """A failure that the user can act on. `run_id` names the run, if it can be resumed."""

    run_id: str | None = None


class InputError(NtscotError, ValueError):
    """The articles or the options cannot be used."""


class NoSuchRunError(InputError):
    def __init__(self, run_id: str, advice: str = "") -> None:
        super().__init__(f"There is no run {run_id}. {advice}".strip())


class RunBusyError(NtscotError):
    """Another thread or process is working on the run."""


class StoreError(NtscotError):
    """The run store cannot be read or written."""


class StoreDownError(StoreError):
    """A server that holds a part of the store does not answer, and may be restarting."""


class ModelError(NtscotError):
    """A model cannot be fetched, started or reached, or it refuses requests."""


class InvalidReplyError(Exception):
    """A model's reply is malformed or not grounded. The message goes back to the model."""


@contextmanager
def requiring_extra(extra: str, feature: str) -> Iterator[None]:
    try:
        yield
    except ImportError as error:
        how = f"In ntscot's folder: pip install '.[{extra}]'"
        raise NtscotError(f"{feature} needs the {extra} extra ({error}). {how}") from None


def validated[Model: BaseModel](model: type[Model], given: object) -> Model:
    try:
        return model.model_validate(given)
    except ValidationError as error:
        raise InputError(explain(error)) from None


def explain(error: ValidationError) -> str:
    return explain_problems(error.errors())


def explain_problems(found: Sequence[Any]) -> str:
    """One line that names each bad field, without pydantic's links and dumps of the input."""
    problems = []
    for problem in found:
        if problem["type"] == "default_factory_not_called":
            continue
        field = ".".join(map(str, problem["loc"]))
        message = problem["msg"].removeprefix("Value error, ")
        problems.append(f"{field}: {message}" if field else message)
    return "; ".join(problems[:3])
