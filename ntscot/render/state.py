"""The state after a step, in a person's terms: words and headlines, with the numbers to edit by."""

import textwrap
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any, NamedTuple

from pydantic_core import to_jsonable_python

from ntscot.domain.articles import Article
from ntscot.domain.corpus import Corpus
from ntscot.domain.errors import InputError
from ntscot.domain.history import ModelCall, Step
from ntscot.domain.settings import in_words
from ntscot.domain.state import CausalLink, Chunk, Cluster, Draft, Lead, Pair, Reading, RunState
from ntscot.domain.timeline import Entry, Sentence
from ntscot.render.calls import calls_as_lines
from ntscot.render.common import MARKS, counted, hanging, marked

Lines = Iterator[tuple[str, str]]

_PASSAGE_CHARS = 400


@dataclass(frozen=True)
class StateView:
    """`corpus` and `calls` are fetched only for the parts that show them."""

    step: Step
    state: RunState
    articles: Mapping[str, Article]
    corpus: Callable[[], Corpus]
    calls: Callable[[], list[ModelCall]]


class Dated(NamedTuple):
    day: date
    saliency: float
    prominence: float | None = None
    score: float | None = None


def parts_as_text(view: StateView, part: str | None, number: int | None) -> str:
    """By default, the parts that the step is about. One numbered item is shown in full."""
    blocks = []
    for name in [part] if part else _about(view):
        items = _items(view, name, number)
        if name == "calls":
            lines = list(calls_as_lines(items, with_schema=number is not None))
        else:
            writer = _Writer(view, in_full=number is not None)
            write = getattr(writer, name)
            lines = [hanging(*line) for n, item in items.items() for line in write(n, item)]
        blocks.append("\n".join(lines or [f"No {name} at this step."]).rstrip())
    return "\n\n".join(blocks) + "\n"


def parts_as_data(view: StateView, part: str | None, number: int | None) -> dict[str, Any]:
    parts: dict[str, object] = {"step": view.step}
    for name in [part] if part else _about(view):
        items = _items(view, name, number).values()
        listed = [one._asdict() if isinstance(one, Dated) else one for one in items]
        parts[name] = dict(items) if name == "settings" else listed
    return dict(to_jsonable_python(parts))


def _dates(state: RunState) -> list[Dated]:
    if state.ranking:
        return [Dated(**dict(scored)) for scored in state.ranking]
    by_saliency = sorted(state.saliency.items(), key=lambda item: -item[1])
    return [Dated(date.fromisoformat(day), saliency) for day, saliency in by_saliency]


def _settings(state: RunState) -> list[tuple[str, object]]:
    days = {"pinned": state.pinned, "dropped": state.dropped, "approved": state.approved}
    settings = {"topic": state.subject, **dict(state.method), **days}
    return [(name, value) for name, value in settings.items() if value not in (None, (), [], {})]


PARTS: dict[str, Callable[[StateView], Sequence[Any]]] = {
    "settings": lambda view: _settings(view.state),
    "articles": lambda view: list(view.articles.values()),
    "shortlist": lambda view: view.state.leads,
    "passages": lambda view: view.state.readings,
    "pairs": lambda view: view.state.pairs,
    "clusters": lambda view: view.state.clusters,
    "dates": lambda view: _dates(view.state),
    "drafts": lambda view: view.state.drafts,
    "chunks": lambda view: view.state.chunks,
    "entries": lambda view: (view.state.timeline or view.state).entries,
    "calls": lambda view: view.calls(),
}
_SHOWN_AFTER = {
    "settings": "ingest update edit review_dates",
    "passages": "select_passages weigh_events check_elements check_summary",
    "calls": "extract_elements summarize post_edit",
    "pairs": "retrieve",
    "clusters": "judge_same_event",
    "dates": "build_date_graph rank_dates",
    "drafts": "rank_dates",
    "chunks": "chunk preliminary_summary causal_links",
    "entries": "verify assemble",
}


def _about(view: StateView) -> list[str]:
    return [part for part, nodes in _SHOWN_AFTER.items() if view.step.node in nodes.split()]


def _items(view: StateView, part: str, number: int | None) -> dict[int, Any]:
    if part not in PARTS:
        raise InputError(f"There is no part {part!r}. The parts are {', '.join(PARTS)}.")
    items = dict(enumerate(PARTS[part](view)))
    if number is not None and number not in items:
        raise InputError(f"Step {view.step.number} has {len(items)} {part}, numbered from 0.")
    return items if number is None else {number: items[number]}


class _Writer:
    """A method for each part, which writes one of its items."""

    def __init__(self, view: StateView, in_full: bool) -> None:
        self._view, self._state, self._in_full = view, view.state, in_full
        state = view.state
        self._drafts: dict[date, list[Draft]] = {}
        for draft in state.drafts:
            self._drafts.setdefault(draft.cluster.day, []).append(draft)
        self._leading: dict[date, list[Cluster]] = {}
        for cluster in sorted(state.clusters, key=lambda cluster: -len(cluster.members)):
            self._leading.setdefault(cluster.day, [cluster])
        self._numbers = {tuple(one.members): n for n, one in enumerate(state.clusters)}

    def settings(self, n: int, setting: tuple[str, object]) -> Lines:
        name, value = setting
        yield name.ljust(14), in_words(value)

    def articles(self, n: int, article: Article) -> Lines:
        report = self._view.corpus().reports[article.id]
        fate = f", a copy of {report.origin}" if report.origin != article.id else ""
        yield (
            f"Article {n}  ",
            self._source(article.id) + (fate if report.focus else ", off the topic"),
        )
        if self._in_full:
            yield from (("  ", line) for line in (article.url, *article.body.splitlines()) if line)

    def shortlist(self, n: int, lead: Lead) -> Lines:
        yield f"{lead.score.day}  ", f"score {lead.score.score:.2f}"
        for option in lead.options:
            yield f"  merit {option.merit:+.2f}  ", option.text

    def passages(self, n: int, reading: Reading) -> Lines:
        article, start, end = reading.passage.place
        source = self._view.articles[article]
        title = source.title * reading.passage.includes_headline
        text = " | ".join(dict.fromkeys(filter(None, (title, source.body[start:end]))))
        yield f"Passage {n}  ", self._source(article)
        yield (
            "  text      ",
            text if self._in_full else textwrap.shorten(text, _PASSAGE_CHARS, placeholder="…"),
        )
        if elements := reading.elements:
            named = (
                marked(f"{name}: {words or 'none'}", "edited" if is_edited else None)
                for name, words in elements
                if (is_edited := name in reading.edited_elements) or words
            )
            yield "  elements  ", "; ".join(named) or "none"
        if summary := reading.summary:
            yield "  summary   ", f"{summary.day}: {_worded(summary.sentence)}"
        elif not reading.needs:
            yield "  summary   ", "none: it reports no event"
        for error in reading.rejected:
            yield "  rejected  ", error
        if reading.needs:
            yield "  waits for ", f"its {reading.needs}"

    def pairs(self, n: int, pair: Pair) -> Lines:
        yield "", f"Similarity {pair.similarity:.2f}"
        yield from self._members([pair.earlier, pair.later])

    def clusters(self, n: int, cluster: Cluster) -> Lines:
        is_chosen = any(one.cluster == cluster for one in self._drafts.get(cluster.day, ()))
        is_grouped = self._state.readings[cluster.members[0]].group is not None
        facts = [counted(len(cluster.members), "passage")]
        facts += ["chosen"] * is_chosen + ["held together by an edit"] * is_grouped
        yield f"Cluster {n}  ", f"{cluster.day}, {', '.join(facts)}"
        yield from self._members(cluster.members)

    def dates(self, n: int, dated: Dated) -> Lines:
        state, day = self._state, dated.day
        figures = (
            f"{name} {value:.2f}"
            for name, value in reversed(dated._asdict().items())
            if name != "day" and value is not None
        )
        fates = {"chosen": self._drafts, "pinned": state.pinned, "dropped": state.dropped}
        yield (
            f"{day}  ",
            ", ".join([*figures, *(fate for fate, days in fates.items() if day in days)]),
        )
        shown = [one.cluster for one in self._drafts.get(day, ())] or self._leading.get(day, [])
        yield from self._members([cluster.members[0] for cluster in shown])

    def drafts(self, n: int, draft: Draft) -> Lines:
        yield f"Draft {n}  ", f"{draft.cluster.day}, from {self._origin(draft)}"
        yield from (("  - ", _worded(summary)) for summary in draft.distinct)
        yield from _links(draft.links)

    def chunks(self, n: int, chunk: Chunk) -> Lines:
        yield f"Chunk {n}  ", f"{chunk.day}, of draft {chunk.draft}"
        yield from (("  - ", _worded(summary)) for summary in chunk.summaries)
        if chunk.preliminary:
            yield "  preliminary  ", _worded(chunk.preliminary)
        yield from _links(chunk.links)

    def entries(self, n: int, entry: Entry) -> Lines:
        for sentence in entry.sentences:
            yield f"{entry.date}  ", _worded(sentence)
            for cited in sentence.citations:
                yield "  quote  ", f"“{cited.quote}” {self._source(cited.article_id)}"
        for draft in self._drafts.get(entry.date, ()):
            yield "  from   ", self._origin(draft)
            yield from _links(draft.links)

    def _members(self, numbers: Sequence[int]) -> Lines:
        for n in numbers:
            summary = self._state.readings[n].summary
            text = f"{summary.day}: {_worded(summary.sentence)}" if summary else "no event"
            yield f"  passage {n}  ", text

    def _origin(self, draft: Draft) -> str:
        members = draft.cluster.members
        passages = f"passage{'s' * (len(members) > 1)} {', '.join(map(str, members))}"
        return f"cluster {self._numbers.get(tuple(members), '?')} ({passages})"

    def _source(self, article_id: str) -> str:
        article = self._view.articles[article_id]
        named = (
            article.title or textwrap.shorten(article.body, 60, placeholder="…"),
            article.source,
        )
        return f"{', '.join(filter(None, named))}, {article.published} [{article.id}]"


def _worded(sentence: Sentence) -> str:
    return f"{sentence.text} ({MARKS.get(sentence.origin, sentence.origin)})"


def _links(links: Sequence[CausalLink]) -> Lines:
    return (("  link   ", f"{link.cause} -> {link.effect}") for link in links)
