"""What the fitted ranking looks at. The same classes hold the features and their weights."""

from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from operator import mul

from pydantic import BaseModel, ConfigDict


@dataclass(frozen=True)
class Features:
    def values(self) -> list[float]:
        return list(vars(self).values())

    def dot(self, other: Features) -> float:
        total: float = sum(map(mul, vars(self).values(), vars(other).values(), strict=True))
        return total


@dataclass(frozen=True)
class Saliency(Features):
    """A day's place in the date graph. Counts are of independent articles, as log(1 + n)."""

    published: float
    published_day_before: float
    published_day_after: float
    published_that_quarter: float
    # Those whose sentences with a keyword name it, which are the paper's edges.
    citing: float
    citing_on_the_day: float
    citing_day_before: float
    citing_week_before: float
    citing_week_after: float
    mentions: float
    days_that_mention: float
    leads_that_foresee: float
    recalled_weeks_later: float
    is_weekend: float
    # Of the chronologies that span the day: how choosy those are that list it, and who omits it.
    listed: float
    unlisted: float


@dataclass(frozen=True)
class Prominence(Features):
    """What a day's reports say. Counts are weighted by how sound each sentence is."""

    deeds: float
    topic_as_subject: float
    remarks: float
    superlatives: float
    like_reports: float
    agreement: float
    lasting_words: float
    # A weights file that lacks these two gives them no weight.
    burst: float = 0
    log_best_weight: float = 0


@dataclass(frozen=True)
class Word(Features):
    """A word of a day's reports. Each `in_` is the root of a share of sentences or articles."""

    bias: float
    in_candidates: float
    in_mentions: float
    in_recollections: float
    in_chronologies: float
    in_headlines: float
    in_coverage: float
    in_month_before: float
    in_months_after: float
    commonness: float
    mentions: float
    is_number: float
    is_deed: float
    lateness: float
    sentences_asked: float
    rival_candidates: float
    has_chronology: float


class Weights(BaseModel):
    """Two logistic regressions: whether editors list a day, and whether they use a word for it."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    saliency: Saliency
    prominence: Prominence
    word: Word


@cache
def shipped_weights() -> Weights:
    return Weights.model_validate_json((files(__package__) / "weights.json").read_bytes())
