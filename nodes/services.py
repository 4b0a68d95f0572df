"""What nodes use besides the state: the store, the models and a way to tell what is happening."""

import copy
import threading
from concurrent.futures import CancelledError
from typing import Self

from langchain_core.callbacks import dispatch_custom_event
from langchain_core.embeddings import Embeddings
from langgraph.config import get_stream_writer

from ntscot.domain.corpus import Corpus
from ntscot.domain.events import Event, Listener, Progress
from ntscot.domain.screen import Entailment
from ntscot.domain.settings import Settings
from ntscot.domain.state import RunState, StepLog, TopicSeeds
from ntscot.domain.vectors import EmbedTexts
from ntscot.models.caller import Caller
from ntscot.models.chat import ChatModel, LanguageModel
from ntscot.models.embeddings import SentenceEmbeddings
from ntscot.models.entailment import StoredEntailment
from ntscot.nodes.corpora import Corpora
from ntscot.nodes.preview import Preview
from ntscot.store import RunStore
from ntscot.wording import Wording, wording_for


class Services:
    def __init__(
        self,
        settings: Settings,
        store: RunStore,
        llm: LanguageModel | None = None,
        embeddings: Embeddings | None = None,
        on_event: Listener | None = None,
        stop: threading.Event | None = None,
        corpora: Corpora | None = None,
    ) -> None:
        self.settings = settings
        self.store = store
        self.model = ChatModel(settings, llm)
        self.stop = stop or threading.Event()
        self.run_id = ""
        self._embeddings, self._on_event = embeddings, on_event
        self.corpora = corpora or Corpora()
        self._callers: list[Caller] = []

    def for_step(self, run_id: str, stop: threading.Event) -> Self:
        """One graph may serve several runs at once. They share its models and its corpora."""
        own = copy.copy(self)
        own.run_id, own.store, own.stop, own._callers = run_id, self.store.used_by(run_id), stop, []
        return own

    @property
    def embeddings(self) -> Embeddings:
        return self._embeddings or SentenceEmbeddings(self.settings.embeddings, self.store)

    @property
    def entailment(self) -> Entailment:
        return StoredEntailment(self.settings.entailment, self.store)

    def tell(self, event: Event) -> None:
        """To the listener, `stream_mode="custom"` and `astream_events`. A stopped run ends here."""
        if self.stop.is_set():
            raise CancelledError
        if self._on_event:
            self._on_event(event)
        data = event.model_dump(mode="json")
        get_stream_writer()(data)
        dispatch_custom_event(event.event, data)

    def find_seeds(self, state: RunState) -> TopicSeeds | None:
        """Match the topic by meaning. Return None if the run matches it by words alone."""
        if state.method.keywords or not state.method.uses_model:
            return None
        return self.corpus(state, self.embed_openings).seeds

    def embed_openings(self, texts: list[str]) -> list[list[float]]:
        return self.embeddings.embed_documents(texts)

    def corpus(self, state: RunState, embed_texts: EmbedTexts | None = None) -> Corpus:
        def count(done: int, total: int) -> None:
            self.tell(Progress(step="select_passages", done=done, total=total))

        return self.corpora.of(state, self.store, count, embed_texts)

    def wording(self, state: RunState) -> Wording:
        return wording_for(state, self.corpus(state), self.entailment)

    def caller(self, step: str, state: RunState) -> Caller:
        caller = Caller(step, state, self.model, self.store, self.preview(step, state), self.stop)
        self._callers.append(caller)
        return caller

    def preview(self, step: str, state: RunState) -> Preview:
        return Preview(step, state, self.corpus(state), self.wording(state), self.tell)

    def log(self, node: str, seconds: float) -> StepLog:
        return StepLog(
            node=node,
            seconds=round(seconds, 3),
            calls=[call for caller in self._callers for call in caller.calls],
            rejections={k: e for caller in self._callers for k, e in caller.rejections.items()},
        )
