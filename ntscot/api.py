"""From articles to a timeline in one call."""

import asyncio
import threading
from typing import Any

from ntscot.domain.articles import Articles
from ntscot.domain.errors import InputError
from ntscot.domain.estimate import Estimate
from ntscot.domain.run import Deletion
from ntscot.domain.settings import Settings
from ntscot.domain.timeline import Timeline
from ntscot.models.chat import LanguageModel
from ntscot.runs.debugger import Debugger, Nodes, as_breakpoints
from ntscot.runs.runner import Runner
from ntscot.store import RunStore


def summarize(
    articles: Articles,
    topic: str,
    *,
    llm: LanguageModel | None = None,
    settings: Settings | None = None,
    run_id: str | None = None,
    **options: Any,
) -> Timeline:
    """Make a timeline, as a stored run that can be resumed.

    `options` are fields of `Settings`, such as `mode="extractive"` or `dates=10`, and also
    `embeddings` (a name or a LangChain object), `store` and `on_event`.
    """
    runner = _runner(llm, options)
    return runner.start(articles, topic, (settings or Settings()).changed(**options), run_id)


async def asummarize(articles: Articles, topic: str, **arguments: Any) -> Timeline:
    """`summarize` without blocking the event loop. Cancelling leaves a run that can be resumed."""
    stop = threading.Event()
    try:
        return await asyncio.to_thread(summarize, articles, topic, stop=stop, **arguments)
    finally:
        stop.set()


def resume(run_id: str, *, llm: LanguageModel | None = None, **options: Any) -> Timeline:
    """Finish a stored run, or give its timeline again. `options` may name another model."""
    return _runner(llm, options).resume(run_id, **options)


def update(
    run_id: str, articles: Articles, *, llm: LanguageModel | None = None, **options: Any
) -> Timeline:
    """Add articles to a stored run. The timeline's `changes` say what they did to it."""
    return _runner(llm, options).update(run_id, articles, **options)


def estimate(
    articles: Articles,
    topic: str,
    *,
    llm: LanguageModel | None = None,
    settings: Settings | None = None,
    **options: Any,
) -> Estimate:
    """The calls and tokens that `summarize` would need. No model is loaded or called."""
    runner = _runner(llm, options)
    return runner.estimate(articles, topic, (settings or Settings()).changed(**options))


def debug(
    articles: Articles,
    topic: str,
    *,
    break_before: Nodes = (),
    break_after: Nodes = (),
    llm: LanguageModel | None = None,
    settings: Settings | None = None,
    run_id: str | None = None,
    **options: Any,
) -> Debugger:
    """A stored run as `summarize` makes one, paused at its first breakpoint or before it starts."""
    runner, breakpoints = _runner(llm, options), as_breakpoints(break_before, break_after)
    settings = (settings or Settings()).changed(**options)
    run = runner.prepare(articles, topic, settings, run_id)
    return Debugger(runner, run.id).begin(breakpoints)


def open_run(run_id: str, *, llm: LanguageModel | None = None, **objects: Any) -> Debugger:
    """Any stored run, finished or not. `objects` are `embeddings`, `store` and `on_event`."""
    runner = _runner(llm, objects)
    if objects:
        raise InputError(f"open_run takes no {min(objects)}. To change a setting, fork the run.")
    return Debugger(runner, run_id)


def delete(run_id: str, *, store: RunStore | None = None) -> Deletion:
    """Delete a run, with the articles and replies that no other run uses."""
    return Runner(store or RunStore()).delete(run_id)


def _runner(llm: LanguageModel | None, options: dict[str, Any]) -> Runner:
    """Takes the Python objects out of `options`, and leaves the settings."""
    names = ["on_event", "stop"]
    if not isinstance(options.get("embeddings"), str):
        names.append("embeddings")
    objects = {name: options.pop(name) for name in names if name in options}
    return Runner(options.pop("store", None) or RunStore(), llm, **objects)
