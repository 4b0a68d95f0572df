"""The first and last steps of Element-CoT and of Causal-CoT, when each is a graph of its own."""

import logging
from collections import defaultdict

from ntscot.domain.admission import admitted
from ntscot.domain.corpus import Corpus
from ntscot.domain.errors import InputError
from ntscot.domain.parts import (
    ArticleSummary,
    CausalOutput,
    CausalRequest,
    DatedLink,
    ElementOutput,
)
from ntscot.domain.readings import whole_articles
from ntscot.domain.request import CorpusRequest
from ntscot.domain.state import Cluster, Reading, RunState, Summary
from ntscot.nodes.assemble import timeline_of
from ntscot.nodes.ingest import first_state
from ntscot.nodes.services import Services

_NOT_BORNE_OUT = (
    'The quotations do not bear out the summary of %s. To keep it, set its origin to "edited".'
)

log = logging.getLogger(__name__)


def ingest_articles(request: CorpusRequest, services: Services) -> RunState:
    state = first_state(request, services)
    if not state.method.uses_model:
        raise InputError("Element-CoT and Causal-CoT need a model, and quoted wording uses none.")
    reports = services.corpus(state).reports
    in_order = (reports[article.id] for article in services.store.articles(state.corpus))
    return state.model_copy(update={"readings": whole_articles(in_order, state.method)})


def collect_summaries(state: RunState, services: Services) -> ElementOutput:
    summaries = [
        ArticleSummary(
            article_id=reading.passage.article_id,
            elements=reading.elements,
            date=reading.summary.day if reading.summary else None,
            sentence=reading.summary.sentence if reading.summary else None,
        )
        for reading in state.readings
    ]
    return ElementOutput(
        topic=state.subject,
        corpus_id=state.corpus,
        wording=state.method.wording,
        keywords=list(state.method.keywords),
        summaries=summaries,
        usage=state.usage,
    )


def ingest_summaries(request: CausalRequest, services: Services) -> RunState:
    """The summaries of one day are taken for one event."""
    state = ingest_articles(request, services)
    if request.summaries is not None:
        readings = _as_readings(request.summaries, state, services.corpus(state))
        state = state.model_copy(update={"readings": readings})
    by_day = defaultdict(list)
    for n, summary in state.summaries.items():
        by_day[summary.day].append(n)
    clusters = [Cluster(day=day, members=members) for day, members in sorted(by_day.items())]
    drafts = services.wording(state).drafts(clusters, state)
    method = state.method.model_copy(update={"dates": min(len(drafts) or 1, 1000)})
    return state.model_copy(update={"drafts": drafts, "method": method})


def collect_links(state: RunState, services: Services) -> CausalOutput:
    links = [
        DatedLink(date=draft.cluster.day, cause=link.cause, effect=link.effect)
        for draft in state.drafts
        for link in draft.links
    ]
    return CausalOutput(timeline=timeline_of(state, services), links=links)


def _as_readings(given: list[ArticleSummary], state: RunState, corpus: Corpus) -> list[Reading]:
    passages = {reading.passage.article_id: reading.passage for reading in state.readings}
    readings = []
    for one in given:
        if one.sentence and one.date:
            if one.article_id not in passages or not corpus.sources_of(one.sentence):
                raise InputError(f"The summary of {one.article_id} must quote the articles given.")
            if admitted(one.sentence, one.date, corpus) != one.sentence:
                log.warning(_NOT_BORNE_OUT, one.article_id)
            summary = Summary(day=one.date, sentence=one.sentence)
            readings.append(Reading(passage=passages[one.article_id], needs=None, summary=summary))
    return readings
