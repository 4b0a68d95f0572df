"""What counts against a source sentence as the entry for its day.

Each fault has a reason, which `ntscot why` shows, and a factor for the sentence's weight.
"""

import re
from collections.abc import Iterator
from datetime import date

from ntscot.domain.english.clauses import main_clause
from ntscot.domain.english.glued import could_be_glued, looks_glued
from ntscot.domain.english.loose_ends import loose_ends
from ntscot.domain.english.names import bare_names
from ntscot.domain.english.repair import spell
from ntscot.domain.english.words import content_words
from ntscot.domain.event_day import get_past_mentions
from ntscot.domain.report import OPENING_SENTENCES, RECENT_DAYS, Report, SourceSentence
from ntscot.domain.truncation import TRUNCATION_MARK

Fault = tuple[str, float]

# Below the weight of a sound sentence but above 0, so that no grammar rule vetoes a date.
GRAMMAR_PENALTY = 0.1
_ON_TOPIC_FOCUS = 0.6
_TYING_SENTENCES = 8
_SHORTEST_FOREIGN = 10
_ENDS_A_STATEMENT = re.compile(r"[.!。！।]\W*$")
_NO_STATEMENT = re.compile(rf"{TRUNCATION_MARK}|(?:…|\.\.|[?？؟])\W*$|https?:|</?\w+>|[©\ufffd]")
_BROKEN_LINE = re.compile(r"[^\n]{0,50}\w{4} ?\n[A-Z](?!\w*(?:â€|Ã))")
_SPECIFIC = re.compile(r"\d|\w [A-Z]|^[A-Z]\w+ [a-z]+ed |[A-Z]{2}")
_QUOTED_DAY = re.compile(r"\b(?:today|tomorrow|yesterday|tonight|last night)\b", re.IGNORECASE)
_OPENS_WITH_CLAUSE = re.compile(
    r"(?:When|While|If|As|Although|Though|Whether|Since|For|Among|With)\b"
)


def relevance_faults(report: Report, sentence: SourceSentence, day: date) -> Iterator[Fault]:
    if sentence.position and not sentence.is_headline and not get_past_mentions(sentence):
        yield "names no day, and is not the lead", GRAMMAR_PENALTY
    if sentence.position < OPENING_SENTENCES or report.chronicles(sentence):
        placing = 1.0
    else:
        # Further down, the day's own news is detail, while an earlier day is worth recalling.
        placing = 0.8 if (sentence.article.published - day).days > RECENT_DAYS else 0.5
    yield "is not in its article's opening", placing
    yield "is from an article that is mostly about something else", max(report.focus, 0.4)
    if sentence.position:
        yield "is not the lead, so may take it as read", 0.85
    if not (sentence.position or report.keywords.given) and report.focus >= _ON_TOPIC_FOCUS:
        return  # the opening of an article that matches the topic's meaning need not name it
    if not sentence.has_keyword:
        unnamed = (0.8 if sentence.mentions else 0.5) * placing if sentence.position else 0.7
        yield "does not name the topic", unnamed if report.focus >= 0.5 else 0
        if not _is_tied(report, sentence):
            yield "has little to do with the sentences that do", 0.3
    elif (named := report.keywords.named_in(sentence.raw)) < 1:
        yield "names only part of the topic", named if report.focus >= 0.5 else named / 2


def foreign_faults(sentence: SourceSentence, text: str) -> Iterator[Fault]:
    """No rule can read it, so only its place and its form count."""
    yield "is not in English", 0.8
    if not sentence.is_headline:
        yield "may name a relative day", 0.6
    is_whole = sentence.is_headline or _ENDS_A_STATEMENT.search(text)
    if not is_whole or _NO_STATEMENT.search(text) or len(text) < _SHORTEST_FOREIGN:
        yield "is not a whole statement", 0


def reading_faults(
    report: Report, sentence: SourceSentence, day: date, text: str
) -> Iterator[Fault]:
    article, length, clause = sentence.article, len(text.split()), main_clause(text)
    yield "is long", min(1, 36 / length)
    yield "is very short", min(1, length / 7)
    if sentence.position:
        for words, chance in loose_ends(text, report.keywords.words):
            yield f"may lean on its article for “{words}”", max(chance, GRAMMAR_PENALTY)
        for name in bare_names(text, article.body, report.keywords.words):
            unknown = 0.6 if name.full_name else 0.15
            yield (
                f"does not say who {name.surname} is",
                0.9 if name.surname in report.familiar else unknown,
            )
    if not _SPECIFIC.search(text):
        yield "has no name or figure", 0.6
    if _OPENS_WITH_CLAUSE.match(text):
        yield "opens with a side clause", 0.6
    if _QUOTED_DAY.search(text):
        yield "has a relative day in a quotation", 0.3
    if spell(day) in text:
        yield "repeats its date", 0.4
    main_part = _up_to_comma(text, clause.verb_end) if clause else ""
    if main_part and sentence.has_keyword and not report.keywords.named_in(main_part):
        yield "names the topic only in passing", 0.6
    yield from _caption_faults(sentence, text)


def _caption_faults(sentence: SourceSentence, text: str) -> Iterator[Fault]:
    article = sentence.article
    # An export with no title field often has its headlines and captions run into the text.
    is_glued = not article.title and looks_glued(text, article.body)
    if not article.title and not sentence.position and could_be_glued(text):
        yield "may have a headline run into it", 0.2
    if is_glued or (_BROKEN_LINE.match(sentence.raw) and not sentence.label):
        yield "seems to be, or to run into, a headline or caption", 0


def _is_tied(report: Report, sentence: SourceSentence) -> bool:
    on_topic = (s.raw for s in report.first(_TYING_SENTENCES) if s.has_keyword)
    words = content_words(" ".join([report.article.title, *on_topic]))
    names_somebody = report.is_chronology and report.familiar.intersection(sentence.raw.split()[3:])
    return bool(names_somebody) or len(content_words(sentence.raw) & words) >= 2


def _up_to_comma(text: str, start: int) -> str:
    aside = re.compile(r", (?![A-Z]|the )").search(text, start)
    return text[: aside.start()] if aside else text
