"""What the server refuses."""

import json
import socket

import pytest
from conftest import TOPIC, cli
from fastapi.testclient import TestClient
from model_server import ModelServer
from servers import ARTICLES, PREVIEW, REQUEST, Served

import ntscot

KEY = "caller-s3cret"
ROUTES = {
    "/runs": lambda request: request,
    "/timeline/invoke": lambda request: {"input": request},
    "/timeline/stream": lambda request: {"input": request},
    "/timeline/stream_events": lambda request: {"input": request},
    "/timeline/batch": lambda request: {"inputs": [PREVIEW, request]},
}


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    home, limits = tmp_path_factory.mktemp("safe"), ("--max-body-mb", 1, "--max-articles", 50)
    with Served("--mode", "extractive", *limits, NTSCOT_HOME=home) as served:
        served.store = ntscot.RunStore(home)
        yield served


def client_of(address="localhost", **options):
    app = ntscot.create_app(settings=ntscot.Settings(mode="extractive"), **options)
    return TestClient(app, base_url=f"http://{address}")


def test_it_listens_on_loopback_and_elsewhere_only_with_a_key(served, monkeypatch):
    assert served.url.startswith("http://127.0.0.1:")
    monkeypatch.setenv("NTSCOT_API_KEY", " ")
    for options in ("--host", "0.0.0.0"), ("--host", "::"), ("--allow-host", "news.example"):
        result = cli("serve", *options)
        assert result.exit_code == 1 and "NTSCOT_API_KEY" in result.stderr


def test_an_app_that_somebody_else_binds_off_loopback_needs_a_key_too():
    assert client_of("192.0.2.1").get("/", headers={"Host": "localhost"}).status_code == 403
    assert client_of("192.0.2.1", own_auth=True).get("/").status_code == 200


def test_a_port_in_use_is_a_clear_error():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = cli("serve", "--port", taken.getsockname()[1])
    assert result.exit_code == 1 and "in use" in result.stderr


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "evil.example"}, 403),
        ({"Host": "localhost.evil.example"}, 403),
        ({"Host": "0.0.0.0:8000"}, 403),
        ({"Host": "evil.example", "Origin": "http://evil.example"}, 403),
        ({"Origin": "https://evil.example"}, 403),
        ({"Origin": "null"}, 403),
        ({"Host": "localhost:8000", "Origin": "http://localhost:3000"}, 403),
        ({"Host": "localhost:8000", "Origin": "http://localhost:8000"}, 202),
        ({"Host": "[::1]:8000"}, 202),
    ],
)
def test_other_sites_cannot_drive_it(served, headers, status):
    response = served.post("/runs", json=PREVIEW, headers=headers)
    assert response.status_code == status
    assert "access-control-allow-origin" not in response.headers


def test_every_route_but_health_needs_the_key():
    client = client_of("news.example", api_key=KEY, allowed_hosts=["News.example"])
    for path in "/", "/docs", "/openapi.json", "/timeline/playground/", f"/runs/{'0' * 32}":
        assert client.get(path).status_code == 401
    for wrong in "", "Bearer", f"Bearer {KEY}x", "Basic !", "Bearer é".encode():
        assert client.post("/runs", headers={"Authorization": wrong}).status_code == 401
    assert client.get("/health").status_code == client.get("/", auth=("me", KEY)).status_code == 200
    for headers in {"Authorization": f"Bearer {KEY}"}, {"X-API-Key": KEY}:
        assert client.get("/", headers=headers).status_code == 200
        assert client.get("/", headers=headers | {"Host": "evil.example"}).status_code == 403


@pytest.mark.parametrize("route", ROUTES)
@pytest.mark.parametrize(
    ("change", "named"),
    [
        *(({name: "x"}, name) for name in ("model", "base_url", "embeddings", "entailment")),
        *(({name: "x"}, name) for name in ("corpus_id", "run_id", "database_url", "prompts")),
        ({"articles": "examples/ostrel-bridge.jsonl"}, "articles"),
        ({"articles": ["examples/ostrel-bridge.jsonl"]}, "articles.0"),
        ({"articles": []}, "articles"),
        ({"articles": [ARTICLES[0], {"text": "Undated."}]}, "articles.1.published"),
        ({"articles": [{"text": "x", "published": "03/04/2025"}]}, "day-first"),
        ({"topic": " "}, "topic"),
        ({"topic": "a\0b"}, "topic"),
        ({"topic": "\ud83d"}, "topic"),
        ({"dates": 0}, "dates"),
        ({"alpha": float("nan")}, "alpha"),
        ({"chunk_size": 10**30}, "chunk_size"),
        ({"keywords": [1] * 100_000}, "keywords"),
        ({"mode": "best"}, "mode"),
        ({"from": "soon"}, "from"),
        ({"wording": "generated"}, "wording"),
    ],
)
def test_bad_input_gets_a_422_that_names_the_field(served, route, change, named):
    response = served.post(route, content=json.dumps(ROUTES[route](PREVIEW | change)))
    assert response.status_code == 422
    assert named in response.json()["detail"] and len(response.text) < 400


@pytest.mark.parametrize("route", ROUTES)
@pytest.mark.parametrize(
    "body", [b"", b"{", b"[]", b'{"inputs": null, "config": null}', b"\xff\xfe\xfd", b"[" * 100_000]
)
def test_a_body_that_is_no_request_gets_a_4xx(served, route, body):
    assert served.post(route, content=body).status_code in {400, 422}


@pytest.mark.parametrize("route", ROUTES)
def test_too_much_gets_a_413(served, route):
    response = served.post(route, json=ROUTES[route](PREVIEW | {"articles": [{}] * 51}))
    assert response.status_code == 413 and "articles" in response.json()["detail"]
    assert served.post(route, content=iter([b" " * 100_000] * 11)).status_code == 413
    with served.connection() as connection:  # refused before a byte of it is sent
        connection.request("POST", route, headers={"Content-Length": "1000001"})
        assert connection.getresponse().status == 413


def test_a_caller_cannot_reach_another_thread_or_the_command_line_s_runs(served, sample):
    for name in "mine", "a" * 32:
        ntscot.summarize(sample, TOPIC, mode="extractive", dates=2, run_id=name, store=served.store)
        config = {"configurable": {"thread_id": name}}
        output = served.post("/timeline/invoke", json={"input": PREVIEW, "config": config}).json()
        assert output["output"]["run_id"] != name
        for method, path in ("GET", ""), ("DELETE", ""), ("POST", "/resume"), ("GET", "/timeline"):
            assert served.request(method, f"/runs/{name}{path}").status_code == 404
        assert len(ntscot.resume(name, store=served.store).entries) == 2
    assert served.get("/runs").status_code == 405
    for path in "%00", "assets", "..%2f..%2fserver.py", "x" * 300:
        assert served.get(f"/timeline/playground/{path}").status_code == 404


def test_no_key_reaches_the_log_the_store_or_a_caller_and_nothing_is_traced(home):
    def refuse(number, body):
        return (401, "bad key model-s3cret") if number == 3 else None

    with ModelServer(refuse) as model, ModelServer() as tracer:
        variables = {"NTSCOT_API_KEY": KEY, "NTSCOT_MODEL_API_KEY": "model-s3cret"}
        variables |= {"LANGSMITH_TRACING": "true", "LANGSMITH_ENDPOINT": tracer.url}
        with Served(*model.options, **variables) as served:
            served.headers["Authorization"] = f"Bearer {KEY}"
            paths = "/timeline/stream_events", f"/timeline/stream_log?key={KEY}"
            told = [served.post(path, json={"input": REQUEST}).text for path in paths]
            served.process.terminate()
            served.process.wait(20)
            told.append(served.log)
    assert "bad key ***" in told[0] and "bad key ***" in told[-1]
    told += [file.read_bytes().decode("latin-1") for file in home.glob("store*")]
    assert not any("s3cret" in text for text in told)
    assert not tracer.paths
