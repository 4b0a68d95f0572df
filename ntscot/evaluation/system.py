"""ntscot as the system under test: each task is run once, and its timeline kept."""

from collections.abc import Sequence
from contextlib import suppress

from pydantic import ValidationError

from ntscot.domain.articles import Article
from ntscot.domain.events import Listener
from ntscot.domain.settings import PACE_SETTINGS
from ntscot.domain.timeline import Timeline, Usage
from ntscot.evaluation.fingerprint import code_fingerprint, task_fingerprint
from ntscot.evaluation.tasks import Task
from ntscot.evaluation.timelines import DatedSentences
from ntscot.runs.runner import Runner
from ntscot.store import RunStore


class System:
    """`usage` and `reused` count this object's work; `set_aside` covers every timeline it gave."""

    def __init__(self, on_event: Listener | None = None) -> None:
        # A store of its own keeps these runs out of the user's list.
        self._store = RunStore(RunStore().home / "evaluation")
        self._runner = Runner(self._store, on_event=on_event)
        self._code = code_fingerprint()
        self.usage = Usage()
        self.reused = 0
        self.set_aside = 0

    def timeline(self, task: Task, articles: Sequence[Article]) -> DatedSentences:
        if not (articles := task.within_span(articles)):
            return {}
        with self._store.database.explaining_errors():
            timeline = self._kept_or_made(task, articles)
        self.set_aside += sum(timeline.set_aside.values())
        return {entry.date: entry.texts for entry in timeline.entries}

    def _kept_or_made(self, task: Task, articles: Sequence[Article]) -> Timeline:
        run_id = task_fingerprint(task, articles, self._code)
        kept = self._store.home / "timelines" / f"{run_id}.json"
        # A file that was cut short is made again.
        with suppress(FileNotFoundError, ValidationError):
            timeline = Timeline.model_validate_json(kept.read_bytes())
            self.reused += 1
            return timeline
        if self._store.run(run_id):
            pace = task.settings.model_dump(include=PACE_SETTINGS)
            timeline = self._runner.resume(run_id, **pace)
        else:
            timeline = self._runner.start(articles, task.subject, task.settings, run_id)
        self.usage += timeline.usage
        # Modules are imported late, so code that was edited meanwhile may have made this one.
        if code_fingerprint() == self._code:
            kept.parent.mkdir(parents=True, exist_ok=True)
            kept.write_text(timeline.model_dump_json(), encoding="utf-8")
        self._runner.drop_checkpoints(run_id)  # they would pile up with every change to the code
        return timeline
