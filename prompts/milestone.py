"""The few-shot judgement of whether an event belongs in a short timeline."""

from typing import Literal

from ntscot.prompts.prompt import Example, Prompt, ReplySchema
from ntscot.prompts.question import YesOrNo


class MilestoneReply(ReplySchema):
    milestone: Literal["yes", "no"]


def _example(topic: str, text: str, answer: Literal["yes", "no"]) -> Example[MilestoneReply]:
    return Example({"topic": topic, "text": text}, MilestoneReply(milestone=answer))


MILESTONE = Prompt(
    name="milestone",
    instructions=(
        "You edit a short encyclopedia timeline. Is the news a milestone of its subject, one that "
        "would be remembered years later? Answer yes or no, in JSON."
    ),
    template="{text}\nMilestone for {topic}?",
    examples=(
        _example("Orvale Mining", "Orvale Mining filed for bankruptcy.", "yes"),
        _example(
            "Ann Reed", "Ann Reed criticised her rival's tax plan in a radio interview.", "no"
        ),
        _example("Ann Reed", "Ann Reed was sworn in as governor of Tarn.", "yes"),
        _example("Ann Reed", "Reed's rival, Tom Vale, resigned as leader of his party.", "no"),
        _example("Orvale Mining", "Analysts said pressure was growing on Orvale Mining.", "no"),
        _example("Tom Vale", "A court convicted Tom Vale of fraud.", "yes"),
        _example(
            "Tom Vale", "A second witness told Tom Vale's trial that he seemed nervous.", "no"
        ),
        _example("the Tarn flood", "The government declared an emergency over the flood.", "yes"),
    ),
)


def is_milestone(text: str, topic: str) -> YesOrNo:
    variables = {"text": text, "topic": topic}
    return YesOrNo(MILESTONE, variables, lambda reply: 1 if reply.milestone == "yes" else -1)
