"""The model's say in what is read: its odds that a day's event is a milestone."""

from collections.abc import Collection, Mapping, Sequence
from statistics import fmean, pstdev

from ntscot.domain.scoring import ranked
from ntscot.domain.state import DateScore, Lead, Option

# What one standard deviation of the model's log-odds adds to a day's prominence, and to a
# sentence's merit. Low odds more often mean a poor sentence than an unimportant day.
_SAY_IN_DAYS = 0.4
_SAY_IN_SENTENCES = 0.5
_MOST_DEVIATIONS = 2.5
_LEAST_SPREAD = 0.5
_DOUBTED = -0.3
# No answer is likely to unseat a day that is this far above the first one left out.
_SAFE_LEAD = 0.6


def worth_weighing(leads: Sequence[Lead], places: int) -> list[Lead]:
    """Those, of leads that are best first, whose place or whose sentence an answer could change."""
    left_out = leads[places : places + 1]
    return [
        lead
        for lead in leads
        if lead.others or any(lead.score.score < out.score.score + _SAFE_LEAD for out in left_out)
    ]


class Verdicts:
    """Models differ in how readily and how surely they say yes, so only relative odds count."""

    def __init__(self, odds_by_text: Mapping[str, float]) -> None:
        self.odds = dict(odds_by_text)
        values: Collection[float] = self.odds.values() or [0]
        self._centre, self._spread = fmean(values), max(_LEAST_SPREAD, pstdev(values))

    def rescored(self, leads: Sequence[Lead], alpha: float) -> list[DateScore]:
        prominence = {
            lead.score.day: lead.score.prominence + _SAY_IN_DAYS * self._deviations(lead.best)
            for lead in leads
        }
        return ranked({lead.score.day: lead.score.saliency for lead in leads}, prominence, alpha)

    def doubts(self, lead: Lead) -> bool:
        return self._deviations(lead.best) < _DOUBTED

    def preferred(self, lead: Lead) -> Option:
        weighed = [lead.best, *(other for other in lead.others if other.text in self.odds)]
        return max(weighed, key=lambda one: one.merit + _SAY_IN_SENTENCES * self._deviations(one))

    def odds_for(self, lead: Lead) -> dict[str, float]:
        return {one.text: self.odds[one.text] for one in lead.options if one.text in self.odds}

    def _deviations(self, option: Option) -> float:
        deviations = (self.odds.get(option.text, self._centre) - self._centre) / self._spread
        return max(-_MOST_DEVIATIONS, min(_MOST_DEVIATIONS, deviations))
