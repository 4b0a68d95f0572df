"""Which passages are read: every article, or a few sentences for each day on a shortlist."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice

from ntscot.domain.admission import admitted, as_entries
from ntscot.domain.causes import stated_cause
from ntscot.domain.corpus import Corpus
from ntscot.domain.english.cleaning import clean
from ntscot.domain.milestones import worth_weighing
from ntscot.domain.ranking.gist import after_telling
from ntscot.domain.readings import create_reading, extend_to_opening, whole_articles
from ntscot.domain.settings import Method
from ntscot.domain.shortlist import ListedDay, listed_days
from ntscot.domain.state import Lead, Option, Reading, RunState, Summary
from ntscot.domain.stories import Story, tell_one_event
from ntscot.domain.timeline import Entry, OmittedDate

# How far below the best another report of its event may be. A greater depth soon lets in all.
_WORTH_READING = 0.2
_WORTH_WEIGHING = 1.0
MAX_OMITTED_DATES = 5


@dataclass(frozen=True)
class Selection:
    """If there are `leads`, the model chooses among them before it reads."""

    readings: list[Reading]
    leads: Sequence[Lead] = ()
    more_to_read: bool = False
    listed_dates: list[OmittedDate] = field(default_factory=list)


def every_article(corpus: Corpus, state: RunState) -> Selection:
    if state.rounds:
        days = listed_days(corpus, state.method, state.pinned)
        return Selection([_quote_day(day) for day in days if day.score.day in state.unread_pins])
    reports = corpus.reports.values() if corpus.on_topic else ()
    return Selection(whole_articles(reports, state.method))


def shortlist(corpus: Corpus, state: RunState) -> Selection:
    """The best days that are still unread: enough to fill the timeline, and some to spare."""
    method, pins = state.method, state.unread_pins if state.rounds else set(state.pinned)
    listed: list[ListedDay] = []
    pinned: list[Reading] = []
    unread: list[ListedDay] = []
    missing = max(0, state.missing_dates - len(pins))
    count = missing + (math.ceil(missing * method.spare_days) if method.uses_model else 0)
    for day in listed_days(corpus, method, state.pinned):
        if len(unread) >= count + MAX_OMITTED_DATES and not pins:
            break
        if not day.stories:
            continue
        listed.append(day)
        remaining = _drop_read_stories(day, state)
        if day.score.day in pins:
            pins.remove(day.score.day)
            is_new = remaining is day
            pinned += _lead(day, method, corpus).best.readings if is_new else [_quote_day(day)]
        elif remaining.stories and day.score.day not in state.dropped:
            unread.append(remaining)
    leads = [_lead(day, method, corpus) for day in unread[:count]]
    return Selection(
        pinned + [reading for lead in leads[:missing] for reading in lead.best.readings],
        # Only relative odds count, so one answer alone would say nothing.
        leads=leads if len(worth_weighing(leads, missing)) > 1 else (),
        more_to_read=len(unread) > missing,
        listed_dates=[describe_day(day.stories[0].candidate.quoted, corpus) for day in listed],
    )


def describe_day(summary: Summary, corpus: Corpus) -> OmittedDate:
    """Name a day by the headline of the article that `summary` cites, if that is of the day."""
    report = corpus.reports[summary.sentence.citations[0].article_id]
    is_timely = (report.article.published - summary.day).days <= 1
    headline = clean(report.headline.raw) if report.headline and is_timely else None
    return OmittedDate(
        date=summary.day, headline=headline or summary.sentence.text, article_id=report.article.id
    )


def _drop_read_stories(day: ListedDay, state: RunState) -> ListedDay:
    """Return `day` itself if it is unread, and otherwise a copy with the stories still to try."""
    # Before the first round there are only the passages that a person has edited.
    readings = [r for r in state.readings if state.rounds and r.passage.day == day.score.day]
    if not readings:
        return day
    has_event = any(summary.day == day.score.day for summary in state.summaries.values())
    is_settled = has_event or any(reading.is_edited for reading in readings)
    if is_settled or not readings[-1].has_alternative:
        return replace(day, stories=[])
    read_ids = {reading.passage.article_id for reading in readings}
    stories = [s for s in day.stories if s.candidate.source.article.id not in read_ids]
    return replace(day, stories=stories, read_count=len(readings))


def _quote_day(day: ListedDay) -> Reading:
    """Quote the day's best sentence without a model, for a pinned day that has no other summary."""
    story = day.stories[0]
    return Reading(passage=day.passage(story), summary=story.candidate.quoted, needs=None)


def first_look(sample: Corpus, method: Method) -> list[Entry]:
    """The best sentences of a sample's best days, quoted."""
    quoting = Method(mode="extractive", dates=method.dates, start=method.start, end=method.end)
    days = islice((day for day in listed_days(sample, quoting) if day.stories), method.dates)
    quoted = ((day.score.day, day.stories[0].candidate.quoted.sentence) for day in days)
    return as_entries((day, admitted(sentence, day, sample)) for day, sentence in quoted)


SELECTORS: dict[str, Callable[[Corpus, RunState], Selection]] = {
    "articles": every_article,
    "shortlist": shortlist,
}


def _lead(day: ListedDay, method: Method, corpus: Corpus) -> Lead:
    is_grounded = method.wording == "grounded"

    def read_story(story: Story) -> Reading:
        source, passage = story.candidate.source, day.passage(story)
        report = corpus.reports[source.article.id]
        if is_grounded:
            passage = extend_to_opening(passage, source, report)
        return create_reading(
            passage, None if day.needs_model else story.candidate.quoted, method, report
        )

    def option(story: Story) -> Option:
        picked = _pick(day, story, method)
        unread_ids = _get_article_ids(day.stories) - _get_article_ids(picked)
        can_retry = is_grounded and day.read_count + len(picked) < (method.depth or 0)
        update = {"has_alternative": can_retry and bool(unread_ids)}
        readings = [read_story(one).model_copy(update=update) for one in picked]
        return Option(text=story.entry, merit=story.score, readings=readings)

    floor = day.stories[0].score - _WORTH_WEIGHING
    # Under grounded wording Element-CoT rejects a poor sentence, so rivals need no weighing.
    most = 1 + (method.rivals if method.uses_model and not is_grounded else 0)
    close = [story for story in day.stories[:most] if story.score >= floor]
    return Lead(score=day.score, options=list(map(option, close)))


def _get_article_ids(stories: Iterable[Story]) -> set[str]:
    return {story.candidate.source.article.id for story in stories}


def _pick(day: ListedDay, first: Story, method: Method) -> list[Story]:
    """A distinct event for each sentence asked for, then other reports of them up to the depth."""
    picked, untold, gist = [first], day.stories, day.gist
    while len(picked) < method.sentences:
        untold = [s for s in untold if s != picked[-1] and not tell_one_event(picked[-1], s)]
        gist = after_telling(picked[-1].entry, gist)
        if not untold:
            break
        picked.append(max(untold, key=lambda story: story.merit(gist)))
    spare = (method.depth or 0) - len(picked) if method.wording in {"condensed", "generated"} else 0
    if spare <= 0:
        return picked
    others = [story for story in day.stories if story not in picked]
    causes = [s for s in others if any(stated_cause(of.entry, s.candidate.text) for of in picked)]
    # Those above the first are the ones that the model passed over.
    floor = first.score - _WORTH_READING * (spare / len(picked)) ** 2
    alike = [
        story
        for story in others
        if floor <= story.score <= first.score
        and story not in causes
        and tell_one_event(first, story)
    ]
    return picked + (causes + alike)[:spare]
