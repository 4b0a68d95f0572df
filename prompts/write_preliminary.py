"""Causal-CoT, first step, in the model's own words: a chunk's elements, then its summary."""

from pydantic import Field

from ntscot.prompts.elements import Words
from ntscot.prompts.prompt import Example, Prompt, ReplySchema


class PreliminaryReply(ReplySchema):
    entity: Words
    event: Words
    location: Words
    result: Words
    summary: str = Field(min_length=1, max_length=400)


WRITE_PRELIMINARY = Prompt(
    name="write_preliminary",
    instructions=(
        "The reports are about one event. Name its entity, event, location and result, then "
        "summarize it in one short sentence. Add nothing to the reports. Reply in JSON."
    ),
    template="{text}",
    examples=(
        Example(
            {
                "text": "1. Orvale Mining closed its pit in Tarn.\n"
                "2. A flood shut Orvale's pit, costing 200 jobs."
            },
            PreliminaryReply(
                entity="Orvale Mining",
                event="closed its pit",
                location="Tarn",
                result="costing 200 jobs",
                summary="Orvale Mining closed its pit in Tarn, costing 200 jobs.",
            ),
        ),
    ),
)
