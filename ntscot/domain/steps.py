"""The order of the nodes, and going back to one of them."""

from ntscot.domain.clusters import one_each
from ntscot.domain.errors import InputError
from ntscot.domain.state import RunState

# Each node, with the fields that it and the later ones work out afresh on every visit.
_RESULTS: dict[str, tuple[str, ...]] = {
    "ingest": (),
    "select_passages": (
        "rounds",
        "more_to_read",
        "leads",
        "milestone_odds",
        "seeds",
        "listed_dates",
    ),
    "weigh_events": (),
    "extract_elements": (),
    "check_elements": (),
    "summarize": (),
    "check_summary": (),
    "retrieve": ("pairs",),
    "judge_same_event": (),
    "build_date_graph": ("saliency",),
    "rank_dates": ("ranking", "drafts"),
    "review_dates": (),
    "chunk": ("chunks",),
    "preliminary_summary": (),
    "causal_links": (),
    "post_edit": (),
    "verify": ("entries",),
    "assemble": ("timeline",),
}
NODES = list(_RESULTS)


def node_named(name: str) -> str:
    if (node := name.replace("-", "_")) not in NODES:
        raise InputError(f"There is no node {name!r}. The nodes are {', '.join(NODES)}.")
    return node


def has_passed(node: str, upcoming: str | None) -> bool:
    """Whether `node` is behind a run that goes to `upcoming` next, or has finished."""
    return upcoming is None or NODES.index(node) < NODES.index(upcoming)


def rewound(state: RunState, node: str) -> RunState:
    """The state as `node` needs it in order to run again. What a person has done is kept."""
    redone, blank = NODES[NODES.index(node) :], RunState()
    changes = {name: getattr(blank, name) for later in redone for name in _RESULTS[later]}
    readings = state.readings
    if node == "select_passages":
        readings = changes["readings"] = [one for one in readings if one.is_edited]
    else:  # Element-CoT leaves alone the passages that it has dealt with
        redone = [name for name in redone if not has_passed(name, "retrieve")]
    if "judge_same_event" in redone:
        changes["clusters"] = one_each(readings)
    changes["set_aside"] = {key: at for key, at in state.set_aside.items() if at not in redone}
    return state.model_copy(update=changes)
