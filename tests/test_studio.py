"""langgraph.json in the real `langgraph dev`, on loopback."""

import json
import os
import shutil
import socket
import subprocess
import sys
import time
from pathlib import Path

import httpx
import pytest
from conftest import ROOT, SAMPLE, TOPIC
from langgraph_sdk import get_sync_client

QUIET = {"LANGGRAPH_CLI_NO_ANALYTICS": "1", "LANGGRAPH_NO_VERSION_CHECK": "true"}


@pytest.fixture
def client(tmp_path, monkeypatch):
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    shutil.copy(ROOT / "langgraph.json", tmp_path)
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [Path(sys.executable).with_name("langgraph"), "dev", "--no-browser", "--no-reload"]
    server = subprocess.Popen([*command, "--port", str(port)], cwd=tmp_path, env=os.environ | QUIET)
    client = get_sync_client(url=f"http://127.0.0.1:{port}", api_key=None)
    try:
        for _ in range(600):
            assert server.poll() is None
            try:
                client.assistants.search()
                break
            except httpx.TransportError:
                time.sleep(0.2)
        yield client
    finally:
        server.kill()
        server.wait()


def test_it_loads_pauses_takes_an_edit_and_finishes(client):
    (assistant,) = client.assistants.search()
    schemas = client.assistants.get_schemas(assistant["assistant_id"])
    assert schemas["input_schema"]["required"] == ["topic"]
    thread = client.threads.create()["thread_id"]
    # Enough for a field of over 100 kB.
    articles = [json.loads(line) for line in SAMPLE.read_text().splitlines()]
    articles = [one | {"id": f"{one['id']}-{n}"} for n in range(8) for one in articles]
    request = {
        "articles": articles,
        "topic": TOPIC,
        "mode": "paper",
        "wording": "quoted",
        "dates": 2,
    }
    client.runs.wait(thread, "ntscot", input=request, interrupt_before=["verify"])
    state = client.threads.get_state(thread)["values"]
    assert len(json.dumps(state["readings"], separators=(",", ":"))) > 100_000
    drafts = state["drafts"]
    drafts[0]["summaries"][0]["text"] = "The bridge fell."
    client.threads.update_state(thread, {"drafts": drafts})
    first, _ = client.runs.wait(thread, "ntscot", input=None)["timeline"]["entries"]
    assert [(one["text"], one["origin"]) for one in first["sentences"]] == [
        ("The bridge fell.", "edited")
    ]
