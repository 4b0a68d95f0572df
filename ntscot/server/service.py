"""What callers can do with runs, whichever server is working on them."""

import logging
import re
import secrets
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from ntscot.domain.errors import NoSuchRunError, NtscotError, StoreError
from ntscot.domain.review import Verdict
from ntscot.domain.run import Run
from ntscot.domain.settings import Method, Settings
from ntscot.domain.timeline import Timeline
from ntscot.runs.runner import Runner
from ntscot.server.errors import Refusal
from ntscot.server.job import Job
from ntscot.server.schemas import News, RunReport, TimelineInput, TimelineJson
from ntscot.server.settings import ServerSettings
from ntscot.server.workers import Workers
from ntscot.store.served import ServedRuns

NEWS_SECONDS = 0.2
_ID_BYTES = 16
_ID = re.compile(r"[0-9a-f]{32}")
_CANCEL_SECONDS = 10
_EXPIRY_SECONDS = 60

log = logging.getLogger(__name__)


class RunService:
    """Its methods block. To know a run's id is to have the right to it."""

    def __init__(self, runner: Runner, settings: Settings, limits: ServerSettings) -> None:
        self.runner, self.settings, self.limits = runner, settings, limits
        self.workers = Workers(runner, limits)
        self._store, self._served = runner.store, ServedRuns(runner.store.database)
        self._closed = threading.Event()
        self._every(NEWS_SECONDS, self.workers.keep_in_touch)
        if limits.keep_days:
            kept = limits.keep_days * 24 * 3600
            self._every(min(_EXPIRY_SECONDS, max(1, kept / 2)), lambda: self._expire(kept))

    def start(self, request: TimelineInput, abandoned: threading.Event | None = None) -> Job:
        defaults = self.settings
        if request.mode not in {None, defaults.mode}:  # it brings its own wording
            defaults = defaults.as_given(without={"wording", "variant"})
        settings, run_id = defaults.changed(**request.options), secrets.token_hex(_ID_BYTES)

        @contextmanager
        def new() -> Iterator[Run]:
            self._served.enter(run_id)  # first, so that even a part of it would expire
            with self.runner.new(request.articles, request.topic, settings, run_id) as run:
                yield run

        try:
            return self.workers.add(new, abandoned)
        except StoreError:
            with suppress(StoreError):  # the caller gets no id to delete it by
                self.runner.erase(run_id)
            raise

    def require_few_enough(self, articles: int) -> None:
        if articles > (most := self.limits.max_articles):
            raise Refusal(413, f"articles: {articles:,} is over the limit of {most:,}.")

    def resume(self, run_id: str) -> None:
        """With this server's models: it may reach them otherwise than the one that began."""
        if self._record(run_id).status != "finished":
            models = self.settings.model_dump(exclude=set(Method.model_fields))
            models["base_url"] = self.settings.base_url or ""
            self.workers.add(lambda: self.runner.held(run_id, models))

    def approve(self, run_id: str, verdict: Verdict) -> None:
        if (status := self._record(run_id).status) != "paused":
            raise Refusal(409, f"The run is {status}, and has no dates waiting for approval.")
        self.workers.require_room()
        self.runner.approve(run_id, verdict)
        self.resume(run_id)

    def cancel(self, run_id: str) -> None:
        """Returns once the run has stopped, or after a few seconds."""
        self._record(run_id)
        if job := self.workers.jobs.get(run_id):
            self.workers.stop(job)
        self._served.ask_to_cancel(run_id)  # even so: another server may have taken it over
        deadline = time.monotonic() + _CANCEL_SECONDS
        while self._store.database.is_locked(run_id) and time.monotonic() < deadline:
            time.sleep(NEWS_SECONDS / 4)

    def delete(self, run_id: str) -> None:
        self.cancel(run_id)
        self.runner.delete(run_id)

    def report(self, run_id: str) -> RunReport:
        run = self._record(run_id)
        report = RunReport(run_id=run.id, topic=run.topic, status=run.status)
        if run.status == "finished":
            report.timeline = TimelineJson.of(self.runner.timeline(run_id))
            return report
        if run.status == "paused":
            with self.runner.thread(run) as thread:
                report.review = thread.review()
        elif not report.is_active:
            unrecorded = self.workers.last_errors.get(run_id)
            if run.status == "failed" or (run.status == "interrupted" and unrecorded):
                report.status, report.error = "failed", run.error or unrecorded
        job = self.workers.jobs.get(run_id)
        news = job.news if job else News.model_validate_json(self._served.news(run_id) or "{}")
        return report.model_copy(update=dict(news))

    def timeline(self, run_id: str) -> Timeline:
        if (status := self._record(run_id).status) != "finished":
            raise Refusal(409, f"The run is {status}, and has no timeline yet.")
        return self.runner.timeline(run_id)

    def close(self) -> None:
        """Every run in hand stops, and can be resumed."""
        self._closed.set()
        self.workers.close()

    def _record(self, run_id: str) -> Run:
        is_served = _ID.fullmatch(run_id) and self._served.news(run_id) is not None
        if not (run := is_served and self._store.run(run_id)):
            raise NoSuchRunError(run_id)
        return self._store.with_live_status(run)

    def _expire(self, seconds: float) -> None:
        for run_id in self._served.idle_for(seconds):
            if not self._store.database.is_locked(run_id):
                with self._store.working_on(run_id):
                    self.runner.erase(run_id)

    def _every(self, seconds: float, chore: Callable[[], None]) -> None:
        def repeat() -> None:
            last_problem = ""
            while not self._closed.wait(seconds):
                try:
                    chore()
                except NtscotError as error:
                    if str(error) != last_problem:
                        log.warning("%s", last_problem := str(error))

        threading.Thread(target=repeat, daemon=True).start()
