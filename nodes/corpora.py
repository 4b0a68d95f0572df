"""The last few analysed corpora, so that the steps of a run and its forks share the work."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache

from ntscot.corpus.analysis import analyze_corpus
from ntscot.domain.corpus import Corpus
from ntscot.domain.state import RunState
from ntscot.domain.vectors import EmbedTexts
from ntscot.store import RunStore


@dataclass
class _Slot:
    filling: threading.Lock = field(default_factory=threading.Lock)
    corpus: Corpus | None = None


class Corpora:
    def __init__(self) -> None:
        self._slot = lru_cache(maxsize=4)(lambda *key: _Slot())

    def of(
        self,
        state: RunState,
        store: RunStore,
        on_progress: Callable[[int, int], None] = lambda done, total: None,
        embed_texts: EmbedTexts | None = None,
    ) -> Corpus:
        """Return the corpus of `state`. With `embed_texts`, its seeds are found anew by meaning."""
        topic, keywords = state.subject, state.method.keywords
        key = state.corpus, topic, keywords
        slot = _Slot() if embed_texts else self._slot(*key, state.seeds)
        with slot.filling:
            if slot.corpus is None:
                slot.corpus = analyze_corpus(
                    store.articles(state.corpus),
                    topic,
                    keywords,
                    seeds=None if embed_texts else state.seeds,
                    embed_texts=embed_texts,
                    on_progress=on_progress,
                )
        if embed_texts:
            self._slot(*key, slot.corpus.seeds).corpus = slot.corpus
        return slot.corpus
