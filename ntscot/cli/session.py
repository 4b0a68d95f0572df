"""The commands of `ntscot debug`."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any

import click

from ntscot.cli.fork import compared, fork_options, forked
from ntscot.cli.job import Job
from ntscot.cli.options import day_options, text_or_json
from ntscot.cli.show import show, shown, what_argument
from ntscot.render import FORMATS
from ntscot.render.steps import breakpoints_as_text, standing, step_as_line
from ntscot.runs.debugger import Debugger
from ntscot.runs.runner import Runner

_SHORT = {"s": "step", "n": "step", "next": "step", "c": "continue", "b": "break", "h": "help"}


@dataclass
class Session:
    job: Job
    runner: Runner
    run: Debugger

    def do(self, words: Sequence[str]) -> None:
        name = _SHORT.get(words[0], words[0])
        if name not in _commands.commands:
            raise click.UsageError(f"There is no command {name!r}. Type help for a list.")
        # Not through `main`, which would take Ctrl-C for itself.
        command = _commands.commands[name]
        try:
            with command.make_context(name, list(words[1:]), obj=self) as context:
                command.invoke(context)
        except click.exceptions.Exit:
            return  # it has printed its --help

    def add_breakpoints(self, before: Sequence[str], after: Sequence[str]) -> None:
        now = self.run.record.breakpoints
        self.run.set_breakpoints([*now.before, *before], [*now.after, *after])

    def require_finished(self) -> None:
        if self.run.status != "finished":
            raise click.UsageError(f"Run {self.run.id} has not finished. Type continue.")

    def tell_standing(self, since: int | None = None) -> None:
        steps = self.run.steps()[since:] if since is not None else []
        where = standing(self.run.record, self.run.next, self.run.review)
        self.job.print("\n".join([*map(step_as_line, steps), where]) + "\n")


_commands = click.Group()


@_commands.command()
@click.argument("count", type=click.IntRange(min=1), default=1)
@click.pass_obj
def step(session: Session, count: int) -> None:
    """Run the next node, or the next COUNT."""
    taken = len(session.run.steps())
    session.run.step(count)
    session.tell_standing(taken)


@_commands.command("continue")
@click.pass_obj
def proceed(session: Session) -> None:
    """Run to the next breakpoint, a review or the end."""
    taken = len(session.run.steps())
    session.run.proceed()
    session.tell_standing(taken)


@_commands.command("break")
@click.argument("words", metavar="[before|after] [NODE]...", nargs=-1)
@click.pass_obj
def add_breakpoints(session: Session, words: tuple[str, ...]) -> None:
    """Add breakpoints, by default before their nodes, and list them all."""
    nodes = words[1:] if words[:1] in {("before",), ("after",)} else words
    session.add_breakpoints(*(((), nodes) if words[:1] == ("after",) else (nodes, ())))
    session.job.print(breakpoints_as_text(session.run.record) + "\n")


@_commands.command()
@click.pass_obj
def clear(session: Session) -> None:
    """Remove every breakpoint."""
    session.job.print(breakpoints_as_text(session.run.set_breakpoints().record) + "\n")


@_commands.command("show", help=show.help)
@what_argument
@text_or_json
@click.pass_obj
def show_state(session: Session, what: tuple[str, ...], format_name: str) -> None:
    session.job.print(shown(session.run, what, format_name))


@_commands.command()
@day_options
@click.pass_obj
def approve(session: Session, pin: tuple[date, ...], drop: tuple[date, ...]) -> None:
    """Approve the dates under review."""
    session.run.approve(pin, drop)
    session.tell_standing()


@_commands.command()
@fork_options
@click.pass_obj
def fork(session: Session, /, **options: Any) -> None:
    """Copy the run with edits, and go on in the copy."""
    session.run = forked(session.run, **options)
    session.job.started(session.run.record)
    session.tell_standing()


@_commands.command()
@click.argument("other", metavar="[RUN]", required=False)
@click.pass_obj
def compare(session: Session, other: str | None) -> None:
    """Compare with a finished run, by default the one that this was forked from."""
    session.require_finished()
    original = session.runner.original_of(session.run.record)
    if not (other := other or (original.id if original else None)):
        raise click.UsageError("Name the run to compare with.")
    session.job.print(compared(session.runner, other, session.run.id, "text"))


@_commands.command()
@click.argument("format_name", metavar="[FORMAT]", type=click.Choice(list(FORMATS)), default="text")
@click.pass_obj
def timeline(session: Session, format_name: str) -> None:
    """Print the finished run's timeline."""
    session.require_finished()
    session.job.print(session.run.finish().render(format_name))


@_commands.command("help")
@click.argument("name", metavar="[COMMAND]", required=False)
@click.pass_obj
def explain(session: Session, name: str | None) -> None:
    """List the commands, or explain one."""
    if name:
        session.do([name, "--help"])
        return
    rows = {name: one.get_short_help_str(80) for name, one in _commands.commands.items()}
    rows["quit"] = "Leave. The run stays where it is."
    session.job.print("".join(f"{name:10}{text}\n" for name, text in rows.items()))
