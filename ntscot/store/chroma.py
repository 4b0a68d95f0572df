"""Chroma, in this process or as a server. A server also keeps the embeddings between runs."""

import threading
import uuid
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from ntscot.domain.errors import InputError, StoreDownError, StoreError
from ntscot.store.database import digest

if TYPE_CHECKING:
    from chromadb import Collection
    from chromadb.api import ClientAPI

_EMBEDDINGS = "ntscot-embeddings-"
_KEYS_AT_ONCE = 1000
_WAIT_SECONDS = 60
_LOADING = threading.Lock()


class Chroma:
    def __init__(self, url: str | None = None) -> None:
        self.url = url
        if url and not _is_plain(url):
            raise InputError("The Chroma server's URL must look like http://localhost:8000.")

    @contextmanager
    def index(self, run_id: str) -> Iterator[Collection]:
        """An empty collection. A server's is named for its run, in case of a crash."""
        # Embedded clients in one process share their collections.
        name = _index_name(run_id if self.url else uuid.uuid4().hex)
        with self._client() as client:
            _drop(client, name)
            hnsw: Any = {"space": "cosine", "num_threads": 1}
            try:
                yield client.create_collection(
                    name, embedding_function=None, configuration={"hnsw": hnsw}
                )
            finally:
                _drop(client, name)

    def vectors(self, model: str, keys: Sequence[str]) -> dict[str, bytes]:
        import numpy as np

        found: dict[str, bytes] = {}
        with self._client() as client:
            for some in _batches(keys):
                stored: Any = _embeddings(client, model).get(some, include=["embeddings"])
                vectors = (np.asarray(one, "<f4").tobytes() for one in stored["embeddings"])
                found.update(zip(stored["ids"], vectors, strict=True))
        return found

    def save_vectors(self, model: str, vectors: Mapping[str, bytes]) -> None:
        import numpy as np

        with self._client() as client:
            for some in _batches(list(vectors)):
                matrix = np.array([np.frombuffer(vectors[key], "<f4") for key in some])
                _embeddings(client, model).upsert(some, matrix)

    def delete(self, run_id: str, keys: Sequence[str]) -> None:
        with self._client() as client:
            _drop(client, _index_name(run_id))
            for collection in client.list_collections():
                for some in _batches(keys) if collection.name.startswith(_EMBEDDINGS) else ():
                    collection.delete(some)

    def check(self) -> None:
        with self._client() as client:
            client.heartbeat()

    @contextmanager
    def _client(self) -> Iterator[ClientAPI]:
        # Threads that import different submodules of chromadb at once can deadlock.
        with _LOADING:
            import httpx
            from chromadb.errors import ChromaError

        problem = f"Cannot use Chroma{f' at {self.url}' if self.url else ''}: "
        try:
            with _LOADING:
                client = _connected(self.url)
        except Exception as error:  # Chroma raises bare Exceptions and ValueErrors
            raise StoreDownError(problem + str(error)[:200]) from error
        try:
            yield client
        except httpx.TransportError as error:
            raise StoreDownError(f"{problem}{error}") from error
        except ChromaError as error:
            raise StoreError(f"{problem}{error}") from error


@cache
def _connected(url: str | None) -> ClientAPI:
    import chromadb.config

    # Named outright, so that Chroma's environment variables cannot point it at another server.
    api = "chromadb.api.fastapi.FastAPI" if url else "chromadb.api.rust.RustBindingsAPI"
    settings = chromadb.config.Settings(anonymized_telemetry=False, chroma_api_impl=api)
    if not url:
        return chromadb.EphemeralClient(settings)
    parts = urlsplit(url)
    is_secure = parts.scheme == "https"
    client: Any = chromadb.HttpClient(
        url.rstrip("/"), parts.port or (443 if is_secure else 80), is_secure, settings=settings
    )
    client._server._session.timeout = _WAIT_SECONDS  # it has none, and no setting for one
    return client  # type: ignore[no-any-return]


def _is_plain(url: str) -> bool:
    with suppress(ValueError):
        parts = urlsplit(url)
        has_secrets = "@" in url or parts.query
        return parts.scheme in {"http", "https"} and parts.port != 0 and not has_secrets
    return False


def _embeddings(client: ClientAPI, model: str) -> Collection:
    return client.get_or_create_collection(_EMBEDDINGS + digest(model), embedding_function=None)


def _drop(client: ClientAPI, name: str) -> None:
    from chromadb.errors import NotFoundError

    with suppress(NotFoundError):
        client.delete_collection(name)


def _index_name(run_id: str) -> str:
    return f"ntscot-search-{digest(run_id)}"


def _batches(keys: Sequence[str]) -> list[list[str]]:
    return [list(keys[n : n + _KEYS_AT_ONCE]) for n in range(0, len(keys), _KEYS_AT_ONCE)]
