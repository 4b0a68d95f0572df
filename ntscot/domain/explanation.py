"""Why a day is in a timeline, or is not."""

import datetime as dt
from collections.abc import Iterator

from pydantic import BaseModel

from ntscot.domain.candidates import MIN_WEIGHT, assess
from ntscot.domain.condensing import condensations, with_full_names
from ntscot.domain.corpus import Corpus
from ntscot.domain.english.cleaning import clean
from ntscot.domain.event_day import event_day, get_datable_sentences, get_past_mentions
from ntscot.domain.report import Report, SourceSentence
from ntscot.domain.scoring import SCORERS
from ntscot.domain.shortlist import listed_days
from ntscot.domain.state import DateScore, Reading, RunState
from ntscot.domain.timeline import Origin, Sentence


class Mention(BaseModel):
    """A sentence that names the day, or opens an article published on it."""

    article_id: str
    published: dt.date
    quote: str
    words: str
    weight: float
    faults: list[str]
    was_read: bool

    @property
    def is_rejected(self) -> bool:
        return self.weight < MIN_WEIGHT


class Read(BaseModel):
    """What became of a passage. It has no summary if it had no event."""

    number: int
    article_id: str
    elements: str
    summary: str | None
    origin: Origin | None
    cut: list[str]
    rejected: list[str]


class Event(BaseModel):
    number: int
    day: dt.date
    is_chosen: bool
    passages: list[Read]


class Explanation(BaseModel):
    """`rank` is among the `ranked` days that were read or, failing that, shortlisted."""

    day: dt.date
    verdict: str
    sentences: list[Sentence]
    rank: int | None
    ranked: int
    saliency: float
    score: DateScore | None
    milestone_odds: dict[str, float]
    articles_published: int
    mentions: list[Mention]
    clusters: list[Event]
    dropped: list[Read]


def explain_day(day: dt.date, state: RunState, corpus: Corpus) -> Explanation:
    entries = state.timeline.entries if state.timeline else state.entries
    mentions = sorted(_mentions(day, state, corpus), key=lambda mention: -mention.weight)
    ranking, retold = state.ranking, None
    if state.method.reading == "shortlist" and all(scored.day != day for scored in ranking):
        listed = list(listed_days(corpus, state.method))
        ranking = [one.score for one in listed]
        retold = next((one.retells for one in listed if one.score.day == day), None)
    rank, score = next(((n, s) for n, s in enumerate(ranking, 1) if s.day == day), (None, None))
    chosen = [draft.cluster for draft in state.drafts]
    of_the_day = {n for n, reading in enumerate(state.readings) if _day_of(reading) == day}
    saliency = SCORERS[state.method.scorer].saliency(corpus, (), state.method.fitted)
    explanation = Explanation(
        day=day,
        verdict="",
        sentences=[s for entry in entries if entry.date == day for s in entry.sentences],
        rank=rank,
        ranked=len(ranking),
        saliency=score.saliency if score else saliency(day),
        score=score,
        milestone_odds=state.milestone_odds.get(str(day), {}),
        articles_published=sum(report.article.published == day for report in corpus.on_topic),
        mentions=mentions,
        clusters=[
            Event(
                number=number,
                day=cluster.day,
                is_chosen=cluster in chosen,
                passages=[_read(n, state, corpus) for n in cluster.members],
            )
            for number, cluster in enumerate(state.clusters)
            if cluster.day == day or of_the_day.intersection(cluster.members)
        ],
        dropped=[_read(n, state, corpus) for n in sorted(of_the_day - state.summaries.keys())],
    )
    explanation.verdict = _verdict(explanation, state, retold.candidate.day if retold else None)
    return explanation


def _verdict(found: Explanation, state: RunState, retold_on: dt.date | None) -> str:
    merged = [event.day for event in found.clusters if event.day != found.day]
    wanted = state.method.dates
    if found.sentences:
        return f"In the timeline{': a person pinned it' if found.day in state.pinned else ''}."
    if found.day in state.dropped:
        return "Left out: a person dropped it."
    for reading in state.readings:
        is_moved = reading.passage.day == found.day != _day_of(reading)
        if is_moved and reading.has_edited_summary:
            return f"Left out: a person moved its event to {_day_of(reading)}."
    if not state.method.covers(found.day):
        return "Left out: it is outside the days asked for."
    if not found.mentions and not state.entries and state.timeline and state.timeline.reason:
        return f"Left out. {state.timeline.reason}"
    if not found.mentions:
        return "Left out: no article on the topic names this day or was published on it."
    if retold_on or (merged and len(merged) == len(found.clusters)):
        return f"Left out: its event is the one reported for {retold_on or merged[0]}."
    if found.dropped and not found.clusters:
        return "Left out: no event was found in the passages that were read."
    if any(event.is_chosen for event in found.clusters):
        return "Left out: none of its sentences passed the last check."
    if not found.clusters and all(mention.is_rejected for mention in found.mentions):
        return "Left out: its sentences are weak, and too few articles report it. It can be pinned."
    if found.milestone_odds and found.rank and found.rank <= wanted and not found.clusters:
        return "Left out: the model took other days' events for likelier milestones."
    return f"Left out: other days scored higher, and {wanted} were asked for."


def _mentions(day: dt.date, state: RunState, corpus: Corpus) -> Iterator[Mention]:
    read = {
        source.citation
        for reading in (state.readings if state.method.reading == "shortlist" else ())
        for source in corpus.reports[reading.passage.article_id].get_passage_sentences(
            reading.passage
        )
    }
    for report in corpus.on_topic:
        for sentence in get_datable_sentences(report):
            words = [clean(mention.text) for mention in sentence.mentions if mention.date == day]
            opens_it = sentence.position == 0 and report.article.published == day
            if words or opens_it or event_day(sentence) == day:
                weight, faults = _standing(report, sentence, day)
                yield Mention(
                    article_id=report.article.id,
                    published=report.article.published,
                    quote=sentence.raw,
                    words=words[0] if words else "",
                    weight=round(weight, 3),
                    faults=faults,
                    was_read=state.method.reading == "articles" or sentence.citation in read,
                )


def _standing(report: Report, sentence: SourceSentence, day: dt.date) -> tuple[float, list[str]]:
    if report.is_copy:
        return 0, [f"is a wire copy of {report.origin}"]
    is_named = any(mention.date == day for mention in get_past_mentions(sentence))
    if (own_day := event_day(sentence)) != day and not is_named:
        is_preview = sentence.article.published < day
        other = f"reports on {own_day}" if own_day else "names a day only in passing"
        return 0, ["is a preview" if is_preview else other]
    candidate = assess(report, sentence, day)
    worst_first = sorted(candidate.faults, key=lambda fault: fault[1])
    return candidate.weight, [reason for reason, factor in worst_first if factor <= 0.8]


def _day_of(reading: Reading) -> dt.date:
    return reading.summary.day if reading.summary else reading.passage.day


def _read(number: int, state: RunState, corpus: Corpus) -> Read:
    reading = state.readings[number]
    summary, elements = reading.summary, reading.elements
    return Read(
        number=number,
        article_id=reading.passage.article_id,
        elements=(elements.as_line() or elements.kind or "") if elements else "",
        summary=summary.sentence.text if summary else None,
        origin=summary.sentence.origin if summary else None,
        cut=_cut_from(summary.sentence, summary.day, corpus) if summary else [],
        rejected=reading.rejected,
    )


def _cut_from(sentence: Sentence, day: dt.date, corpus: Corpus) -> list[str]:
    if sentence.origin != "condensed" or not (sources := corpus.sources_of(sentence)):
        return []
    source = sources[0]
    for text, cuts in condensations(source.repaired(day), day).items():
        if sentence.text in {text, with_full_names(text, source, corpus.keywords.words).text}:
            return [cut.removed.replace(cut.joint.strip(), "").strip(", ") for cut in cuts]
    return []
