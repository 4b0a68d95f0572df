"""Each prompt's instructions and examples, computed once for a model and kept beside it."""

import hashlib
import json
import secrets
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from ntscot.domain.timeline import Usage
from ntscot.prompts.prompt import Message

# Posts to llama.cpp's server, and gives None if it refuses.
Post = Callable[[str, dict[str, Any]], dict[str, Any] | None]

_KEPT_UNUSED_SECONDS = 30 * 24 * 3600


class Prefixes:
    """A file holds the engine's state after a prefix, and so none of an article's text.

    If it is missing, damaged or cannot be written, the prefix is computed again.
    """

    def __init__(self, folder: Path, engine_identity: str, post: Post) -> None:
        self._folder, self._identity, self._post = folder, engine_identity, post
        self._in_engine = ""

    def load(self, prefix: Sequence[Message]) -> Usage:
        """Put the prefix in the engine's one slot, and say what that cost."""
        name = hashlib.sha256(json.dumps([self._identity, prefix]).encode()).hexdigest()[:32]
        if name == self._in_engine:
            return Usage()
        self._in_engine = name
        if self._post("/slots/0?action=restore", {"filename": name}):
            with suppress(OSError):
                (self._folder / name).touch()
            return Usage()
        self._post("/slots/0?action=erase", {})
        messages = [{"role": role, "content": text} for role, text in (*prefix, ("user", ""))]
        reply = self._post("/v1/chat/completions", {"messages": messages, "max_tokens": 1})
        if not reply:
            return Usage()
        self._save(name)
        return Usage(prompt_tokens=reply["timings"]["prompt_n"], completion_tokens=1)

    def _save(self, name: str) -> None:
        # Another process may be reading it, so it appears by one rename.
        unfinished = self._folder / f"{secrets.token_hex(8)}.partial"
        with suppress(OSError):
            self._remove_unused()
            if self._post("/slots/0?action=save", {"filename": unfinished.name}):
                unfinished.replace(self._folder / name)
            unfinished.unlink(missing_ok=True)

    def _remove_unused(self) -> None:
        for file in self._folder.iterdir():
            with suppress(OSError):
                if file.stat().st_mtime < time.time() - _KEPT_UNUSED_SECONDS:
                    file.unlink()
