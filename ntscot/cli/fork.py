"""`ntscot fork` and `ntscot compare`."""

import re
from collections import defaultdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ntscot.cli.options import (
    DAY,
    day_options,
    method_options,
    model_options,
    output_options,
    run_argument,
    run_id_option,
    text_or_json,
    timeline_options,
    together,
)
from ntscot.domain.variants import ALL_ELEMENTS

if TYPE_CHECKING:
    from ntscot.runs.debugger import Debugger
    from ntscot.runs.runner import Runner


def _by_passage(ctx: click.Context, param: click.Parameter, given: tuple[Any, ...]) -> object:
    if len({one[:-1] for one in given}) < len(given):
        raise click.BadParameter("it is given twice for one passage.")
    if param.name != "elements":
        return dict(given)
    elements: dict[int, dict[str, str]] = defaultdict(dict)
    for passage, name, words in given:
        elements[passage][name] = words
    return dict(elements)


def _number_lists(ctx: click.Context, param: click.Parameter, given: tuple[str, ...]) -> object:
    if not all(re.fullmatch(r"[0-9, ]*[0-9][0-9, ]*", text) for text in given):
        raise click.BadParameter("give numbers with commas between them, as in 3,4.")
    return [list(map(int, re.findall("[0-9]+", text))) for text in given]


def _passage_option(flag: str, name: str, *types: Any, **described: Any) -> Any:
    return click.option(
        flag, name, type=(int, *types), multiple=True, callback=_by_passage, **described
    )


fork_options = together(
    click.option(
        "--at",
        metavar="STEP",
        help="Fork after this step, by number or node.  [default: the latest]",
    ),
    _passage_option(
        "--element",
        "elements",
        click.Choice(ALL_ELEMENTS),
        str,
        metavar="PASSAGE NAME WORDS",
        help=f"Correct one of a passage's elements: {', '.join(ALL_ELEMENTS)}.",
    ),
    _passage_option(
        "--summary", "summaries", str, metavar="PASSAGE TEXT", help="Write a passage's summary."
    ),
    _passage_option("--day", "days", DAY, metavar="PASSAGE DAY", help="Move a passage's event."),
    click.option(
        "--merge",
        multiple=True,
        callback=_number_lists,
        metavar="A,B",
        help="Merge these clusters.",
    ),
    click.option(
        "--split",
        multiple=True,
        callback=_number_lists,
        metavar="A,B",
        help="Split these passages off their cluster.",
    ),
    day_options,
    timeline_options,
    method_options,
    model_options,
    run_id_option,
)


@click.command()
@run_argument
@fork_options
@output_options
def fork(run_id: str, format_name: str | None, output: Path | None, **options: Any) -> None:
    """Copy a run with edits or other settings, and finish the copy.

    Only what depends on them is worked out again. `ntscot show RUN passages` and
    `ntscot show RUN clusters` give the numbers. Each edit can be repeated.
    """
    from ntscot.cli.job import Job
    from ntscot.runs.debugger import Debugger

    with Job(format_name, output) as job:
        job.deliver(forked(Debugger(job.runner(), run_id), **options).finish())


def forked(run: Debugger, at: str | None, new_id: str | None, **changes: Any) -> Debugger:
    return run.fork(at and at.lower(), run_id=new_id, **changes)


@click.command()
@click.argument("first", metavar="RUN")
@click.argument("second", metavar="OTHER")
@text_or_json
def compare(first: str, second: str, format_name: str) -> None:
    """Compare two finished runs entry by entry: - is from RUN, and + from OTHER."""
    from ntscot.cli.job import Job

    with Job() as job:
        job.print(compared(job.runner(), first, second, format_name))


def compared(runner: Runner, first: str, second: str, format_name: str) -> str:
    from ntscot.render.changes import changes_as_text
    from ntscot.render.common import hanging
    from ntscot.render.json import printable_json
    from ntscot.runs.debugger import Debugger

    changes = Debugger(runner, second).compare(first)
    if format_name == "json":
        return printable_json(changes.model_dump(mode="json"))
    same = [entry for entry in runner.timeline(second).entries if entry.date in changes.unchanged]
    old, new = runner.stored(first), runner.stored(second)
    notes = new.settings.differences_from(old.settings)
    if new.forked_from and new.forked_from.run_id == old.id:
        notes = new.forked_from.notes
    heading = hanging("", f"Run {new.id}: {'; '.join(notes) or 'the same settings'}.")
    return f"{heading}\n{changes_as_text(changes, same)}\n"
