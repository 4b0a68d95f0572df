"""Where the graph goes next, wherever it has a choice."""

from typing import Literal

from ntscot.domain.state import RunState

# Bounds the model's cost when day after day turns out to have no event.
MAX_ROUNDS = 6


def after_select_passages(
    state: RunState,
) -> Literal["weigh_events", "extract_elements", "build_date_graph"]:
    if state.leads:
        return "weigh_events"
    return "extract_elements" if state.method.uses_model else "build_date_graph"


def after_check_elements(state: RunState) -> Literal["extract_elements", "summarize"]:
    return "extract_elements" if state.needing("elements") else "summarize"


def after_check_summary(state: RunState) -> Literal["summarize", "retrieve"]:
    return "summarize" if state.needing("summary") else "retrieve"


def after_rank_dates(state: RunState) -> Literal["review_dates", "chunk", "verify"]:
    if state.unreviewed_days:
        return "review_dates"
    return "chunk" if state.method.uses_model else "verify"


def after_review_dates(state: RunState) -> Literal["build_date_graph", "chunk", "verify"]:
    chosen = {draft.cluster.day for draft in state.drafts}
    if chosen & set(state.dropped) or set(state.pinned) - chosen:
        return "build_date_graph"
    return "chunk" if state.method.uses_model else "verify"


def after_post_edit(state: RunState) -> Literal["chunk", "verify"]:
    several_left = not state.chunks and any(len(draft.distinct) > 1 for draft in state.drafts)
    return "chunk" if several_left else "verify"


def after_verify(state: RunState) -> Literal["post_edit", "select_passages", "assemble"]:
    if state.chunks:
        return "post_edit"
    can_read_more = state.more_to_read or state.has_day_to_retry
    needs_more = (state.missing_dates > 0 and can_read_more) or state.unread_pins
    return "select_passages" if needs_more and state.rounds < MAX_ROUNDS else "assemble"
