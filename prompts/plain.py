"""The baselines' prompts: one instruction in place of Element-CoT or of Causal-CoT."""

from pydantic import Field

from ntscot.domain.variants import Prompting
from ntscot.prompts.prompt import Example, Prompt, ReplySchema, WrittenSummary


class ReasonedSummary(ReplySchema):
    reasoning: str = Field(max_length=300)
    summary: str = Field(min_length=1, max_length=400)


def _in_three_styles(
    name: str, task: str, template: str, example: Example[WrittenSummary]
) -> dict[Prompting, Prompt[WrittenSummary] | Prompt[ReasonedSummary]]:
    reasoned = 'Think step by step first. Reply in JSON, with the keys "reasoning" and "summary".'
    return {
        "zero-shot": Prompt(
            name, f'{task} Reply in JSON, with the key "summary".', template, (), WrittenSummary
        ),
        "one-shot": Prompt(name, f"{task} Reply in JSON.", template, (example,)),
        "step-by-step": Prompt(name, f"{task} {reasoned}", template, (), ReasonedSummary),
    }


PLAIN_SUMMARY = _in_three_styles(
    "plain_summary",
    "Summarize the news in one sentence.",
    "News on {topic}:\n{text}",
    Example(
        {
            "topic": "the Tarn flood",
            "text": "Orvale Mining, a family firm, closed its pit in Tarn on Monday. "
            "Its 200 miners lost their jobs.",
        },
        WrittenSummary(
            summary="Orvale Mining closed its pit in Tarn, and 200 miners lost their jobs."
        ),
    ),
)

PLAIN_MERGE = _in_three_styles(
    "plain_merge",
    "Summarize the reports in one sentence.",
    "{text}",
    Example(
        {"text": "1. Orvale Mining closed its pit in Tarn.\n2. Orvale cut 200 jobs."},
        WrittenSummary(summary="Orvale Mining closed its pit in Tarn and cut 200 jobs."),
    ),
)
