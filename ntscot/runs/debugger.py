"""A stored run, to step through, read, fork and compare."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from datetime import date
from typing import Any, Self

from ntscot.domain.changes import changes_between
from ntscot.domain.errors import validated
from ntscot.domain.history import ModelCall, Step
from ntscot.domain.review import Review, Verdict
from ntscot.domain.run import Breakpoints, Deletion, Run, Status
from ntscot.domain.state import RunState
from ntscot.domain.steps import node_named
from ntscot.domain.timeline import Changes, Timeline
from ntscot.render.state import StateView, parts_as_text
from ntscot.render.steps import history_as_text, step_as_line
from ntscot.runs.forking import fork
from ntscot.runs.runner import OBJECT_SETTINGS, Runner
from ntscot.runs.thread import At, RunThread

Nodes = str | Sequence[str]
SomeDays = date | str | Sequence[date | str]


class Debugger:
    """It holds nothing but the run's id and models, so it can be left at any time.

    `at` is a step's number, or a node's name for its last visit. By default it is the latest step.
    """

    def __init__(self, runner: Runner, run_id: str) -> None:
        self._runner, self.id = runner, runner.stored(run_id).id

    def __repr__(self) -> str:
        upcoming = f" before {node}" if (node := self.next) else ""
        return f"<run {self.id}: {self.status}{upcoming}>"

    @property
    def record(self) -> Run:
        return self._runner.store.with_live_status(self._runner.stored(self.id))

    @property
    def status(self) -> Status:
        return self.record.status

    @property
    def next(self) -> str | None:
        """The node that the next step would run, or None at the end."""
        with self._thread() as thread:
            return thread.upcoming()

    @property
    def review(self) -> Review | None:
        """The dates that wait for `approve`."""
        with self._thread() as thread:
            return thread.review()

    def set_breakpoints(self, before: Nodes = (), after: Nodes = ()) -> Self:
        """They replace the earlier ones, and are stored with the run."""
        self._runner.set_breakpoints(self.id, as_breakpoints(before, after))
        return self

    def begin(self, breakpoints: Breakpoints) -> Self:
        """Takes a new run to the first of its breakpoints, if it has any."""
        self._runner.set_breakpoints(self.id, breakpoints)
        goes_on = (breakpoints.before or breakpoints.after) and "ingest" not in breakpoints.before
        return self.proceed() if goes_on else self

    def step(self, count: int = 1) -> Self:
        for _ in range(count):
            self._runner.advance(self.id, "step")
            if self.status == "finished" or self.review:
                break
        return self

    def proceed(self) -> Self:
        """To the next breakpoint, a review or the end."""
        self._runner.advance(self.id, "breakpoint")
        return self

    def finish(self) -> Timeline:
        """Passes every breakpoint. Raises ReviewNeeded if dates wait for approval."""
        return self._runner.resume(self.id)

    def approve(self, pin: SomeDays = (), drop: SomeDays = ()) -> Self:
        """Answers a review, and stays paused."""
        self._runner.approve(self.id, validated(Verdict, {"pin": pin, "drop": drop}))
        return self

    def steps(self) -> list[Step]:
        with self._thread() as thread:
            return thread.steps()

    def state(self, at: At = None) -> RunState:
        with self._thread() as thread:
            return thread.moment(at).state

    def calls(self, at: At = None) -> list[ModelCall]:
        with self._thread() as thread:
            return thread.calls(at)

    def view(self, at: At = None) -> StateView:
        store, corpora = self._runner.store, self._runner.corpora
        with self._thread() as thread:
            number, state, _ = thread.after(at)
        return StateView(
            Step.of(number, state.log),
            state,
            articles={article.id: article for article in store.articles(state.corpus)},
            corpus=lambda: corpora.of(state, store),
            calls=lambda: self.calls(number),
        )

    def show(self, part: str | None = None, number: int | None = None, *, at: At = None) -> str:
        """The steps or, given a part or a step, the state in a person's terms."""
        if part is None and at is None:
            return history_as_text(self.record, self.steps(), self.next, self.review)
        view = self.view(at)
        return f"{step_as_line(view.step)}\n\n{parts_as_text(view, part, number)}"

    def fork(self, at: At = None, *, run_id: str | None = None, **changes: Any) -> Debugger:
        """A paused copy with these edits and settings, or a new `llm` or `embeddings` object."""
        objects: dict[str, Any] = {
            name: changes.pop(name)
            for name in OBJECT_SETTINGS
            if not isinstance(changes.get(name), str | None)
        }
        named = {name for name in changes if changes[name] is not None}
        unwanted = dict.fromkeys(one for one in OBJECT_SETTINGS if OBJECT_SETTINGS[one] & named)
        models: dict[str, Any] = unwanted | objects
        runner = replace(self._runner, **models)
        return Debugger(runner, fork(runner, self.id, at, run_id, changes, objects).id)

    def compare(self, other: Debugger | str) -> Changes:
        """What this run's timeline adds to the other's, changes in it and drops from it."""
        theirs = self._runner.timeline(other if isinstance(other, str) else other.id)
        ours = self._runner.timeline(self.id)
        return changes_between(theirs.entries, ours.entries, against=theirs.run_id)

    def delete(self) -> Deletion:
        return self._runner.delete(self.id)

    def _thread(self) -> AbstractContextManager[RunThread]:
        return self._runner.thread(self._runner.stored(self.id))


def as_breakpoints(before: Nodes, after: Nodes) -> Breakpoints:
    def nodes(names: Nodes) -> list[str]:
        return list(dict.fromkeys(map(node_named, [names] if isinstance(names, str) else names)))

    return Breakpoints(before=nodes(before), after=nodes(after))
