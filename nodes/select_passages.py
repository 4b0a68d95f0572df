"""Choose what is read. On a later visit, add passages for the dates that are still missing."""

from ntscot.corpus.analysis import analyze_corpus
from ntscot.domain.clusters import one_each
from ntscot.domain.events import DraftTimeline
from ntscot.domain.readings import read_again
from ntscot.domain.selection import SELECTORS, first_look
from ntscot.domain.state import RunState, extended
from ntscot.nodes.services import Services

# From this many articles on, analysing them takes long enough to show a sample's timeline first.
_LARGE_CORPUS = 3000
_SAMPLE = 250


def select_passages(state: RunState, services: Services) -> RunState:
    if not state.rounds and (size := services.store.size(state.corpus)) >= _LARGE_CORPUS:
        articles = services.store.articles(state.corpus, every=size // _SAMPLE)
        sample = analyze_corpus(articles, state.subject, state.method.keywords)
        services.tell(DraftTimeline(entries=first_look(sample, state.method)))
    if not state.rounds:
        state = state.model_copy(update={"seeds": services.find_seeds(state)})
    corpus, readings = services.corpus(state), state.readings
    if not state.rounds:  # a run that starts over keeps the passages that a person has edited
        readings = [read_again(reading, corpus, state.method) for reading in readings]
    selection = SELECTORS[state.method.reading](corpus, state)
    readings = extended(readings, selection.readings)
    return RunState(
        seeds=state.seeds,
        listed_dates=selection.listed_dates or state.listed_dates,
        readings=readings,
        clusters=one_each(readings),
        leads=list(selection.leads),
        rounds=state.rounds + 1,
        more_to_read=selection.more_to_read,
    )
