"""Stored runs: record one first, then carry it on from wherever it has got to."""

import logging
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from datetime import date
from typing import TYPE_CHECKING, Any, Literal

from ntscot.domain.articles import Article, Articles, as_corpus
from ntscot.domain.changes import changes_between
from ntscot.domain.errors import (
    InputError,
    NoSuchRunError,
    NtscotError,
    StoreDownError,
    StoreError,
    validated,
)
from ntscot.domain.events import Listener
from ntscot.domain.request import TimelineRequest
from ntscot.domain.review import ReviewNeeded, Verdict, with_verdict
from ntscot.domain.run import Baseline, Breakpoints, Deletion, Run, new_run_id
from ntscot.domain.settings import Method, Settings
from ntscot.domain.state import StepLog
from ntscot.domain.steps import rewound
from ntscot.domain.timeline import Timeline
from ntscot.nodes.corpora import Corpora
from ntscot.store import RunStore

if TYPE_CHECKING:
    from langchain_core.embeddings import Embeddings

    from ntscot.domain.estimate import Estimate
    from ntscot.domain.explanation import Explanation
    from ntscot.models.chat import LanguageModel
    from ntscot.runs.thread import RunThread

# The Python objects that a run can be given, and the settings that name a model in their place.
OBJECT_SETTINGS = {"llm": {"model", "base_url"}, "embeddings": {"embeddings"}}

_HOW_TO_LIST = "`ntscot runs` lists them."
_PATIENCE_SECONDS = 60
_FIRST_PAUSE_SECONDS, _LONGEST_PAUSE_SECONDS = 0.5, 8

log = logging.getLogger(__name__)

Until = Literal["step", "breakpoint", "end"]


@dataclass(frozen=True)
class Runner:
    store: RunStore
    llm: LanguageModel | None = None
    embeddings: Embeddings | None = None
    on_event: Listener | None = None
    on_start: Callable[[Run], None] = lambda run: None
    stop: threading.Event = field(default_factory=threading.Event)
    corpora: Corpora = field(default_factory=Corpora)

    def start(
        self, articles: Articles, topic: str, settings: Settings, run_id: str | None = None
    ) -> Timeline:
        with self.new(articles, topic, settings, run_id) as run:
            return self.finish(run)

    def prepare(
        self, articles: Articles, topic: str, settings: Settings, run_id: str | None = None
    ) -> Run:
        """A run that is paused before its first step."""
        with self.new(articles, topic, settings, run_id) as run:
            run.status = "paused"
            self.store.save_run(run)
            return run

    def resume(self, run_id: str, **changes: Any) -> Timeline:
        """`changes` say how to reach the model now. The method stays as the run began."""
        with self.held(run_id, changes) as run:
            return self.finish(run)

    def advance(self, run_id: str, until: Until) -> None:
        with self.held(run_id, {}) as run:
            self._work(run, until)

    def approve(self, run_id: str, verdict: Verdict) -> None:
        with self.held(run_id, {}) as run:
            with self.thread(run) as thread:
                moment = thread.moment()
            if moment.upcoming != "review_dates":
                raise InputError(f"Run {run.id} has no dates waiting. Fork it to pin or drop one.")
            with_verdict(moment.state, verdict, self.corpora.of(moment.state, self.store))
            self._work(run, "step", verdict)

    def set_breakpoints(self, run_id: str, breakpoints: Breakpoints) -> None:
        with self.store.working_on(run_id):
            self.store.save_run(self.stored(run_id).model_copy(update={"breakpoints": breakpoints}))

    def update(self, run_id: str, articles: Articles, **changes: Any) -> Timeline:
        """Add articles to a run. Stored replies answer whatever they leave as it was."""
        with self.held(run_id, changes, is_reopened=True) as run:
            if run.status == "finished" or not run.baseline:
                with self.thread(run) as thread:
                    timeline = thread.latest().get("timeline")
                entries = timeline.entries if timeline else []
                run.baseline = Baseline(entries=entries, articles=self.store.size(run.corpus))
            run.corpus = self.store.used_by(run.id).save_corpus(self._enlarged(run, articles))
            run.status = "interrupted"
            return self.finish(run)

    def delete(self, run_id: str) -> Deletion:
        if run := self.store.run(run_id):
            with self.store.working_on(run.id):
                return self.erase(run.id)
        if self.store.is_used_by(run_id):
            return self.erase(run_id)
        raise NoSuchRunError(run_id, _HOW_TO_LIST)

    def erase(self, run_id: str) -> Deletion:
        self.store.delete_vectors(run_id)  # first: if Chroma is down, the run stays whole
        self.drop_checkpoints(run_id)
        return self.store.delete(run_id)

    def drop_checkpoints(self, run_id: str) -> None:
        with self.store.database.checkpoints() as saver:
            saver.delete_thread(run_id)

    def estimate(
        self, articles: Articles, topic: str, settings: Settings, run_id: str = "dry-run"
    ) -> Estimate:
        from ntscot.dry_run import estimate

        topic, articles = _valid_topic(topic), as_corpus(articles)
        return estimate(articles, topic, settings, self.store, self.llm, self.on_event, run_id)

    def estimate_update(self, run_id: str, articles: Articles, **changes: Any) -> Estimate:
        _require_same_method(changes)
        run = self._continued(self.stored(run_id), changes)
        return self.estimate(self._enlarged(run, articles), run.topic, run.settings, run.id)

    def explain(self, run_id: str, day: date) -> Explanation:
        from ntscot.domain.explanation import explain_day

        with self.thread(self.finished(run_id)) as thread:
            state = thread.moment().state
        return explain_day(day, state, self.corpora.of(state, self.store))

    def timeline(self, run_id: str) -> Timeline:
        with self.thread(self.finished(run_id)) as thread:
            timeline: Timeline | None = thread.latest().get("timeline")
        if not timeline:  # it is being deleted
            raise NoSuchRunError(run_id)
        return timeline

    def stored(self, run_id: str) -> Run:
        if run := self.store.run(run_id):
            return run
        raise NoSuchRunError(run_id, _HOW_TO_LIST)

    def finished(self, run_id: str) -> Run:
        if (run := self.stored(run_id)).status != "finished":
            raise InputError(f"Run {run.id} has not finished. To carry on: ntscot resume {run.id}")
        return run

    def original_of(self, run: Run) -> Run | None:
        """The nearest finished run that this one descends from. Its id may have been used again."""
        parent = self.store.run(run.forked_from.run_id) if run.forked_from else None
        if not parent or parent.created >= run.created:
            return None
        return parent if parent.status == "finished" else self.original_of(parent)

    def make_room_for(self, run_id: str) -> None:
        if self.store.run(run_id):
            raise InputError(f"Run {run_id} exists already. Resume it, or choose another id.")
        if self.store.is_used_by(run_id):  # a fork that was killed leaves checkpoints
            self.drop_checkpoints(run_id)

    @contextmanager
    def thread(self, run: Run) -> Iterator[RunThread]:
        # These take a second or more to import, and by now the run can be resumed.
        from ntscot.nodes.services import Services
        from ntscot.runs.thread import RunThread

        objects = self.llm, self.embeddings, self.on_event, self.stop, self.corpora
        with self.store.database.checkpoints() as saver:
            yield RunThread(run.id, Services(run.settings, self.store, *objects), saver)

    @contextmanager
    def new(
        self, articles: Articles, topic: str, settings: Settings, run_id: str | None
    ) -> Iterator[Run]:
        """Holds the lock of a run that is not yet recorded."""
        topic, articles = _valid_topic(topic), as_corpus(articles)
        run_id = run_id or new_run_id()
        with self.store.working_on(run_id):
            self.make_room_for(run_id)
            yield Run(
                id=run_id,
                topic=topic,
                corpus=self.store.used_by(run_id).save_corpus(articles),
                settings=settings,
                own_models=[name for name in OBJECT_SETTINGS if getattr(self, name)],
            )

    @contextmanager
    def held(
        self, run_id: str, changes: Mapping[str, Any], is_reopened: bool = False
    ) -> Iterator[Run]:
        _require_same_method(changes)
        with self.store.working_on(run_id):
            run = self.stored(run_id)
            needs_models = is_reopened or run.status != "finished"
            yield self._continued(run, changes) if needs_models else run

    def _continued(self, run: Run, changes: Mapping[str, Any]) -> Run:
        """The run, with the models that it is to go on with."""
        if missing := [f"{name}=..." for name in run.own_models if getattr(self, name) is None]:
            raise InputError(
                f"Run {run.id} was given Python objects. Pass {' and '.join(missing)} again, "
                "to ntscot.resume, ntscot.update or ntscot.open_run."
            )
        run.settings = run.settings.continued(**changes)
        return run

    def _enlarged(self, run: Run, articles: Articles) -> list[Article]:
        old = self.store.articles(run.corpus)
        # Not by id: files that each count from 1 get other ids when they are read together.
        known = {article.content for article in old}
        return as_corpus([*old, *(one for one in as_corpus(articles) if one.content not in known)])

    def finish(self, run: Run) -> Timeline:
        """For a run that is `new` or `held`."""
        if timeline := self._work_through_restarts(run):
            return timeline
        with self.thread(run) as thread:
            review = thread.review()
        assert review, "nothing else pauses a run that has no breakpoints"
        raise ReviewNeeded(run.id, review)

    def regain_lock(self, run: Run) -> None:
        if self.store.regain_lock(run.id):
            # Meanwhile another process may have finished the run, or deleted it.
            run.status = self.stored(run.id).status

    def _work_through_restarts(self, run: Run) -> Timeline | None:
        deadline, pause = 0.0, _FIRST_PAUSE_SECONDS
        while True:
            began = time.monotonic()
            try:
                self.regain_lock(run)
                return self._work(run, "end")
            except StoreDownError as error:
                now = time.monotonic()
                if not deadline or now - began > _PATIENCE_SECONDS:  # a new fault
                    deadline, pause = now + _PATIENCE_SECONDS, _FIRST_PAUSE_SECONDS
                if now > deadline:
                    error.run_id, run.error = run.id, str(error)
                    raise
                log.warning("%s Trying again in %g s.", f"{error}".rstrip(".") + ".", pause)
                if self.stop.wait(pause):
                    raise CancelledError from None
                pause = min(2 * pause, _LONGEST_PAUSE_SECONDS)

    def _work(self, run: Run, until: Until, verdict: Verdict | None = None) -> Timeline | None:
        if run.status != "finished":
            run.status, run.error = "interrupted", None
        self.store.save_run(run)
        self.on_start(run)
        try:
            with self.thread(run) as thread:
                timeline = thread.advance(verdict or _way_in(run, thread), *_stops(run, until))
        except NtscotError as error:
            error.run_id, run.status, run.error = run.id, "failed", str(error)
            with suppress(StoreError):
                self.store.save_run(run)
            raise
        run.status = "finished" if timeline else "paused"
        self.store.save_run(run)
        if not timeline:
            return None
        if before := run.baseline:
            new_articles = self.store.size(run.corpus) - before.articles
            timeline.changes = changes_between(before.entries, timeline.entries, new_articles)
        elif original := self.original_of(run):
            theirs = self.timeline(original.id).entries
            timeline.changes = changes_between(theirs, timeline.entries, against=original.id)
        # The state's own count includes what earlier invocations sent.
        return timeline.model_copy(update={"usage": thread.services.model.usage})


def _way_in(run: Run, thread: RunThread) -> dict[str, Any] | None:
    """A request for a run that has not begun. One with new articles is taken back to its start."""
    if not (reached := thread.latest().get("corpus")):
        return {"corpus_id": run.corpus, "topic": run.topic}
    if reached != run.corpus:
        state, size = thread.moment().state, thread.services.store.size
        again = rewound(state.model_copy(update={"corpus": run.corpus}), "select_passages")
        step = StepLog(node="update", notes=[f"new articles: {size(run.corpus) - size(reached):,}"])
        thread.go_to("select_passages", state, again, step)
    return None


def _stops(run: Run, until: Until) -> tuple[Sequence[str], Sequence[str] | Literal["*"]]:
    if until == "breakpoint":
        return run.breakpoints.before, run.breakpoints.after
    return (), "*" if until == "step" else ()


def _valid_topic(topic: str) -> str:
    return validated(TimelineRequest, {"topic": topic, "articles": []}).topic


def _require_same_method(changes: Mapping[str, Any]) -> None:
    if fixed := sorted(changes.keys() & Method.model_fields.keys()):
        raise InputError(f"A run keeps its {', '.join(fixed)}. Fork it, or start a new one.")
