"""Check the last edits, and admit only the sentences that their quotations bear out."""

from ntscot.domain.admission import entries_of
from ntscot.domain.state import RunState, revised
from ntscot.nodes.services import Services


def verify(state: RunState, services: Services) -> RunState:
    caller = services.caller("post_edit", state)
    questions = state.chunk_questions(services.wording(state).edit_question)
    checked = caller.check(questions, state.chunk_attempts)
    drafts = state.drafts_after(checked.answers, unfinished=checked.to_retry)
    if checked.to_retry:
        retried = revised(state.chunks, {n: {"attempt": a} for n, a in checked.to_retry.items()})
        chunks = [retried[n] for n in checked.to_retry]
        return RunState(drafts=drafts, chunks=chunks, set_aside=caller.set_aside)
    entries = entries_of(drafts, services.corpus(state))
    return RunState(drafts=drafts, chunks=[], entries=entries, set_aside=caller.set_aside)
