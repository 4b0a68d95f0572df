"""What paper mode costs apart from its model, which is the tests' scripted one here.

    python benchmarks/paper_overhead.py throughput ARTICLES --topic TEXT [--latency 1]
    python benchmarks/paper_overhead.py bookkeeping ARTICLES --topic TEXT [--sizes 1000 10000]

`throughput` calls a server of fixed latency, one request at a time and then 32, and times whole
runs with the real embedding and entailment models, once those are loaded. `bookkeeping` has
instant stand-ins for all three models, and resizes the corpus as make_corpus.py does.
"""

import argparse
import sys
import tempfile
import time
from importlib import import_module
from multiprocessing import Process
from pathlib import Path
from typing import Any

from make_corpus import resized
from stages import RUN, print_stages

import ntscot
from ntscot.models import entailment
from ntscot.models.embeddings import SentenceEmbeddings

sys.path.append(str(Path(__file__).parent.parent / "tests"))
from conftest import ScriptedModel, WordEmbeddings
from model_server import ModelServer


def calls_a_second(articles: list[ntscot.Article], topic: str, **options: Any) -> float:
    with tempfile.TemporaryDirectory() as folder:
        store, began = ntscot.RunStore(folder), time.perf_counter()
        timeline = ntscot.summarize(
            articles, topic, mode="paper", store=store, run_id=RUN, **options
        )
        seconds, calls = time.perf_counter() - began, timeline.usage.llm_calls
        print(
            f"{len(articles):,} articles: {seconds:.1f} s, {calls:,} calls, {calls / seconds:.2f}/s"
        )
        print_stages(store)
    return calls / seconds


def throughput(articles: list[ntscot.Article], arguments: argparse.Namespace) -> None:
    # In a process of its own, as a real server would be.
    server = ModelServer(latency=arguments.latency)
    Process(target=server.serve_forever, daemon=True).start()
    options = {"base_url": server.url, "model": "scripted"}
    with tempfile.TemporaryDirectory() as folder:
        store, settings = ntscot.RunStore(folder), ntscot.Settings()
        SentenceEmbeddings(settings.embeddings, store).embed_query("Loaded.")
        entailment.entailment(settings.entailment, "Loaded.", "Loaded.")
    for module in ("ntscot.graph.wiring", "langchain_openai", "chromadb"):
        import_module(module)
    rates = {}
    for concurrency in arguments.concurrency:
        print(f"{concurrency} in flight, ", end="")
        rates[concurrency] = calls_a_second(
            articles, arguments.topic, concurrency=concurrency, **options
        )
    print(f"Ratio: {rates[max(rates)] / rates[min(rates)]:.1f}")


def bookkeeping(articles: list[ntscot.Article], arguments: argparse.Namespace) -> None:
    entailment.entailment = lambda name, premise, claim: 1
    for size in arguments.sizes:
        models = {"llm": ScriptedModel(), "embeddings": WordEmbeddings()}
        calls_a_second(list(resized(articles, size, arguments.apart)), arguments.topic, **models)


def main() -> None:
    measures = {"throughput": throughput, "bookkeeping": bookkeeping}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=measures)
    parser.add_argument("articles")
    parser.add_argument("--topic", required=True)
    parser.add_argument("--latency", type=float, default=1, help="seconds for each request")
    parser.add_argument("--concurrency", type=int, nargs="+", default=[32, 1])
    parser.add_argument("--sizes", type=int, nargs="+", default=[1000, 10000])
    parser.add_argument("--apart", type=int, default=28, help="days between repeats")
    arguments = parser.parse_args()
    measures[arguments.measure](ntscot.read_articles(arguments.articles), arguments)


if __name__ == "__main__":
    main()
