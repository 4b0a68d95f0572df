"""`ntscot serve` on loopback, under load and under kills.

    python benchmarks/serving.py load [--clients 50] [--requests 1000] [--postgres]
    python benchmarks/serving.py kills [--kills 20] [--postgres]

`load` sends extractive requests for the sample, each with a bridge of another name, and compares
each answer with the library's. `kills` runs paper mode against the tests' scripted model, kills the
server at a random moment of each run, and has a new server resume it.
"""

import argparse
import asyncio
import json
import os
import random
import statistics
import sys
import tempfile
import time
from collections import Counter
from contextlib import ExitStack
from itertools import product
from pathlib import Path
from typing import Any

import httpx
import psutil

import ntscot

sys.path.append(str(Path(__file__).parent.parent / "tests"))
from model_server import ModelServer
from servers import PREVIEW, ChromaServer, Postgres, Served

PLAIN = "from ntscot.cli.main import main; main()"


def distinct_requests(count: int) -> list[dict[str, Any]]:
    names = ("O" + "".join(letters) + "rel" for letters in product("bdfgklmnpstv", repeat=4))
    text = json.dumps(PREVIEW)
    return [
        json.loads(text.replace("Ostrel", name)) | {"dates": 3 + n % 10}
        for n, name in zip(range(count), names, strict=False)
    ]


def is_right(request: dict[str, Any], response: httpx.Response, store: ntscot.RunStore) -> bool:
    expected = ntscot.summarize(**request, store=store).model_dump(mode="json")
    output = response.json().get("output", {})
    return bool(output.get("entries")) and output == expected | {"run_id": output["run_id"]}


def load(arguments: argparse.Namespace) -> None:
    requests = distinct_requests(arguments.requests)
    waiting, answers = iter(enumerate(requests)), dict[int, httpx.Response]()
    megabytes: list[float] = []

    async def client(served: Served) -> None:
        async with httpx.AsyncClient(base_url=served.url, timeout=600, verify=False) as http:
            for number, request in waiting:
                answers[number] = await http.post("/timeline/invoke", json={"input": request})
                megabytes.append(psutil.Process(served.process.pid).memory_info().rss / 1e6)

    async def clients(served: Served) -> None:
        await asyncio.gather(*(client(served) for _ in range(arguments.clients)))

    with Served("--mode", "extractive", code=PLAIN) as served:
        began = time.perf_counter()
        asyncio.run(clients(served))
        seconds = time.perf_counter() - began
    waits = statistics.quantiles((one.elapsed.total_seconds() for one in answers.values()), n=100)
    print(
        f"{len(requests):,} requests from {arguments.clients} clients in {seconds:.1f} s: "
        f"{len(requests) / seconds:.1f}/s, median {waits[49]:.2f} s, 99% within {waits[98]:.2f} s"
    )
    tenth = len(megabytes) // 10
    peaks = (max(megabytes[n * tenth : (n + 1) * tenth]) for n in range(10))
    print("Peak MB in each tenth:", *map(round, peaks))
    print("Statuses:", dict(Counter(one.status_code for one in answers.values())))
    with tempfile.TemporaryDirectory() as folder:
        store = ntscot.RunStore(folder)
        right = sum(is_right(requests[n], answer, store) for n, answer in answers.items())
    print(f"{right:,} answers are the same as the library's.")


def kills(arguments: argparse.Namespace) -> None:
    chance, options = random.Random(7), {"mode": "paper", "wording": "condensed"}
    with ModelServer(latency=0.01) as model:
        with Served(*model.options) as served:
            began = time.perf_counter()
            expected = served.entries(run_id := served.start(**options))
            seconds, calls = time.perf_counter() - began, len(model.bodies)
            served.delete(f"/runs/{run_id}")
        same, repeated, places = 0, list[int](), Counter[str]()
        while len(repeated) < arguments.kills:
            model.bodies.clear()
            with Served(*model.options) as served:
                run_id = served.start(**options)
                time.sleep(chance.uniform(0, seconds))
            with Served(*model.options) as served:
                # A kill that came after the end does not count.
                if served.poll(run_id)["status"] != "finished":
                    places[ntscot.open_run(run_id).next or "the end"] += 1
                    same += served.resumed(run_id) == expected
                    repeated.append(len(model.bodies) - calls)
                served.delete(f"/runs/{run_id}")  # or the next run would find its replies
    print(f"{same} of {len(repeated)} killed runs resumed to the same timeline.")
    print(f"Calls repeated: at most {max(repeated)} of {calls}. Killed before: {dict(places)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=["load", "kills"])
    parser.add_argument("--clients", type=int, default=50)
    parser.add_argument("--requests", type=int, default=1000)
    parser.add_argument("--kills", type=int, default=20)
    parser.add_argument("--postgres", action="store_true", help="Start Postgres and Chroma.")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, ExitStack() as servers:
        os.environ |= {"NTSCOT_HOME": folder, "NTSCOT_DATABASE_URL": "", "NTSCOT_CHROMA_URL": ""}
        if arguments.postgres:
            os.environ["NTSCOT_DATABASE_URL"] = servers.enter_context(Postgres()).new_database()
            os.environ["NTSCOT_CHROMA_URL"] = servers.enter_context(ChromaServer(folder)).url
        {"load": load, "kills": kills}[arguments.measure](arguments)


if __name__ == "__main__":
    main()
