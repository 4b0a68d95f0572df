"""The download, the conversion, llama.cpp and MiniLM, with the smallest model."""

import json
import subprocess
import sys
import threading

import numpy as np
import pytest
from conftest import SAMPLE, TOPIC, assert_quotes_are_in_their_articles

from ntscot import RunStore, Timeline
from ntscot.domain.settings import Settings
from ntscot.models.chat import ChatModel
from ntscot.models.embeddings import SentenceEmbeddings
from ntscot.models.engine import _loaded
from ntscot.models.entailment import entailment
from ntscot.models.fetch import encoder_folder, gguf_file
from ntscot.prompts.milestone import is_milestone

pytestmark = pytest.mark.real_model

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"


def test_a_whole_run(sample):
    options = ["--topic", TOPIC, "--model", MODEL, "--dates", "4", "--format", "json"]
    output = subprocess.check_output([sys.executable, "-m", "ntscot", "run", SAMPLE, *options])
    timeline = Timeline.model_validate_json(output)
    assert len(timeline.entries) == 4
    assert_quotes_are_in_their_articles(timeline, sample)
    assert timeline.set_aside == {}
    assert 0 < timeline.usage.cached_prompt_tokens < timeline.usage.prompt_tokens


def test_the_converted_model_still_knows_english():
    """A wrong conversion loads and runs, and a schema would hide its nonsense."""
    city = {"type": "string", "maxLength": 60}
    schema = {"title": "City", "type": "object", "properties": {"city": city}, "required": ["city"]}
    reply = ChatModel(Settings(model=MODEL)).complete(
        [("user", "What is the capital of France?")], schema, threading.Event()
    )
    assert "Paris" in json.loads(reply.text)["city"]


def test_the_converted_encoder_agrees_with_sentence_transformers(sample):
    texts = [*(one.body for one in sample[:8]), "Çelik’s “café” 東京 🙂", "word " * 900]
    name = Settings().embeddings
    ours, theirs = (
        np.array(SentenceEmbeddings(model, RunStore()).embed_documents(texts))
        for model in (name, str(encoder_folder(name)))
    )
    assert 0 < np.abs(ours @ ours.T - theirs @ theirs.T).max() < 0.003


def test_a_prefix_is_computed_once_and_again_if_its_file_is_damaged(tmp_path, monkeypatch):
    model = str(gguf_file(MODEL))
    monkeypatch.setenv("NTSCOT_CACHE", str(tmp_path))
    question = is_milestone("Orvale closed its secret pit.", "Orvale")

    def ask():
        _loaded.cache_clear()
        return ChatModel(Settings(model=model)).complete(
            question.messages(999), question.json_schema(), True
        )

    first, second = ask(), ask()
    (file,) = (tmp_path / "prefixes").iterdir()
    file.write_bytes(file.read_bytes()[:5000])
    third = ask()
    _loaded.cache_clear()
    assert second.usage.uncached_tokens < 50 < 200 < first.usage.uncached_tokens
    assert (first.odds, first.text, first.usage) == (second.odds, second.text, third.usage)
    assert third.odds == first.odds and file.stat().st_size > 5000


def test_the_entailment_model_tells_a_paraphrase_from_a_contradiction():
    name, source = Settings().entailment, "Orvale closed its copper pit, and 200 jobs were lost."
    assert entailment(name, source, "Orvale shut its pit.") > 0.9
    assert entailment(name, source, "Orvale opened a pit.") < 0.1
