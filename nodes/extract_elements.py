"""Element-CoT, first step: ask for each passage's event, entity, location, date and result."""

from ntscot.domain.state import RunState, revised
from ntscot.nodes.services import Services


def extract_elements(state: RunState, services: Services) -> RunState:
    caller = services.caller("extract_elements", state)
    replies = caller.ask(services.wording(state).element_questions(state), state.reading_attempts)
    changes = {n: {"attempt": reply} for n, reply in replies.items()}
    return RunState(readings=revised(state.readings, changes), usage=caller.usage)
