import asyncio
import json
import os
import re
import threading
import zlib
from collections import Counter
from pathlib import Path
from typing import Any

import pytest
from click.testing import CliRunner
from hypothesis import settings
from langchain_core.embeddings import Embeddings
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage
from langchain_core.outputs import ChatGeneration, ChatResult
from pydantic import Field, PrivateAttr

import ntscot
from ntscot.cli.main import main
from ntscot.domain.english.words import content_words
from ntscot.domain.variants import ALL_ELEMENTS
from ntscot.prompts import (
    choose_edit,
    choose_link,
    choose_preliminary,
    choose_summary,
    elements,
    milestone,
    plain,
    same_event,
    write_edit,
    write_links,
    write_preliminary,
    write_summary,
)

settings.register_profile("seeded", derandomize=True, max_examples=100, deadline=None)
settings.load_profile("seeded")

ROOT = Path(__file__).parent.parent
SAMPLE = ROOT / "examples" / "ostrel-bridge.jsonl"
TOPIC = "Ostrel Bridge"
THREAD = {"configurable": {"thread_id": "t"}}
PROMPTS = {
    module.__name__.rpartition(".")[2]: getattr(module, module.__name__.rpartition(".")[2].upper())
    for module in (
        *(milestone, choose_summary, write_summary, same_event, choose_preliminary),
        *(write_preliminary, choose_link, write_links, choose_edit, write_edit),
    )
}
PROMPTS["elements"] = elements.elements_prompt(ALL_ELEMENTS)
PROMPTS |= {f"summary_{style}": prompt for style, prompt in plain.PLAIN_SUMMARY.items()}
PROMPTS |= {f"merge_{style}": prompt for style, prompt in plain.PLAIN_MERGE.items()}


def prompt_name(instructions):
    if instructions.startswith(("Find the newest event", "You read news")):  # of any elements
        return "elements"
    return next(name for name, prompt in PROMPTS.items() if prompt.instructions == instructions)


NO_EVENT = dict.fromkeys(("entity", "event", "location", "date", "result", "summary"), "") | {
    "kind": "comment"
}


def sound_reply(name, request):
    """What a careful model would answer, made of the request's own words."""
    text = re.sub(r"^(?:News on .*\n)?(?:Text: |Summary: |1\. )?", "", request)
    headline = r"^.*[^.\n]\n(?!Elements:|Causes:|\d+\. |\n)"
    text = re.sub(headline, "", text).split("\n")[0]
    sentence = re.split(r"(?<=\.) ", text)[0]
    words = sentence.split()
    found = {"entity": words[0], "event": " ".join(words[1:3]), "location": "", "result": ""}
    if name == "elements":
        return found | {"kind": "event", "date": "", "summary": sentence}
    if name == "same_event":
        first, second = (content_words(line[3:]) for line in request.split("\n")[:2])
        return {"same_event": len(first & second) > len(first | second) / 3}
    if name == "milestone":
        return {"milestone": "yes"}
    if name.startswith(("summary_", "merge_")):
        return {"reasoning": "It is the first.", "summary": sentence}
    if name == "write_links":
        return {"links": []}
    if name.startswith("write"):
        return (found if name == "write_preliminary" else {}) | {"summary": sentence}
    return {"choice": 1}


class ScriptedModel(BaseChatModel):
    """`script` maps a prompt's name to a function from the request to a reply, or to None."""

    script: dict[str, Any] = Field(default_factory=dict)
    _calls: list = PrivateAttr(default_factory=list)

    @property
    def _llm_type(self):
        return "scripted"

    @property
    def counts(self):
        return Counter(name for name, _ in self._calls)

    def requests(self, name):
        return [request for called, request in self._calls if called == name]

    def _generate(self, messages, stop=None, run_manager=None, **kwargs):
        name, request = prompt_name(messages[0].content), messages[-1].content
        self._calls.append((name, request))
        reply = self.script.get(name, lambda request: None)(request)
        reply = sound_reply(name, request) if reply is None else reply
        if not isinstance(reply, AIMessage):
            content = reply if isinstance(reply, str) else json.dumps(reply)
            tokens = {"input_tokens": 10, "output_tokens": 2, "total_tokens": 12}
            reply = AIMessage(content, usage_metadata=tokens)
        return ChatResult(generations=[ChatGeneration(message=reply)])


class WordEmbeddings(Embeddings):
    def embed_documents(self, texts):
        return [self.embed_query(text) for text in texts]

    def embed_query(self, text):
        vector = [0.0] * 256
        for word in content_words(text):
            vector[zlib.crc32(word.encode()) % 256] += 1
        return vector


def pytest_sessionstart():
    """The tests must not reach a developer's own servers."""
    for name in ("NTSCOT_DATABASE_URL", "NTSCOT_CHROMA_URL", "NTSCOT_API_KEY"):
        os.environ.pop(name, None)


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("NTSCOT_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture(autouse=True)
def entailment(request, monkeypatch):
    """Everything is entailed, apart from the claims that a test lists here."""
    doubted = []
    if not request.node.get_closest_marker("real_model"):
        monkeypatch.setattr(
            "ntscot.models.entailment.entailment", lambda name, premise, claim: claim not in doubted
        )
    return doubted


@pytest.fixture(autouse=True)
def encoder(request, monkeypatch):
    """Embed by word counts, so that no test downloads a model unless it is marked."""
    if not request.node.get_closest_marker("real_model"):
        embed_texts = WordEmbeddings().embed_documents
        monkeypatch.setattr("ntscot.models.embeddings._encoder", lambda name, version: embed_texts)


@pytest.fixture(scope="session")
def sample():
    return ntscot.read_articles(SAMPLE)


@pytest.fixture
def read(tmp_path):
    def read(content, name="news.csv", **options):
        (path := tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return ntscot.read_articles(path, **options)

    return read


def article(text, published="2025-03-05", **fields):
    return {"published": published, "text": text, **fields}


def cli(*arguments, typed=None):
    return CliRunner().invoke(main, list(map(str, arguments)), input=typed, catch_exceptions=False)


def cancelled_at_its_first_call(start):
    """Cancels `start(model)` while the model is asked for elements, and gives the model."""
    asked, cancelled = threading.Event(), threading.Event()

    def wait(request):
        asked.set()
        cancelled.wait(30)

    model = ScriptedModel(script={"elements": wait})

    async def cancel():
        task = asyncio.create_task(start(model))
        await asyncio.to_thread(asked.wait, 30)
        task.cancel()
        await asyncio.wait([task])
        cancelled.set()

    asyncio.run(cancel())
    return model


def sentences_of(timeline):
    return {str(entry.date): entry.sentences[0] for entry in timeline.entries}


def assert_quotes_are_in_their_articles(timeline, articles):
    texts = {one.id: {"text": one.body, "title": one.title} for one in articles}
    assert timeline.entries
    for entry in timeline.entries:
        for sentence in entry.sentences:
            assert sentence.citations
            assert all(
                texts[c.article_id][c.field].startswith(c.quote, c.start)
                for c in sentence.citations
            )
