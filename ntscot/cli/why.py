"""`ntscot why`: any day of a stored run, explained."""

from datetime import date

import click

from ntscot.cli.options import DAY, run_argument, text_or_json


@click.command()
@run_argument
@click.argument("day", type=DAY)
@click.option("--all", "in_full", is_flag=True, help="List every mention, not only the first ten.")
@text_or_json
def why(run_id: str, day: date, in_full: bool, format_name: str) -> None:
    """Explain why DAY (YYYY-MM-DD) is in a run's timeline, or is not."""
    from ntscot.cli.job import Job
    from ntscot.render.explanation import explanation_as_text
    from ntscot.render.json import printable_json

    with Job() as job:
        explanation = job.runner().explain(run_id, day)
        if format_name == "json":
            job.print(printable_json(explanation.model_dump(mode="json")))
        else:
            job.print(explanation_as_text(explanation, in_full))
