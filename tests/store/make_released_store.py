"""Write the fixture of test_released_store.py. Run it with a checkout of the release on the path:

PYTHONPATH=RELEASE:RELEASE/tests python tests/store/make_released_store.py
"""

import json
import lzma
import os
import sqlite3
import tempfile
from contextlib import closing, suppress
from pathlib import Path

from conftest import SAMPLE, TOPIC, ScriptedModel, WordEmbeddings

import ntscot

OUTPUT_DIRECTORY = Path(__file__).parent


def create_runs():
    """Store one run in each state, and return the finished timelines by run id."""
    articles = ntscot.read_articles(SAMPLE)[:16]
    options = {"dates": 4, "llm": ScriptedModel(), "embeddings": WordEmbeddings()}
    finished = ntscot.debug(articles, TOPIC, run_id="finished", **options)
    timelines = {"finished": finished.finish()}
    forked = finished.fork(
        run_id="forked",
        summaries={0: "The Ostrel Bridge collapsed, killing four."},
        drop=timelines["finished"].entries[-1].date,
    )
    timelines["forked"] = forked.finish()
    for node in ("select_passages", "extract_elements", "post_edit"):
        ntscot.debug(articles, TOPIC, run_id=f"paused-{node}", break_after=node, **options)
    with suppress(ntscot.ReviewNeeded):
        ntscot.summarize(articles, TOPIC, run_id="in-review", review=True, **options)
    return {run_id: timeline.model_dump(mode="json") for run_id, timeline in timelines.items()}


def main():
    with tempfile.TemporaryDirectory() as home:
        os.environ["NTSCOT_HOME"] = home
        timelines = create_runs()
        with closing(sqlite3.connect(Path(home, "store.sqlite"))) as connection:
            connection.execute("VACUUM INTO ?", [f"{home}/copy.sqlite"])
        database = Path(home, "copy.sqlite").read_bytes()
    (OUTPUT_DIRECTORY / "format-2.sqlite.xz").write_bytes(lzma.compress(database))
    (OUTPUT_DIRECTORY / "format-2.json").write_text(json.dumps(timelines) + "\n")


if __name__ == "__main__":
    main()
