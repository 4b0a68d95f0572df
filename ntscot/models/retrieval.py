"""Find each summary's nearest forerunners, with Chroma over sentence embeddings."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from itertools import chain, groupby, pairwise
from typing import TYPE_CHECKING, cast

import numpy as np
from langchain_core.embeddings import Embeddings
from numpy.typing import NDArray

from ntscot.domain.state import Pair, Summary

if TYPE_CHECKING:
    from chromadb import Collection
    from chromadb.api.types import Where

_TEXTS_AT_ONCE = 1000
_BLOCK = 32
# Chroma orders ties at random, so fetch some more and order them here.
_TIE_MARGIN = 20


def similar_pairs(
    summaries: Mapping[int, Summary],
    embeddings: Embeddings,
    index: AbstractContextManager[Collection],
    neighbours: int,
    window: int,
) -> list[Pair]:
    """As in Algorithm 1, each summary is matched against those stored before it."""
    first_seen: dict[tuple[int, str], int] = {}
    pairs = []
    for position, summary in summaries.items():
        first = first_seen.setdefault((summary.day.toordinal(), summary.sentence.text), position)
        if first != position:
            pairs.append(Pair(earlier=first, later=position, similarity=1))
    by_day = sorted(first_seen, key=lambda key: (key[0], first_seen[key]))
    # A summary with no other near its day needs no vector, and a sparse timeline no model.
    near = (pair for pair in pairwise(by_day) if pair[1][0] - pair[0][0] <= window)
    keys = list(dict.fromkeys(chain.from_iterable(near)))
    if not keys:
        return pairs
    vectors = _embedded([text for _, text in keys], embeddings)
    days = [day for day, _ in keys]
    with index as collection:
        for earlier, later, similarity in _search(collection, days, vectors, neighbours, window):
            positions = first_seen[keys[earlier]], first_seen[keys[later]]
            pairs.append(Pair(earlier=positions[0], later=positions[1], similarity=similarity))
    return pairs


def _embedded(texts: list[str], embeddings: Embeddings) -> NDArray[np.float32]:
    """In batches: as Python floats, the vectors take eight times the memory."""
    batches = (texts[n : n + _TEXTS_AT_ONCE] for n in range(0, len(texts), _TEXTS_AT_ONCE))
    return np.concatenate(
        [np.array(embeddings.embed_documents(one), np.float32) for one in batches]
    )


def _search(
    collection: Collection,
    days: Sequence[int],
    matrix: NDArray[np.float32],
    neighbours: int,
    window: int,
) -> Iterator[tuple[int, int, float]]:
    for (day, _), group in groupby(range(len(days)), key=lambda n: (days[n], n // _BLOCK)):
        block = list(group)
        collection.add([str(n) for n in block], matrix[block], [{"day": day}] * len(block))
        found = collection.query(
            matrix[block],
            n_results=neighbours + len(block) + _TIE_MARGIN,
            where=cast("Where", {"day": {"$gte": day - min(window, day)}}),
            include=["distances"],
        )
        for n, ids, distances in zip(block, found["ids"], found["distances"] or [], strict=True):
            hits = zip((round(d, 4) for d in distances), map(int, ids), strict=True)
            for distance, other in sorted(hit for hit in hits if hit[1] < n)[:neighbours]:
                yield other, n, round(1 - distance, 4)
