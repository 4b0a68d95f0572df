"""Sentence embeddings, computed once for a text and kept in the run store."""

import threading
from collections.abc import Callable, Iterable
from functools import lru_cache, partial

import numpy as np
from langchain_core.embeddings import Embeddings
from numpy.typing import ArrayLike

from ntscot.domain.errors import ModelError
from ntscot.domain.settings import DEFAULT_EMBEDDINGS
from ntscot.models.fetch import encoder_folder, encoder_gguf, last_changed
from ntscot.models.llama_server import start_server
from ntscot.store import RunStore
from ntscot.store.results import vectors_in

Encoder = Callable[[list[str]], Iterable[ArrayLike]]

_LONGEST_TEXT = 256
_USING = threading.Lock()


class SentenceEmbeddings(Embeddings):
    """A sentence-transformers model, by hub name or folder, loaded when a new text needs it."""

    def __init__(self, name: str, store: RunStore) -> None:
        self._name = name
        self._vectors = vectors_in(store, f"embedding {name} {last_changed(name)}")

    def embed_documents(self, texts: list[str]) -> list[list[float]]:
        return list(map(_as_floats, self._vectors.computed(texts, self._encode)))

    def embed_query(self, text: str) -> list[float]:
        return self.embed_documents([text])[0]

    def stored(self, texts: list[str]) -> dict[str, list[float]]:
        """Loads no model."""
        found = self._vectors.known(texts)
        return {text: _as_floats(vector) for text, vector in found.items()}

    def _encode(self, texts: list[str]) -> list[bytes]:
        with _USING:
            vectors = _encoder(self._name, last_changed(self._name))(texts)
        return [np.asarray(vector, "<f4").tobytes() for vector in vectors]


def _as_floats(vector: bytes) -> list[float]:
    floats: list[float] = np.frombuffer(vector, "<f4").tolist()
    return floats


@lru_cache(maxsize=1)
def _encoder(name: str, version: int | None) -> Encoder:
    # Importing sentence-transformers would take a tenth of a default run.
    return _in_llama_cpp(name) if name == DEFAULT_EMBEDDINGS else _in_sentence_transformers(name)


def _in_llama_cpp(name: str) -> Encoder:
    from tokenizers import Tokenizer

    server, _ = start_server(encoder_gguf(name), embedding=True, n_ctx=2 * _LONGEST_TEXT)
    tokenizer = Tokenizer.from_file(str(encoder_folder(name) / "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.enable_truncation(_LONGEST_TEXT)

    def encode(texts: list[str]) -> Iterable[ArrayLike]:
        reply = server.handle_embeddings({"input": [tokenizer.encode(text).ids for text in texts]})
        if "data" not in reply:
            raise ModelError(f"Could not use the model {name}: {reply}")
        return [one["embedding"] for one in reply["data"]]

    return encode


def _in_sentence_transformers(name: str) -> Encoder:
    folder = encoder_folder(name)
    from sentence_transformers import SentenceTransformer
    from transformers.utils import logging

    logging.disable_progress_bar()  # type: ignore[no-untyped-call]
    model = SentenceTransformer(str(folder), local_files_only=True)
    return partial(model.encode, show_progress_bar=False)
