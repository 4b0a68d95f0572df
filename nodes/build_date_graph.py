"""Settle the clusters, build the associated date graph, and keep the saliency of their days."""

from ntscot.domain.choice import saliency_of
from ntscot.domain.regrouping import regrouped
from ntscot.domain.state import RunState
from ntscot.nodes.services import Services


def build_date_graph(state: RunState, services: Services) -> RunState:
    clusters = regrouped(state)
    saliency = saliency_of(clusters, state, services.corpus(state))
    scores = RunState(saliency={str(day): score for day, score in saliency.items()})
    return (
        scores if clusters == state.clusters else scores.model_copy(update={"clusters": clusters})
    )
