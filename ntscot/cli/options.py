"""Options that several commands share."""

from collections.abc import Callable
from datetime import date, datetime
from functools import wraps
from pathlib import Path
from typing import Any

import click

from ntscot.domain.variants import VARIANTS

Command = Callable[..., None]
Decorator = Callable[[Command], Command]


class _Day(click.ParamType[date]):
    name = "YYYY-MM-DD"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> date:
        try:
            return datetime.strptime(value, "%Y-%m-%d").date()
        except ValueError:
            self.fail(f"{value!r} is not a day written as YYYY-MM-DD.", param, ctx)


DAY = _Day()


def _prompts_in(ctx: click.Context, param: click.Parameter, path: Path | None) -> object:
    if path is None:
        return None
    from ntscot.domain.errors import InputError
    from ntscot.readers.prompts import read_prompts
    from ntscot.render.common import one_line

    try:
        return read_prompts(path)
    except InputError as error:
        raise click.BadParameter(one_line(str(error))) from None


def together(*options: Decorator) -> Decorator:
    def decorate(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


run_argument = click.argument("run_id", metavar="RUN")
run_id_option = click.option(
    "--run-id", "new_id", help="A name for the new run.  [default: random]"
)
text_or_json = click.option(
    "--format", "format_name", type=click.Choice(["text", "json"]), default="text"
)
inputs_argument = click.argument("inputs", metavar="INPUT...", nargs=-1, required=True)
dry_run_option = click.option(
    "--dry-run", is_flag=True, help="Only estimate the model's calls and tokens."
)


def reading_options(command: Command) -> Command:
    """The command gets them together, as `reading`."""

    @wraps(command)
    def with_reading(**options: Any) -> None:
        names = "date_order", "date_column", "title_column", "text_column", "strict"
        reading = {name: value for name in names if (value := options.pop(name))}
        command(reading=reading, **options)

    return together(
        click.option(
            "--date-order",
            type=click.Choice(["day-first", "month-first"]),
            help="For dates such as 03/04/2020, where their column does not settle it.",
        ),
        click.option("--date-column", metavar="NAME", help="The date of publication."),
        click.option("--title-column", metavar="NAME", help="The headline."),
        click.option("--text-column", metavar="NAME", help="The article's text."),
        click.option("--strict", is_flag=True, help="Stop if any record or file is skipped."),
    )(with_reading)


input_options = together(inputs_argument, reading_options, dry_run_option)

timeline_options = together(
    click.option(
        "--keyword",
        "keywords",
        multiple=True,
        callback=lambda ctx, param, words: words or None,
        help="Repeatable.  [default: from the topic]",
    ),
    click.option("--dates", type=int, help="How many dates.  [default: 15]"),
    click.option("--sentences", type=int, help="Sentences for each date.  [default: 1]"),
    click.option("--from", "start", type=DAY, help="The first day allowed."),
    click.option("--to", "end", type=DAY, help="The last day allowed."),
    click.option(
        "--review/--no-review",
        default=None,
        help="Pause for approval of the dates before Causal-CoT.  [default: off]",
    ),
)

day_options = together(
    click.option("--pin", type=DAY, multiple=True, help="Keep this day in. Repeatable."),
    click.option("--drop", type=DAY, multiple=True, help="Leave this day out. Repeatable."),
)

method_options = together(
    click.option(
        "--mode", type=click.Choice(["focused", "paper", "extractive"]), help="[default: focused]"
    ),
    click.option(
        "--wording",
        type=click.Choice(["grounded", "condensed", "generated"]),
        help="[default: grounded; in paper mode, generated]",
    ),
    click.option(
        "--variant",
        type=click.Choice(list(VARIANTS)),
        metavar="NAME",
        help=f"One of the paper's comparisons, in paper mode by default: {', '.join(VARIANTS)}.",
    ),
    click.option(
        "--spare-days",
        type=float,
        help="Share of extra days that the model weighs.  [default: 0]",
    ),
    click.option("--depth", type=int, help="Passages read for each date."),
    click.option(
        "--alpha", type=float, help="Weight of saliency against prominence.  [default: 0.5]"
    ),
    click.option("--chunk-size", type=int, help="Summaries merged at once (M_B).  [default: 20]"),
    click.option("--embeddings", metavar="NAME", help="A sentence-transformers model."),
    click.option(
        "--entailment", metavar="NAME", help="The model that checks model-written sentences."
    ),
    click.option(
        "--prompts",
        type=click.Path(dir_okay=False, path_type=Path),
        callback=_prompts_in,
        help="Your own prompts, in the TOML that `ntscot prompts` prints.",
    ),
)

model_options = together(
    click.option(
        "--model",
        help="A GGUF file, a hub name, vllm:NAME, provider:name or a server's name.",
    ),
    click.option("--base-url", metavar="URL", help="An OpenAI-compatible server, such as vLLM."),
    click.option("--concurrency", type=int, help="Requests in flight to a server.  [default: 8]"),
    click.option("--timeout", type=float, help="Seconds for one request.  [default: 600]"),
    click.option("--retries", type=int, help="After a server's passing fault.  [default: 4]"),
    click.option("--context-tokens", type=int, help="The model's context length."),
    click.option("--reply-tokens", type=int, help="The longest reply.  [default: 400]"),
    click.option(
        "--flash-attention/--no-flash-attention",
        default=None,
        help="Read long passages faster, with replies that may vary.  [default: off]",
    ),
)

output_options = together(
    click.option(
        "--format",
        "format_name",
        type=click.Choice(["text", "json", "markdown", "csv", "html", "timelinejs"]),
        help="[default: by the extension of -o, or text]",
    ),
    click.option(
        "-o",
        "--output",
        type=click.Path(dir_okay=False, writable=True, path_type=Path),
        help="Write to this file, not to standard output.",
    ),
)
