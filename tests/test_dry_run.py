import json
import subprocess
import sys

import pytest
from click.testing import CliRunner
from conftest import SAMPLE, TOPIC, ScriptedModel, WordEmbeddings, article

import ntscot
from ntscot.cli.main import main

RUN = ["run", str(SAMPLE), "--topic", TOPIC, "--dry-run"]


@pytest.mark.parametrize("mode", ["focused", "paper"])
def test_the_estimate_is_near_the_calls_that_are_then_made(sample, mode):
    llm = ScriptedModel()
    estimate = ntscot.estimate(sample, TOPIC, llm=llm, mode=mode)
    assert not llm.counts
    timeline = ntscot.summarize(sample, TOPIC, llm=llm, embeddings=WordEmbeddings(), mode=mode)
    assert estimate.steps["extract_elements"].llm_calls == llm.counts["elements"]
    assert estimate.usage.llm_calls == pytest.approx(timeline.usage.llm_calls, rel=0.3)
    assert 0 < estimate.usage.cached_prompt_tokens < estimate.usage.prompt_tokens


def test_stored_replies_and_vectors_cost_nothing(sample, monkeypatch):
    encoded = []

    def encode(texts):
        encoded.extend(texts)
        return WordEmbeddings().embed_documents(texts)

    monkeypatch.setattr("ntscot.models.embeddings._encoder", lambda *_: encode)
    options = {"llm": ScriptedModel(), "mode": "paper"}
    first = ntscot.summarize(sample, TOPIC, **options)
    assert encoded
    for helper in ("embeddings._encoder", "entailment.entailment"):
        monkeypatch.setattr(f"ntscot.models.{helper}", None)
    estimate, second = (
        call(sample, TOPIC, **options) for call in (ntscot.estimate, ntscot.summarize)
    )
    assert (estimate.usage.llm_calls, estimate.stored_replies) == (0, first.usage.llm_calls)
    assert (second.usage.llm_calls, second.entries) == (0, first.entries)
    new = article("The Ostrel Bridge reopened to lorries on Monday.", "2025-03-11")
    steps = ntscot.estimate([*sample, new], TOPIC, **options).steps
    assert steps["extract_elements"].llm_calls == 1
    assert steps["judge_same_event"].llm_calls <= 2 * ntscot.Settings().neighbours


def test_a_dry_run_loads_no_model_and_keeps_nothing(home, tmp_path, monkeypatch):
    monkeypatch.setenv("NTSCOT_CACHE", str(tmp_path / "models"))
    output = tmp_path / "timeline.json"
    code = (
        "import sys, ntscot.cli.main as cli; cli.main(standalone_mode=False); "
        "sys.exit(bool({'torch', 'xllamacpp', 'openai', 'huggingface_hub'} & set(sys.modules)))"
    )
    command = [sys.executable, "-c", code, *RUN, "--mode", "paper", "-o", output]
    assert json.loads(subprocess.check_output(command))["usage"]["llm_calls"] > 70
    assert not output.exists() and not (tmp_path / "models").exists()
    store = ntscot.RunStore()
    assert (store.runs(), store.database.rows("SELECT * FROM articles")) == ([], [])


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ([], "extract_elements"),
        (["--mode", "extractive"], "would make no model call"),
        (["--keyword", "zeppelin"], "No article is about this topic"),
    ],
)
def test_the_estimate_as_text(options, words):
    assert words in CliRunner().invoke(main, RUN + options, catch_exceptions=False).stdout


def test_an_update_can_be_estimated_and_the_run_stays_as_it_was(sample):
    ntscot.summarize(sample[:10], TOPIC, mode="extractive", run_id="r")
    before = ntscot.RunStore().run("r")
    result = CliRunner().invoke(main, ["update", "r", str(SAMPLE), "--dry-run", "--format=json"])
    assert (json.loads(result.stdout)["articles"], ntscot.RunStore().run("r")) == (40, before)
