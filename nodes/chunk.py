"""Split each draft that still has several summaries into chunks of at most M_B."""

from ntscot.domain.state import Chunk, RunState
from ntscot.nodes.services import Services


def chunk(state: RunState, services: Services) -> RunState:
    size = state.method.chunk_size
    chunks = [
        Chunk(draft=n, day=draft.cluster.day, summaries=distinct[start : start + size])
        for n, draft in enumerate(state.drafts)
        if len(distinct := draft.distinct) > 1
        for start in range(0, len(distinct), size)
    ]
    return RunState(chunks=chunks)
