"""The last check on a sentence, whatever model, back end or edit produced it."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import date

from ntscot.domain.candidates import as_candidate
from ntscot.domain.condensing import is_safe_condensation
from ntscot.domain.corpus import Corpus
from ntscot.domain.english.standalone import why_not_alone
from ntscot.domain.event_day import get_past_mentions
from ntscot.domain.language import MAX_FOREIGN_EVENT_AGE_DAYS
from ntscot.domain.report import SourceSentence
from ntscot.domain.state import Draft
from ntscot.domain.timeline import Entry, Sentence


def admitted(sentence: Sentence, day: date, corpus: Corpus) -> Sentence | None:
    """The sentence if it passes, or else its source quoted, if that can stand for the day."""
    sources = corpus.sources_of(sentence)
    if not sources:
        return None
    if sentence.origin == "edited":
        passes = True
    elif sentence.origin == "quoted":
        passes = sentence.text == sources[0].repaired(day) and _can_have_day(sources, day)
    elif not all(source.is_english for source in sources):
        passes = False  # nothing here can check a change to it
    elif sentence.origin == "generated":
        passes = not why_not_alone(sentence.text)
    else:
        is_safe = is_safe_condensation(sentence.text, sources, day, corpus.keywords.words)
        passes = is_safe and _can_have_day(sources, day)
    if passes:
        return sentence
    candidate = as_candidate(corpus.reports[sources[0].article.id], sources[0])
    return candidate.quoted.sentence if candidate and candidate.day == day else None


def _can_have_day(sources: Sequence[SourceSentence], day: date) -> bool:
    """Whether the cited article was published on `day`, or a citation can date its event to it."""
    age = (sources[0].article.published - day).days
    if not sources[0].is_english:
        return 0 <= age <= MAX_FOREIGN_EVENT_AGE_DAYS
    return not age or any(m.date == day for source in sources for m in get_past_mentions(source))


def entries_of(drafts: Iterable[Draft], corpus: Corpus) -> list[Entry]:
    """With the first sentence of each draft that is admitted."""

    def first(draft: Draft) -> Sentence | None:
        checked = (admitted(sentence, draft.cluster.day, corpus) for sentence in draft.summaries)
        return next(filter(None, checked), None)

    return as_entries((draft.cluster.day, first(draft)) for draft in drafts)


def as_entries(lines: Iterable[tuple[date, Sentence | None]]) -> list[Entry]:
    """In order of day, with no sentence twice under one."""
    by_day: dict[date, dict[str, Sentence]] = defaultdict(dict)
    for day, sentence in lines:
        if sentence:
            by_day[day].setdefault(sentence.text, sentence)
    return [Entry(date=day, sentences=list(by_day[day].values())) for day in sorted(by_day)]
