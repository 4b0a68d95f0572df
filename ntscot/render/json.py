"""JSON that is safe to print on a terminal and still parses to the exact text."""

import json
from typing import Any

from ntscot.domain.timeline import Timeline
from ntscot.render.common import MARKS, UNPRINTABLE


def as_json(timeline: Timeline) -> str:
    return printable_json(as_document(timeline))


def as_document(timeline: Timeline) -> dict[str, Any]:
    document = timeline.model_dump(mode="json")
    for entry in document["entries"]:
        for sentence in entry["sentences"]:
            if sentence["origin"] in MARKS:
                sentence["note"] = MARKS[sentence["origin"]]
    return document


def printable_json(document: object) -> str:
    text = json.dumps(document, indent=2, ensure_ascii=False)
    return UNPRINTABLE.sub(lambda found: f"\\u{ord(found[0]):04x}", text) + "\n"
