"""Keep the elements that are in their passage. A passage without an event gets no summary."""

from ntscot.domain.state import Changes, RunState, revised
from ntscot.nodes.services import Services


def check_elements(state: RunState, services: Services) -> RunState:
    caller = services.caller("extract_elements", state)
    questions = services.wording(state).element_questions(state)
    checked = caller.check(questions, state.reading_attempts)
    changes: Changes = {n: {"needs": None, "attempt": None} for n in questions}
    for n, elements in checked.answers.items():
        outcome = {"needs": "summary"} if elements.event != "" else {"summary": None}
        changes[n] = {**changes[n], "elements": elements, **outcome}
    changes |= {n: {"attempt": failed} for n, failed in checked.to_retry.items()}
    readings = revised(state.with_rejections(checked.errors), changes)
    return RunState(readings=readings, set_aside=caller.set_aside)
