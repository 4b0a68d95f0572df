"""Causal-CoT, second step: the causes that a chunk's summaries state."""

from ntscot.domain.state import RunState, revised
from ntscot.nodes.services import Services


def causal_links(state: RunState, services: Services) -> RunState:
    caller = services.caller("causal_links", state)
    answers = caller.answers(state.chunk_questions(services.wording(state).links_question))
    chunks = revised(state.chunks, {n: {"links": links} for n, links in answers.items()})
    return RunState(chunks=chunks, usage=caller.usage, set_aside=caller.set_aside)
