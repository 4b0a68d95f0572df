"""Digests of everything that shapes a timeline, so that a stale one is never served."""

import hashlib
import json
import os
from collections.abc import Iterable
from pathlib import Path

from ntscot.domain.articles import Article
from ntscot.domain.settings import PACE_SETTINGS
from ntscot.evaluation.tasks import Task
from ntscot.models.fetch import last_changed

_PACKAGE = Path(__file__).parent.parent


def code_fingerprint() -> str:
    """Covers data files as well, such as fitted weights."""
    digest = hashlib.sha256()
    # In a clone, graph, nodes and prompts are links.
    for folder, _, names in sorted(os.walk(_PACKAGE, followlinks=True)):
        for path in (Path(folder, name) for name in sorted(names) if not name.startswith(".")):
            if path.parent.name != "__pycache__" and path.is_file():
                digest.update(bytes(path.relative_to(_PACKAGE)) + path.read_bytes())
    return digest.hexdigest()


def task_fingerprint(task: Task, articles: Iterable[Article], code: str) -> str:
    settings = task.settings.model_dump_json(exclude=PACE_SETTINGS)
    models = [last_changed(name) for name in (task.settings.model, task.settings.embeddings)]
    digest = hashlib.sha256(json.dumps([code, task.subject, settings, models]).encode())
    for article in articles:
        digest.update(article.model_dump_json().encode())
    return digest.hexdigest()[:32]
