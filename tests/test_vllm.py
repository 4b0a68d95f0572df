"""Starting and stopping vLLM, with a stand-in for its program and, on request, the real one."""

import json
import os
import shlex
import subprocess
import sys

import psutil
import pytest
from conftest import ROOT, SAMPLE, TOPIC, assert_quotes_are_in_their_articles, cli
from servers import COMMAND, eventually

import ntscot

STAND_IN = f"""#!{sys.executable}
import json, os, subprocess, sys, time
sys.path.append({str(ROOT / "tests")!r})
if "--fail" in sys.argv:
    sys.exit("(EngineCore) ValueError: no room on the GPU\\nRuntimeError: the engine failed")
from model_server import ModelServer

def note(number, body):
    seen = dict(argv=sys.argv[1:], model=body["model"], keys=list(server.keys))
    seen |= dict(env=dict(os.environ), pids=[os.getpid(), worker.pid])
    print(json.dumps(seen), file=open(sys.argv[0] + ".log", "a"))
    time.sleep(60 if "--hang" in sys.argv else 0)

worker = subprocess.Popen(["sleep", "100"])
server = ModelServer(note, port=int(sys.argv[-1]))
server.serve_forever()
"""
REAL_MODEL = os.environ.get("NTSCOT_TEST_VLLM")


@pytest.fixture
def program(tmp_path):
    (path := tmp_path / "my vllm").write_text(STAND_IN)
    path.chmod(0o755)
    return path


def start(program, *own_options):
    arguments = "run", SAMPLE, "--topic", TOPIC, "--dates", "2", "--model", "vllm:owner/name"
    return subprocess.Popen(
        [sys.executable, "-c", COMMAND, *arguments, "--format", "json"],
        cwd=ROOT / "tests",
        env=os.environ | {"NTSCOT_VLLM_COMMAND": shlex.join([str(program), *own_options])},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    )


def first_request(program):
    log = program.with_suffix(".log")
    eventually(lambda: log.exists() and "\n" in log.read_text())
    return json.loads(log.read_text().splitlines()[0])


def have_ended(pids):
    alive = {one.pid for one in psutil.process_iter(["status"]) if one.info["status"] != "zombie"}
    return not alive & set(pids)


def test_it_is_started_on_loopback_behind_a_key_and_stopped(program, home):
    output, errors = start(program, "--tensor-parallel-size", "2").communicate(timeout=120)
    assert len(json.loads(output)["entries"]) == 2, errors
    seen = first_request(program)
    command, key = " ".join(seen["argv"]), seen["env"]["VLLM_API_KEY"]
    assert command.startswith("serve owner/name") and "size 2 --host 127.0.0.1" in command
    assert (seen["model"], seen["keys"]) == ("owner/name", [f"Bearer {key}"])
    assert seen["env"]["VLLM_NO_USAGE_STATS"] == "1" and key not in command + errors
    eventually(lambda: have_ended(seen["pids"]))


def test_it_does_not_outlive_a_killed_ntscot(program):
    process = start(program, "--hang")
    pids = first_request(program)["pids"]
    assert not have_ended(pids)
    process.kill()
    process.communicate()
    eventually(lambda: have_ended(pids))


def test_a_failure_to_start_gives_its_first_cause(program):
    _, errors = start(program, "--fail").communicate(timeout=120)
    assert "could not start owner/name: ValueError: no room on the GPU" in errors
    assert errors.count("Starting vLLM") == 1 and "ntscot resume" in errors


def test_without_the_program_the_error_names_the_extra(monkeypatch):
    monkeypatch.setenv("NTSCOT_VLLM_COMMAND", "no-such-vllm")
    assert "[vllm]" in cli("run", SAMPLE, "--topic", TOPIC, "--model", "vllm:a/b").stderr


@pytest.mark.real_model
@pytest.mark.skipif(not REAL_MODEL, reason="set NTSCOT_TEST_VLLM to a model, for the real vLLM")
@pytest.mark.parametrize("mode", ["focused", "paper"])
def test_the_real_vllm_follows_our_schemas(sample, mode):
    timeline = ntscot.summarize(sample[:12], TOPIC, model=f"vllm:{REAL_MODEL}", mode=mode, dates=3)
    assert_quotes_are_in_their_articles(timeline, sample)
    run = ntscot.open_run(timeline.run_id)
    replies = [call.reply for call in run.state("extract_elements").log.calls]
    assert replies and all("event" in json.loads(one.text) for one in replies if not one.truncated)
    assert timeline.usage.cached_prompt_tokens
    assert mode == "paper" or all(c.reply.odds for c in run.state("weigh_events").log.calls)
