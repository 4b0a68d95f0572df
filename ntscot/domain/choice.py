"""Which days and events make the timeline (paper, section 3.2.3)."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping
from datetime import date
from typing import NamedTuple

from ntscot.domain.corpus import Corpus
from ntscot.domain.date_graph import summary_edges
from ntscot.domain.scoring import SCORERS, ranked
from ntscot.domain.state import Cluster, DateScore, RunState


class Choice(NamedTuple):
    """`clusters` are the k most prominent of each of the top l days, in order of day."""

    ranking: list[DateScore]
    clusters: list[Cluster]


def saliency_of(clusters: Iterable[Cluster], state: RunState, corpus: Corpus) -> dict[date, float]:
    method = state.method
    summarised = [
        (corpus.reports[state.readings[n].passage.article_id], summary.day)
        for n, summary in state.summaries.items()
    ]
    saliency = SCORERS[method.scorer].saliency(corpus, summary_edges(summarised), method.fitted)
    return {day: saliency(day) for day in dict.fromkeys(cluster.day for cluster in clusters)}


def choose_events(
    clusters: Iterable[Cluster], saliency: Mapping[date, float], state: RunState, corpus: Corpus
) -> Choice:
    method, scorer = state.method, SCORERS[state.method.scorer]
    events: dict[date, list[Cluster]] = defaultdict(list)
    prominence: dict[date, float] = defaultdict(lambda: -math.inf)

    def is_edited(cluster: Cluster) -> bool:
        return any(state.readings[n].has_edited_summary for n in cluster.members)

    for cluster in clusters:
        passages = [state.readings[member].passage for member in cluster.members]
        is_on_topic = any(corpus.reports[passage.article_id].focus for passage in passages)
        if method.covers(cluster.day) and (is_on_topic or is_edited(cluster)):
            events[cluster.day].append(cluster)
            prominence[cluster.day] = max(prominence[cluster.day], scorer.prominence(passages))
    ranking = ranked(saliency, prominence, method.alpha)
    days = [scored.day for scored in ranking if scored.day not in state.dropped]
    days.sort(key=lambda day: day not in state.pinned)
    chosen = []
    for day in sorted(days[: method.dates]):
        # Passages are read best first, and the sort is stable.
        leading = sorted(events[day], key=lambda one: (not is_edited(one), -len(one.members)))
        chosen += leading[: method.sentences]
    return Choice(ranking, chosen)
