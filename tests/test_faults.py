"""A model server's faults, and a full disk."""

import resource
import threading
import time

import pytest
from conftest import TOPIC, WordEmbeddings, assert_quotes_are_in_their_articles
from model_server import DROP, ModelServer
from servers import PREVIEW, Hold, Served

import ntscot
from ntscot.store.sqlite import SqliteDatabase

FAULTS = {
    "429": (lambda: (429, "slow down", {"Retry-After": "0.1"}), "slow down.*--concurrency"),
    "500": (lambda: (500, "out of memory"), "500.*out of memory"),
    "hang": (lambda: threading.Event().wait(3) or DROP, "timed out.*--timeout"),
    "drop": (lambda: DROP, "Connection error"),
    "html": (lambda: b"<html>Please log in</html>", "not a chat completion"),
    "no choices": (lambda: b'{"choices": []}', "not a chat completion"),
    "other json": (lambda: b"[1, 2]", "not a chat completion"),
}
LASTING = {
    "401": (lambda: (401, "who are you"), "NTSCOT_MODEL_API_KEY"),
    "overflow": (lambda: (400, "maximum context length is 9 tokens"), "a longer context"),
}


def summarize(articles, server, **options):
    options = {"model": "any", "concurrency": 1, "timeout": 1, "retries": 1, "dates": 3} | options
    return ntscot.summarize(
        articles, TOPIC, base_url=server.url, embeddings=WordEmbeddings(), **options
    )


@pytest.fixture(scope="module")
def whole(sample, tmp_path_factory):
    with ModelServer() as server:
        return summarize(sample, server, store=ntscot.RunStore(tmp_path_factory.mktemp("whole")))


@pytest.mark.parametrize("name", FAULTS)
def test_a_passing_fault_is_retried(sample, whole, name):
    with ModelServer(lambda number, body: FAULTS[name][0]() if number == 3 else None) as server:
        assert summarize(sample, server).entries == whole.entries
    assert server.bodies[2] == server.bodies[3]
    assert len(server.bodies) == whole.usage.llm_calls + 1


@pytest.mark.parametrize(
    ("fault", "least_waits"),
    [
        ((429, "slow down", {"Retry-After": "1"}), [1, 1]),
        ((503, "starting"), [0.5, 1]),
        (b"?", [0.5, 1]),
    ],
)
def test_retries_back_off_or_wait_as_long_as_they_are_told(sample, fault, least_waits):
    times = []

    def fail_twice(number, body):
        times.append(time.monotonic())
        return fault if number < 3 else None

    with ModelServer(fail_twice) as server:
        assert summarize(sample, server, retries=2).entries
    assert times[1] - times[0] >= least_waits[0] and times[2] - times[1] >= least_waits[1]


@pytest.mark.parametrize("name", FAULTS | LASTING)
def test_a_lasting_fault_is_a_clear_error_and_the_run_resumes(sample, whole, name):
    fault, message = (FAULTS | LASTING)[name]
    with ModelServer(lambda number, body: fault() if number >= 3 else None) as server:
        with pytest.raises(ntscot.ModelError, match=message):
            summarize(sample, server, run_id="r")
        assert len(server.bodies) == (4 if name in FAULTS else 3)
        server.intercept = lambda number, body: None
        resumed = ntscot.resume("r", embeddings=WordEmbeddings())
    assert resumed.entries == whole.entries
    assert resumed.usage.llm_calls == whole.usage.llm_calls - 2


@pytest.mark.parametrize("content", ['"\\u0000\\ud83d lorem"', "null", '"{\\"choice\\": 99}"'])
def test_nonsense_in_a_well_formed_reply_is_set_aside_and_never_shown(sample, content):
    reply = '{"choices": [{"message": {"role": "assistant", "content": %s}}]}'
    with ModelServer(lambda number, body: (reply % content).encode()) as server:
        timeline = summarize(sample, server)
    assert timeline.set_aside
    assert_quotes_are_in_their_articles(timeline, sample)


@pytest.mark.parametrize("spare_pages", [0, 12, 20, 30, 45])
def test_a_disk_that_fills_at_any_step_loses_nothing(sample, whole, monkeypatch, spare_pages):
    with ModelServer() as server:
        run = ntscot.debug(
            sample,
            TOPIC,
            base_url=server.url,
            model="any",
            dates=3,
            concurrency=1,
            embeddings=WordEmbeddings(),
        )
        pages = ntscot.RunStore().database.column("PRAGMA page_count")[0] + spare_pages
        connect = SqliteDatabase._connect

        def on_a_small_disk(database):
            connection = connect(database)
            connection.execute(f"PRAGMA max_page_count = {pages}")
            return connection

        with monkeypatch.context() as patch, pytest.raises(ntscot.NtscotError, match="is full"):
            patch.setattr(SqliteDatabase, "_connect", on_a_small_disk)
            ntscot.resume(run.id, embeddings=WordEmbeddings())
        assert run.finish().entries == whole.entries
    assert len(server.bodies) <= whole.usage.llm_calls + 1


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="it needs Linux's prlimit")
def test_a_server_that_cannot_write_says_so_and_carries_on_when_it_can(whole):
    hold = Hold(3)
    with ModelServer(hold) as model, Served(*model.options, "--concurrency", 1) as served:
        run_id = served.start(dates=3)
        assert hold.reached.wait(60)
        unlimited = resource.prlimit(served.process.pid, resource.RLIMIT_FSIZE)
        resource.prlimit(served.process.pid, resource.RLIMIT_FSIZE, (30_000, unlimited[1]))
        hold.released.set()
        report = served.settled(run_id)
        assert report["status"] == "failed" and "Cannot use the run store" in report["error"]
        assert served.post("/runs", json=PREVIEW).status_code == 503
        resource.prlimit(served.process.pid, resource.RLIMIT_FSIZE, unlimited)
        assert served.resumed(run_id) == whole.model_dump(mode="json")["entries"]
    assert len(model.bodies) == whole.usage.llm_calls + 1
