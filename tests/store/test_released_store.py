"""A store that commit 2a9c7ee wrote (see make_released_store.py) opens without loss."""

import json
import lzma
from pathlib import Path

import pytest
from conftest import ScriptedModel, WordEmbeddings, assert_quotes_are_in_their_articles, cli

import ntscot

FIXTURE_DIRECTORY = Path(__file__).parent
EXPECTED_TIMELINES = json.loads((FIXTURE_DIRECTORY / "format-2.json").read_text())
EDITED_TEXT = "The Ostrel Bridge collapsed, killing four."


@pytest.fixture(autouse=True)
def released_store(home):
    home.mkdir()
    database = lzma.decompress((FIXTURE_DIRECTORY / "format-2.sqlite.xz").read_bytes())
    (home / "store.sqlite").write_bytes(database)


def open_run(run_id):
    return ntscot.open_run(run_id, llm=ScriptedModel(), embeddings=WordEmbeddings())


def assert_contains(actual, expected):
    """Assert equality, except that a dict in `actual` may have additional keys."""
    if isinstance(expected, dict):
        for key, value in expected.items():
            assert_contains(actual[key], value)
    elif isinstance(expected, list):
        for actual_item, expected_item in zip(actual, expected, strict=True):
            assert_contains(actual_item, expected_item)
    else:
        assert actual == expected


@pytest.mark.parametrize("run_id", ["finished", "forked"])
def test_finished_run_keeps_timeline_and_checkpoints(run_id):
    run = open_run(run_id)
    timeline = run.finish().model_dump(mode="json")
    assert_contains(timeline, EXPECTED_TIMELINES[run_id] | {"usage": {"llm_calls": 0}})
    assert all(run.state(step).subject for step in range(1, len(run.steps()) + 1))
    assert run.calls("extract_elements")
    assert "In the timeline" in cli("why", run_id, timeline["entries"][0]["date"]).stdout


@pytest.mark.parametrize("node", ["select_passages", "extract_elements", "post_edit"])
def test_paused_run_resumes_with_stored_wording(node, sample):
    run = open_run(f"paused-{node}")
    assert (run.status, run.state().method.wording) == ("paused", "condensed")
    timeline = run.finish()
    assert_quotes_are_in_their_articles(timeline, sample)
    expected_days = [entry["date"] for entry in EXPECTED_TIMELINES["finished"]["entries"]]
    assert [str(entry.date) for entry in timeline.entries] == expected_days


def test_run_in_review_finishes_with_approved_dates():
    run = open_run("in-review")
    waiting_days = run.review.waiting
    assert len(waiting_days) == 4
    assert [entry.date for entry in run.approve().finish().entries] == waiting_days


def test_edits_survive_fork_and_update(sample):
    forked = open_run("forked").fork(dates=5).finish()
    updated = ntscot.update("forked", sample, llm=ScriptedModel(), embeddings=WordEmbeddings())
    for timeline in (forked, updated):
        assert [EDITED_TEXT] in [entry.texts for entry in timeline.entries]
