"""Whether one text entails another, by a natural-language inference model."""

import json
import threading
from functools import lru_cache
from typing import TYPE_CHECKING

from ntscot.domain.errors import ModelError
from ntscot.models.fetch import encoder_folder, last_changed
from ntscot.store import RunStore
from ntscot.store.results import Results

if TYPE_CHECKING:
    from sentence_transformers import CrossEncoder

_USING = threading.Lock()


class StoredEntailment:
    """Scores a pair once, and keeps the score in the run store."""

    def __init__(self, name: str, store: RunStore) -> None:
        self._name = name
        self._scores = Results(store, f"entailment {name} {last_changed(name)}")

    def __call__(self, premise: str, claim: str) -> float:
        def score(pairs: list[str]) -> list[bytes]:
            return [str(float(entailment(self._name, premise, claim))).encode()]

        return float(*self._scores.computed([json.dumps([premise, claim])], score))

    def stored_or_sure(self, premise: str, claim: str) -> float:
        """Loads no model."""
        found = self._scores.known([json.dumps([premise, claim])])
        return min(map(float, found.values()), default=1)


def entailment(name: str, premise: str, claim: str) -> float:
    """The probability, by the model with this hub name or folder, which is loaded on first use."""
    with _USING:
        model, label = _classifier(name, last_changed(name))
        scores = model.predict([(premise, claim)], apply_softmax=True, show_progress_bar=False)
    return float(scores[0][label])


@lru_cache(maxsize=1)
def _classifier(name: str, version: int | None) -> tuple[CrossEncoder, int]:
    folder = encoder_folder(name)
    from sentence_transformers import CrossEncoder
    from transformers import AutoConfig
    from transformers.utils import logging

    logging.disable_progress_bar()  # type: ignore[no-untyped-call]
    try:
        labels = AutoConfig.from_pretrained(folder).id2label
        label = {meaning.lower(): n for n, meaning in labels.items()}["entailment"]
    except KeyError, OSError, ValueError:
        raise ModelError(f"{name} is not a model with an 'entailment' label.") from None
    # Some are stored in half precision, which is many times slower on a CPU.
    options = {"dtype": "float32"}
    return CrossEncoder(str(folder), local_files_only=True, model_kwargs=options), label
