"""One stored run's checkpoints, as a line of numbered steps."""

from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.base import BaseCheckpointSaver, CheckpointTuple
from langgraph.types import Command
from langsmith import tracing_context

from ntscot.domain.errors import InputError
from ntscot.domain.history import ModelCall, Step
from ntscot.domain.review import Review, Verdict
from ntscot.domain.state import RunState, StepLog
from ntscot.domain.steps import NODES, node_named
from ntscot.domain.timeline import Timeline
from ntscot.graph.state import shelved_in
from ntscot.graph.wiring import wire
from ntscot.nodes.services import Services

# A step's number, or a node's name for its last visit. None is the latest step.
At = int | str | None


class Moment(NamedTuple):
    """A run after `step` steps. It has finished if no node is `upcoming`."""

    step: int
    state: RunState
    upcoming: str | None


class RunThread:
    def __init__(self, run_id: str, services: Services, saver: BaseCheckpointSaver[Any]) -> None:
        self.run_id, self.services, self._saver = run_id, services, saver
        self._graph = wire(services, saver)
        self._config: RunnableConfig = {"configurable": {"thread_id": run_id}}

    def latest(self) -> Any:
        """The state's fields, without the cost of numbering the steps."""
        return self._graph.get_state(self._config).values

    def advance(
        self,
        given: dict[str, Any] | Verdict | None,
        before: Sequence[str] = (),
        after: Sequence[str] | Literal["*"] = (),
    ) -> Timeline | None:
        """From a request, a verdict or where the run is, to the next pause or the timeline."""
        # A LANGSMITH_TRACING left in the environment would upload the articles.
        with tracing_context(enabled=False):
            output = self._graph.invoke(
                Command(resume=given.model_dump(mode="json"))
                if isinstance(given, Verdict)
                else given,
                self._config,
                interrupt_before=[node for node in before if node != "ingest"],
                interrupt_after=after,
                durability="sync",
            )
        timeline: Timeline | None = (output or {}).get("timeline")
        return timeline

    def review(self) -> Review | None:
        pauses = self._graph.get_state(self._config).interrupts
        return Review.model_validate(pauses[0].value) if pauses else None

    def upcoming(self) -> str | None:
        snapshot = self._graph.get_state(self._config)
        if not snapshot.values.get("corpus"):
            return "ingest"
        # Not `next`, which leaves out a node that has paused for a second time.
        return next((task.name for task in snapshot.tasks), None)

    def steps(self) -> list[Step]:
        return [Step.of(n, self._log(saved)) for n, saved in enumerate(self._checkpoints(), 1)]

    def moment(self, at: At = None) -> Moment:
        """A run that has not begun is at step 0."""
        checkpoints = self._checkpoints()
        if not checkpoints and at is None:
            return Moment(0, RunState(), "ingest")
        return self._after(at, checkpoints)

    def after(self, at: At) -> Moment:
        """As `moment`, but a run that has not begun is an error."""
        return self._after(at, self._checkpoints())

    def _after(self, at: At, checkpoints: Sequence[CheckpointTuple]) -> Moment:
        step = self._number(at, checkpoints)
        snapshot = self._graph.get_state(checkpoints[step - 1].config)
        state = self._graph.shelf.state_from(snapshot.values)
        return Moment(step, state, next((task.name for task in snapshot.tasks), None))

    def calls(self, at: At = None) -> list[ModelCall]:
        checkpoints = self._checkpoints()
        step = self._number(at, checkpoints)
        # A reply is checked by the step that asks, or by the next.
        logs = [self._log(saved) for saved in checkpoints[step - 1 : step + 1]]
        rejections = {key: error for log in logs for key, error in log.rejections.items()}
        sent = self.services.store.request
        return [ModelCall.of(call, sent(call.reply.question), rejections) for call in logs[0].calls]

    def copy_from(self, other: RunThread, steps: int) -> None:
        """Without pending writes, which belong to the step that the other run took next."""
        store = self.services.store.used_by(self.run_id)
        store.share_own_replies(other.run_id, self.run_id)
        config: RunnableConfig = {"configurable": {"thread_id": self.run_id, "checkpoint_ns": ""}}
        if len(checkpoints := other._checkpoints()[:steps]) < steps:
            raise InputError(f"Run {other.run_id} has just been deleted.")
        for saved in checkpoints:
            checkpoint, values = saved.checkpoint, saved.checkpoint["channel_values"]
            asked = (call.reply.question for call in self._log(saved).calls)
            store.claim([values["corpus"], *asked, *shelved_in(values)])
            values["run_id"] = self.run_id
            if values.get("timeline"):
                values["timeline"]["run_id"] = self.run_id
            config = self._saver.put(
                config, checkpoint, saved.metadata, checkpoint["channel_versions"]
            )

    def go_to(self, node: str, before: RunState, after: RunState, log: StepLog) -> None:
        """Add a step that turns one state into the other, and makes `node` the next."""
        changes = {name: value for name, value in after if value != getattr(before, name)}
        # Up to rank_dates, each node leads to the one after it wherever that has work to do.
        as_node = NODES[NODES.index(node) - 1]
        with tracing_context(enabled=False):
            self._graph.write(
                self._config, RunState.model_validate(changes | {"log": log}), as_node
            )

    def _checkpoints(self) -> list[CheckpointTuple]:
        saved = list(self._saver.list(self._config))
        return [one for one in reversed(saved) if "log" in one.checkpoint["channel_values"]]

    def _log(self, saved: CheckpointTuple) -> StepLog:
        log: StepLog = self._graph.shelf.value_of(
            saved.checkpoint["channel_values"]["log"], StepLog
        )
        return log

    def _number(self, at: At, checkpoints: Sequence[CheckpointTuple]) -> int:
        if not checkpoints:
            raise InputError(f"Run {self.run_id} has not taken a step yet.")
        if isinstance(at, str) and not at.isdecimal():
            visits = {self._log(saved).node: n for n, saved in enumerate(checkpoints, 1)}
            if (node := at if at in visits else node_named(at)) not in visits:
                raise InputError(f"Run {self.run_id} has not been through {node}.")
            return visits[node]
        step = len(checkpoints) if at is None else int(at)
        if not 1 <= step <= len(checkpoints):
            raise InputError(f"Run {self.run_id} has steps 1 to {len(checkpoints)}.")
        return step
