"""Causal-CoT, third step: work the causes into the preliminary summary."""

from ntscot.domain.state import RunState, revised
from ntscot.nodes.services import Services


def post_edit(state: RunState, services: Services) -> RunState:
    caller = services.caller("post_edit", state)
    wording = services.wording(state)
    merged = state.chunk_questions(wording.merge_without_model)
    chunks = revised(state.chunks, {n: {"preliminary": one} for n, one in merged.items()})
    state = state.model_copy(update={"chunks": chunks})
    questions = state.chunk_questions(wording.edit_question)
    if len({chunk.draft for chunk in state.chunks}) < len(state.chunks):
        # These summaries feed another round, so they cannot wait for `verify` to check them.
        drafts = state.drafts_after(caller.answers(questions))
        return RunState(drafts=drafts, chunks=[], usage=caller.usage, set_aside=caller.set_aside)
    replies = caller.ask(questions, state.chunk_attempts)
    chunks = revised(state.chunks, {n: {"attempt": reply} for n, reply in replies.items()})
    return RunState(chunks=chunks, usage=caller.usage)
