"""One command's dealings with the terminal: its messages, its output and its ways of ending."""

import logging
import os
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from types import TracebackType
from typing import Any, Self

import click

from ntscot.cli.progress import ProgressDisplay
from ntscot.domain.account import Account
from ntscot.domain.articles import Article
from ntscot.domain.errors import InputError, NtscotError
from ntscot.domain.estimate import Estimate
from ntscot.domain.review import ReviewNeeded
from ntscot.domain.run import Run
from ntscot.domain.timeline import Timeline
from ntscot.readers.formats import OUR_OUTPUT
from ntscot.readers.inputs import inputs_named
from ntscot.readers.reading import read_inputs, usable
from ntscot.readers.records import ReadingOptions
from ntscot.render import format_of
from ntscot.render.account import account_as_line
from ntscot.render.changes import changes_as_text
from ntscot.render.common import counted, one_line
from ntscot.render.estimate import estimate_as_text
from ntscot.render.files import check_writable
from ntscot.render.json import printable_json
from ntscot.render.steps import review_as_text
from ntscot.runs.runner import Runner
from ntscot.store import RunStore

_WAITS_FOR_REVIEW = 3
_INTERRUPTED = 130


class Job(logging.Handler):
    def __init__(
        self,
        format_name: str | None = None,
        output: Path | None = None,
        inputs: Sequence[str] = (),
    ) -> None:
        super().__init__()
        self._format = format_name
        self._output, self._inputs = output, inputs
        self._display = ProgressDisplay()
        self._run_id: str | None = None
        self._account: Account | None = None
        self._paths: dict[str, Path] = {}
        self._began = time.monotonic()

    def __enter__(self) -> Self:
        logging.getLogger("ntscot").addHandler(self)
        return self

    def __exit__(
        self, kind: object, error: BaseException | None, traceback: TracebackType | None
    ) -> None:
        logging.getLogger("ntscot").removeHandler(self)
        self._display.clear()
        advice = f"\nTo carry on: ntscot resume {self._run_id}" if self._run_id else ""
        if isinstance(error, KeyboardInterrupt):
            click.echo(f"\nInterrupted.{advice}", err=True)
            # Python would wait for the calls in flight. Everything else is already stored.
            os._exit(_INTERRUPTED)
        if isinstance(error, ReviewNeeded):
            how = f"To carry on: ntscot approve {error.run_id} [--drop DAY] [--pin DAY]"
            click.echo(f"{review_as_text(error.review)}\n{how}", err=True)
            raise click.exceptions.Exit(_WAITS_FOR_REVIEW)
        if isinstance(error, NtscotError):
            is_a_mistake = isinstance(error, InputError) and not error.run_id
            raise click.ClickException(
                one_line(str(error)) + ("" if is_a_mistake else advice)
            ) from None

    def emit(self, record: logging.LogRecord) -> None:
        self._display.say(one_line(record.getMessage()))

    def runner(self) -> Runner:
        """Refuses an unusable output file now, not after the model has done its work."""
        if output := self._output:
            with _writing(output):
                check_writable(output)
            if output.is_file() and any(map(output.samefile, self._files_read())):
                raise InputError(f"{output} is one of the inputs. Choose another output file.")
            self._format = self._format or format_of(output)
        return Runner(RunStore(), on_event=self._display.show, on_start=self.started)

    def deliver(self, timeline: Timeline) -> None:
        self._display.clear()
        if self._output:
            with _writing(self._output):
                timeline.save(self._output, self._format)
        else:
            self.print(timeline.render(self._format or "text"))
        # Otherwise the reason is out of sight: in a file, or in a format with no place for it.
        if timeline.caveats and (self._output or self._format == "csv"):
            self._display.say(one_line(timeline.caveats))
        if timeline.changes and (self._output or self._format not in {None, "text"}):
            self._display.say(changes_as_text(timeline.changes))
        self._account_for(timeline)

    def deliver_estimate(self, estimate: Estimate) -> None:
        """Never to the output file, which may hold a timeline."""
        if self._format == "json":
            self.print(printable_json(estimate.model_dump(mode="json")))
        else:
            self.print(estimate_as_text(estimate))

    def say(self, message: str) -> None:
        self._display.clear()
        self._display.say(message)

    def read(self, reading: Mapping[str, Any]) -> list[Article]:
        options = ReadingOptions(**reading)
        return usable(self.account(options), options)

    def account(self, options: ReadingOptions) -> Account:
        self._display.status("Reading articles")
        inputs = [one for name in self._inputs for one in inputs_named(name)]
        self._paths = {one.name: one.path for one in inputs if one.path}
        self._account = read_inputs(inputs, options)
        return self._account

    def print(self, text: str) -> None:
        self._display.clear()
        encoding = sys.stdout.encoding if sys.stdout.isatty() else "utf-8"
        click.echo(text.encode(encoding, errors="replace"), nl=False)

    def started(self, run: Run) -> None:
        if run.id != self._run_id:
            self._run_id = run.id
            self._display.say(f"Run {run.id} ({run.settings.mode} mode)")

    def _files_read(self) -> Iterator[Path]:
        """Those in a folder count too, unless they are earlier timelines."""
        outcomes = self._account.outcomes if self._account else []
        ours = {one.file for one in outcomes if one.reason == OUR_OUTPUT}
        return (path for name, path in self._paths.items() if name not in ours and path.exists())

    def _account_for(self, timeline: Timeline) -> None:
        usage = timeline.usage
        self._display.say(account_as_line(self._account, timeline.articles))
        self._display.say(
            f"{counted(len(timeline.entries), 'date')} in {time.monotonic() - self._began:.0f} s. "
            f"{counted(usage.llm_calls, 'model call')}: {usage.prompt_tokens:,} prompt tokens "
            f"({usage.cached_prompt_tokens:,} cached), "
            f"{usage.completion_tokens:,} completion tokens."
        )
        if timeline.set_aside:
            counts = ", ".join(f"{count} in {step}" for step, count in timeline.set_aside.items())
            self._display.say(
                f"Warning: set aside the model's replies that were invalid twice: {counts}."
            )


@contextmanager
def _writing(output: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise NtscotError(f"Cannot write {output}: {error.strerror}.") from None
