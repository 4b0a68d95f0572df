"""The commands and their options. Anything slow to import waits until a command runs."""

import gc
import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ntscot.cli.check import check
from ntscot.cli.debug import debug
from ntscot.cli.delete import delete
from ntscot.cli.evaluate import evaluate
from ntscot.cli.fork import compare, fork
from ntscot.cli.options import (
    day_options,
    input_options,
    method_options,
    model_options,
    output_options,
    run_argument,
    run_id_option,
    text_or_json,
    timeline_options,
)
from ntscot.cli.prompts import prompts
from ntscot.cli.serve import serve
from ntscot.cli.show import show
from ntscot.cli.why import why

if TYPE_CHECKING:
    from datetime import date


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="ntscot")
def main() -> None:
    """Turn news articles into a dated timeline in which every sentence cites its source."""
    # A run makes millions of objects and few cycles. By default, looking for them takes a tenth.
    gc.set_threshold(100_000)


for command in (check, compare, debug, delete, evaluate, fork, prompts, serve, show, why):
    main.add_command(command)


@main.command()
@click.option("--topic", required=True, help="What the timeline is about.")
@timeline_options
@method_options
@input_options
@run_id_option
@model_options
@output_options
def run(
    inputs: tuple[str, ...],
    topic: str,
    reading: dict[str, Any],
    dry_run: bool,
    new_id: str | None,
    format_name: str | None,
    output: Path | None,
    **options: Any,
) -> None:
    """Make a timeline from files, folders, globs, ZIP archives or standard input (-)."""
    from ntscot.cli.job import Job
    from ntscot.domain.settings import Settings

    with Job(format_name, output, inputs) as job:
        settings = Settings().changed(**options)
        articles, runner = job.read(reading), job.runner()
        if dry_run:
            job.deliver_estimate(runner.estimate(articles, topic, settings))
        else:
            job.deliver(runner.start(articles, topic, settings, new_id))


@main.command()
@run_argument
@input_options
@model_options
@output_options
def update(
    run_id: str,
    inputs: tuple[str, ...],
    reading: dict[str, Any],
    dry_run: bool,
    format_name: str | None,
    output: Path | None,
    **changes: Any,
) -> None:
    """Add articles to a run, and show the entries that they add, change and drop."""
    from ntscot.cli.job import Job

    with Job(format_name, output, inputs) as job:
        articles, runner = job.read(reading), job.runner()
        if dry_run:
            job.deliver_estimate(runner.estimate_update(run_id, articles, **changes))
        else:
            job.deliver(runner.update(run_id, articles, **changes))


@main.command()
@run_argument
@model_options
@output_options
def resume(run_id: str, format_name: str | None, output: Path | None, **changes: Any) -> None:
    """Finish a paused or interrupted run, or print a finished one again."""
    from ntscot.cli.job import Job

    with Job(format_name, output) as job:
        job.deliver(job.runner().resume(run_id, **changes))


@main.command()
@run_argument
@day_options
@output_options
def approve(
    run_id: str, format_name: str | None, output: Path | None, **days: tuple[date, ...]
) -> None:
    """Approve the dates of a run that has paused for review, and finish it."""
    from ntscot.cli.job import Job
    from ntscot.domain.review import Verdict

    with Job(format_name, output) as job:
        runner = job.runner()
        runner.approve(run_id, Verdict.model_validate(days))
        job.deliver(runner.resume(run_id))


@main.command()
@text_or_json
def runs(format_name: str) -> None:
    """List the stored runs, newest first."""
    from ntscot.cli.job import Job
    from ntscot.render.common import one_line
    from ntscot.store import RunStore

    with Job():
        rows = [
            {
                "run_id": run.id,
                "created": f"{run.created.astimezone():%Y-%m-%d %H:%M}",
                "status": run.status,
                "mode": run.settings.mode,
                "fork_of": run.forked_from.run_id if run.forked_from else "",
                "topic": one_line(run.topic),
            }
            for run in RunStore().runs()
        ]
    if format_name == "json":
        click.echo(json.dumps(rows, indent=2))
    elif not rows:
        click.echo("No runs yet.", err=True)
    else:
        table = [{name: name.upper().replace("_", " ") for name in rows[0]}, *rows]
        widths = {name: max(len(row[name]) for row in table) for name in rows[0]}
        for row in table:
            click.echo("  ".join(row[name].ljust(widths[name]) for name in row).rstrip())
