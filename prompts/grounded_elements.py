"""Element-CoT in one request: the passage's kind, its elements, and a summary made from them."""

from functools import cache
from itertools import zip_longest
from typing import Annotated, Any

from pydantic import Field, create_model

from ntscot.domain.state import PassageKind
from ntscot.domain.variants import ElementName
from ntscot.prompts.prompt import Example, Prompt, ReplySchema

_ElementText = Annotated[str, Field(max_length=80)]
_SummaryText = Annotated[str, Field(max_length=300)]

_KIND_INSTRUCTIONS = (
    'You read news for a timeline, and reply in JSON. Its kind is "event" if it reports that '
    "somebody did, decided or announced something, or that something happened. Otherwise it is a "
    '"preview" of what is to come, a writer\'s "comment", or "background" such as a running total, '
    "an anniversary, a caption or a list. "
)
_QUESTIONS = {
    "entity": "who (entity)",
    "event": "did what (event)",
    "location": "where (location)",
    "date": "when (date)",
    "result": "with what outcome (result)",
}
_SUMMARY_INSTRUCTIONS = (
    " Then write the summary: one short past-tense sentence in the text's own words, with full "
    "names and no date. Keep who said or alleged it, and any denial or plan. Add nothing."
)
_FIELD_NAMES = ("kind", *_QUESTIONS, "summary")
_EXAMPLES = {
    "Inspectors shut Orvale pit\nIn a blow to the town, inspectors closed Orvale Mining's pit in "
    "Tarn on Monday, leaving 200 people jobless.": (
        *("event", "inspectors", "closed", "Tarn", "Monday", "200 jobless"),
        "Inspectors closed Orvale Mining's pit in Tarn, leaving 200 people jobless.",
    ),
    "Why the Orvale inquiry is a sham\nThe minister promised answers. Nobody should believe her.": (
        "comment",
    ),
    "Mayor says Orvale hid cracks in dam\nTarn's mayor Ann Reed spoke about the dam that burst on "
    "Friday.": (
        *("event", "Ann Reed", "says", "", "", ""),
        "Tarn's mayor Ann Reed said Orvale hid cracks in the dam.",
    ),
    "Orvale trial looms\nTom Vale is set to appear in court on Thursday.": ("preview",),
    "Some 300 miners have left Tarn since 9 June.": ("background",),
    "Two managers arrested as Assembly passes mine safety bill": (
        *("event", "two managers", "arrested", "", "", ""),
        "Two managers were arrested as the Assembly passed a mine safety bill.",
    ),
}


@cache
def create_grounded_prompt(
    names: tuple[ElementName, ...], has_summary: bool
) -> Prompt[ReplySchema]:
    """Return the prompt for the elements `names`."""
    questions = {name: question for name, question in _QUESTIONS.items() if name in names}
    fields: dict[str, Any] = dict.fromkeys(questions, _ElementText)
    if has_summary:
        fields["summary"] = _SummaryText
    schema = create_model("EventReply", __base__=ReplySchema, kind=PassageKind, **fields)
    responses = {
        text: dict(zip_longest(_FIELD_NAMES, values, fillvalue=""))
        for text, values in _EXAMPLES.items()
    }
    return Prompt(
        name="elements",
        instructions=(
            f"{_KIND_INSTRUCTIONS}For an event, copy at most four words for each element: "
            f'{", ".join(questions.values())}. Give "" if the text does not say.'
            + _SUMMARY_INSTRUCTIONS
            * has_summary
        ),
        template="News on {topic}:\n{text}",
        examples=tuple(
            Example({"topic": "Orvale Mining", "text": text}, schema.model_validate(response))
            for text, response in responses.items()
        ),
    )
