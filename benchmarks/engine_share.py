"""How much of a run the embedded engine takes by its own clock, and what it computes twice.

    python benchmarks/engine_share.py ARTICLES --topic TEXT [--model NAME]

Loading comes first: the imports, the engine and the embedding model. The run is then repeated.
A prefix that is computed on first use counts as time outside the engine, so run this twice.
"""

import argparse
import json
import tempfile
import time
from collections import defaultdict
from functools import partial
from importlib import import_module
from typing import Any

import openai

import ntscot
from ntscot.models.chat import ChatModel
from ntscot.models.embeddings import SentenceEmbeddings
from ntscot.models.engine import running_engine


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("articles")
    parser.add_argument("--topic", required=True)
    parser.add_argument("--model")
    arguments = parser.parse_args()
    settings = ntscot.Settings(model=arguments.model)
    timings: dict[str, list[dict[str, float]]] = defaultdict(list)

    def note(response: Any) -> None:
        instructions = json.loads(response.request.content)["messages"][0]["content"]
        timings[instructions].append(json.loads(response.read())["timings"])

    with tempfile.TemporaryDirectory() as folder:
        began, store, model = time.perf_counter(), ntscot.RunStore(folder), ChatModel(settings)
        for module in ("ntscot.graph.wiring", "langchain_openai", "chromadb"):
            import_module(module)
        running_engine(model.name, model.context_tokens)
        SentenceEmbeddings(settings.embeddings, store).embed_query("Loaded.")
        print(f"Loading: {time.perf_counter() - began:.1f} s")
        openai.DefaultHttpxClient = partial(
            openai.DefaultHttpxClient, event_hooks={"response": [note]}
        )
        for name in ("Run", "Repeated"):
            timings.clear()
            began = time.perf_counter()
            articles = ntscot.read_articles(arguments.articles)
            usage = ntscot.summarize(
                articles, arguments.topic, settings=settings, store=store
            ).usage
            report(name, time.perf_counter() - began, timings)
            print(f"  {usage}")


def report(name: str, seconds: float, timings: dict[str, list[dict[str, float]]]) -> None:
    calls = [call for some in timings.values() for call in some]
    reading, writing = (sum(c[key] for c in calls) / 1000 for key in ("prompt_ms", "predicted_ms"))
    print(
        f"{name}: {seconds:.1f} s, {(reading + writing) / seconds:.1%} in the engine "
        f"({reading:.1f} s reading, {writing:.1f} s writing)"
    )
    for instructions, some in timings.items():
        cached = ", ".join(str(call["cache_n"]) for call in some)
        print(f"  {instructions[:40]}... cached tokens, call by call: {cached}")


if __name__ == "__main__":
    main()
