"""Element-CoT, first step: the five elements of a passage's event."""

from functools import cache
from typing import Annotated, Any

from pydantic import Field, create_model

from ntscot.domain.variants import ElementName
from ntscot.prompts.prompt import Example, Prompt, ReplySchema

Words = Annotated[str, Field(max_length=160)]

_TEXT = "Inspectors closed a pit in Tarn on Monday over the Tarn flood, leaving 200 people jobless."
_QUESTION_AND_EXAMPLE = {
    "entity": ("Who acted (entity)?", "Inspectors"),
    "event": ("What did they do (event)?", "closed a pit"),
    "location": ("Where (location)?", "Tarn"),
    "date": ("When (date)?", "Monday"),
    "result": ("What came of it (result)?", "200 people jobless"),
}


@cache
def elements_prompt(names: tuple[ElementName, ...]) -> Prompt[ReplySchema]:
    asked = {name: pair for name, pair in _QUESTION_AND_EXAMPLE.items() if name in names}
    fields: dict[str, Any] = dict.fromkeys(asked, Words)
    reply = create_model("ElementsReply", __base__=ReplySchema, **fields)
    questions = " ".join(question for question, _ in asked.values())
    answers = {name: answer for name, (_, answer) in asked.items()}
    return Prompt(
        name="elements",
        instructions=(
            f"Find the newest event in the news text. {questions} "
            'Answer in JSON, each with a few exact words of the text, or "" if it does not say.'
        ),
        # Given a line of its own, the topic becomes a small model's answer to every question.
        template="News on {topic}:\n{text}",
        examples=(Example({"topic": "the Tarn flood", "text": _TEXT}, reply(**answers)),),
    )
