"""Time debugging and composing, apart from any model.

    python benchmarks/time_debugging.py ARTICLES --topic TEXT [--keyword WORD] [--mode MODE]

A mode that needs models gets the tests' instant stand-ins, and so is not timed on the command
line. Every way of calling the graph gets a new graph, and must give the stored run's entries.
"""

import argparse
import asyncio
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypedDict

from langchain_core.runnables import RunnableLambda
from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.graph import START, StateGraph

import ntscot
from ntscot.models import entailment

sys.path.append(str(Path(__file__).parent.parent / "tests"))
from conftest import ScriptedModel, WordEmbeddings


class Desk(TypedDict):
    corpus_id: str
    topic: str
    timeline: ntscot.Timeline


def timed(label: str, work: Callable[[], Any]) -> Any:
    began = time.perf_counter()
    result = work()
    print(f"  {label:36}{time.perf_counter() - began:8.2f} s", flush=True)
    return result


def in_python(articles: list[ntscot.Article], topic: str, **given: Any) -> ntscot.Timeline:
    run = ntscot.debug(articles, topic, **given)
    timed("every step, one by one", lambda: run.step(1000))
    timeline, taken = run.finish(), len(run.steps())
    print(f"  the store: {(ntscot.RunStore().home / 'store.sqlite').stat().st_size / 1e6:.0f} MB")
    timed("show", run.show)
    timed("show passages", lambda: run.show("passages"))
    passage = run.state().drafts[0].cluster.members[0]
    edits = {
        "summaries": {passage: "It happened."},
        "drop": timeline.entries[-1].date,
        "alpha": 0.7,
    }
    for name, value in edits.items():
        fork = timed(f"fork {name}", lambda edit={name: value}: run.fork(**edit).step(1000))
        calls = [step.usage.llm_calls for step in fork.steps()]
        print(f"    {sum(calls[taken:])} calls after the original's {sum(calls[:taken])}")
        fork.delete()
    timed("delete", run.delete)
    return timeline


def on_the_command_line(path: str, topic: str, settings: ntscot.Settings) -> None:
    start = [path, "--topic", topic, *(f"--keyword={word}" for word in settings.keywords)]
    for label, arguments in {
        "debug, to rank_dates": ["debug", *start, "--mode=extractive", "--run-id=a", "-c", "s 3"],
        "debug, one step more": ["debug", "a", "-c", "step"],
        "resume": ["resume", "a"],
        "show": ["show", "a"],
        "show passages": ["show", "a", "passages"],
        "fork --summary": ["fork", "a", "--summary", "0", "It happened.", "--run-id=b"],
        "compare": ["compare", "a", "b"],
        "delete": ["delete", "a", "b"],
    }.items():
        command = [sys.executable, "-m", "ntscot", *arguments]
        timed(
            label, lambda command=command: subprocess.run(command, check=True, capture_output=True)
        )


def composed(articles: list[ntscot.Article], topic: str, expected: object, **given: Any) -> None:
    request, thread = {"articles": articles, "topic": topic}, {"configurable": {"thread_id": "t"}}
    file = ntscot.RunStore().home / "own.sqlite"

    async def last_event(graph: Any) -> Any:
        async for event in graph.astream_events(request):
            last = event
        return last["data"]["output"]

    def in_a_parent(graph: Any) -> Any:
        desk = StateGraph(Desk).add_node("ntscot", graph).add_edge(START, "ntscot")
        state = {"corpus_id": ntscot.RunStore().save_corpus(articles), "topic": topic}
        return desk.compile(saver).invoke(state, {"configurable": {"thread_id": "parent"}})

    def as_a_tool(graph: Any) -> Any:
        call = {"type": "tool_call", "id": "1", "name": "news_timeline", "args": {"topic": topic}}
        return {"timeline": ntscot.as_tool(articles, **given).invoke(call).artifact}

    with SqliteSaver.from_conn_string(str(file)) as saver:
        for label, call in {
            "invoke, with a checkpointer": lambda g: g.copy({"checkpointer": saver}).invoke(
                request, thread
            ),
            "batch of two": lambda graph: graph.batch([request, request])[1],
            "astream_events": lambda graph: asyncio.run(last_event(graph)),
            "a pipe": lambda graph: (RunnableLambda(lambda _: request) | graph).invoke(None),
            "a parent graph": in_a_parent,
            "as_tool": as_a_tool,
        }.items():
            output = timed(label, lambda call=call: call(ntscot.build_graph(**given)))
            assert output["timeline"].entries == expected
    print(f"  the checkpoints of invoke and the parent: {file.stat().st_size / 1e6:.1f} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("articles")
    parser.add_argument("--topic", required=True)
    parser.add_argument("--keyword", action="append", default=[])
    parser.add_argument("--mode", default="extractive")
    arguments = parser.parse_args()
    settings = ntscot.Settings(mode=arguments.mode, keywords=arguments.keyword)
    articles = ntscot.read_articles(arguments.articles)
    entailment.entailment = lambda name, premise, claim: 1
    given = {"settings": settings, "llm": ScriptedModel(), "embeddings": WordEmbeddings()}
    with tempfile.TemporaryDirectory() as folder:
        os.environ["NTSCOT_HOME"] = folder
        print(f"{len(articles):,} articles, in Python")
        timeline = in_python(articles, arguments.topic, **given)
        if not settings.uses_model:
            print("On the command line")
            on_the_command_line(arguments.articles, arguments.topic, settings)
        print("As a graph")
        composed(articles, arguments.topic, timeline.entries, **given)


if __name__ == "__main__":
    main()
