"""Causal-CoT, third step, as a choice between a summary with its cause and without."""

from ntscot.prompts.prompt import Choice, Example, Prompt

CHOOSE_EDIT = Prompt(
    name="choose_edit",
    instructions="Choose the version that explains more and repeats nothing. Reply in JSON.",
    template="{text}",
    examples=(
        Example(
            {
                "text": "1. Orvale Mining closed its pit because of a flood.\n"
                "2. Orvale Mining closed its pit."
            },
            Choice(choice=1),
        ),
    ),
)
