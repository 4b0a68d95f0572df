"""A user's own words for a prompt, checked against what the prompt must be given."""

import re
from collections.abc import Mapping
from string import Formatter
from typing import Annotated, NamedTuple

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, model_validator


class PromptUse(NamedTuple):
    node: str
    variables: tuple[str, ...]
    wordings: tuple[str, ...] = ("grounded", "condensed", "generated")


PROMPT_USES = {
    "milestone": PromptUse("weigh_events", ("text", "topic")),
    "elements": PromptUse("extract_elements", ("text", "topic")),
    "same_event": PromptUse("judge_same_event", ("text",)),
    "choose_summary": PromptUse("summarize", ("text", "elements"), ("condensed",)),
    "choose_preliminary": PromptUse("preliminary_summary", ("text",), ("condensed",)),
    "choose_link": PromptUse("causal_links", ("text", "event"), ("grounded", "condensed")),
    "choose_edit": PromptUse("post_edit", ("text",), ("condensed",)),
    "write_summary": PromptUse("summarize", ("text", "elements"), ("grounded", "generated")),
    "write_preliminary": PromptUse("preliminary_summary", ("text",), ("generated",)),
    "write_links": PromptUse("causal_links", ("text",), ("generated",)),
    "write_edit": PromptUse("post_edit", ("text", "links"), ("generated",)),
    "plain_summary": PromptUse("summarize", ("text", "topic"), ("grounded", "generated")),
    "plain_merge": PromptUse("preliminary_summary", ("text",), ("generated",)),
}
_PLACEHOLDER = re.compile(r"\{\w+\}")


class PromptText(BaseModel):
    """A part that is left out is the built-in one. A bare string is a template."""

    model_config = ConfigDict(frozen=True, extra="forbid", str_strip_whitespace=True)

    instructions: str | None = Field(default=None, min_length=1)
    template: str | None = None

    @model_validator(mode="before")
    @classmethod
    def _from_string(cls, given: object) -> object:
        return {"template": given} if isinstance(given, str) else given


def _usable(texts: Mapping[str, PromptText]) -> Mapping[str, PromptText]:
    for name, text in texts.items():
        if name not in PROMPT_USES:
            raise ValueError(f"there is no prompt {name!r}; use one of {', '.join(PROMPT_USES)}")
        if stray := _PLACEHOLDER.search(text.instructions or ""):
            raise ValueError(f"{stray[0]} belongs in the template of {name}, not its instructions")
        if text.template is not None:
            _require_variables(name, text.template)
    return texts


def _require_variables(name: str, template: str) -> None:
    wanted = [f"{{{variable}}}" for variable in PROMPT_USES[name].variables]
    advice = f"it takes {' and '.join(wanted)}, and any other brace must be doubled"
    try:
        found = [
            f"{{{field}{'!' + conversion if conversion else ''}{':' + form if form else ''}}}"
            for _, field, form, conversion in Formatter().parse(template)
            if field is not None
        ]
    except ValueError:
        raise ValueError(f"the template of {name} has a stray brace; {advice}") from None
    if unknown := [one for one in found if one not in wanted]:
        raise ValueError(f"the template of {name} has {unknown[0]}; {advice}")
    if missing := [one for one in wanted if one not in found]:
        raise ValueError(f"the template of {name} lacks {' and '.join(missing)}")


PromptTexts = Annotated[dict[str, PromptText], AfterValidator(_usable)]
