"""Runs that outlive their connection, and their server."""

import json
import signal
import threading
import time

import pytest
from conftest import SAMPLE, TOPIC
from model_server import ModelServer
from servers import PREVIEW, REQUEST, Hold, Served, events_of, eventually

import ntscot
from ntscot.render import FORMATS

ONE_AT_A_TIME = "--concurrency", 1


@pytest.fixture
def model():
    with ModelServer() as server:
        yield server


@pytest.fixture
def served(model):
    with Served(*model.options, *ONE_AT_A_TIME, "--workers", 1, "--max-runs", 3) as served:
        yield served


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    """The timeline of a run that nothing disturbs."""
    home = tmp_path_factory.mktemp("whole")
    with ModelServer() as model, Served(*model.options, NTSCOT_HOME=home) as served:
        return served.settled(served.start())["timeline"]


def held_run(served, model, call=5):
    model.intercept = hold = Hold(len(model.bodies) + call)
    run_id = served.start()
    assert hold.reached.wait(60)
    return run_id, hold


def test_a_run_is_polled_streamed_downloaded_and_deleted(served, model, whole, home):
    run_id, hold = held_run(served, model)
    report = served.poll(run_id)
    assert (report["status"], len(report["draft"])) == ("running", len(whole["entries"]))
    assert served.get(f"/runs/{run_id}/timeline").status_code == 409
    assert served.post(f"/runs/{run_id}/resume").status_code == 409
    with served.stream("GET", f"/runs/{run_id}/stream") as response:
        hold.released.set()
        reports = [report for _, report in events_of(response)]
    assert reports[0]["status"] == "running"
    assert reports[-1]["timeline"]["entries"] == whole["entries"]
    timeline = ntscot.resume(run_id).model_copy(
        update={"usage": ntscot.open_run(run_id).state().usage}
    )
    for name in FORMATS:
        assert served.get(f"/runs/{run_id}/timeline?format={name}").text == timeline.render(name)
    assert served.get(f"/runs/{run_id}/timeline?format=pdf").status_code == 422
    assert served.delete(f"/runs/{run_id}").status_code == 204
    assert served.get(f"/runs/{run_id}").status_code == 404
    assert not any(b"Ostrel" in file.read_bytes() for file in home.glob("store*"))


def test_a_cancelled_run_does_not_wait_for_the_model_and_resumes(served, model, whole):
    run_id, hold = held_run(served, model)
    assert served.post(f"/runs/{run_id}/cancel").json()["status"] == "cancelled"
    assert len(model.bodies) == 5
    assert served.resumed(run_id) == whole["entries"]
    assert len(model.bodies) == whole["usage"]["llm_calls"] + 1
    hold.released.set()


def test_a_reply_that_arrives_after_its_run_was_deleted_is_not_kept(served, model):
    run_id, hold = held_run(served, model)
    assert served.delete(f"/runs/{run_id}").status_code == 204
    hold.released.set()
    eventually(lambda: not model.in_flight)
    served.delete(f"/runs/{served.start(PREVIEW)}")
    assert (
        ntscot.RunStore().database.rows("SELECT key FROM replies UNION SELECT key FROM prompts")
        == []
    )


def test_the_queue_has_a_limit_and_a_preview_does_not_wait_in_it(served, model):
    _, hold = held_run(served, model)
    assert served.entries(served.start(PREVIEW))
    second, third = served.start(), served.start()
    assert served.poll(second)["status"] == "queued"
    for route in "/runs", "/runs/files", "/timeline/invoke", "/timeline/stream":
        response = served.post(route, json={"input": PREVIEW})
        assert (response.status_code, response.headers["Retry-After"]) == (429, "5")
    assert served.post(f"/runs/{second}/cancel").json()["status"] == "cancelled"
    assert served.post("/timeline/batch", json={"inputs": [PREVIEW] * 2}).status_code == 429
    assert served.post("/timeline/batch", json={"inputs": [PREVIEW] * 4}).status_code == 413
    hold.released.set()
    assert served.entries(third) == served.resumed(second)


@pytest.mark.parametrize("route", ["invoke", "stream", "stream_events"])
def test_a_caller_who_hangs_up_stops_the_run_and_loses_nothing(served, model, whole, route):
    model.intercept = hold = Hold(5)
    with served.connection() as connection:
        connection.request("POST", f"/timeline/{route}", json.dumps({"input": REQUEST}))
        assert hold.reached.wait(60)
    eventually(lambda: ntscot.RunStore().runs()[0].status == "cancelled")
    again = served.post("/timeline/invoke", json={"input": REQUEST}).json()["output"]
    assert again["entries"] == whole["entries"]
    assert again["usage"]["llm_calls"] == whole["usage"]["llm_calls"] - 4
    hold.released.set()


def test_a_watcher_who_hangs_up_leaves_the_run_going(served, model, whole):
    run_id, hold = held_run(served, model)
    with served.stream("GET", f"/runs/{run_id}/stream") as response:
        next(events_of(response))
    hold.released.set()
    assert served.entries(run_id) == whole["entries"]


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGTERM, signal.SIGINT])
def test_runs_outlive_their_server_and_follow_the_next_one_s_model(served, model, whole, how):
    run_id, hold = held_run(served, model)
    queued = served.start()
    served.process.send_signal(how)
    served.process.wait(20)
    hold.released.set()
    with ModelServer() as moved, Served(*moved.options) as successor:
        assert {successor.poll(one)["status"] for one in (run_id, queued)} == {"interrupted"}
        assert successor.resumed(run_id) == successor.resumed(queued) == whole["entries"]
    assert len(model.bodies) == 5


def test_a_caller_learns_the_id_of_a_run_that_a_shutdown_cuts_off(served, model):
    model.intercept = hold = Hold(2)
    threading.Thread(target=lambda: hold.reached.wait(60) and served.process.terminate()).start()
    response = served.post("/timeline/invoke", json={"input": REQUEST})
    hold.released.set()
    assert response.status_code == 503
    assert ntscot.open_run(response.json()["run_id"]).status == "interrupted"


def test_a_run_waits_for_its_dates_to_be_approved(served):
    run_id = served.start(dates=3, review=True)
    dropped = served.settled(run_id)["review"]["waiting"][0]
    refused = served.post(f"/runs/{run_id}/approve", json={"pin": ["1999-01-01"]})
    assert refused.status_code == 422 and "1999-01-01" in refused.json()["detail"]
    served.post(f"/runs/{run_id}/approve", json={"drop": [dropped]})
    while served.settled(run_id)["status"] == "paused":
        assert served.post(f"/runs/{run_id}/approve").status_code == 202
    assert dropped not in [entry["date"] for entry in served.entries(run_id)]
    assert served.post(f"/runs/{run_id}/approve").status_code == 409


def test_old_runs_expire_but_not_one_at_work_or_the_command_line_s(model, sample):
    ntscot.summarize(sample, TOPIC, mode="extractive", run_id="mine")
    with Served(*model.options, *ONE_AT_A_TIME, "--keep-days", 2 / 86_400) as served:
        working, hold = held_run(served, model)
        old = served.start(PREVIEW)
        assert served.entries(old)
        eventually(lambda: served.get(f"/runs/{old}").status_code == 404)
        assert {run.id for run in ntscot.RunStore().runs()} == {"mine", working}
        hold.released.set()


def test_files_are_uploaded_with_options(served):
    form = {
        "topic": TOPIC,
        "mode": "extractive",
        "dates": "4",
        "keywords": "ferry, pontoon",
        "end": "",
    }
    upload = served.post("/runs/files", data=form, files={"files": SAMPLE.open("rb")}).json()
    timeline = served.settled(upload["run_id"])["timeline"]
    assert (len(timeline["entries"]), timeline["keywords"]) == (4, ["ferry", "pontoon"])
    assert "files" in served.post("/runs/files", data=form).json()["detail"]


def test_a_cancelled_run_is_not_retried(served, model):
    model.intercept = lambda number, body: (503, "busy", {"Retry-After": "1"})
    run_id = served.start()
    eventually(lambda: model.bodies)
    assert served.post(f"/runs/{run_id}/cancel").json()["status"] == "cancelled"
    asked = len(model.bodies)
    time.sleep(1.5)
    assert len(model.bodies) == asked


def test_a_stream_that_a_shutdown_cuts_off_ends_with_an_error(served, model):
    model.intercept = hold = Hold(2)
    with served.stream("POST", "/timeline/stream", json={"input": REQUEST}) as response:
        assert hold.reached.wait(60)
        served.process.terminate()
        *_, (name, cause) = events_of(response)
    hold.released.set()
    assert (name, cause["status_code"]) == ("error", 503)


def test_a_failed_batch_names_every_run_and_a_preview_ignores_the_server_s_wording(model):
    model.intercept = lambda number, body: (401, "no")
    with Served(*model.options, "--wording", "generated") as served:
        assert served.entries(served.start(PREVIEW))
        answer = served.post("/timeline/batch", json={"inputs": [PREVIEW, REQUEST]}).json()
        assert [served.delete(f"/runs/{one}").status_code for one in answer["run_ids"]] == [204] * 2
