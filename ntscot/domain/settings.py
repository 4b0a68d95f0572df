"""Every setting, and the modes as presets of them."""

import logging
import re
from collections.abc import Container
from datetime import date
from pathlib import Path
from typing import Annotated, Any, Literal, Self
from urllib.parse import urlsplit

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    StringConstraints,
    ValidationInfo,
    field_validator,
    model_validator,
)

from ntscot.domain.errors import validated
from ntscot.domain.prompt_texts import PROMPT_USES, PromptTexts
from ntscot.domain.ranking.features import Weights, shipped_weights
from ntscot.domain.variants import ALL_ELEMENTS, VARIANTS, ElementName, Merging, Prompting

Mode = Literal["focused", "paper", "extractive"]
WordingName = Literal["quoted", "condensed", "grounded", "generated"]
Phrase = Annotated[
    str,
    # Postgres cannot store a NUL.
    StringConstraints(strip_whitespace=True, min_length=1, max_length=300, pattern=r"^[^\x00]*$"),
]

DEFAULT_MODEL = "HuggingFaceTB/SmolLM3-3B"
DEFAULT_EMBEDDINGS = "sentence-transformers/all-MiniLM-L6-v2"
EMBEDDED_DEPTH = 2
SERVER_DEPTH = 5
# These change how long a run takes, and nothing else.
PACE_SETTINGS = {"concurrency", "timeout", "retries"}

log = logging.getLogger(__name__)

_FOCUSED: dict[str, object] = {
    "reading": "shortlist",
    "wording": "grounded",
    "scorer": "fitted",
    "triage": True,
    "alpha": 0.5,
    "elements": ALL_ELEMENTS,
    "merging": "causal-cot",
    "prompting": "zero-shot",
}
_PAPER = {"reading": "articles", "wording": "generated", "scorer": "eq2", "triage": False}
_PRESETS = {
    "focused": _FOCUSED,
    "paper": _FOCUSED | _PAPER,
    "extractive": _FOCUSED | {"wording": "quoted"},
}


def in_words(value: object) -> str:
    if isinstance(value, list | tuple | dict):
        return ", ".join(map(str, value)) or "none"
    return "unset" if value is None else str(value)


def _preset(name: str, **limits: Any) -> Any:
    def default(given: dict[str, Any]) -> object:
        presets = _PRESETS[given.get("mode", "focused")]
        if variant := given.get("variant"):
            presets = presets | {"wording": "generated"} | VARIANTS[variant]
        return presets[name]

    return Field(default_factory=default, **limits)


class Method(BaseModel):
    """The settings that shape a timeline. docs/settings.md describes each one."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    variant: str | None = None
    mode: Mode = Field(default_factory=lambda given: "paper" if given.get("variant") else "focused")
    keywords: tuple[Phrase, ...] = Field(default=(), max_length=200)
    dates: int = Field(default=15, ge=1, le=1000)
    sentences: int = Field(default=1, ge=1, le=20)
    start: date | None = None
    end: date | None = None
    depth: int | None = Field(default=None, ge=1, le=1000)
    rivals: int = Field(default=2, ge=0, le=7)
    spare_days: float = Field(default=0, ge=0, le=3)
    weights: Weights | None = None
    alpha: float = _preset("alpha", ge=0, le=1)
    chunk_size: int = Field(default=20, ge=2, le=100_000)
    neighbours: int = Field(default=3, ge=1, le=100)
    event_window: int = Field(default=2, ge=0)
    reading: Literal["shortlist", "articles"] = _preset("reading")
    wording: WordingName = _preset("wording")
    scorer: Literal["fitted", "eq2"] = _preset("scorer")
    triage: bool = _preset("triage")
    elements: tuple[ElementName, ...] = _preset("elements")
    merging: Merging = _preset("merging")
    prompting: Prompting = _preset("prompting")
    prompts: PromptTexts = {}
    review: bool = False

    @property
    def uses_model(self) -> bool:
        return self.wording != "quoted"

    @property
    def fitted(self) -> Weights:
        return self.weights or shipped_weights()

    def warn_of_unused_prompts(self) -> None:
        for name in self.prompts:
            if self.wording not in PROMPT_USES[name].wordings:
                log.warning("The prompt %s is not used under %s wording.", name, self.wording)

    def with_depth(self, for_each_sentence: int) -> Self:
        return self.changed(depth=self.depth or for_each_sentence * self.sentences)

    def covers(self, day: date) -> bool:
        return (self.start or date.min) <= day <= (self.end or date.max)

    def changed(self, **changes: Any) -> Self:
        """A validated copy. A new mode brings its presets, except where a value was given."""
        given = {name: value for name, value in changes.items() if value is not None}
        if isinstance(given.get("prompts"), dict):
            given["prompts"] = self.prompts | given["prompts"]
        return validated(type(self), self.model_dump(exclude_unset=True) | given)

    def as_given(self, without: Container[str] = ()) -> Self:
        """A stored copy has a value for everything. This one leaves the presets to its mode."""
        presets = type(self)(mode=self.mode, variant=self.variant)
        given = {name: value for name, value in self if value != getattr(presets, name)}
        given |= {"mode": self.mode, "variant": self.variant}
        return self.model_validate({name: given[name] for name in given if name not in without})

    @field_validator("keywords", mode="before")
    @classmethod
    def _one_or_many(cls, keywords: object) -> object:
        return (keywords,) if isinstance(keywords, str) else keywords

    @field_validator("variant")
    @classmethod
    def _is_a_variant(cls, name: str | None) -> str | None:
        if name is not None and name not in VARIANTS:
            raise ValueError(f"must be one of {', '.join(VARIANTS)}")
        return name

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        if self.start and self.end and self.start > self.end:
            raise ValueError(f"the first day ({self.start}) is after the last ({self.end})")
        if self.mode == "extractive" and self.uses_model:
            raise ValueError(f"extractive mode only quotes, so it has no {self.wording} wording")
        is_plain = not self.elements or self.merging == "plain"
        if is_plain and self.wording not in {"grounded", "generated"}:
            raise ValueError("a plain prompt in place of a CoT step needs generated wording")
        return self


class Settings(Method):
    """The method, and the models that carry it out."""

    base_url: str | None = None
    model: Phrase | None = None
    concurrency: int = Field(default=8, ge=1, le=512)
    context_tokens: int | None = Field(default=None, ge=1024)
    reply_tokens: int = Field(default=400, ge=1)
    flash_attention: bool = False
    timeout: float = Field(default=600, gt=0)
    retries: int = Field(default=4, ge=0, le=100)
    embeddings: str = DEFAULT_EMBEDDINGS
    entailment: str = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"

    @field_validator("base_url")
    @classmethod
    def _is_storable_url(cls, url: str | None) -> str | None:
        if url is None:
            return None
        parts = urlsplit(url)
        if parts.scheme not in {"http", "https"} or not parts.hostname or parts.port == 0:
            raise ValueError("must look like http://localhost:8000/v1")
        if parts.username or parts.password or parts.query:
            raise ValueError("is saved with the run, so put any key in NTSCOT_MODEL_API_KEY")
        return url.rstrip("/")

    @field_validator("model")
    @classmethod
    def _file_in_full(cls, name: str | None, given: ValidationInfo) -> str | None:
        """A run may be resumed from another folder."""
        if name and not given.data.get("base_url") and Path(name).expanduser().is_file():
            return str(Path(name).expanduser().absolute())
        if name and re.match(r"vllm:(?:$|-)", name):
            raise ValueError("vllm: must be followed by the model's name")
        return name

    @model_validator(mode="after")
    def _server_has_model(self) -> Self:
        if self.base_url and not self.model:
            raise ValueError("a base URL needs the name of the model that it serves (--model)")
        return self

    def continued(self, **changes: Any) -> Self:
        """As `changed`, except that an empty `base_url` leaves a server for the default model."""
        if changes.get("base_url") != "":
            return self.changed(**changes)
        kept = self.model_dump(exclude_unset=True, exclude={"base_url", "model"})
        return self.model_validate(kept).changed(**changes | {"base_url": None})

    def differences_from(self, other: Self) -> list[str]:
        notes = []
        for name, value in self:
            if name == "prompts":
                names = sorted(self.prompts | other.prompts)
                changed = (one for one in names if self.prompts.get(one) != other.prompts.get(one))
                notes += [f"the prompt {one} is reworded" for one in changed]
            elif value != (was := getattr(other, name)):
                both = f"{name} is {in_words(value)}, not {in_words(was)}"
                notes.append("the weights differ" if name == "weights" else both)
        return notes

    def method(self) -> Method:
        return Method.model_validate(self.model_dump(include=set(Method.model_fields)))
