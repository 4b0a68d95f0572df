"""A prompt filled in for one item, together with the check that its reply must pass."""

import json
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar

from pydantic import ValidationError

from ntscot.domain.english.sentences import cut_at_sentence
from ntscot.domain.errors import InvalidReplyError, explain
from ntscot.domain.state import Attempt
from ntscot.prompts.prompt import Choice, Message, Prompt, numbered

_THINKING = re.compile(r"<think>.*?</think>", re.DOTALL)
# An article must not be able to end its own turn of the conversation.
_CONTROL_TOKEN = re.compile(r"<\|(\w+)\|>")


@dataclass(frozen=True)
class Question[Answer]:
    """`accept` turns a well-formed reply into the answer, or raises InvalidReplyError.

    `allowed` lists a field's possible values for back ends that can enforce a schema.
    """

    prompt: Prompt[Any]
    variables: Mapping[str, str]
    accept: Callable[[Any], Answer]
    allowed: Mapping[str, Sequence[str | int]] = field(default_factory=dict)
    wants_odds: ClassVar[bool] = False

    def json_schema(self) -> dict[str, Any]:
        schema: dict[str, Any] = json.loads(self.prompt.schema_text)
        for name, values in self.allowed.items():
            kind = schema["properties"][name]["type"]
            schema["properties"][name] = {"type": kind, "enum": list(dict.fromkeys(values))}
        return schema

    def messages(self, max_chars: int, failed: Attempt | None = None) -> list[Message]:
        text = cut_at_sentence(self.variables["text"], max_chars)
        *prefix, (role, request) = self.prompt.messages({**self.variables, "text": text})
        if failed:
            # In the same turn: shown its reply as a turn of its own, a small model repeats it.
            request += f"\n\nYour last reply was rejected: {failed.error}. Reply again in JSON."
        return [*prefix, (role, _CONTROL_TOKEN.sub(r"<\1>", request))]

    def parse(self, attempt: Attempt) -> Any:
        if attempt.truncated:
            raise InvalidReplyError("the reply was cut off; make it shorter")
        text = _THINKING.sub("", attempt.text)
        try:
            return self.prompt.schema.model_validate_json(
                text[text.find("{") : text.rfind("}") + 1]
            )
        except ValidationError as error:
            raise InvalidReplyError(explain(error)) from None

    def read(self, attempt: Attempt) -> Answer:
        return self.accept(self.parse(attempt))


class YesOrNo(Question[float]):
    """Its answer is the log-odds of "yes": the model's own, where the back end tells them."""

    wants_odds = True

    def read(self, attempt: Attempt) -> float:
        plain = super().read(attempt)
        return plain if attempt.odds is None else attempt.odds


def choose[Answer](
    prompt: Prompt[Choice], options: Sequence[tuple[str, Answer]], **variables: str
) -> Question[Answer]:
    """Show each option's text under a number. The answer is the chosen option's value."""

    def accept(reply: Choice) -> Answer:
        if reply.choice > len(options):
            raise InvalidReplyError(f"choose a number from 1 to {len(options)}")
        return options[reply.choice - 1][1]

    listing = numbered(text for text, _ in options)
    allowed = {"choice": range(1, len(options) + 1)}
    return Question(prompt, {"text": listing, **variables}, accept, allowed)
