"""Causal-CoT, third step, in the model's own words."""

from ntscot.prompts.prompt import Example, Prompt, WrittenSummary

WRITE_EDIT = Prompt(
    name="write_edit",
    instructions=(
        "Edit the summary into one short sentence that includes any cause listed and repeats "
        "nothing. Add nothing else. Reply in JSON."
    ),
    template="Summary: {text}\nCauses: {links}",
    examples=(
        Example(
            {"text": "Orvale Mining closed its pit in Tarn.", "links": "a flood -> closed its pit"},
            WrittenSummary(summary="Orvale Mining closed its pit in Tarn after a flood."),
        ),
    ),
)
