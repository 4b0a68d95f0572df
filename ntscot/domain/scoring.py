"""How much a date matters: its saliency in the date graph mixed with its event's prominence."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date

from ntscot.domain.corpus import Corpus
from ntscot.domain.date_graph import Edge, text_edges
from ntscot.domain.ranking.features import Weights
from ntscot.domain.ranking.saliency import Tallies
from ntscot.domain.state import DateScore, Passage

DayScores = Callable[[date], float]


@dataclass(frozen=True)
class Scorer:
    """`saliency` is given the summaries' edges, and adds those of the text."""

    saliency: Callable[[Corpus, Iterable[Edge], Weights], DayScores]
    prominence: Callable[[Sequence[Passage]], float]


def ranked(
    saliency: Mapping[date, float], prominence: Mapping[date, float], alpha: float
) -> list[DateScore]:
    """The days that have an event, best first, and the earlier on a tie."""
    scores = [
        DateScore(
            day=day,
            saliency=saliency.get(day, 0),
            prominence=size,
            score=alpha * saliency.get(day, 0) + (1 - alpha) * size,
        )
        for day, size in prominence.items()
    ]
    return sorted(scores, key=lambda scored: (-scored.score, scored.day))


def _in_degree(corpus: Corpus, summaries: Iterable[Edge], weights: Weights) -> DayScores:
    return (corpus.index(_text_in_degree) + Counter(edge.target for edge in summaries)).__getitem__


def _text_in_degree(corpus: Corpus) -> Counter[date]:
    return Counter(edge.target for edge in text_edges(corpus.reports.values()))


def _log_odds(corpus: Corpus, summaries: Iterable[Edge], weights: Weights) -> DayScores:
    tallies = corpus.index(Tallies).with_edges(summaries)
    return lambda day: weights.saliency.dot(tallies.features(day))


SCORERS = {
    "eq2": Scorer(saliency=_in_degree, prominence=len),
    "fitted": Scorer(
        saliency=_log_odds,
        prominence=lambda passages: max(passage.prominence for passage in passages),
    ),
}
