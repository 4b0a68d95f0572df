"""Ask which shortlisted events are milestones. Read the best days, each by its best event."""

from collections.abc import Iterable

from ntscot.domain.clusters import one_each
from ntscot.domain.milestones import Verdicts, worth_weighing
from ntscot.domain.state import Option, RunState, extended
from ntscot.nodes.services import Services
from ntscot.prompts.milestone import is_milestone


def weigh_events(state: RunState, services: Services) -> RunState:
    caller, places = services.caller("weigh_events", state), state.missing_dates

    def odds_of(options: Iterable[Option]) -> dict[str, float]:
        texts = [option.text for option in options]
        questions = {n: is_milestone(text, state.subject) for n, text in enumerate(texts)}
        return {texts[n]: odds for n, odds in caller.answers(questions).items()}

    verdicts = Verdicts(odds_of(lead.best for lead in worth_weighing(state.leads, places)))
    leads = {lead.score.day: lead for lead in state.leads}
    kept = verdicts.rescored(state.leads, state.method.alpha)[:places]
    doubted = [leads[score.day] for score in kept if verdicts.doubts(leads[score.day])]
    verdicts.odds |= odds_of(other for lead in doubted for other in lead.others)
    others = [
        one
        for one in state.readings
        if one.is_edited or one.elements or one.passage.day not in leads
    ]
    preferred = [
        reading.with_prominence(score.prominence)
        for score in kept
        for reading in verdicts.preferred(leads[score.day]).readings
    ]
    readings = extended(others, preferred)
    weighed = {str(day): odds for day, lead in leads.items() if (odds := verdicts.odds_for(lead))}
    return RunState(
        readings=readings,
        clusters=one_each(readings),
        leads=[],
        milestone_odds=state.milestone_odds | weighed,
        usage=caller.usage,
        set_aside=caller.set_aside,
    )
