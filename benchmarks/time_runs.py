"""Time one timeline through each interface, stage by stage, and count its tokens.

    python benchmarks/time_runs.py ARTICLES --topic TEXT [--mode MODE] [--model NAME] [--via cli]

Each interface gets a new process and an empty store, so that nothing is reused. The command line's
time includes starting Python. The library's and the server's start once ntscot is imported. The
server is LangServe's stream route, on loopback, and the articles are in the request.
"""

import argparse
import json
import os
import resource
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import Any

from stages import RUN, print_stages

import ntscot
import ntscot.graph.wiring  # so that the import is not timed
from ntscot import RunStore, Settings, Timeline

Mark = Callable[[str], None]


def via_cli(path: Path, topic: str, settings: dict[str, Any], mark: Mark) -> Timeline:
    options = [f"--keyword={word}" for word in settings.pop("keywords", [])]
    options += ["--flash-attention"] if settings.pop("flash_attention", False) else []
    options += [f"--{name}={value}" for name, value in settings.items()]
    command = [sys.executable, "-m", "ntscot", "run", str(path), f"--topic={topic}", *options]
    with tempfile.TemporaryFile() as output:
        mark("start")
        with subprocess.Popen(
            [*command, "--format=json", f"--run-id={RUN}"], stdout=output, stderr=subprocess.PIPE
        ) as process:
            for last in process.stderr:
                mark("draft" if last.startswith(b"Draft") else "")
        if process.returncode:
            sys.exit(last.decode())
        output.seek(0)
        return Timeline.model_validate_json(output.read())


def via_library(path: Path, topic: str, settings: dict[str, Any], mark: Mark) -> Timeline:
    mark("start")
    articles = ntscot.read_articles(path)
    return ntscot.summarize(
        articles, topic, run_id=RUN, on_event=lambda event: mark(event.event), **settings
    )


def via_server(path: Path, topic: str, settings: dict[str, Any], mark: Mark) -> Timeline:
    import httpx

    from ntscot.server.listening import address_of, listener, serve

    articles = [article.model_dump(mode="json") for article in ntscot.read_articles(path)]
    app, socket = ntscot.create_app(settings=Settings(**settings)), listener("127.0.0.1", 0, False)
    threading.Thread(target=serve, args=(app, socket), daemon=True).start()
    url, body = f"{address_of(socket)}/timeline/stream", {"articles": articles, "topic": topic}
    mark("start")
    with httpx.stream("POST", url, json={"input": body}, timeout=None, trust_env=False) as response:
        for line in response.raise_for_status().iter_lines():
            if line.startswith("data: "):
                chunk = json.loads(line.removeprefix("data: "))
                mark("draft" if chunk.get("draft") else "")
    return Timeline.model_validate(chunk)


INTERFACES = {"cli": via_cli, "library": via_library, "server": via_server}


def measure(name: str, path: Path, topic: str, settings: dict[str, Any]) -> None:
    marks: dict[str, float] = {}
    with tempfile.TemporaryDirectory() as folder:
        os.environ["NTSCOT_HOME"] = folder
        timeline = INTERFACES[name](
            path, topic, settings, lambda what: marks.setdefault(what, time.perf_counter())
        )
        seconds = time.perf_counter() - marks["start"]
        process = resource.RUSAGE_CHILDREN if name == "cli" else resource.RUSAGE_SELF
        peak = resource.getrusage(process).ru_maxrss / (1e6 if sys.platform == "darwin" else 976.6)
        store, usage = RunStore(), timeline.usage
        articles = store.database.column("SELECT count(*) FROM corpora")[0]
        sentences = sum(len(entry.sentences) for entry in timeline.entries)
        print(
            f"{name}: {articles:,} articles ({sum(timeline.coverage.values()):,} independent and "
            f"on the topic), {seconds:.1f} s, {articles / seconds:,.0f} articles/s, {peak:,.0f} MB"
            + (f", draft after {marks['draft'] - marks['start']:.1f} s" if "draft" in marks else "")
            + f"\n  {sentences} sentences, {usage.uncached_tokens / max(1, sentences):,.0f} "
            f"uncached tokens each; {usage}; set aside {timeline.set_aside}"
        )
        print_stages(store, timeline.run_id)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("articles", type=Path)
    parser.add_argument("--topic", required=True)
    parser.add_argument("--via", action="append", choices=INTERFACES)
    parser.add_argument("--keyword", dest="keywords", action="append")
    parser.add_argument("--flash-attention", action="store_true")
    for option in ("--mode", "--model", "--dates"):
        parser.add_argument(option)
    given = {name: value for name, value in vars(parser.parse_args()).items() if value}
    path, topic = given.pop("articles"), given.pop("topic")
    for name in given.pop("via", INTERFACES):
        with ProcessPoolExecutor(1, get_context("spawn")) as process:
            process.submit(measure, name, path, topic, given).result()


if __name__ == "__main__":
    main()
