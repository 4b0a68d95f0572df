"""A person's say in the dates: pinning, dropping and approving them."""

from collections.abc import Collection
from datetime import date
from typing import Annotated

from pydantic import BaseModel, BeforeValidator, ConfigDict, model_validator

from ntscot.domain.candidates import quote_openings, select_candidates
from ntscot.domain.corpus import Corpus
from ntscot.domain.errors import InputError, NtscotError
from ntscot.domain.event_day import sentences_by_day
from ntscot.domain.regrouping import regrouped
from ntscot.domain.state import RunState
from ntscot.domain.timeline import Entry


def _one_or_many(days: object) -> object:
    return [days] if isinstance(days, str | date) else days


Days = Annotated[list[date], BeforeValidator(_one_or_many)]


class Review(BaseModel):
    """The chosen dates, of which `waiting` are not yet approved. `error` refuses an answer."""

    entries: list[Entry]
    waiting: list[date]
    error: str | None = None


class Verdict(BaseModel):
    """The answer to a review. It approves every date that it does not drop, as `True` does."""

    model_config = ConfigDict(extra="forbid")

    pin: Days = []
    drop: Days = []

    @model_validator(mode="before")
    @classmethod
    def _from_true(cls, answer: object) -> object:
        if answer is not True and not isinstance(answer, dict):
            raise ValueError('answer true, or {"pin": [DAY], "drop": [DAY]}')
        return {} if answer is True else answer


class ReviewNeeded(NtscotError):
    """A stored run has paused until its dates are approved."""

    def __init__(self, run_id: str, review: Review) -> None:
        super().__init__(f"Run {run_id} waits for its dates to be approved.")
        self.run_id, self.review = run_id, review


def with_verdict(state: RunState, verdict: Verdict, corpus: Corpus) -> RunState:
    """The fields that change, or InputError."""
    changes = with_days(state, verdict.pin, verdict.drop, corpus)
    approved = {*state.approved, *state.unreviewed_days} - set(verdict.drop)
    return changes.model_copy(update={"approved": sorted(approved)})


def with_days(
    state: RunState, pin: Collection[date], drop: Collection[date], corpus: Corpus
) -> RunState:
    """The fields that change, or InputError. Pinning and dropping undo each other."""
    if both := sorted(set(pin) & set(drop)):
        raise InputError(f"{both[0]} cannot be both pinned and dropped.")
    summarised = {summary.day for summary in state.summaries.values()}
    for day in pin:
        if not state.method.covers(day):
            raise InputError(f"{day} cannot be pinned: it is outside the days asked for.")
        if day not in summarised and not _has_source_text(day, corpus):
            raise InputError(f"{day} cannot be pinned: no article on the topic is of that day.")
    for day in drop:
        if day not in {*summarised, *state.pinned, *corpus.index(sentences_by_day)}:
            raise InputError(f"{day} cannot be dropped: nothing is reported for that day.")
    pinned = {*state.pinned, *pin} - set(drop)
    if len(pinned) > state.method.dates:
        raise InputError(f"{len(pinned)} days would be pinned, of {state.method.dates} dates.")
    clusters = regrouped(state.model_copy(update={"pinned": sorted(pinned)}))
    if state.rounds and (lost := pinned & summarised - {cluster.day for cluster in clusters}):
        raise InputError(f"{min(lost)} is pinned, but an edit puts its reports on another day.")
    dropped = {*state.dropped, *drop} - set(pin)
    rounds = state.rounds_renewed if pin or drop else state.rounds
    return RunState(pinned=sorted(pinned), dropped=sorted(dropped), rounds=rounds)


def _has_source_text(day: date, corpus: Corpus) -> bool:
    sentences = corpus.index(sentences_by_day).get(day, [])
    return bool(quote_openings(corpus.on_topic, day) or select_candidates(sentences, day))
