"""Pair each summary with the most similar ones near its date."""

from ntscot.domain.state import RunState
from ntscot.models.retrieval import similar_pairs
from ntscot.nodes.services import Services


def retrieve(state: RunState, services: Services) -> RunState:
    neighbours, window = state.method.neighbours, state.method.event_window
    index = services.store.chroma.index(state.run_id)
    pairs = similar_pairs(state.summaries, services.embeddings, index, neighbours, window)
    return RunState(pairs=pairs)
