"""Keep the summaries that their passage supports. For the others, the quotation stays."""

from ntscot.domain.state import Changes, CheckedSummary, RunState, revised
from ntscot.nodes.services import Services


def check_summary(state: RunState, services: Services) -> RunState:
    caller = services.caller("summarize", state)
    questions, plain = services.wording(state).summaries(state)
    checked = caller.check(questions, state.reading_attempts)
    changes: Changes = {n: {"needs": None, "attempt": None} for n in state.needing("summary")}
    errors = dict(checked.errors)
    for n, result in (plain | checked.answers).items():
        if isinstance(result, CheckedSummary) and result.rejection:
            errors[n] = result.rejection
        summary = result.summary if isinstance(result, CheckedSummary) else result
        changes[n] = {**changes[n], "summary": summary}
    changes |= {n: {"attempt": failed} for n, failed in checked.to_retry.items()}
    readings = revised(state.with_rejections(errors), changes)
    return RunState(readings=readings, set_aside=caller.set_aside)
