"""Judge the retrieved pairs, and cluster the summaries that report one event."""

from ntscot.domain.clusters import cluster, plain_verdict
from ntscot.domain.state import RunState
from ntscot.nodes.services import Services
from ntscot.prompts.question import Question
from ntscot.prompts.same_event import SAME_EVENT


def judge_same_event(state: RunState, services: Services) -> RunState:
    summaries = state.summaries
    verdicts: dict[int, bool] = {}
    questions: dict[int, Question[bool]] = {}
    for n, pair in enumerate(state.pairs):
        first, second = summaries[pair.earlier], summaries[pair.later]
        plain = plain_verdict(first, second, pair.similarity) if state.method.triage else None
        if plain is None:
            text = f"A: {first.sentence.text}\nB: {second.sentence.text}"
            questions[n] = Question(SAME_EVENT, {"text": text}, lambda reply: reply.same_event)
        else:
            verdicts[n] = plain
    caller = services.caller("judge_same_event", state)
    verdicts |= caller.answers(questions)
    same = [(pair.earlier, pair.later) for n, pair in enumerate(state.pairs) if verdicts.get(n)]
    return RunState(
        clusters=cluster({n: summary.day for n, summary in summaries.items()}, same),
        usage=caller.usage,
        set_aside=caller.set_aside,
    )
