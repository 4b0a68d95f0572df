"""Causal-CoT, first step, as a choice among a chunk's summaries."""

from ntscot.prompts.prompt import Choice, Example, Prompt

CHOOSE_PRELIMINARY = Prompt(
    name="choose_preliminary",
    instructions=(
        "Choose the report that best says who did what, where, and with what result. Reply in JSON."
    ),
    template="{text}",
    examples=(
        Example(
            {
                "text": "1. Orvale Mining closed its Tarn pit, costing 200 jobs.\n"
                "2. The closure was a sad day for the town."
            },
            Choice(choice=1),
        ),
    ),
)
