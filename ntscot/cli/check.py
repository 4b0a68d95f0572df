"""`ntscot check`."""

from typing import Any

import click

from ntscot.cli.options import inputs_argument, reading_options, text_or_json


@click.command()
@inputs_argument
@reading_options
@text_or_json
def check(inputs: tuple[str, ...], format_name: str, reading: dict[str, Any]) -> None:
    """Show how each record of the inputs is read, with no model."""
    from ntscot.cli.job import Job
    from ntscot.readers.reading import require_usable
    from ntscot.readers.records import ReadingOptions
    from ntscot.render.account import account_as_document, account_as_text
    from ntscot.render.json import printable_json

    with Job(inputs=inputs) as job:
        account = job.account(options := ReadingOptions(**reading))
        is_json = format_name == "json"
        job.print(
            printable_json(account_as_document(account)) if is_json else account_as_text(account)
        )
        require_usable(account, options)
