"""A vLLM server of our own, which starts on first use and stops with this process."""

import atexit
import logging
import os
import re
import secrets
import shlex
import shutil
import socket
import subprocess
import sys
import sysconfig
import threading
import time
from collections import deque
from contextlib import suppress

import httpx

from ntscot.domain.errors import ModelError
from ntscot.models import tether

COMMAND_VARIABLE = "NTSCOT_VLLM_COMMAND"
_ENVIRONMENT = {"VLLM_NO_USAGE_STATS": "1", "DO_NOT_TRACK": "1", "VLLM_HOST_IP": "127.0.0.1"}
_REPORT_SECONDS = 60
_CAUSE = re.compile(r"\b\w*(?:Error|Exception|error): .*")
_STARTING = threading.Lock()

log = logging.getLogger(__name__)


class VllmServer:
    def __init__(self, name: str, context_tokens: int) -> None:
        self.serves, self.key = (name, context_tokens), secrets.token_urlsafe()
        port = _free_port()
        self._root, self.url = f"http://127.0.0.1:{port}", f"http://127.0.0.1:{port}/v1"
        program, *own_options = _command()
        command = [
            *(program, "serve", name, "--max-model-len", str(context_tokens)),
            # Otherwise a model's own sampling defaults apply, and cached tokens are not counted.
            *("--generation-config", "vllm", "--enable-prompt-tokens-details"),
            *own_options,
            *("--host", "127.0.0.1", "--port", str(port)),
        ]
        self._process = subprocess.Popen(
            [sys.executable, "-I", tether.__file__, *command],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            env=_ENVIRONMENT | dict(os.environ) | {"VLLM_API_KEY": self.key},
            start_new_session=True,
            encoding="utf-8",
            errors="replace",
        )
        self._output: deque[str] = deque(maxlen=300)
        self._reader = threading.Thread(target=self._read_output, daemon=True)
        self._reader.start()
        atexit.register(self.stop)

    @property
    def is_alive(self) -> bool:
        return self._process.poll() is None

    def wait_until_ready(self) -> None:
        """With no time limit, since it may first download a hundred gigabytes."""
        next_report = time.monotonic() + _REPORT_SECONDS
        with httpx.Client(trust_env=False) as client:
            while self.is_alive:
                with suppress(httpx.TransportError):
                    if client.get(f"{self._root}/health").is_success:
                        return
                if time.monotonic() > next_report:
                    next_report += _REPORT_SECONDS
                    log.warning("Still waiting for vLLM: %s", "".join(list(self._output)[-1:]))
                time.sleep(0.25)
        self._reader.join(5)
        lines = list(self._output)
        # The first error is the cause. The later ones say that the engine failed.
        cause = next(filter(None, map(_CAUSE.search, lines)), [" ".join(lines[-3:])])[0]
        raise ModelError(f"vLLM could not start {self.serves[0]}: {cause[:600]}")

    def stop(self) -> None:
        assert self._process.stdin
        self._process.stdin.close()
        self._process.wait()

    def _read_output(self) -> None:
        for line in self._process.stdout or ():
            self._output.append(line.strip().replace(self.key, "***"))


_running: VllmServer | None = None


def running_vllm(name: str, context_tokens: int) -> VllmServer:
    """Runs in one process share it. One that has died is started again."""
    global _running
    with _STARTING:
        if not (_running and _running.is_alive and _running.serves == (name, context_tokens)):
            if _running:
                _running.stop()
            log.warning("Starting vLLM with %s.", name)
            _running = VllmServer(name, context_tokens)
        _running.wait_until_ready()
        return _running


def _command() -> list[str]:
    """The program, and any options for `vllm serve`."""
    try:
        program, *options = shlex.split(os.environ.get(COMMAND_VARIABLE, "")) or ["vllm"]
    except ValueError as error:
        raise ModelError(f"{COMMAND_VARIABLE}: {error}") from None
    # Our own environment first: it need not have been activated.
    path = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])
    if not (found := shutil.which(program, path=path)):
        raise ModelError(
            f"There is no program {program}. In ntscot's folder: pip install '.[vllm]'. "
            f"Or set {COMMAND_VARIABLE}, or pass --base-url for a running server."
        )
    return [found, *(options[1:] if options[:1] == ["serve"] else options)]


def _free_port() -> int:
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        return int(listener.getsockname()[1])
