"""Decides an event's day from its elements and the sentence that reports it."""

import re
from collections.abc import Sequence
from datetime import date

from ntscot.domain.dates import DateMention
from ntscot.domain.english.cleaning import clean
from ntscot.domain.english.date_scope import in_main_clause
from ntscot.domain.english.words import content_words
from ntscot.domain.event_day import dating_mention, event_day, get_past_mentions, words_before
from ntscot.domain.report import OPENING_SENTENCES, RECENT_DAYS, SourceSentence

_CLAUSE_BOUNDARY = re.compile(r"[,;]|\b(?:after|before|who|which|that|when|where|and|but|as)\b")


def resolve_event_day(
    source: SourceSentence,
    passage: Sequence[SourceSentence],
    event: str,
    date_element: str,
    expected_day: date,
) -> tuple[date, SourceSentence] | None:
    """Return the day of the `event` that `source` reports, and the sentence that gives that day.

    `date_element` dates the event only if it is in the event's own clause, or is the main date of
    another sentence of `passage`. It cannot move the event far from `expected_day`. Return None
    for an undated sentence far down its article.
    """

    def is_recent(mention: DateMention) -> bool:
        return (source.article.published - mention.date).days <= RECENT_DAYS

    def is_selected(mention: DateMention) -> bool:
        is_near = abs(mention.date - expected_day).days <= RECENT_DAYS
        return is_near and clean(mention.text).lower() in date_element.lower()

    for mention in filter(is_selected, get_past_mentions(source)):
        clause, event_words = _get_clause_before(source, mention), content_words(event)
        if event_words and event_words <= content_words(clause) and in_main_clause(clause):
            return mention.date, source
    if main_mention := dating_mention(source):
        # In "was jailed for the theft on 3 May", the date may be that of the theft.
        is_certain = in_main_clause(words_before(source, main_mention)) or in_main_clause(
            _get_clause_before(source, main_mention)
        )
        return (main_mention.date, source) if is_certain or is_recent(main_mention) else None
    for other in passage:
        other_mention = dating_mention(other)
        # A lead expands on its headline, so the lead's date is the headline's.
        is_same_news = source.is_headline and not other.position
        if (
            other_mention
            and is_recent(other_mention)
            and (is_same_news or is_selected(other_mention))
        ):
            return other_mention.date, other
    is_news = source.position < OPENING_SENTENCES and passage[0].is_headline
    day = event_day(source) or (event_day(passage[0]) if is_news else None)
    return (day, source) if day else None


def _get_clause_before(source: SourceSentence, mention: DateMention) -> str:
    return _CLAUSE_BOUNDARY.split(words_before(source, mention))[-1]
