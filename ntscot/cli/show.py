"""`ntscot show`: a run's steps, and its state after any of them."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import click

from ntscot.cli.options import run_argument, text_or_json

if TYPE_CHECKING:
    from ntscot.runs.debugger import Debugger

what_argument = click.argument("what", metavar="[STEP] [PART [NUMBER]]", nargs=-1)


@click.command()
@run_argument
@what_argument
@text_or_json
def show(run_id: str, what: tuple[str, ...], format_name: str) -> None:
    """List a run's steps, or show its state after one.

    STEP is a number or a node's name, and by default the latest. PART is one of settings, articles,
    shortlist, passages (with their elements and summaries), pairs, clusters, dates, drafts, chunks,
    entries and calls (with their exact prompts and raw replies). NUMBER shows one item in full.
    """
    from ntscot.cli.job import Job
    from ntscot.runs.debugger import Debugger

    with Job() as job:
        job.print(shown(Debugger(job.runner(), run_id), what, format_name))


def shown(run: Debugger, what: Sequence[str], format_name: str) -> str:
    from ntscot.domain.steps import NODES
    from ntscot.render.json import printable_json
    from ntscot.render.state import parts_as_data

    words = [word.lower().replace("-", "_") for word in what]
    is_a_step = words and (words[0].isdecimal() or words[0] in {*NODES, "edit", "update"})
    at = words.pop(0) if is_a_step else None
    part = words.pop(0) if words else None
    number = int(words.pop()) if words and words[-1].isdecimal() else None
    if words:
        raise click.UsageError(
            f"Give a step, a part and a number, in that order, not {words[0]!r}."
        )
    if format_name == "text":
        return run.show(part, number, at=at)
    if at or part:
        return printable_json(parts_as_data(run.view(at), part, number))
    record, review = run.record, run.review
    return printable_json(
        {
            "run_id": record.id,
            **record.model_dump(
                mode="json", include={"topic", "status", "breakpoints", "forked_from"}
            ),
            "next": run.next,
            "review": review and review.model_dump(mode="json"),
            "steps": [step.model_dump() for step in run.steps()],
        }
    )
