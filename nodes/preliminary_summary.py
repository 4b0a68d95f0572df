"""Causal-CoT, first step: one summary for each chunk."""

from ntscot.domain.state import RunState, revised
from ntscot.nodes.services import Services


def preliminary_summary(state: RunState, services: Services) -> RunState:
    caller = services.caller("preliminary_summary", state)
    answers = caller.answers(state.chunk_questions(services.wording(state).preliminary_question))
    chunks = revised(state.chunks, {n: {"preliminary": answer} for n, answer in answers.items()})
    return RunState(chunks=chunks, usage=caller.usage, set_aside=caller.set_aside)
