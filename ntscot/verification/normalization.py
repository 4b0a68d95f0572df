"""Puts a model's text in the form of an entry, before it is checked."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date

from ntscot.domain.dates import DateMention, resolve_dates
from ntscot.domain.english.cleaning import clean
from ntscot.domain.english.repair import repair
from ntscot.domain.english.sentences import sentence_spans
from ntscot.domain.english.words import content_words
from ntscot.domain.report import SourceSentence


def select_sentence(text: str, about: str) -> str:
    """Return the sentence of `text` that shares most words with `about`."""
    expected_words = content_words(about)
    sentences = [text[start:end] for start, end in sentence_spans(text)]
    return max(
        sentences, key=lambda sentence: len(expected_words & content_words(sentence)), default=text
    )


def normalize_sentence(text: str, cited: Sequence[SourceSentence], day: date) -> str:
    """Give a model's `text` the repairs that a quoted sentence gets as an entry for `day`."""
    text = " ".join(text.split())
    text += "." if text[-1:].isalnum() else ""
    mentions = _resolve_as_in_source(text, cited)
    return repair(text, (0, len(text)), mentions, day, cited[0].article.published)


def _resolve_as_in_source(text: str, cited: Sequence[SourceSentence]) -> list[DateMention]:
    """The source decides which Monday is meant, whatever tense the model wrote in."""
    days = {clean(m.text).lower(): m.date for source in cited for m in source.mentions}
    found = resolve_dates(text, cited[0].article.published)
    return [replace(m, date=days[m.text.lower()]) for m in found if m.text.lower() in days]
