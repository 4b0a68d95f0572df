"""The eval command. Anything slow to import waits until it runs."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ntscot.cli.options import method_options, model_options, text_or_json

if TYPE_CHECKING:
    from ntscot.evaluation.dataset import Topic
    from ntscot.evaluation.report import ScoresByTopic
    from ntscot.evaluation.tasks import Task
    from ntscot.evaluation.timelines import DatedSentences

    Plan = Sequence[tuple[Topic, list[Task]]]

_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)


@click.command("eval")
@click.argument("dataset", type=_FOLDER)
@click.option("--topics", metavar="A,B", help="Only these topics, by their folders' names.")
@click.option(
    "--save",
    type=click.Path(file_okay=False, writable=True, path_type=Path),
    metavar="DIR",
    help="Write the timelines to DIR/<topic>.jsonl.",
)
@click.option(
    "--score", "saved", type=_FOLDER, metavar="DIR", help="Score DIR/<topic>.jsonl; run nothing."
)
@click.option(
    "--margin",
    type=click.IntRange(min=0),
    metavar="DAYS",
    help="Widen each reference's span both ways.  [default: 7 for Entities, otherwise 0]",
)
@click.option(
    "--against",
    type=_FOLDER,
    metavar="DIR",
    help="Also give the paired difference from these saved timelines.",
)
@click.option(
    "--weights",
    type=click.Path(exists=True, path_type=Path),
    help="Ranking weights: a file, or a folder with <topic>.json for each topic.",
)
@click.option(
    "--sweep",
    metavar="NAME[=A,B]",
    help="Score each value of an option: variant, alpha, chunk-size and others.",
)
@click.option(
    "--plot",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Draw the sweep as PNG, SVG or PDF.",
)
@method_options
@model_options
@text_or_json
def evaluate(
    dataset: Path,
    topics: str | None,
    saved: Path | None,
    against: Path | None,
    format_name: str,
    **options: Any,
) -> None:
    """Give AR-1, AR-2 and Date F1 on a benchmark, or on one topic's folder.

    After an interruption, the same command carries on.
    """
    from ntscot.cli.job import Job
    from ntscot.evaluation.dataset import read_dataset
    from ntscot.evaluation.report import as_json, as_table

    given = [name.replace("_", "-") for name, value in options.items() if value is not None]
    if saved and given:
        raise click.UsageError(f"--score makes no timelines, so it takes no --{given[0]}.")
    sweep, picture = options.pop("sweep"), options.pop("plot")
    if picture and sweep is None:
        raise click.UsageError("--plot draws a sweep, so it needs --sweep.")
    if against and sweep is not None:
        raise click.UsageError("--against compares one system, so it takes no --sweep.")
    names = [name.strip() for name in (topics or "").split(",") if name.strip()]
    if topics is not None and not names:
        raise click.UsageError("--topics names no topic.")
    with Job():
        chosen = read_dataset(dataset, names)
        if sweep is not None:
            _sweep(chosen, sweep, picture, format_name, options)
            return
        base = _scores(chosen, (t.saved_timelines(against) for t in chosen)) if against else None
        timelines = (
            (topic.saved_timelines(saved) for topic in chosen)
            if saved
            else _make_timelines(_plan(chosen, **options), options["save"])
        )
        click.echo(
            (as_json if format_name == "json" else as_table)(_scores(chosen, timelines), base)
        )


def _sweep(
    topics: Sequence[Topic],
    text: str,
    picture: Path | None,
    format_name: str,
    options: dict[str, Any],
) -> None:
    from ntscot.evaluation.plot import plot, require_plottable
    from ntscot.evaluation.report import sweep_as_json, sweep_as_table
    from ntscot.evaluation.sweep import parse_sweep

    sweep, save = parse_sweep(text), options["save"]
    if options[sweep.setting] is not None:
        raise click.UsageError(f"--sweep sets {sweep.option}, so it takes no --{sweep.option}.")
    if picture:
        require_plottable(picture)
    each: dict[str, dict[str, Any]] = {v: options | {sweep.setting: v} for v in sweep.values}
    plans = {value: _plan(topics, **given) for value, given in each.items()}
    results = {}
    for value, plan in plans.items():
        click.echo(f"With {sweep.option} {value}:", err=True)
        results[value] = _scores(topics, _make_timelines(plan, save and save / value))
    click.echo((sweep_as_json if format_name == "json" else sweep_as_table)(sweep.option, results))
    if picture:
        plot(sweep.option, results, picture)


def _scores(topics: Sequence[Topic], timelines: Iterable[list[DatedSentences]]) -> ScoresByTopic:
    from ntscot.evaluation.metrics import score

    return {
        topic.name: list(map(score, made, topic.references, strict=False))
        for topic, made in zip(topics, timelines, strict=True)
    }


def _plan(
    topics: Sequence[Topic],
    save: Path | None,
    margin: int | None,
    weights: Path | None,
    **options: Any,
) -> Plan:
    """Whatever can be refused is refused now, not after hours of work."""
    from ntscot.domain.settings import Settings
    from ntscot.evaluation.sweep import require_effect
    from ntscot.evaluation.tasks import tasks_for
    from ntscot.evaluation.weights import read_weights

    settings, plan = Settings().changed(**options), []
    for name, value in (options | {"weights": weights}).items():
        if value is not None:
            require_effect(name.replace("_", "-"), settings)
    for topic in topics:
        topic.article_file()
        own = settings.changed(weights=weights and read_weights(weights, topic.name))
        plan.append((topic, tasks_for(topic, own, margin)))
    return plan


def _make_timelines(plans: Plan, save: Path | None) -> Iterator[list[DatedSentences]]:
    from ntscot.cli.progress import ProgressDisplay
    from ntscot.evaluation.system import System
    from ntscot.evaluation.timelines import write_timelines

    if save:
        _make_folder(save)
    settings, display = plans[0][1][0].settings, ProgressDisplay()
    system = System(display.show_progress if settings.uses_model else None)
    for topic, tasks in plans:
        articles, timelines = topic.articles(), []
        for number, task in enumerate(tasks, 1):
            told = task.settings
            display.say(
                f"{topic.name} {number}/{len(tasks)}: l={told.dates}, k={told.sentences}, "
                f"{told.start} to {told.end}, {len(task.within_span(articles))} articles"
            )
            try:
                timelines.append(system.timeline(task, articles))
            finally:
                display.clear()
        if save:
            write_timelines(topic.file_in(save), timelines)
        yield timelines
    usage = system.usage
    display.say(
        f"{settings.mode.capitalize()} mode. Timelines reused: {system.reused}. "
        f"{usage.llm_calls} model calls: {usage.prompt_tokens:,} prompt tokens "
        f"({usage.cached_prompt_tokens:,} cached), {usage.completion_tokens:,} completion tokens."
    )
    if system.set_aside:
        display.say(f"Warning: set aside {system.set_aside} replies that were invalid twice.")


def _make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise click.ClickException(f"Cannot make {folder}: {error.strerror}") from None
