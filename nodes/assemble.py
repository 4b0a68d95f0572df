"""Put the timeline together with its sources and its account."""

from collections import Counter
from itertools import islice

from ntscot.clustering.same_event import SameEventFinder
from ntscot.domain.corpus import Corpus
from ntscot.domain.selection import MAX_OMITTED_DATES, describe_day
from ntscot.domain.state import RunState
from ntscot.domain.timeline import ArticleCounts, OmittedDate, Source, Timeline
from ntscot.nodes.services import Services
from ntscot.verification.evidence import notes_on, with_evidence


def assemble(state: RunState, services: Services) -> RunState:
    return RunState(timeline=timeline_of(state, services))


def timeline_of(state: RunState, services: Services) -> Timeline:
    corpus = services.corpus(state)
    embed_texts = services.embeddings.embed_documents if state.method.uses_model else None
    entries = with_evidence(state.entries, state, SameEventFinder(corpus, embed_texts))
    cited = dict.fromkeys(
        citation.article_id
        for entry in entries
        for sentence in entry.sentences
        for citation in (*sentence.citations, *sentence.corroboration)
    )
    total = len(corpus.reports)
    return Timeline(
        run_id=state.run_id,
        topic=state.subject,
        mode=state.method.mode,
        keywords=corpus.keywords.forms,
        entries=entries,
        sources=[Source(**corpus.reports[id].article.model_dump(exclude={"text"})) for id in cited],
        coverage=Counter(report.article.published for report in corpus.independent),
        reason=_reason(state, corpus),
        notes=notes_on(entries, corpus),
        omitted_dates=_list_omitted_dates(state, corpus),
        articles=ArticleCounts(total=total, off_topic=total - len(corpus.on_topic)),
        set_aside=dict(sorted(Counter(state.set_aside.values()).items())),
        usage=state.usage,
    )


def _list_omitted_dates(state: RunState, corpus: Corpus) -> list[OmittedDate]:
    """Return the best days without an entry, except those dropped or merged into another."""
    summaries, excluded = state.summaries, {*state.dropped, *(one.date for one in state.entries)}
    for draft in state.drafts:
        excluded |= {state.readings[n].passage.day for n in draft.cluster.members}
    first_members = {cluster.day: cluster.members[0] for cluster in reversed(state.clusters)}
    ranked = (
        describe_day(summaries[first_members[day]], corpus).model_copy(update={"date": day})
        for score in state.ranking
        if (day := score.day) in first_members
    )
    omitted = (one for one in state.listed_dates or ranked if one.date not in excluded)
    return list(islice(omitted, MAX_OMITTED_DATES))


def _reason(state: RunState, corpus: Corpus) -> str | None:
    if corpus.seeds and not corpus.seeds.is_covered:
        return corpus.seeds.notice
    reasons = [corpus.seeds.notice if corpus.seeds else None, _shortfall(state, corpus)]
    shown = {entry.date: entry.texts for entry in state.entries}
    unshown = {
        one.day
        for one in state.summaries.values()
        if one.sentence.origin == "edited" and one.sentence.text not in shown.get(one.day, ())
    }
    for fate, days in (
        (
            "Pinned, but with no event on this topic in the days asked for",
            {*state.pinned} - {*shown},
        ),
        ("Edited, but not chosen", unshown - set(state.dropped)),
    ):
        if days:
            reasons.append(f"{fate}: {', '.join(map(str, sorted(days)))}.")
    return " ".join(filter(None, reasons)) or None


def _shortfall(state: RunState, corpus: Corpus) -> str | None:
    found, method = len(state.entries), state.method
    if found >= method.dates:
        return None
    if not corpus.on_topic:
        return f"No article is about this topic (keywords: {', '.join(corpus.keywords.forms)})."
    span = " in the days asked for" if method.start or method.end else ""
    if not found:
        return f"The articles on this topic report no dated event{span}."
    return f"Found an event for only {found} of {method.dates} dates{span}."
