"""A finished run's time and tokens by stage, and its size, read from its checkpoints."""

from collections import defaultdict
from datetime import datetime
from itertools import pairwise

from ntscot import RunStore
from ntscot.domain.timeline import Usage

RUN = "timed"
_NEXT_NODE = "branch:to:"
_SIZES = (
    "SELECT total(length(checkpoint) + length(metadata)) FROM checkpoints",
    "SELECT total(length(value)) FROM writes",
    "SELECT total(length(zlib_json)) FROM states",
)


def stages(store: RunStore, run_id: str) -> dict[str, tuple[float, Usage]]:
    with store.database.checkpoints() as saver:
        saved = saver.list({"configurable": {"thread_id": run_id}})
        checkpoints = [one.checkpoint for one in saved][::-1]
    found: dict[str, tuple[float, Usage]] = defaultdict(lambda: (0, Usage()))
    for before, after in pairwise(checkpoints):
        nodes = [name for name in before["channel_values"] if name.startswith(_NEXT_NODE)]
        began, ended = (datetime.fromisoformat(one["ts"]) for one in (before, after))
        was, now = (Usage(**one["channel_values"].get("usage", {})) for one in (before, after))
        for name in (node.removeprefix(_NEXT_NODE) for node in nodes):
            seconds, usage = found[name]
            found[name] = seconds + (ended - began).total_seconds(), usage + (now - was)
    return found


def checkpoint_megabytes(store: RunStore) -> float:
    """With the parts of the state that checkpoints leave in the run store."""
    return sum(store.database.column(query)[0] for query in _SIZES) / 1e6


def print_stages(store: RunStore, run_id: str = RUN) -> None:
    for name, (seconds, usage) in stages(store, run_id).items():
        if seconds >= 0.05 or usage.llm_calls:
            calls = f"{usage.llm_calls:7,} calls {usage.uncached_tokens:9,} uncached tokens"
            print(f"  {name:20}{seconds:8.2f} s{calls if usage.llm_calls else ''}")
    print(f"  checkpoints: {checkpoint_megabytes(store):.1f} MB", flush=True)
