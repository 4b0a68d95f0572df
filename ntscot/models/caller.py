"""Put questions to a model: concurrently, through the store of replies, with one retry."""

import hashlib
import json
import threading
from collections.abc import Generator, Mapping
from concurrent.futures import CancelledError, Future
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from queue import Empty, SimpleQueue
from typing import Any, NamedTuple, Protocol

from langchain_core.runnables.config import ContextThreadPoolExecutor

from ntscot.domain.errors import InvalidReplyError
from ntscot.domain.state import Attempt, Call, RunState
from ntscot.domain.timeline import Usage
from ntscot.models.chat import ChatModel
from ntscot.models.failures import PromptTooLongError
from ntscot.prompts.catalogue import CATALOGUE
from ntscot.prompts.question import Question
from ntscot.store import RunStore

# Room for a prompt's fixed text and the reply, and a low guess at the length of a token.
_RESERVED_TOKENS = 700
_CHARS_PER_TOKEN = 3
_SHORTEST_CUT = 200
_STOP_CHECK_SECONDS = 0.2


class Request(NamedTuple):
    """One call, for all the `items` that ask the very same."""

    question: Question[Any]
    failed: Attempt | None
    items: list[int]


class Watcher(Protocol):
    """Hears only of calls that are really made, on the thread that asks."""

    def waiting(self, calls: int) -> None: ...

    def answered(self, item: int, answer: object) -> None: ...

    def counted(self, done: int, calls: int) -> None: ...


@dataclass(frozen=True)
class Checked[Answer]:
    """By item: valid answers, what was wrong with the others, and those that have a retry left."""

    answers: dict[int, Answer]
    errors: dict[int, str]
    to_retry: dict[int, Attempt]


class Caller:
    """Serves one step of one run, and keeps its account of calls, tokens and bad replies."""

    def __init__(
        self,
        step: str,
        state: RunState,
        model: ChatModel,
        store: RunStore,
        watcher: Watcher,
        stop: threading.Event,
    ) -> None:
        self._step = step
        limits = f"{model.reply_tokens} of {model.context_tokens} tokens"
        # A later run may find a server mended, but the embedded model would only repeat itself.
        self._scope = limits if model.is_embedded else state.run_id
        self._model, self._store, self._watcher, self._stop = model, store, watcher, stop
        self._texts = state.method.prompts
        self._counting, self._costs = threading.Lock(), dict[str, Usage]()
        self.calls: list[Call] = []
        self.rejections: dict[str, str] = {}
        self.usage = state.usage
        self.set_aside = dict(state.set_aside)

    def ask(
        self,
        questions: Mapping[int, Question[Any]],
        failed: Mapping[int, Attempt | None] | None = None,
    ) -> dict[int, Attempt]:
        """The raw replies. Where an item has a failed attempt, the model is shown its error."""
        keys, unchecked, distinct = {}, {}, dict[str, Request]()
        for item, question in questions.items():
            attempt, question = (failed or {}).get(item), self._in_own_words(question)
            if attempt and attempt.error is None:  # the run has been taken back a step
                unchecked[item] = attempt
                continue
            key = keys[item] = self._key(question, attempt)
            distinct.setdefault(key, Request(question, attempt, [])).items.append(item)
        self._store.claim(distinct)
        stored = {key: self._store.reply(key, self._scope) for key in distinct}
        replies = {key: reply for key, reply in stored.items() if reply}
        if unasked := {key: request for key, request in distinct.items() if key not in replies}:
            replies |= self._send(unasked)
        self.calls += [
            Call(
                prompt=request.question.prompt.name, reply=replies[key], usage=self._costs.get(key)
            )
            for key, request in distinct.items()
        ]
        return unchecked | {item: replies[key] for item, key in keys.items()}

    def check[Answer](
        self, questions: Mapping[int, Question[Answer]], attempts: Mapping[int, Attempt | None]
    ) -> Checked[Answer]:
        """An item that ends up in neither part of the result has been set aside."""
        checked: Checked[Answer] = Checked({}, {}, {})
        for item, question in questions.items():
            if attempt := attempts.get(item):
                try:
                    checked.answers[item] = question.read(attempt)
                except InvalidReplyError as error:
                    checked.errors[item] = self.rejections[attempt.question] = str(error)
                    failed = attempt.model_copy(update={"error": str(error)})
                    if failed.deserves_retry:
                        checked.to_retry[item] = failed
                    else:
                        self.set_aside[attempt.question] = self._step
        return checked

    def answers[Answer](self, questions: Mapping[int, Question[Answer]]) -> dict[int, Answer]:
        """Ask, check and retry at once, for the steps that have no checking node of their own."""
        first = self.check(questions, self.ask(questions))
        again = {item: questions[item] for item in first.to_retry}
        return first.answers | self.check(again, self.ask(again, first.to_retry)).answers

    @property
    def _max_chars(self) -> int:
        return (self._model.context_tokens - _RESERVED_TOKENS) * _CHARS_PER_TOKEN

    def _in_own_words[Answer](self, question: Question[Answer]) -> Question[Answer]:
        if (name := question.prompt.name) not in self._texts:
            return question
        prompt = question.prompt.reworded(self._texts[name], CATALOGUE[name])
        return replace(question, prompt=prompt)

    def _key(self, question: Question[Any], failed: Attempt | None) -> str:
        messages = question.messages(self._max_chars, failed)
        request = json.dumps([self._model.identity, messages, question.json_schema()])
        return hashlib.sha256(request.encode()).hexdigest()

    def _send(self, requests: Mapping[str, Request]) -> dict[str, Attempt]:
        self._watcher.waiting(len(requests))
        replies = {}
        with closing(self._replies(requests)) as arriving:
            for reply in arriving:
                replies[reply.question] = reply
                question, _, items = requests[reply.question]
                # Reading it now also gets its slow checks done while other calls are in flight.
                with suppress(InvalidReplyError):
                    answer = question.read(reply)
                    for item in items:
                        self._watcher.answered(item, answer)
                self._watcher.counted(len(replies), len(requests))
        return replies

    def _replies(self, requests: Mapping[str, Request]) -> Generator[Attempt]:
        """As they come. The embedded engine uses every core, so nothing runs beside it."""
        waves = [[key] for key in requests] if self._model.is_embedded else [list(requests)]
        halted = threading.Event()
        pool = ContextThreadPoolExecutor(self._model.concurrency)
        arrived: SimpleQueue[Future[Attempt | None]] = SimpleQueue()
        try:
            for wave in waves:
                for key in wave:
                    call = pool.submit(self._reply, key, requests[key], halted)
                    call.add_done_callback(arrived.put)
                yield from filter(None, (self._next(arrived).result() for _ in wave))
        except Exception:
            # Replies in flight are paid for, so store them. A stopped run does not wait for that.
            pool.shutdown(wait=not self._stop.is_set(), cancel_futures=True)
            raise
        finally:
            pool.shutdown(wait=False, cancel_futures=True)

    def _next(self, arrived: SimpleQueue[Future[Attempt | None]]) -> Future[Attempt | None]:
        while not self._stop.is_set():
            with suppress(Empty):
                return arrived.get(timeout=_STOP_CHECK_SECONDS)
        raise CancelledError

    def _reply(self, key: str, request: Request, halted: threading.Event) -> Attempt | None:
        question, failed, _ = request
        if self._stop.is_set():
            raise CancelledError
        if halted.is_set():
            return None
        try:
            self._store.confirm_lock()
            attempt, sent = self._call(key, question, failed)
            self._save(question, attempt, sent)
        except BaseException:
            halted.set()
            raise
        return attempt

    def _save(self, question: Question[Any], attempt: Attempt, sent: object) -> None:
        try:
            question.parse(attempt)
        except InvalidReplyError:
            self._store.save_reply(attempt, sent, only_for=self._scope)
        else:
            self._store.save_reply(attempt, sent)

    def _call(
        self, key: str, question: Question[Any], failed: Attempt | None
    ) -> tuple[Attempt, dict[str, object]]:
        """The reply, and what was sent for it."""
        schema = question.json_schema()
        limit = min(self._max_chars, len(question.variables["text"]))
        while True:
            messages = question.messages(limit, failed)
            try:
                reply = self._model.complete(messages, schema, self._stop, question.wants_odds)
                break
            except PromptTooLongError:
                limit //= 2
                if limit < _SHORTEST_CUT:
                    raise
        with self._counting:
            self.usage += reply.usage
            self._costs[key] = reply.usage
        number = failed.number + 1 if failed else 1
        attempt = Attempt(
            question=key, text=reply.text, truncated=reply.truncated, odds=reply.odds, number=number
        )
        return attempt, {"model": self._model.name, "messages": messages, "reply_schema": schema}
