"""What a helper model has given for each input, so that it is computed once."""

from collections.abc import Callable, Iterable, Mapping, Sequence

from ntscot.store.database import digest
from ntscot.store.run_store import RunStore


class Results:
    """`model` tells one model, and one version of its weights, from another."""

    def __init__(self, store: RunStore, model: str) -> None:
        self._store, self._model = store, model

    def known(self, inputs: Iterable[str]) -> dict[str, bytes]:
        texts = {self._key(text): text for text in inputs}
        return {texts[key]: value for key, value in self._load(list(texts)).items()}

    def computed(
        self, inputs: Sequence[str], compute: Callable[[list[str]], Iterable[bytes]]
    ) -> list[bytes]:
        """Only new inputs are given to `compute`."""
        self._store.claim(map(self._key, inputs))
        found = self.known(inputs)
        if new := [text for text in dict.fromkeys(inputs) if text not in found]:
            found |= zip(new, compute(new), strict=True)
            self._save({self._key(text): found[text] for text in new})
        return [found[text] for text in inputs]

    def _key(self, text: str) -> str:
        return digest(self._model, text)

    def _load(self, keys: Sequence[str]) -> dict[str, bytes]:
        query = "SELECT key, value FROM results WHERE key IN"
        return dict(self._store.database.rows_among(query, keys))

    def _save(self, values: Mapping[str, bytes]) -> None:
        self._store.database.insert_new("results", values.items())


class _VectorsInChroma(Results):
    def _load(self, keys: Sequence[str]) -> dict[str, bytes]:
        return self._store.chroma.vectors(self._model, keys)

    def _save(self, values: Mapping[str, bytes]) -> None:
        self._store.chroma.save_vectors(self._model, values)


def vectors_in(store: RunStore, model: str) -> Results:
    """Each result is a vector of little-endian 32-bit floats."""
    return (_VectorsInChroma if store.chroma.url else Results)(store, model)
