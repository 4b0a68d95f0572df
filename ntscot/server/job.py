"""One spell of work on a run, from the queue to its end."""

import logging
import threading
from concurrent.futures import CancelledError, Future
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field, replace

from ntscot.domain.errors import NtscotError, StoreError
from ntscot.domain.events import Event
from ntscot.domain.run import Run, Status
from ntscot.domain.timeline import Timeline
from ntscot.nodes.corpora import Corpora
from ntscot.runs.runner import Runner
from ntscot.server.errors import Refusal
from ntscot.server.schemas import News

log = logging.getLogger(__name__)


@dataclass
class Job:
    """`lock` holds the run's lock. The job is to be cancelled once `abandoned` is set."""

    run: Run
    lock: ExitStack
    abandoned: threading.Event
    news: News = field(default_factory=News)
    told: News | None = None
    task: Future[None] | None = None
    outcome: Future[Timeline] = field(default_factory=Future)
    _stop: threading.Event = field(default_factory=threading.Event)
    _stopped_as: Status = "cancelled"

    def __post_init__(self) -> None:
        self.outcome.set_running_or_notify_cancel()  # so that a waiter cannot cancel it

    def stop(self, status: Status) -> bool:
        """Whether that took it off the queue, which leaves its ending to the caller."""
        is_first = not self._stop.is_set()
        self._stopped_as = status
        self._stop.set()
        return is_first and bool(self.task and self.task.cancel())

    def work(self, runner: Runner) -> Timeline:
        """Whatever goes wrong is raised as an NtscotError, and recorded where it can be."""
        runner = replace(runner, on_event=self._hear, stop=self._stop, corpora=Corpora())
        try:
            if self._stop.is_set():
                raise CancelledError
            return runner.finish(self.run)
        except NtscotError as error:
            error.run_id = self.run.id
            raise
        except CancelledError:
            self.run.status, self.run.error = self._stopped_as, None
            status = 409 if self._stopped_as == "cancelled" else 503
            ending = Refusal(status, f"The run was {self._stopped_as}, and can be resumed.")
        except Exception:
            log.exception("Run %s met a fault in ntscot.", self.run.id)
            ending = Refusal(500, "The run met a fault in ntscot. The server's log has more.")
            self.run.status, self.run.error = "failed", str(ending)
        with suppress(StoreError):
            # After a restart of the database, another server may have finished or deleted it.
            if (stored := runner.store.run(self.run.id)) and stored.status != "finished":
                runner.store.save_run(self.run)
        ending.run_id = self.run.id
        raise ending

    def _hear(self, event: Event) -> None:
        self.news = self.news.after(event)
