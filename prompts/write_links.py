"""Causal-CoT, second step, in the model's own words: causes and effects across a chunk."""

from pydantic import Field

from ntscot.prompts.elements import Words
from ntscot.prompts.prompt import Example, Prompt, ReplySchema


class LinkReply(ReplySchema):
    cause: Words
    effect: Words


class LinksReply(ReplySchema):
    links: list[LinkReply] = Field(max_length=3)


WRITE_LINKS = Prompt(
    name="write_links",
    instructions=(
        "The reports are about one event. List the causes and effects that they state, in their "
        "words and in the order they happened. If they state none, list none. Reply in JSON."
    ),
    template="{text}",
    examples=(
        Example(
            {"text": "1. Orvale Mining closed its pit in Tarn.\n2. A flood shut Orvale's pit."},
            LinksReply(links=[LinkReply(cause="a flood", effect="closed its pit")]),
        ),
    ),
)
