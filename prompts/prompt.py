"""What all prompts share."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, Field

from ntscot.domain.prompt_texts import PromptText

Message = tuple[str, str]

_SENTENCE_CHARS = 130


class ReplySchema(BaseModel):
    model_config = ConfigDict(
        str_strip_whitespace=True, json_schema_extra={"additionalProperties": False}
    )


class Choice(ReplySchema):
    choice: int = Field(ge=1)


class WrittenSummary(ReplySchema):
    summary: str = Field(min_length=1, max_length=400)


@dataclass(frozen=True)
class Example[Reply: BaseModel]:
    variables: Mapping[str, str]
    reply: Reply


@dataclass(frozen=True)
class Prompt[Reply: BaseModel]:
    """Instructions and examples come first and never vary, so an engine computes them once.

    Every template has a `text` variable: the part that is cut when the context is too small.
    """

    name: str
    instructions: str
    template: str
    examples: tuple[Example[Reply], ...]
    schema_without_examples: type[Reply] | None = None

    @property
    def schema(self) -> type[Reply]:
        return self.schema_without_examples or type(self.examples[0].reply)

    @cached_property
    def schema_text(self) -> str:
        return json.dumps(self.schema.model_json_schema())

    @property
    def typical_reply(self) -> str:
        """For its length. A prompt without examples asks for a sentence in each field."""
        if self.examples:
            return self.examples[0].reply.model_dump_json()
        return " " * _SENTENCE_CHARS * len(self.schema.model_fields)

    def reworded(self, text: PromptText, built_in: Prompt[Any]) -> Self:
        """Apply the parts of `text` that differ from `built_in`, which may be another variant."""
        parts = {name: part for name, part in text if part and part != getattr(built_in, name)}
        return replace(self, **parts)

    def messages(self, variables: Mapping[str, str]) -> list[Message]:
        messages = [("system", self.instructions)]
        for example in self.examples:
            messages.append(("user", self.template.format_map(example.variables)))
            messages.append(("assistant", example.reply.model_dump_json()))
        return [*messages, ("user", self.template.format_map(variables))]


def numbered(options: Iterable[str]) -> str:
    return "\n".join(f"{number}. {option}" for number, option in enumerate(options, 1))
