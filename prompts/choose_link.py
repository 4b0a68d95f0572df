"""Causal-CoT, second step, as a choice among the causes that the sources state."""

from ntscot.prompts.prompt import Choice, Example, Prompt

NO_CAUSE = "none of these"

CHOOSE_LINK = Prompt(
    name="choose_link",
    instructions=(
        "Choose the words that say why the event happened, or what it caused. Reply in JSON."
    ),
    template="Event: {event}\n{text}",
    examples=(
        Example(
            {
                "event": "Orvale Mining closed its pit.",
                "text": f"1. {NO_CAUSE}\n2. because of a flood\n3. after lunch",
            },
            Choice(choice=2),
        ),
    ),
)
