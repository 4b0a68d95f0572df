"""Store the articles, settle the settings, and clear whatever an earlier run left on the thread."""

from ntscot.domain.request import CorpusRequest, TimelineRequest
from ntscot.domain.state import RunState
from ntscot.nodes.services import Services


def ingest(request: TimelineRequest, services: Services) -> RunState:
    return first_state(request, services)


def first_state(request: CorpusRequest, services: Services) -> RunState:
    method = services.settings.changed(**request.options).method()
    method.warn_of_unused_prompts()
    method = method.with_depth(services.model.default_depth)
    corpus = request.corpus_id or ""
    if request.articles is not None:
        corpus = services.store.save_corpus(request.articles)
    fresh = RunState(run_id=services.run_id, corpus=corpus, subject=request.topic, method=method)
    return RunState(**dict(fresh))  # with every field set, so that every one is written
