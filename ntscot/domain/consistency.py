"""What must hold between the fields of a state that a person has changed directly."""

from collections.abc import Iterator, Sequence
from datetime import date
from typing import Any

from pydantic import BaseModel

from ntscot.domain.articles import Article
from ntscot.domain.state import Chunk, Draft, RunState, Summary
from ntscot.domain.timeline import Entry, Sentence


def _day_of(holder: BaseModel) -> date | None:
    if isinstance(holder, Draft):
        return holder.cluster.day
    if isinstance(holder, Entry):
        return holder.date
    return holder.day if isinstance(holder, Summary | Chunk) else None


def _sentences_in(value: object, day: date | None = None) -> Iterator[tuple[Sentence, date | None]]:
    if isinstance(value, Sentence):
        yield value, day
    elif isinstance(value, BaseModel):
        yield from _sentences_in(list(vars(value).values()), _day_of(value))
    elif isinstance(value, list):
        for item in value:
            yield from _sentences_in(item, day)


def with_new_words_marked(changes: RunState, before: RunState) -> RunState:
    """A sentence that the run did not have for its day is a person's, whatever origin it claims."""

    def claim(sentence: Sentence, day: date | None) -> object:
        return day, sentence.text, sentence.origin, *sentence.citations

    known = {claim(*dated) for dated in _sentences_in(before)}

    def marked(value: Any, day: date | None = None) -> Any:
        if isinstance(value, Sentence):
            is_known = claim(value, day) in known
            return value if is_known else value.model_copy(update={"origin": "edited"})
        if isinstance(value, BaseModel):
            given = value.model_fields_set
            inner = {name: marked(getattr(value, name), _day_of(value)) for name in given}
            return value.model_copy(update=inner)
        return [marked(item, day) for item in value] if isinstance(value, list) else value

    result: RunState = marked(changes)
    return result


def faults_in(state: RunState, articles: Sequence[Article]) -> Iterator[str]:
    bodies = {article.id: article.body for article in articles}
    texts = {"text": bodies, "title": {article.id: article.title for article in articles}}
    leads = [reading for lead in state.leads for one in lead.options for reading in one.readings]
    for reading in (*state.readings, *leads):
        article, start, end = reading.passage.place
        is_headline = reading.passage.includes_headline and start == end == 0 and article in bodies
        if not is_headline and not 0 <= start < end <= len(bodies.get(article, "")):
            yield f"there is no passage from {start} to {end} in an article {article!r}"
    summaries = state.summaries
    for cluster in (*state.clusters, *(draft.cluster for draft in state.drafts)):
        if not cluster.members:
            yield f"a cluster of {cluster.day} has no members"
        for n in set(cluster.members) - summaries.keys():
            yield f"a cluster of {cluster.day} lists passage {n}, which has no summary"
    for cluster in state.clusters:
        days = {summaries[n].day for n in cluster.members if n in summaries}
        if days and cluster.day not in days:
            yield f"a cluster of {cluster.day} has no summary of that day; move a summary instead"
    for n in {n for pair in state.pairs for n in (pair.earlier, pair.later)} - summaries.keys():
        yield f"a pair lists passage {n}, which has no summary"
    for n, chunk in enumerate(state.chunks):
        if not 0 <= chunk.draft < len(state.drafts) or not chunk.summaries:
            yield f"chunk {n} needs a draft and a summary"
        if any(not 0 <= link.source < len(chunk.summaries) for link in chunk.links):
            yield f"a link of chunk {n} names a summary that the chunk lacks"
    for sentence, _ in _sentences_in(state):
        if not sentence.text.strip() or not sentence.citations:
            yield f"the sentence {sentence.text!r} needs words and a citation"
        for cited in sentence.citations:
            text = texts[cited.field].get(cited.article_id, "")
            if not (cited.quote and text.startswith(cited.quote, cited.start)):
                yield f"{cited.quote[:60]!r} is not at {cited.start} in {cited.article_id!r}"
