"""The draft timeline, the stage, the count and the time left, on standard error."""

import time
from datetime import timedelta

from ntscot.cli.screen import LiveScreen, Log, can_redraw
from ntscot.domain.events import DraftTimeline, Event, Progress

_STAGES = {
    "select_passages": "Selecting passages",
    "weigh_events": "Weighing events",
    "extract_elements": "Extracting elements",
    "summarize": "Summarizing",
    "retrieve": "Finding similar summaries",
    "judge_same_event": "Judging events",
    "preliminary_summary": "Merging summaries",
    "causal_links": "Linking causes",
    "post_edit": "Editing",
}
_SLOW_WITHOUT_A_COUNT = {"select_passages", "retrieve"}


class ProgressDisplay:
    def __init__(self) -> None:
        self._screen = LiveScreen() if can_redraw() else Log()
        self._first_done = (0, 0.0)

    def show(self, event: Event) -> None:
        if isinstance(event, Progress):
            self.show_progress(event)
        elif isinstance(event, DraftTimeline):
            self._screen.draft(event.entries)
        else:
            self._screen.refine(event.entry)

    def show_progress(self, event: Event) -> None:
        if isinstance(event, Progress) and (event.total or event.step in _SLOW_WITHOUT_A_COUNT):
            is_midway = 0 < event.done < event.total
            self._screen.status(_STAGES[event.step] + self._count(event), is_midway)

    def status(self, line: str) -> None:
        self._screen.status(line, is_midway=False)

    def say(self, message: str) -> None:
        self._screen.say(message)

    def clear(self) -> None:
        self._screen.clear()

    def _count(self, progress: Progress) -> str:
        done, total, now = progress.done, progress.total, time.monotonic()
        # The first call also loads the model and its prompt, so the pace is measured after it.
        if not done or not self._first_done[0]:
            self._first_done = done, now
        first, since = self._first_done
        if not first < done < total:
            return f": {done:,}/{total:,}" if total else ""
        left = round((now - since) / (done - first) * (total - done))
        return f": {done:,}/{total:,}, {timedelta(seconds=left)} left in this stage"
