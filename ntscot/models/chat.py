"""One way to call any chat model: embedded, on a server, from a provider, or the user's object."""

import os
import re
import threading
import weakref
from collections.abc import Sequence
from concurrent.futures import CancelledError
from contextlib import nullcontext
from dataclasses import dataclass
from typing import Any, cast
from urllib.parse import urlsplit

from langchain_core.language_models import BaseChatModel, LanguageModelInput
from langchain_core.messages import AIMessage
from langchain_core.runnables import Runnable

from ntscot.domain.errors import InputError, ModelError
from ntscot.domain.settings import DEFAULT_MODEL, EMBEDDED_DEPTH, SERVER_DEPTH, Settings
from ntscot.domain.timeline import Usage
from ntscot.models.engine import Engine, running_engine
from ntscot.models.failures import API_KEY_VARIABLE, is_garbage, model_error, pause_after
from ntscot.models.fetch import last_changed
from ntscot.models.odds import odds_of_yes
from ntscot.prompts.prompt import Message

LanguageModel = Runnable[LanguageModelInput, AIMessage]

_VLLM = "vllm:"
_EMBEDDED_CONTEXT = 4096
_SERVER_CONTEXT = 8192
_LIKELIEST_TOKENS = 5
_CHECK_SECONDS = 5
_PROVIDER = re.compile(r"[a-z][a-z_]+:")
_NO_SCHEMAS = re.compile(r"response_format|json_schema")
_CUT_OFF = {"length", "max_tokens", "max_output_tokens"}


@dataclass(frozen=True)
class Completion:
    text: str
    truncated: bool
    usage: Usage
    odds: float | None


class ChatModel:
    """Nothing is imported, downloaded or started until the first call."""

    def __init__(self, settings: Settings, llm: LanguageModel | None = None) -> None:
        if llm is not None and not isinstance(llm, Runnable):
            raise InputError("llm takes a LangChain chat model. To name a model, use model=...")
        self._settings = settings
        self._llm = llm
        self._engine: Engine | None = None
        self._failed_start: ModelError | None = None
        self._lock = threading.Lock()
        self._client_retries = 0
        self._takes_schemas = self._tells_odds = True
        self.usage = Usage()
        self.name = settings.model or DEFAULT_MODEL if llm is None else type(llm).__name__
        has_prefix = not settings.base_url and bool(_PROVIDER.match(self.name))
        self._starts_vllm = has_prefix and self.name.startswith(_VLLM)
        self.is_embedded = llm is None and not settings.base_url and not has_prefix
        self._has_our_client = llm is None and (self._starts_vllm or not has_prefix)
        self.concurrency = 1 if self.is_embedded else settings.concurrency
        self.default_depth = EMBEDDED_DEPTH if self.is_embedded else SERVER_DEPTH
        self.reply_tokens = settings.reply_tokens
        self.context_tokens = settings.context_tokens or (
            _EMBEDDED_CONTEXT if self.is_embedded else _SERVER_CONTEXT
        )
        self.identity = _describe(llm) if llm is not None else self._describe_named()

    def complete(
        self,
        messages: Sequence[Message],
        schema: dict[str, Any],
        stop: threading.Event,
        wants_odds: bool = False,
    ) -> Completion:
        llm = self._connected()
        sends_schema, asks_odds = self._takes_schemas, wants_odds and self._tells_odds
        request = self._request(llm, schema if sends_schema else {}, asks_odds)
        try:
            with (
                self._engine.primed(messages[:-1])
                if self._engine
                else nullcontext(Usage()) as priming
            ):
                reply = self._reply(llm, messages, request, stop)
        except CancelledError:
            raise
        except Exception as error:  # every provider has exceptions of its own
            is_bad_request = getattr(error, "status_code", None) in {400, 422}
            if sends_schema and is_bad_request and _NO_SCHEMAS.search(str(error)):
                self._takes_schemas = False
                return self.complete(messages, schema, stop, wants_odds)
            if asks_odds and "logprob" in str(error).lower():
                self._tells_odds = False
                return self.complete(messages, schema, stop)
            raise self._failure(error) from error
        metadata, tokens = reply.response_metadata, reply.usage_metadata
        ending = next((metadata[key] for key in metadata if key.endswith("_reason")), None)
        usage = Usage(llm_calls=1)
        if tokens:
            usage.prompt_tokens = tokens["input_tokens"]
            usage.cached_prompt_tokens = (
                tokens.get("input_token_details", {}).get("cache_read") or 0
            )
            usage.completion_tokens = tokens["output_tokens"]
        usage += priming
        with self._lock:
            self.usage += usage
        return Completion(
            reply.text.encode(errors="replace").decode(),  # half an emoji cannot be stored
            str(ending).lower() in _CUT_OFF,
            usage,
            odds_of_yes(metadata) if asks_odds else None,
        )

    def check(self) -> None:
        """Loads or starts the model if that is our job, and raises ModelError unless it answers."""
        client = getattr(self._connected(), "root_client", None)
        if client and self._has_our_client and not self.is_embedded:
            try:
                client.with_options(timeout=_CHECK_SECONDS, max_retries=0).models.list()
            except Exception as error:
                raise self._failure(error) from error

    def _reply(
        self,
        llm: LanguageModel,
        messages: Sequence[Message],
        request: dict[str, Any],
        stop: threading.Event,
    ) -> AIMessage:
        """Our client's own retries are off, since they would go on after the run has stopped."""
        tries = 0
        while True:
            try:
                return llm.invoke(list(messages), **request)
            except Exception as error:
                if not self._has_our_client:
                    raise
                if tries == self._settings.retries or (pause := pause_after(error, tries)) is None:
                    if is_garbage(error):
                        raise ModelError(
                            f"its answer is not a chat completion ({error})."
                        ) from error
                    raise
                if stop.wait(pause):
                    raise CancelledError from None
            tries += 1

    def _describe_named(self) -> str:
        if self.is_embedded:
            return repr((self.name, last_changed(self.name), self._settings.flash_attention))
        return repr((self.name, self._settings.base_url))

    def _connected(self) -> LanguageModel:
        earlier = self._failed_start
        with self._lock:
            # Calls that waited for a start that failed would each spend minutes on another.
            if self._failed_start and self._failed_start is not earlier:
                raise self._failed_start
            if self._llm is None:
                try:
                    self._llm = self._connect()
                except ModelError as error:
                    self._failed_start = error
                    raise
            return self._llm

    def _connect(self) -> LanguageModel:
        if self._settings.base_url:
            return self._client(self._settings.base_url, os.environ.get(API_KEY_VARIABLE))
        if self._starts_vllm:
            from ntscot.models.vllm import running_vllm

            server = running_vllm(self.name.removeprefix(_VLLM), self.context_tokens)
            return self._client(server.url, server.key)
        if self.is_embedded:
            self._engine = running_engine(
                self.name, self.context_tokens, self._settings.flash_attention
            )
            return self._client(self._engine.url, self._engine.key)
        from langchain.chat_models import init_chat_model

        try:
            return init_chat_model(self.name, temperature=0, disable_streaming=True)
        except Exception as error:  # a missing package, a missing key or an unknown provider
            raise self._failure(error) from error

    def _client(self, url: str, key: str | None) -> LanguageModel:
        import openai
        from langchain_openai import ChatOpenAI
        from pydantic import SecretStr

        # A proxy named in the environment must not see articles meant for this machine.
        is_local = urlsplit(url).hostname in {"localhost", "127.0.0.1", "::1", "0.0.0.0"}
        return ChatOpenAI(
            model=self.name.removeprefix(_VLLM) if self._starts_vllm else self.name,
            base_url=url,
            # Never unset, or the client would send OPENAI_API_KEY to this server.
            api_key=SecretStr((key or "").strip() or "none"),
            temperature=0,
            timeout=None if self.is_embedded else self._settings.timeout,
            max_retries=self._client_retries,
            # `astream_events` would turn it on, and a streamed reply has no token counts.
            disable_streaming=True,
            use_responses_api=False,
            openai_proxy=None,
            http_client=openai.DefaultHttpxClient(trust_env=not is_local),
        )

    def _request(self, llm: LanguageModel, schema: dict[str, Any], odds: bool) -> dict[str, Any]:
        """OpenAI-compatible servers enforce the schema. Others follow the prompt's example."""
        if not type(llm).__module__.startswith("langchain_openai"):
            return {}
        # In the raw body: the client would raise on a truncated reply, and rename max_tokens to
        # something that not every server reads.
        body = dict(getattr(llm, "extra_body", None) or {})
        if schema:
            named = {"name": schema["title"], "schema": schema}
            body["response_format"] = {"type": "json_schema", "json_schema": named}
        if odds:
            body |= {"logprobs": True, "top_logprobs": _LIKELIEST_TOKENS}
        if self._has_our_client:
            body["max_tokens"] = self.reply_tokens
        return {} if getattr(llm, "use_responses_api", False) else {"extra_body": body}

    def _failure(self, error: Exception) -> ModelError:
        return model_error(error, self.name, self._settings.base_url)


def chat_model(model: str | None = None, **options: Any) -> BaseChatModel:
    """The model that these settings name, by default the embedded one, for use in LangChain."""
    ours = ChatModel(Settings().changed(model=model, **options))
    ours._client_retries = ours._settings.retries
    llm = cast(BaseChatModel, ours._connected())
    # The engine must outlive its place in the cache for as long as this client does.
    weakref.finalize(llm, id, ours._engine)
    return llm


def _describe(value: object) -> str:
    """Tells one model object from another. Not every class lists its model among its parameters."""
    public = {name: field for name, field in vars(value).items() if not name.startswith("_")}
    kinds = (str, int, float, list, dict, Runnable)
    plain = {name: field for name, field in public.items() if isinstance(field, kinds)}
    parameters = getattr(value, "_identifying_params", None)
    return repr((type(value).__module__, type(value).__qualname__, parameters, plain))
