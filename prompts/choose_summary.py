"""Element-CoT, second step, as a choice among safe condensations."""

from ntscot.prompts.prompt import Choice, Example, Prompt

CHOOSE_SUMMARY = Prompt(
    name="choose_summary",
    instructions="Choose the shortest version that keeps the elements. Reply in JSON.",
    template="{text}\nElements: {elements}",
    examples=(
        Example(
            {
                "text": "1. Orvale Mining closed its pit.\n"
                "2. Orvale Mining, a family firm, closed its pit.",
                "elements": "Orvale Mining; closed its pit",
            },
            Choice(choice=1),
        ),
    ),
)
