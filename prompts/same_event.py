"""The few-shot judgement of whether two summaries report one event."""

from ntscot.prompts.prompt import Example, Prompt, ReplySchema


class SameEventReply(ReplySchema):
    same_event: bool


SAME_EVENT = Prompt(
    name="same_event",
    instructions=(
        "Do A and B report the same event? Two steps of one story are different events. "
        "Reply in JSON."
    ),
    template="{text}",
    examples=(
        Example(
            {"text": "A: Orvale Mining closed its Tarn pit.\nB: Orvale Mining sold its Tarn pit."},
            SameEventReply(same_event=False),
        ),
        Example(
            {"text": "A: Tarn's mayor resigned.\nB: The mayor of Tarn quit over the pit."},
            SameEventReply(same_event=True),
        ),
        Example(
            {"text": "A: Police arrested the pit's manager.\nB: The pit's manager was fined."},
            SameEventReply(same_event=False),
        ),
        Example(
            {"text": "A: A fire broke out at the pit.\nB: Two miners were hurt in the Tarn blaze."},
            SameEventReply(same_event=True),
        ),
    ),
)
