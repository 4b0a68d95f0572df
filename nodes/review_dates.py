"""Pause until a person approves the chosen dates, or pins and drops some."""

from langgraph.types import interrupt

from ntscot.domain.admission import entries_of
from ntscot.domain.errors import InputError, validated
from ntscot.domain.review import Review, Verdict, with_verdict
from ntscot.domain.state import RunState
from ntscot.nodes.services import Services


def review_dates(state: RunState, services: Services) -> RunState:
    corpus = services.corpus(state)
    review = Review(entries=entries_of(state.drafts, corpus), waiting=sorted(state.unreviewed_days))
    # LangGraph keeps an answer for good, so raising at a bad one would break the thread.
    while True:
        answer = interrupt(review.model_dump(mode="json"))
        try:
            return with_verdict(state, validated(Verdict, answer), corpus)
        except InputError as error:
            review.error = str(error)
