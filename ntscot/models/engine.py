"""llama.cpp inside this process, behind the same API as any other model server."""

import json
import os
import threading
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from functools import lru_cache
from http import HTTPStatus
from http.client import HTTPConnection
from importlib.metadata import version
from typing import Any
from urllib.parse import urlsplit

from ntscot.domain.timeline import Usage
from ntscot.models.fetch import cache_folder, gguf_file, last_changed
from ntscot.models.llama_server import start_server
from ntscot.models.prefixes import Prefixes
from ntscot.prompts.prompt import Message

_STARTING = threading.Lock()


class Engine:
    def __init__(self, name: str, context_tokens: int, flash_attention: bool) -> None:
        path = gguf_file(name)
        folder = cache_folder() / "prefixes"
        with suppress(OSError):  # a read-only cache only costs time
            folder.mkdir(parents=True, exist_ok=True)
        self._server, self.key = start_server(
            path, flash_attention, n_ctx=context_tokens, slot_save_path=f"{folder}{os.sep}"
        )
        self.url = f"{self._server.listening_address}/v1"
        identity = path.absolute(), last_changed(str(path)), flash_attention, version("xllamacpp")
        self._prefixes = Prefixes(folder, repr(identity), self._post)
        self._slot = threading.Lock()

    @contextmanager
    def primed(self, prefix: Sequence[Message]) -> Iterator[Usage]:
        """Hold the engine for one call that starts with `prefix`. Gives the cost of loading it."""
        with self._slot:
            yield self._prefixes.load(prefix)

    def _post(self, path: str, body: dict[str, Any]) -> dict[str, Any] | None:
        with closing(HTTPConnection(urlsplit(self.url).netloc)) as connection:
            connection.request(
                "POST", path, json.dumps(body), {"Authorization": f"Bearer {self.key}"}
            )
            response = connection.getresponse()
            return dict(json.load(response)) if response.status == HTTPStatus.OK else None


@lru_cache(maxsize=1)
def _loaded(name: str, file_version: int | None, context_tokens: int, flash: bool) -> Engine:
    return Engine(name, context_tokens, flash)


def running_engine(name: str, context_tokens: int, flash_attention: bool = False) -> Engine:
    """Runs in one process share the engine, which takes gigabytes."""
    with _STARTING:
        return _loaded(name, last_changed(name), context_tokens, flash_attention)
