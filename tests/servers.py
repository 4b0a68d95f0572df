"""Real servers on loopback: `ntscot serve`, Postgres and Chroma."""

import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import closing, suppress
from http.client import HTTPConnection
from pathlib import Path

import httpx
import pytest
from conftest import ROOT, SAMPLE, TOPIC

ARTICLES = [json.loads(line) for line in SAMPLE.read_text().splitlines()]
REQUEST = {"articles": ARTICLES, "topic": TOPIC}
PREVIEW = REQUEST | {"mode": "extractive"}
# The real command line, with stubs in place of the encoder and the entailment model.
COMMAND = """
import conftest, ntscot.models.embeddings as embeddings, ntscot.cli.main as cli
embeddings._encoder = lambda name, version: conftest.WordEmbeddings().embed_documents
import ntscot.models.entailment as entailment
entailment.entailment = lambda name, premise, claim: 1
cli.main()
"""


def eventually(look, seconds=60):
    deadline = time.monotonic() + seconds
    while not (found := look()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return found


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def required(name, path):
    """CI has every program, so that nothing is skipped there unnoticed."""
    if not path:
        (pytest.fail if os.environ.get("NTSCOT_TEST_ALL") else pytest.skip)(
            f"{name} is not installed"
        )
    return path


def events_of(response):
    """The name and data of each server-sent event."""
    name = "message"
    for line in response.iter_lines():
        if line.startswith("event: "):
            name = line.removeprefix("event: ")
        elif line.startswith("data: "):
            yield name, json.loads(line.removeprefix("data: "))
            name = "message"


class Hold:
    """An intercept for ModelServer that keeps one call waiting."""

    def __init__(self, number):
        self.number, self.reached, self.released = number, threading.Event(), threading.Event()

    def __call__(self, number, body):
        if number == self.number:
            self.reached.set()
            self.released.wait(60)


class Served(httpx.Client):
    """`ntscot serve` in a process of its own, and a client for it."""

    def __init__(self, *options, port=0, code=COMMAND, **variables):
        self._log = tempfile.TemporaryFile("a+")  # noqa: SIM115
        self.process = subprocess.Popen(
            [sys.executable, "-c", code, "serve", "--port", str(port), *map(str, options)],
            cwd=ROOT / "tests",
            env=os.environ | {name: str(value) for name, value in variables.items()},
            stdout=self._log,
            stderr=self._log,
            # A process started in the background inherits an ignored SIGINT.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
        eventually(lambda: "Serving at" in self.log or self.process.poll() is not None)
        assert "Serving at" in self.log, self.log
        self.url = self.log.partition("Serving at ")[2].split()[0]
        super().__init__(base_url=self.url, timeout=60, trust_env=False)

    def __exit__(self, *error):
        self.kill()
        super().__exit__(*error)
        with self._log:
            assert "Traceback" not in self.log, self.log

    @property
    def log(self):
        return os.pread(self._log.fileno(), 1 << 24, 0).decode()

    def connection(self):
        return closing(HTTPConnection(self.url.removeprefix("http://"), timeout=60))

    def kill(self):
        self.process.kill()
        self.process.wait()

    def start(self, request=REQUEST, **options):
        response = self.post("/runs", json=request | options)
        assert response.status_code == 202, response.text
        return response.json()["run_id"]

    def poll(self, run_id):
        return self.get(f"/runs/{run_id}").json()

    def settled(self, run_id):
        """Its report, once it is no longer at work."""

        def look():
            report = self.poll(run_id)
            return report.get("status") not in {None, "queued", "running"} and report

        return eventually(look, 120)

    def entries(self, run_id):
        report = self.settled(run_id)
        assert report["status"] == "finished", report
        assert report["timeline"]["entries"]
        return report["timeline"]["entries"]

    def resumed(self, run_id):
        response = self.post(f"/runs/{run_id}/resume")
        assert response.status_code == 202, response.text
        return self.entries(run_id)


class Postgres:
    PASSWORD = "elephant-s3cret"

    def __init__(self):
        debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
        self._programs = Path(
            required("Postgres", shutil.which("initdb") or max(debian, default=None))
        ).parent
        self._folder, self._port, self._databases = tempfile.mkdtemp(), free_port(), 0
        # Postgres refuses to run as root.
        self._user = "postgres" if os.geteuid() == 0 else None
        Path(self._folder, "password").write_text(self.PASSWORD)
        if self._user:
            shutil.chown(self._folder, self._user)
        options = "--username=ntscot", "--pwfile=password", "--auth=scram-sha-256", "--no-sync"
        self._run("initdb", "data", "--encoding=UTF8", *options)

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *error):
        with suppress(subprocess.CalledProcessError):
            self.stop()
        shutil.rmtree(self._folder)

    def start(self):
        options = f"-p {self._port} -h 127.0.0.1 -k {self._folder}"
        self._run("pg_ctl", "start", "-D", "data", "-l", "log", "-o", options)

    def stop(self):
        self._run("pg_ctl", "stop", "-D", "data", "--mode=immediate")

    def new_database(self):
        import psycopg

        self._databases += 1
        server = f"postgresql://ntscot:{self.PASSWORD}@127.0.0.1:{self._port}"
        with psycopg.connect(f"{server}/postgres", autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE news{self._databases}")
        return f"{server}/news{self._databases}"

    def _run(self, program, *arguments):
        command = [self._programs / program, *arguments]
        subprocess.run(
            command, cwd=self._folder, user=self._user, check=True, stdout=subprocess.DEVNULL
        )


class ChromaServer:
    """The program comes with the chromadb package."""

    def __init__(self, folder):
        self._folder, self.port = folder, free_port()
        self.url = f"http://127.0.0.1:{self.port}"

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *error):
        self.stop()

    def start(self):
        program = required("Chroma", shutil.which("chroma", path=Path(sys.executable).parent))
        address = "--host", "127.0.0.1", "--port", str(self.port)
        self._process = subprocess.Popen(
            [program, "run", "--path", self._folder, *address], stdout=subprocess.DEVNULL
        )
        eventually(self._answers)

    def stop(self):
        self._process.kill()
        self._process.wait()

    def vectors(self):
        import chromadb

        settings = chromadb.Settings(anonymized_telemetry=False)
        client = chromadb.HttpClient("127.0.0.1", self.port, settings=settings)
        return sum(collection.count() for collection in client.list_collections())

    def _answers(self):
        with suppress(httpx.TransportError):
            return httpx.get(f"{self.url}/api/v2/heartbeat", trust_env=False).is_success
        return False
