"""Where articles, runs, checkpoints and the models' replies are kept."""

from ntscot.store.run_store import RunStore

__all__ = ["RunStore"]
