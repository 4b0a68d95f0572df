"""Element-CoT, second step: ask for a summary of each passage that keeps its elements."""

from ntscot.domain.state import RunState, revised
from ntscot.nodes.services import Services


def summarize(state: RunState, services: Services) -> RunState:
    caller = services.caller("summarize", state)
    questions, _ = services.wording(state).summaries(state)
    replies = caller.ask(questions, state.reading_attempts)
    changes = {n: {"attempt": reply} for n, reply in replies.items()}
    return RunState(readings=revised(state.readings, changes), usage=caller.usage)
