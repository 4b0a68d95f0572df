"""Which day a source sentence reports on."""

import re
from collections import defaultdict
from datetime import date
from itertools import chain

from ntscot.domain.corpus import Corpus
from ntscot.domain.dates import DateMention
from ntscot.domain.english.clauses import main_clause
from ntscot.domain.english.cleaning import clean
from ntscot.domain.english.date_scope import in_main_clause
from ntscot.domain.english.grammar import AUXILIARY, FINITE_VERB, PARTICIPLE, REPORTING_VERB
from ntscot.domain.english.searching import ends_with, last_words
from ntscot.domain.english.words import content_words, inverse_frequencies
from ntscot.domain.report import OPENING_SENTENCES, RECENT_DAYS, Report, SourceSentence

_LONGEST_SOURCE = 800
_LATELY_DAYS = 45
_PARTICIPLE_REACH = 8
_PARTICIPLE_THEN_DATE = re.compile(rf"\b{PARTICIPLE} (?:[^\s,]+ ){{0,{_PARTICIPLE_REACH}}}$")
_ENDS_IN_PARTICIPLE = re.compile(rf"\w {PARTICIPLE} (?:on )?$")
_OPENS_CLAUSE = re.compile(
    rf",|\b(?:{REPORTING_VERB}|{AUXILIARY}|that|who|which|and|but|after|when|as|before|because|be"
    r"|being|while|where|since)\b"
)
# "Had his conviction overturned on Monday" is one event.
_RESULTS_IN = {"had", "got", "saw", "left", "ordered", "became"}
_LABEL = re.compile(r"\b(?:[Tt]he|an?)\s$")
_CLAUSE_MARKS = r"[,;:]|\b(?:that|who|which|and|but|after|when|as|said|told|announced)\b"
_ANOTHER_CLAUSE = re.compile(_CLAUSE_MARKS)
_MAIN_PERFECT = re.compile(rf"(?:(?!{_CLAUSE_MARKS}).)*?\bha(?:s|ve) (?:been )?\w+", re.DOTALL)
_MAX_OPENING_SPANS = 6
_PERIOD_CONTEXT_CHARS = 40
# A running total, a deadline, an anniversary or a comparison.
_BOUNDS_A_PERIOD = re.compile(
    r"\b(?:since|until|till|by|as of|anniversary of|(?:un)?like|than|compared (?:to|with))"
    r" (?:the )?$",
    re.IGNORECASE,
)
# A "that" which opens reported speech, or a closed relative clause. Neither takes the date.
_REPORTED_CLAUSE = re.compile(
    rf"\b(?:(?:said|told|announced|ruled)\b[^,]{{0,40}}?|{REPORTING_VERB}) that\b"
    rf"(?! (?:{AUXILIARY}|{PARTICIPLE})\b)|, (?:who|which)[^,]*,"
)
_OPENS_INDEPENDENT_TIME = re.compile(
    r"\b(?:after|before|who|which|that|whose|where|since|because|following|until|ahead of)\b"
)
_REPORTS_NEWS = re.compile(r"\b(?:has|have|announced|said|agreed|voted|decided|ruled)\b")


def event_day(sentence: SourceSentence) -> date | None:
    """The day that a sentence reports on. An undated opening reports on its day of publication."""
    if sentence.is_furniture or sentence.span[1] - sentence.span[0] > _LONGEST_SOURCE:
        return None
    if mention := dating_mention(sentence):
        return mention.date
    published = sentence.article.published
    # A preview proves nothing, since the plan may be dropped. Its announcement is an event.
    is_preview = any(mention.date > published for mention in sentence.mentions)
    if is_preview and not _REPORTS_NEWS.search(sentence.raw):
        return None
    return published if sentence.position < OPENING_SENTENCES - 1 else None


def sentences_by_day(corpus: Corpus) -> dict[date, list[tuple[Report, SourceSentence]]]:
    """Index the sentences that report on each day, or name it in a subordinate clause."""
    found = defaultdict(list)
    for report in corpus.on_topic:
        # A copy that ran a day later would misdate its "today".
        for sentence in () if report.is_copy else get_datable_sentences(report):
            days = {event_day(sentence), *(m.date for m in get_past_mentions(sentence))}
            for day in filter(None, days):
                found[day].append((report, sentence))
    return found


def get_term_rarity(corpus: Corpus) -> dict[str, float]:
    """Return each term's inverse frequency among the sentences that report on a day."""
    days = corpus.index(sentences_by_day).values()
    return inverse_frequencies(content_words(sentence.raw) for day in days for _, sentence in day)


def get_datable_sentences(report: Report) -> list[SourceSentence]:
    """Return `report.datable` and the title, unless the lead dates the news to an earlier day."""
    headline, published = report.headline, report.article.published
    if not headline or not headline.is_title:
        return report.datable
    lead_days = {event_day(s) for s in report.datable[:_MAX_OPENING_SPANS] if not s.position}
    is_late = any(day and 0 < (published - day).days <= RECENT_DAYS for day in lead_days)
    return report.datable if is_late else [headline, *report.datable]


def get_past_mentions(sentence: SourceSentence) -> list[DateMention]:
    """Return the mentions that could date an event in any clause of `sentence`."""
    if sentence.is_furniture or sentence.span[1] - sentence.span[0] > _LONGEST_SOURCE:
        return []
    return [
        mention
        for mention in sentence.mentions
        if not mention.in_dateline
        and mention.date <= sentence.article.published
        and not (sentence.is_headline and _is_event_name(sentence, mention))
        and not _BOUNDS_A_PERIOD.search(words_before(sentence, mention)[-_PERIOD_CONTEXT_CHARS:])
    ]


def _is_event_name(sentence: SourceSentence, mention: DateMention) -> bool:
    """Whether a headline's calendar date names an old event, and does not date its news."""
    is_old = (sentence.article.published - mention.date).days > RECENT_DAYS
    return mention.names_month and (is_old or not words_before(sentence, mention).endswith("on "))


def words_before(sentence: SourceSentence, mention: DateMention) -> str:
    return sentence.article.body[max(sentence.span[0], mention.start - 600) : mention.start]


def dating_mention(sentence: SourceSentence) -> DateMention | None:
    """The date of the main clause, or of a clause that it reports or that is simultaneous."""
    usable = [mention for mention in get_past_mentions(sentence) if _can_date(sentence, mention)]
    main = (mention for mention in usable if in_main_clause(words_before(sentence, mention)))
    linked = (mention for mention in usable if _shares_main_date(words_before(sentence, mention)))
    return next(chain(main, linked), None)


def _shares_main_date(before: str) -> bool:
    """Whether no relative or temporal clause has opened in the words `before` a date."""
    return not _OPENS_INDEPENDENT_TIME.search(_REPORTED_CLAUSE.sub("", before))


def _can_date(sentence: SourceSentence, mention: DateMention) -> bool:
    published, before = sentence.article.published, words_before(sentence, mention)
    if mention.date == published:
        return True
    # "The 9 May riots" names an event, in a year that the text does not give.
    if mention.year_is_guessed and ends_with(_LABEL, before, reach=5):
        return False
    # Nor does "Reed recalled 9 May" say when she did.
    is_old = mention.year_is_guessed and (published - mention.date).days > _LATELY_DAYS
    if is_old and re.search(r"\b(?!on )[a-z]+ $", before):
        return False
    if _describes_a_noun(sentence, before):
        return False
    # "Reed has sold the pit she bought on Monday" is news of the day that it was published.
    raw = sentence.raw
    perfect = ("has " in raw or "have " in raw) and _MAIN_PERFECT.match(raw)
    if not perfect:
        return True
    between = before[perfect.end() :]
    return bool(_ANOTHER_CLAUSE.search(between) and FINITE_VERB.search(between))


def _describes_a_noun(sentence: SourceSentence, before: str) -> bool:
    """As in "a man shot on Saturday died", and "police found a hiker last seen on Saturday"."""
    is_near = _PARTICIPLE_THEN_DATE.search(last_words(before, _PARTICIPLE_REACH + 2))
    if not is_near or not (clause := main_clause(clean(sentence.raw))):
        return False
    before = clean(before) + " "
    if len(before) <= clause.verb_start:
        return bool(_PARTICIPLE_THEN_DATE.search(before, clause.start))
    complement = before[clause.verb_end :]
    ends_in_participle = _ENDS_IN_PARTICIPLE.search(last_words(complement, 4))
    return bool(
        ends_in_participle
        and (clause.verb == "found" or not clause.reports_speech)
        and not _OPENS_CLAUSE.search(complement)
        and clause.verb not in _RESULTS_IN
    )
