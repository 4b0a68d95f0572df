"""`ntscot debug`: start or open a run, and take commands for it."""

import shlex
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ntscot.cli.options import (
    method_options,
    model_options,
    reading_options,
    run_id_option,
    timeline_options,
)

if TYPE_CHECKING:
    from ntscot.cli.session import Session


@click.command()
@click.argument("targets", metavar="RUN | INPUT... --topic TEXT", nargs=-1, required=True)
@click.option("--topic", help="Start a new run on INPUT.")
@click.option("--break-before", multiple=True, metavar="NODE", help="Repeatable.")
@click.option("--break-after", multiple=True, metavar="NODE", help="Repeatable.")
@click.option("-c", "--command", "commands", multiple=True, help="Do this and leave. Repeatable.")
@timeline_options
@method_options
@reading_options
@run_id_option
@model_options
def debug(
    targets: tuple[str, ...],
    topic: str | None,
    break_before: tuple[str, ...],
    break_after: tuple[str, ...],
    commands: tuple[str, ...],
    reading: dict[str, Any],
    new_id: str | None,
    **options: Any,
) -> None:
    """Step through a new run or a stored one.

    A new run goes to its first breakpoint or, if it has none, waits before its first step. Commands
    are step, continue, break, clear, show, approve, fork, compare, timeline, help and quit.
    """
    from ntscot.cli.job import Job
    from ntscot.cli.session import Session
    from ntscot.domain.settings import Settings
    from ntscot.runs.debugger import Debugger, as_breakpoints

    if topic is None:
        _require_a_run(targets, [*reading.values(), new_id, *options.values()])
    with Job(inputs=[] if topic is None else targets) as job:
        runner, breakpoints = job.runner(), as_breakpoints(break_before, break_after)
        if topic is None:
            run = Debugger(runner, targets[0])
        else:
            settings = Settings().changed(**options)
            run = Debugger(runner, runner.prepare(job.read(reading), topic, settings, new_id).id)
        job.started(run.record)
        if topic is not None:
            run.begin(breakpoints)
        session = Session(job, runner, run)
        if topic is None and (break_before or break_after):
            session.add_breakpoints(break_before, break_after)
        session.tell_standing()
        _take_commands(session, commands)
        if session.run.status != "finished":
            job.say(f"To come back: ntscot debug {session.run.id}")


def _require_a_run(targets: Sequence[str], options: Sequence[object]) -> None:
    if len(targets) > 1 or Path(targets[0]).is_file():
        raise click.UsageError("Give --topic to start a run on files, or the id of a stored run.")
    if any(value is not None for value in options):
        raise click.UsageError("A stored run keeps its settings. Change them with `fork`.")


def _take_commands(session: Session, commands: Sequence[str]) -> None:
    """A mistake ends a script, since its later commands rest on the earlier ones."""
    from ntscot.domain.errors import InputError, NtscotError
    from ntscot.render.common import one_line

    is_typed = not commands and sys.stdin.isatty()

    def refuse(error: NtscotError) -> None:
        if not is_typed:
            raise error from None
        session.job.say(f"Error: {one_line(str(error))}")

    for line in commands or (_typed(session) if is_typed else sys.stdin):
        try:
            words = _words(line)
            if words[:1] in (["quit"], ["q"], ["exit"]):
                return
            if words:
                session.do(words)
        except click.ClickException as error:
            refuse(InputError(error.format_message()))
        except NtscotError as error:
            refuse(error)


def _words(line: str) -> list[str]:
    try:
        return [] if line.lstrip().startswith("#") else shlex.split(line)
    except ValueError:
        raise click.UsageError("A quotation mark is unclosed. Put text in double quotes.") from None


def _typed(session: Session) -> Iterator[str]:
    with suppress(ImportError):
        import readline  # noqa: F401 (gives `input` its history and editing keys)
    session.job.say("Type help for the commands.")
    while True:
        try:
            yield input(f"({session.run.id}) ")
        except KeyboardInterrupt:
            click.echo(err=True)
        except EOFError:
            click.echo(err=True)
            return
