"""Rank the days, keep the top l, and open a draft for each of their k most prominent events."""

from datetime import date

from ntscot.domain.choice import choose_events
from ntscot.domain.state import RunState
from ntscot.nodes.services import Services


def rank_dates(state: RunState, services: Services) -> RunState:
    saliency = {date.fromisoformat(day): score for day, score in state.saliency.items()}
    ranking, chosen = choose_events(state.clusters, saliency, state, services.corpus(state))
    drafts = services.wording(state).drafts(chosen, state)
    return RunState(ranking=ranking, drafts=drafts, chunks=[])
