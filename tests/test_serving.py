"""LangServe's routes, on a real server."""

import asyncio
import json
import re

import httpx
import pytest
from conftest import SAMPLE, TOPIC, ScriptedModel, WordEmbeddings, cli
from fastapi import FastAPI
from fastapi.testclient import TestClient
from langchain_core.documents import Document
from langserve import RemoteRunnable
from model_server import ModelServer
from servers import ARTICLES, PREVIEW, REQUEST, Served, events_of, eventually

import ntscot


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    home = tmp_path_factory.mktemp("served")
    with ModelServer(latency=0.02) as model, Served(*model.options, NTSCOT_HOME=home) as served:
        served.model = model
        yield served


@pytest.fixture
def remote(served):
    return RemoteRunnable(f"{served.url}/timeline", client_kwargs={"trust_env": False})


def test_invoke_gives_the_json_of_the_command_line(served):
    options = "--mode", "extractive", "--dates", 5, "--from", "2025-04-01", "--format", "json"
    printed = json.loads(cli("run", SAMPLE, "--topic", TOPIC, *options).stdout)
    body = {"input": PREVIEW | {"dates": 5, "from": "2025-04-01"}}
    output = served.post("/timeline/invoke", json=body).json()["output"]
    assert len(output["entries"]) == 5
    assert re.fullmatch("[0-9a-f]{32}", output["run_id"])
    assert output == printed | {"run_id": output["run_id"]}
    assert served.poll(output["run_id"])["timeline"] == output


def test_a_remote_runnable_takes_articles_and_documents(remote, sample):
    documents = [Document(one.text, metadata=one.model_dump(exclude={"text"})) for one in sample]
    first, second = (remote.invoke(PREVIEW | {"articles": one}) for one in (sample, documents))
    assert first["entries"] == second["entries"] == remote.invoke(PREVIEW)["entries"] != []


def test_each_item_of_a_batch_is_a_run_of_its_own(remote):
    timelines = remote.batch([REQUEST | {"dates": n} for n in (1, 2, 3)])
    assert [len(timeline["entries"]) for timeline in timelines] == [1, 2, 3]
    assert len({timeline["run_id"] for timeline in timelines}) == 3


def test_a_stream_gives_the_id_then_drafts_then_the_timeline(remote, served):
    served.model.latency = 0.3
    first, *middle, timeline = remote.stream(REQUEST | {"dates": 2, "start": "2025-09-01"})
    served.model.latency = 0.02
    assert first["run_id"] == timeline["run_id"]
    assert any(len(report["draft"]) == 2 for report in middle)
    assert len(timeline["entries"]) == 2 and timeline["usage"]["prompt_tokens"]


def test_stream_events_shows_the_graph_s_nodes_and_our_own_events(remote):
    async def collect():
        return [event async for event in remote.astream_events(REQUEST | {"end": "2025-04-01"})]

    events = asyncio.run(collect())
    names = {event["name"] for event in events}
    assert {"extract_elements", "rank_dates", "assemble", "draft", "progress"} <= names
    assert events[-1]["data"]["output"]["entries"]


def test_the_schemas_and_docs_are_served(served):
    fields = served.get("/timeline/input_schema").json()["properties"]
    assert {"articles", "topic", "dates", "start"} <= fields.keys() and "corpus_id" not in fields
    assert "entries" in served.get("/timeline/output_schema").json()["properties"]
    assert served.get("/timeline/config_schema").json()["properties"] == {}
    spec = served.get("/openapi.json").json()
    assert {"/timeline/invoke", "/runs", "/runs/{run_id}/resume", "/health"} <= spec["paths"].keys()
    named = set(re.findall(r"#/components/schemas/([^\"]+)", json.dumps(spec)))
    assert named <= spec["components"]["schemas"].keys()


def test_health_follows_the_model():
    with ModelServer() as model:
        pass
    with Served(*model.options) as served:
        eventually(lambda: served.get("/health").json()["model"] == "unavailable")
        assert served.entries(served.start(PREVIEW))
        with ModelServer(port=model.server_port):
            eventually(lambda: served.get("/health").json()["model_ready"])


def test_a_failure_names_its_cause_and_its_run_on_every_route(served, remote):
    request, served.model.intercept = REQUEST | {"mode": "paper"}, lambda *_: (401, "no such key")
    try:
        response = served.post("/timeline/invoke", json={"input": request})
        assert response.status_code == 502 and "no such key" in response.json()["detail"]
        assert served.poll(response.json()["run_id"])["status"] == "failed"
        for route in "stream", "stream_events", "stream_log":
            with served.stream("POST", f"/timeline/{route}", json={"input": request}) as response:
                *_, (name, cause) = events_of(response)
            assert (name, cause["status_code"]) == ("error", 502)
        with pytest.raises(httpx.HTTPStatusError, match="no such key"):
            list(remote.stream(request))
    finally:
        served.model.intercept = lambda *_: None


def test_the_app_mounts_in_another(sample):
    timelines = ntscot.create_app(ScriptedModel(), WordEmbeddings(), ntscot.Settings(dates=3))
    app = FastAPI(lifespan=timelines.router.lifespan_context)
    app.mount("/news", timelines)
    with TestClient(app, base_url="http://localhost/news") as client:
        body = {"input": {"articles": ARTICLES, "topic": TOPIC, "wording": "generated"}}
        entries = client.post("/timeline/invoke", json=body).json()["output"]["entries"]
        assert len(entries) == 3 and entries[0]["sentences"][0]["note"] == "model-written"
        assert "/news/timeline/playground/assets" in client.get("/timeline/playground/").text
        assert "/news/openapi.json" in client.get("/docs").text
        assert client.get("/").status_code == client.get("/page/page.js").status_code == 200
