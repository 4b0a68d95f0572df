"""Runs against an OpenAI-compatible server, including ones that are killed."""

import asyncio
import json
import signal
import subprocess
import sys
import threading

import pytest
from conftest import ROOT, SAMPLE, TOPIC, WordEmbeddings, article
from model_server import ModelServer

import ntscot

# The real command line, with quick embeddings in place of a model that takes seconds to load.
COMMAND = """
import conftest, ntscot.nodes.services as services, ntscot.cli.main as cli
services.SentenceEmbeddings = lambda name, store: conftest.WordEmbeddings()
cli.main()
"""


def summarize(articles, server, topic=TOPIC, **options):
    options = {"model": "llama3:8b", "base_url": server.url, **options}
    return ntscot.summarize(articles, topic, embeddings=WordEmbeddings(), **options)


def start(*arguments):
    return subprocess.Popen(
        [sys.executable, "-c", COMMAND, *arguments, "--format", "json"],
        cwd=ROOT / "tests",
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        # A process started in the background inherits an ignored SIGINT.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )


def start_run(server, run_id, model):
    options = ["--base-url", server.url, "--model", model, "--concurrency", "1", "--mode", "paper"]
    options += ["--wording", "condensed"]  # another process would load the real entailment model
    return start("run", str(SAMPLE), "--topic", TOPIC, "--run-id", run_id, *options)


def entries(process):
    output, errors = process.communicate(timeout=120)
    assert process.returncode == 0, errors
    return json.loads(output)["entries"]


def test_requests_are_concurrent_constrained_and_counted(sample, monkeypatch):
    monkeypatch.setenv("NTSCOT_MODEL_API_KEY", "ours")
    with ModelServer(latency=0.1) as server:
        timeline = summarize(sample, server, concurrency=4)
    body = next(body for body in server.bodies if "logprobs" not in body)
    assert (body["model"], body["temperature"], body["max_tokens"]) == ("llama3:8b", 0, 400)
    assert "event" in body["response_format"]["json_schema"]["schema"]["required"]
    assert (server.most_in_flight, server.keys) == (4, {"Bearer ours"})
    assert timeline.usage.llm_calls == len(server.bodies)
    assert timeline.usage.cached_prompt_tokens == 4 * len(server.bodies)


def test_tokens_are_counted_when_events_are_streamed(sample):
    async def last_event(graph):
        return [
            event async for event in graph.astream_events({"articles": sample, "topic": TOPIC})
        ][-1]

    with ModelServer() as server:
        settings = ntscot.Settings(base_url=server.url, model="any", dates=2)
        event = asyncio.run(last_event(ntscot.build_graph(None, WordEmbeddings(), settings)))
    assert event["data"]["output"]["timeline"].usage.prompt_tokens == 10 * len(server.bodies) > 0


def test_the_environment_sends_nothing_elsewhere(sample, monkeypatch):
    with ModelServer() as server, ModelServer() as outsider:
        for name in ("HTTP_PROXY", "http_proxy", "OPENAI_PROXY", "OPENAI_BASE_URL"):
            monkeypatch.setenv(name, outsider.url.removesuffix("/v1"))
        for name in ("NO_PROXY", "no_proxy"):
            monkeypatch.delenv(name, raising=False)
        monkeypatch.setenv("OPENAI_API_KEY", "for-another-service")
        summarize(sample, server, dates=2)
    assert (server.keys, outsider.bodies) == ({"Bearer none"}, [])


def test_a_provider_is_named_with_a_colon(sample, monkeypatch):
    with ModelServer() as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        monkeypatch.setenv("OPENAI_API_KEY", "theirs")
        summarize(sample, server, model="openai:small", base_url=None, dates=2)
    assert (server.bodies[0]["model"], server.keys) == ("small", {"Bearer theirs"})


def test_a_refusal_is_an_error_and_the_run_resumes_without_repeats(sample, monkeypatch, home):
    monkeypatch.setenv("NTSCOT_MODEL_API_KEY", "s3cret")
    refusal = (401, "bad key s3cret")
    with ModelServer(lambda number, body: refusal if number == 5 else None) as server:
        with pytest.raises(ntscot.ModelError, match=r"bad key \*\*\*.*API_KEY"):
            summarize(sample, server, run_id="r", concurrency=1)
        assert (len(server.bodies), ntscot.RunStore().runs()[0].status) == (5, "failed")
        resumed = ntscot.resume("r", embeddings=WordEmbeddings())
        whole = summarize(sample, server, model="another")
    assert resumed.entries == whole.entries
    assert resumed.usage.llm_calls == whole.usage.llm_calls - 4
    assert not any(b"s3cret" in file.read_bytes() for file in home.glob("store*"))


def test_an_unreachable_server_is_an_error_and_the_run_can_move(sample):
    with ModelServer() as closed:
        pass
    with pytest.raises(ntscot.ModelError, match=closed.url):
        summarize(sample, closed, run_id="r")
    with ModelServer() as server:
        assert ntscot.resume("r", embeddings=WordEmbeddings(), base_url=server.url).entries


def test_a_server_without_schemas_is_asked_without_one(sample):
    def refuse(number, body):
        return (400, "response_format is unavailable") if "response_format" in body else None

    with ModelServer(refuse) as server:
        timeline = summarize(sample, server, dates=2, concurrency=1)
    assert (len(timeline.entries), timeline.usage.llm_calls) == (2, len(server.bodies) - 1)


def test_a_passage_that_the_server_finds_too_long_is_cut():
    def overflow(number, body):
        too_long = len(body["messages"][-1]["content"]) > 1000
        return (400, "This model's maximum context length is 512 tokens") if too_long else None

    articles = [article("Orvale closed its pit today. " + "The town was quiet all day. " * 100)]
    with ModelServer(overflow) as server:
        timeline = summarize(articles, server, "Orvale", mode="paper")
    assert timeline.entries[0].sentences[0].origin == "generated"


@pytest.mark.parametrize(
    ("stop", "share_done"), [(signal.SIGINT, 0.1), (signal.SIGKILL, 0.5), (signal.SIGKILL, 0.97)]
)
def test_a_killed_run_resumes_and_repeats_only_the_call_in_flight(sample, stop, share_done):
    with ModelServer() as server:
        whole = summarize(sample, server, mode="paper", wording="condensed")
        calls, reached, killed = whole.usage.llm_calls, threading.Event(), threading.Event()

        def hold(number, body):
            if number == calls + int(calls * share_done):
                reached.set()
                killed.wait(60)

        server.intercept = hold
        process = start_run(server, "r", "second")
        assert reached.wait(60)
        assert ntscot.RunStore().runs()[0].status == "running"
        with pytest.raises(ntscot.NtscotError, match="already running"):
            ntscot.resume("r")
        process.send_signal(stop)
        _, errors = process.communicate(timeout=30)
        killed.set()
        assert "Traceback" not in errors
        assert ("ntscot resume r" in errors) == (stop == signal.SIGINT)
        assert entries(start("resume", "r")) == whole.model_dump(mode="json")["entries"]
    assert len(server.bodies) == 2 * calls + 1


def test_two_processes_share_a_new_store():
    with ModelServer() as server:
        first, second = start_run(server, "a", "one"), start_run(server, "b", "two")
        assert entries(first) == entries(second) != []
