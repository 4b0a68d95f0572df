"""Measure the share of a story's milestones that a 15-date timeline recalls.

python benchmarks/milestone_recall.py STORY... [--paraphrase] [--invalid-responses]
    [--set NAME=JSON]

A STORY directory has `articles.jsonl.gz` and `story.json`, with `topic`, `paraphrase`, `options`
(`--from DAY`, if any) and `milestones`, each with a `date` and a `match` pattern. A milestone is
recalled if an entry within one day of it matches its pattern, and is exact on the same day.
"""

import argparse
import json
import logging
import re
from datetime import date
from pathlib import Path
from typing import Any

from langchain_core.language_models import FakeListChatModel

import ntscot
from ntscot.domain.settings import EMBEDDED_DEPTH


def get_day_offset(milestone: dict[str, str], timeline: ntscot.Timeline) -> int | None:
    """Return the days from `milestone` to the nearest entry that matches it."""
    offsets = (
        abs(entry.date - date.fromisoformat(milestone["date"])).days
        for entry in timeline.entries
        if re.search(milestone["match"], " ".join(entry.texts), re.IGNORECASE)
    )
    return min(offsets, default=None)


def score_story(directory: Path, topic_key: str, options: dict[str, Any]) -> list[int | None]:
    story = json.loads((directory / "story.json").read_text(encoding="utf-8"))
    start = dict(zip(story["options"][::2], story["options"][1::2], strict=True)).get("--from")
    articles = ntscot.read_articles(directory / "articles.jsonl.gz")
    timeline = ntscot.summarize(articles, story[topic_key], start=start, **options)
    return [get_day_offset(milestone, timeline) for milestone in story["milestones"]]


def format_recall(name: str, offsets: list[int | None]) -> str:
    recalled_count, exact_count = offsets.count(0) + offsets.count(1), offsets.count(0)
    share = recalled_count / len(offsets)
    return (
        f"{name}: {recalled_count} recalled ({share:.3f}), {exact_count} exact, of {len(offsets)}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("stories", type=Path, nargs="+")
    parser.add_argument("--paraphrase", action="store_true")
    parser.add_argument("--invalid-responses", action="store_true")
    parser.add_argument("--set", action="append", default=[], metavar="NAME=JSON")
    arguments = parser.parse_args()
    logging.disable(logging.WARNING)
    settings = (setting.partition("=") for setting in arguments.set)
    options = {name: json.loads(value) for name, _, value in settings}
    if arguments.invalid_responses:
        options |= {"llm": FakeListChatModel(responses=["invalid"]), "depth": EMBEDDED_DEPTH}
    all_offsets = []
    for directory in arguments.stories:
        offsets = score_story(directory, "paraphrase" if arguments.paraphrase else "topic", options)
        print(format_recall(directory.name, offsets), flush=True)
        all_offsets += offsets
    print(format_recall("all", all_offsets))


if __name__ == "__main__":
    main()
