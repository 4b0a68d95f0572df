"""Two ways to show a run at work: redrawn in place in a terminal, and line by line in a log."""

import sys
import textwrap
import time
from collections.abc import Sequence
from datetime import date

import click
from rich.console import Console, Group
from rich.live import Live
from rich.text import Text

from ntscot.domain.timeline import Entry
from ntscot.render.common import one_line, with_remarks

_HEADING = "Draft, which may still change:"
_NARROWEST = 30
_SECONDS_BETWEEN_LOG_LINES = 15
_SECONDS_BETWEEN_REDRAWS = 0.1


def can_redraw() -> bool:
    return sys.stderr.isatty() and Console(stderr=True).is_interactive


class LiveScreen:
    def __init__(self) -> None:
        self._console = Console(stderr=True)
        self._live: Live | None = None
        self._lines: dict[date, str] = {}
        self._refined: set[date] = set()
        self._status, self._counted_at = "", 0.0

    def draft(self, entries: Sequence[Entry]) -> None:
        self._lines = {entry.date: _line(entry) for entry in entries}
        self._draw()

    def refine(self, entry: Entry) -> None:
        self._lines[entry.date] = _line(entry)
        self._refined.add(entry.date)
        self._draw()

    def status(self, line: str, is_midway: bool) -> None:
        self._status = line
        if not is_midway or time.monotonic() > self._counted_at + _SECONDS_BETWEEN_REDRAWS:
            self._counted_at = time.monotonic()
            self._draw()

    def say(self, message: str) -> None:
        """A download's own bar may follow, so a draft stays above it, and is later drawn anew."""
        if self._live and self._lines:
            self._live.transient = False
            self._live.update(Group(*self._rows()))
        self.clear()
        click.echo(message, err=True)

    def clear(self) -> None:
        if self._live:
            self._live.stop()
            self._live = None

    def _draw(self) -> None:
        if not self._live:
            self._live = Live(
                console=self._console,
                auto_refresh=False,
                transient=True,
                redirect_stdout=False,
                redirect_stderr=False,
            )
            self._live.start()
            # A killed run must not leave the terminal without its cursor.
            self._console.show_cursor()
        self._live.update(Group(*self._rows(), _row(self._status)), refresh=True)

    def _rows(self) -> list[Text]:
        """Only what fits the window can be drawn over."""
        if not self._lines:
            return []
        room, days = max(2, self._console.height - 3), sorted(self._lines)
        shown = days if len(days) <= room else days[: room - 1]
        rows = [_row(f"{_HEADING} (* the model has been over it)", "bold")]
        for day in shown:
            mark, style = ("* ", "") if day in self._refined else ("  ", "dim")
            lines = textwrap.wrap(
                self._lines[day],
                max(_NARROWEST, self._console.width),
                initial_indent=mark,
                subsequent_indent=" " * len(f"{mark}{day} "),
                max_lines=room // len(shown),
                placeholder="…",
            )
            rows += [_row(line, style) for line in lines]
        left_out = len(days) - len(shown)
        return [*rows, _row(f"  and {left_out} more dates", "dim")] if left_out else rows


class Log:
    """Gives the first draft whole, and after that only the lines that change."""

    def __init__(self) -> None:
        self._lines: dict[date, str] = {}
        self._logged_at = 0.0

    def draft(self, entries: Sequence[Entry]) -> None:
        if self._lines:
            for day in sorted(self._lines.keys() - {entry.date for entry in entries}):
                self.say(f"Left the draft: {day}")
                del self._lines[day]
            for entry in entries:
                self.refine(entry)
        elif entries:
            self._lines = {entry.date: _line(entry) for entry in entries}
            self.say("\n  ".join([_HEADING, *self._lines.values()]))

    def refine(self, entry: Entry) -> None:
        if (line := _line(entry)) != self._lines.get(entry.date):
            self.say(f"{'Refined' if entry.date in self._lines else 'Joined the draft'}: {line}")
            self._lines[entry.date] = line

    def status(self, line: str, is_midway: bool) -> None:
        if not is_midway or time.monotonic() > self._logged_at + _SECONDS_BETWEEN_LOG_LINES:
            self._logged_at = time.monotonic()
            self.say(line)

    def say(self, message: str) -> None:
        click.echo(message, err=True)

    def clear(self) -> None:
        """A log keeps everything."""


def _line(entry: Entry) -> str:
    return one_line(f"{entry.date} {' '.join(map(with_remarks, entry.sentences))}")


def _row(text: str, style: str = "") -> Text:
    return Text(text, style, no_wrap=True, overflow="ellipsis")
