"""Estimate a run's cost by taking the real graph through it, with no model loaded or called."""

import tempfile
import zlib
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field
from typing import Any

from langchain_core.embeddings import Embeddings
from langsmith import tracing_context

from ntscot.domain.articles import Articles
from ntscot.domain.english.words import content_words
from ntscot.domain.estimate import Estimate
from ntscot.domain.events import Listener
from ntscot.domain.screen import Entailment
from ntscot.domain.settings import Settings
from ntscot.domain.state import Attempt, Elements, RunState, TopicSeeds
from ntscot.domain.timeline import Timeline, Usage
from ntscot.graph.wiring import wire
from ntscot.models.caller import Caller, Checked, Request
from ntscot.models.chat import LanguageModel
from ntscot.models.embeddings import SentenceEmbeddings
from ntscot.models.entailment import StoredEntailment
from ntscot.nodes.services import Services
from ntscot.prompts.prompt import Message
from ntscot.prompts.question import Question
from ntscot.store import RunStore

# The answers that lead to further calls. Without one, an item keeps what it has.
_ASSUMED: dict[str, Any] = {
    "extract_elements": Elements(proposed_summary=""),
    "judge_same_event": True,
}
# Of English news under SmolLM2's tokenizer.
_CHARS_PER_TOKEN = 4.3
_TOKENS_AROUND_A_MESSAGE = 5
_CHARS_PER_REPLY_TOKEN = 3.0
_UNSENT = 0
_WIDEST_VECTOR = 1024
_WORD_DIMENSIONS = 256


def estimate(
    articles: Articles,
    topic: str,
    settings: Settings,
    store: RunStore,
    llm: LanguageModel | None = None,
    on_event: Listener | None = None,
    run_id: str = "dry-run",
) -> Estimate:
    """Replies that `store` holds for `run_id` or any run are used. Nothing is added to it."""
    store.home.mkdir(mode=0o700, parents=True, exist_ok=True)
    with (
        tempfile.TemporaryDirectory(prefix="dry-run-", dir=store.home) as folder,
        closing(RunStore(folder)) as scratch,
    ):
        corpus = scratch.save_corpus(articles)
        services = _Rehearsal(settings.changed(review=False), scratch, store, llm, on_event)
        with tracing_context(enabled=False):
            timeline: Timeline = wire(services, checkpointer=False).invoke(
                {"corpus_id": corpus, "topic": topic}, {"configurable": {"thread_id": run_id}}
            )["timeline"]
        steps = dict(services.bill.steps)
        return Estimate(
            topic=timeline.topic,
            mode=timeline.mode,
            articles=scratch.size(corpus),
            usage=sum(steps.values(), Usage()),
            steps=steps,
            stored_replies=len(services.bill.stored),
            reason=None if timeline.entries or steps else timeline.reason,
        )


@dataclass
class _Bill:
    steps: dict[str, Usage] = field(default_factory=lambda: defaultdict(Usage))
    stored: set[str] = field(default_factory=set)
    asked: set[str] = field(default_factory=set)
    prefixes: set[tuple[Message, ...]] = field(default_factory=set)

    def add(self, step: str, messages: Sequence[Message], reply: str) -> None:
        prefix = tuple(messages[:-1])
        self.steps[step] += Usage(
            llm_calls=1,
            prompt_tokens=_tokens(messages),
            cached_prompt_tokens=_tokens(prefix) if prefix in self.prefixes else 0,
            completion_tokens=round(len(reply) / _CHARS_PER_REPLY_TOKEN),
        )
        self.prefixes.add(prefix)


class _Rehearsal(Services):
    def __init__(
        self,
        settings: Settings,
        scratch: RunStore,
        store: RunStore,
        llm: LanguageModel | None,
        on_event: Listener | None,
    ) -> None:
        super().__init__(settings, scratch, llm, on_event=on_event)
        self._embeddings = self._unloaded = _Unloaded(
            SentenceEmbeddings(settings.embeddings, store)
        )
        self.bill, self._replies = _Bill(), store

    @property
    def entailment(self) -> Entailment:
        return StoredEntailment(self.settings.entailment, self._replies).stored_or_sure

    def find_seeds(self, state: RunState) -> TopicSeeds | None:
        """By meaning if every vector is stored, and otherwise by words."""
        with suppress(KeyError):
            return super().find_seeds(state)
        return None

    def embed_openings(self, texts: list[str]) -> list[list[float]]:
        return self._unloaded.get_stored_vectors(texts)

    def caller(self, step: str, state: RunState) -> Caller:
        caller = _Counter(
            step, state, self.model, self._replies, self.preview(step, state), self.stop
        )
        caller.bill = self.bill
        return caller


class _Counter(Caller):
    """Bills the questions that have no stored reply, and assumes their answers."""

    bill: _Bill

    def ask(
        self,
        questions: Mapping[int, Question[Any]],
        failed: Mapping[int, Attempt | None] | None = None,
    ) -> dict[int, Attempt]:
        replies = super().ask(questions, failed)
        self.bill.stored |= {one.question for one in replies.values() if one.number != _UNSENT}
        return replies

    def check[Answer](
        self, questions: Mapping[int, Question[Answer]], attempts: Mapping[int, Attempt | None]
    ) -> Checked[Answer]:
        unsent = {n for n in questions if (one := attempts.get(n)) and one.number == _UNSENT}
        checked = super().check({n: questions[n] for n in questions if n not in unsent}, attempts)
        if self._step in _ASSUMED:
            checked.answers.update(dict.fromkeys(unsent, _ASSUMED[self._step]))
        return checked

    def _send(self, requests: Mapping[str, Request]) -> dict[str, Attempt]:
        for key, (question, failed, _) in requests.items():
            if key not in self.bill.asked:
                messages = question.messages(self._max_chars, failed)
                self.bill.add(self._step, messages, question.prompt.typical_reply)
        self.bill.asked.update(requests)
        return {key: Attempt(question=key, text="", number=_UNSENT) for key in requests}


class _Unloaded(Embeddings):
    """A text's stored vector or, in dimensions of their own, its words."""

    def __init__(self, real: SentenceEmbeddings) -> None:
        self._real = real

    def get_stored_vectors(self, texts: list[str]) -> list[list[float]]:
        """Raise KeyError if a text has no stored vector."""
        return list(map(self._real.stored(texts).__getitem__, texts))

    def embed_documents(self, texts: list[str]) -> list[list[float]]:
        stored, vectors = self._real.stored(texts), []
        for text in texts:
            vector = stored.get(text, [])[:_WIDEST_VECTOR]
            vector += [0.0] * (_WIDEST_VECTOR + _WORD_DIMENSIONS - len(vector))
            for word in () if text in stored else content_words(text):
                vector[_WIDEST_VECTOR + zlib.crc32(word.encode()) % _WORD_DIMENSIONS] += 1
            vectors.append(vector)
        return vectors

    def embed_query(self, text: str) -> list[float]:
        return self.embed_documents([text])[0]


def _tokens(messages: Sequence[Message]) -> int:
    return round(
        sum(_TOKENS_AROUND_A_MESSAGE + len(text) / _CHARS_PER_TOKEN for _, text in messages)
    )
