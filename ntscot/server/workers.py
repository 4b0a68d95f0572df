"""The queue of runs in this process, and the threads that work on them."""

import logging
import threading
from collections import OrderedDict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, ExitStack, suppress
from contextvars import copy_context

from ntscot.domain.errors import ModelError, NoSuchRunError, NtscotError, RunBusyError, StoreError
from ntscot.domain.run import Run, Status
from ntscot.runs.runner import Runner
from ntscot.server.errors import Refusal
from ntscot.server.job import Job
from ntscot.server.settings import ServerSettings
from ntscot.store.served import ServedRuns

_FAILURES_KEPT = 1000
_EXTRACTIVE_WORKERS = 2

log = logging.getLogger(__name__)


class Workers:
    def __init__(self, runner: Runner, settings: ServerSettings) -> None:
        self._runner, self._most = runner, settings.max_runs
        self._served = ServedRuns(runner.store.database)
        # By whether a run uses the model: a preview must not wait behind an hour of its work.
        self._pools = {
            True: ThreadPoolExecutor(settings.workers),
            False: ThreadPoolExecutor(_EXTRACTIVE_WORKERS),
        }
        self._changing, self._admitted, self._is_closed = threading.RLock(), 0, False
        self.jobs: dict[str, Job] = {}
        # A store that is full or down cannot record that it is.
        self.last_errors: OrderedDict[str, str] = OrderedDict()

    def require_open(self) -> None:
        if self._is_closed:
            raise Refusal(503, "The server is stopping.")

    def require_room(self, count: int = 1) -> None:
        self.require_open()
        if count > self._most:
            raise Refusal(413, f"inputs: a batch is limited to {self._most:,} runs.")
        if self._admitted + count > self._most:
            raise Refusal(429, f"The queue is limited to {self._most:,} runs. Try again later.")

    def add(
        self,
        hold: Callable[[], AbstractContextManager[Run]],
        abandoned: threading.Event | None = None,
    ) -> Job:
        """Its lock is taken now, so that other servers know the run to be in hand."""
        with ExitStack() as lock:
            with self._changing:
                self.require_room()
                self._admitted += 1
            lock.callback(self._make_room)
            run = lock.enter_context(hold())
            self._served.enter(run.id)
            if run.status != "finished":
                run.status, run.error = "queued", None
            self._runner.store.save_run(run)
            job = Job(run, lock.pop_all(), abandoned or threading.Event())
        with self._changing:
            self.jobs[run.id] = job
            self.last_errors.pop(run.id, None)
            pool = self._pools[run.settings.uses_model]
            job.task = pool.submit(copy_context().run, self._work, job)
        if self._is_closed:
            self.stop(job, "interrupted")
        return job

    def stop(self, job: Job, status: Status = "cancelled") -> None:
        with self._changing:
            was_queued = job.stop(status)
        if was_queued:
            self._work(job)

    def keep_in_touch(self) -> None:
        """Publishes each job's progress, and hears of cancellations from other servers."""
        jobs = dict(self.jobs)
        for job in jobs.values():
            if job.abandoned.is_set():
                self.stop(job)
            elif job.task and not (job.task.running() or job.task.done()):
                self._keep_queued(job)
        for run_id in self._served.to_cancel(list(jobs)):
            self.stop(jobs[run_id])
        for run_id, job in jobs.items():
            if (news := job.news).step and news is not job.told:
                self._served.tell(run_id, news.model_dump_json())
                job.told = news

    def close(self) -> None:
        self._is_closed = True
        for job in list(self.jobs.values()):
            self.stop(job, "interrupted")

    def _keep_queued(self, job: Job) -> None:
        try:
            self._runner.regain_lock(job.run)
        except RunBusyError, NoSuchRunError:  # another server has taken it since a restart
            self.stop(job)

    def _work(self, job: Job) -> None:
        try:
            with job.lock:
                job.lock.callback(self._forget, job)
                timeline = job.work(self._runner)
        except NtscotError as error:
            if isinstance(error, ModelError | StoreError | RunBusyError):
                log.warning("Run %s stopped here. %s", job.run.id, error)
            job.outcome.set_exception(error)
        else:
            job.outcome.set_result(timeline)

    def _forget(self, job: Job) -> None:
        """While the lock is still held, since the run may be resumed the moment that it is free."""
        with self._changing:
            del self.jobs[job.run.id]
            if job.run.error:
                self.last_errors[job.run.id] = job.run.error
                if len(self.last_errors) > _FAILURES_KEPT:
                    self.last_errors.popitem(last=False)
        with suppress(StoreError):
            self._runner.store.used_by(job.run.id).confirm_lock()
            self._served.tell(job.run.id, job.news.model_dump_json())

    def _make_room(self) -> None:
        with self._changing:
            self._admitted -= 1
