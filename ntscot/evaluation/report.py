"""Scores for each topic and on average, as a table or as JSON."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from itertools import chain
from math import sqrt
from statistics import fmean, stdev
from typing import Any

from ntscot.evaluation.metrics import Scores, average

ScoresByTopic = Mapping[str, Sequence[Scores]]

HEADINGS = {"ar1": "AR-1", "ar2": "AR-2", "date_f1": "Date F1"}


@dataclass(frozen=True)
class Difference:
    """Between two systems, paired by topic. One topic gives no standard error."""

    mean: float
    standard_error: float | None
    better: int
    worse: int

    def __str__(self) -> str:
        spread = "" if self.standard_error is None else f" ± {self.standard_error:.4f}"
        return f"{self.mean:+.4f}{spread} ({self.better} topics better, {self.worse} worse)"


def overall(topics: ScoresByTopic) -> dict[str, float]:
    return average(chain(*topics.values())).f1s()


def paired(topics: ScoresByTopic, base: ScoresByTopic) -> dict[str, Difference]:
    pairs = [(average(topics[name]).f1s(), average(base[name]).f1s()) for name in topics]
    return {m: _difference([ours[m] - theirs[m] for ours, theirs in pairs]) for m in HEADINGS}


def as_table(topics: ScoresByTopic, base: ScoresByTopic | None = None) -> str:
    table = _table("TOPIC", {**topics, "Average": list(chain(*topics.values()))})
    differences = paired(topics, base).items() if base else ()
    lines = (f"{HEADINGS[metric]} less the other's: {gap}" for metric, gap in differences)
    return "\n".join([table, *lines])


def as_json(topics: ScoresByTopic, base: ScoresByTopic | None = None) -> str:
    gaps = {metric: asdict(gap) for metric, gap in paired(topics, base).items()} if base else None
    return json.dumps(_details(topics) | ({"against": gaps} if gaps else {}), indent=2)


def sweep_as_table(option: str, results: Mapping[str, ScoresByTopic]) -> str:
    rows = {value: list(chain(*topics.values())) for value, topics in results.items()}
    return _table(option.upper(), rows)


def sweep_as_json(option: str, results: Mapping[str, ScoresByTopic]) -> str:
    values = {value: _details(topics) for value, topics in results.items()}
    return json.dumps({"sweep": option, "values": values}, indent=2)


def _difference(gaps: Sequence[float]) -> Difference:
    error = stdev(gaps) / sqrt(len(gaps)) if len(gaps) > 1 else None
    return Difference(fmean(gaps), error, sum(g > 0 for g in gaps), sum(g < 0 for g in gaps))


def _table(heading: str, rows: ScoresByTopic) -> str:
    width = max(map(len, [heading, *rows]))
    lines = [f"{heading:{width}}  REFERENCES     AR-1     AR-2  DATE F1"]
    for name, scores in rows.items():
        figures = "".join(f"{value:9.4f}" for value in average(scores).f1s().values())
        lines.append(f"{name:{width}}  {len(scores):10}{figures}")
    return "\n".join(lines)


def _details(topics: ScoresByTopic) -> dict[str, Any]:
    each = {
        name: average(scores).f1s() | {"references": [asdict(one) for one in scores]}
        for name, scores in topics.items()
    }
    return {**overall(topics), "topics": each}
