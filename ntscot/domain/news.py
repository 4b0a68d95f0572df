"""Whether a sentence reports something that happened on its day: no preview, state or comment."""

import re
from collections.abc import Iterator
from datetime import date

from ntscot.domain.dates import DateMention
from ntscot.domain.dates.patterns import MONTH_NAMES
from ntscot.domain.english.clauses import MainClause, main_clause
from ntscot.domain.english.cleaning import clean
from ntscot.domain.english.date_scope import in_main_clause, is_governed
from ntscot.domain.english.deeds import is_deed
from ntscot.domain.english.grammar import (
    DETERMINER,
    PARTICIPLE,
    PAST_VERB,
    REPORTING_VERB,
    tense_around,
)
from ntscot.domain.english.quotations import narration_of
from ntscot.domain.english.repair import is_quoted
from ntscot.domain.english.standalone import has_weekday
from ntscot.domain.english.words import content_words, numbers, share_within, stem
from ntscot.domain.event_day import dating_mention, event_day, get_past_mentions, words_before
from ntscot.domain.faults import GRAMMAR_PENALTY, Fault
from ntscot.domain.report import OPENING_SENTENCES, RECENT_DAYS, Report, SourceSentence

_MONTH = "|".join(MONTH_NAMES)
_YEAR = r"\b(?:19|20)\d\d\b"
_OTHER_TIME = re.compile(
    rf"\b(?:(?:[Ii]n|around|during|[Ee]arl(?:y|ier) in) (?:early |late )?(?:{_YEAR}|{_MONTH})\b"
    rf"|[Tt]h(?:e previous|at) (?:week|weekend|summer|{_MONTH})|(?:s|week|month|year) earlier"
    r"|[Ff]or (?:\w+ )?(?:weeks|months|years|decades)|(?:at|over) the weekend|once|recently"
    r"|[Ii]n recent|(?:[Ii]n|[Oo]ver) the (?:past|last)|long|always|often|never|repeatedly)\b"
)
_NON_EVENT_HEADLINE = re.compile(
    r"(?:^(?:\w+ ){0,2}|[:.,] (?:here.s )?)(?:how|why|what|when|who (?:is|are))\b|\?|\bday \d+\b"
    r"|\b(?:list of|key (?:events|moments)|takeaways|explained|timeline|to know|we know|a guide"
    r"|live (?:blog|updates|news|stream)|top \d+|years? (?:later|on|since)|round-?up"
    r"|fact.?check|(?:things|reasons|ways) (?:to|why))\b",
    re.IGNORECASE,
)
_PREVIEW_HEADLINE = re.compile(
    r"\b(?:will|could|may(?! \d)|might|should|must|expected|eye(?:s|ing)"
    r"|(?:set|due|likely|poised|plans?|willing|ready|aims?|attempts?|seeks?) to"
    r"|prepares?|braces?|awaits?|looms?|ahead of)\b|^(?:(?!\S+(?:s|ed)\b)\S+ ){1,4}to [a-z]",
    re.IGNORECASE,
)
_SINCE_A_TIME = re.compile(
    rf"\b[Ss]ince (?:\d\d? )?(?:{_MONTH}|[A-Z][a-z]+\.? \d|the \w+ beg)\S*(?: \d+)?|\bso far\b"
)
_MOOD_HEADLINE = re.compile(
    r"^(?:fears?|concerns?|hopes?|pressure|anger|tensions?|relief|questions|doubts?|inside)\b"
    r"|\b(?:faces?|mounts?|grows?|remains?|struggles?|react(?:s|ions?)?)\b",
    re.IGNORECASE,
)
_ANNIVERSARY = re.compile(r"\banniversary\b", re.IGNORECASE)
_FLOURISH = re.compile(
    r"(?:came(?! into)|followed|reflected|continued(?! his| her| its)|got|awaited|dominated|stood"
    r"|loomed|lay|sat|spent|saw|marked|offered an?|proved|(?:was|were|has been) "
    r"(?:rocked|plunged|dominated|overshadowed)"
    r"|(?:has |have )?(?:took|taken|made|served|turned|threw|thrown) (?:\w+ ){0,4}?"
    r"(?:twist|turn|history|headlines|waves|heat))\b"
)
_VERDICT = re.compile(
    r"\b(?:perhaps|surely|of course|inevitably|naturally|arguably|frankly|sadly|clearly|obviously"
    r"|fascinating|remarkable|astonishing|brilliant|no doubt|hopefully|finally|a bit"
    r"|rather(?! than)|quite|pretty|so much|after all"
    r"|for example)\b|!",
    re.IGNORECASE,
)
_TEASES = re.compile(r"\b(?:another|a different|something|somewhat|a kind of|a sort of)\b")
_ABSTRACT_SUBJECT = re.compile(
    r"(?:The|An?) (?:[\w-]+ ){0,2}(?:battle|row|race|return|arrest|crisis|scandal|saga|debate|fight"
    r"|struggle|prospect|decision|controversy|response|story|question|war)\b"
)
_NO_COMMENT = re.compile(
    r"not immediately|(?:declined|refused) to comment|requests? for comment|not be reached"
)
_TOLD = re.compile(rf"\b{REPORTING_VERB}\b(?: [^,]{{0,50}})? $")
_NEWS_AT_THE_END = re.compile(r"\bafter (?:\S+ ){1,8}(?:was|were|\w+ed) ")
_SAYS_IT_HAS = re.compile(rf"says? (?:[^\s,]+ ){{1,6}}ha(?:s|ve) (?:\w+ly |been )?{PARTICIPLE}\b")
_OPENS_WITH_VERB = re.compile(rf"[A-Z][a-z]+(?:s|ed) (?:{DETERMINER}|to|[A-Z]\w+|[a-z]+ to) ")
_CAPTION_OR_PLAN = re.compile(
    r"\b(?:is|are) (?:shown|seen|pictured)\b|^(?:(?!\S+s\b)\S+ ){1,4}to [a-z]|^Deadline"
)
_BARE_WEEKDAY = re.compile(r"[A-Z][a-z]+day(?: \w+)?")
_TENSELESS = re.compile(
    rf"(?:(?<!guilty )(?<!sentenced )\bto (?!{DETERMINER} |death|hospital|prison|jail)[a-z]+"
    rf"|\b{REPORTING_VERB} (?:\S+ ){{1,6}}[a-z]+s)(?: (?!{PAST_VERB} )[^\s,]+){{0,6}} $"
)
_SURE_WEEKDAY_DAYS = 4
_SURE_YEAR_DAYS = 20
_NOT_EVENTS = {
    "planned": "is about what may happen, not what has",
    "state": "describes a state of affairs, not an event",
    "present": "is in the present tense, like a caption or a comment",
    "earlier": "looks back at what had happened before",
}


def news_faults(report: Report, sentence: SourceSentence, day: date, text: str) -> Iterator[Fault]:
    clause, mention = main_clause(text), dating_mention(sentence)
    if _ANNIVERSARY.search(text) and (report.article.published - day).days > RECENT_DAYS:
        yield "is about an anniversary", 0
    if is_running_total(text):
        yield "is a running total", 0
    if has_weekday(text):
        yield "has a weekday that cannot be resolved", 0.3
    if sentence.is_headline:
        yield from _headline_faults(report, text)
        return
    if event_day(sentence) != day:
        day_mentions = (m for m in get_past_mentions(sentence) if m.date == day)
        yield from _subordinate_date_faults(sentence, next(day_mentions))
        return
    if not clause and mention and _is_in_a_chronology(report, sentence, mention, text):
        yield from _doubtful_date(sentence, mention)
        yield "is a line of a chronology", 0.7 if sentence.has_keyword else 0.4
        return
    if not clause:
        yield "has no clear main clause", 1.4 * GRAMMAR_PENALTY
        return
    if mention:
        yield from _doubtful_date(sentence, mention)
        yield from _dated(report, sentence, mention, clause, text)
    else:
        yield from _undated(report, sentence, clause, text)
    if _FLOURISH.match(text, clause.verb_start):
        yield "sets a scene", 0.4
    if _NO_COMMENT.search(text):
        yield "says only that somebody had nothing to say", 0
    if _VERDICT.search(narration_of(text)):
        yield "has a writer's verdict", 0.4
    if report.is_comment:
        yield "is from a comment piece", 0.7 if mention else 0.15
    elif report.is_essay and not sentence.position and not is_deed(clause.verb):
        yield "opens a piece with hardly a source, so may be colour", 0.45 if mention else 0.3
    if _TEASES.search(narration_of(text)) and not is_deed(clause.verb):
        yield "hints at its news", 0.5
    if clause.verb in {"said", "says", "told"}:
        yield "reports words, not deeds", 0.85


def is_running_total(text: str) -> bool:
    """Whether the main clause of `text` counts something since an earlier time."""
    clause, since = main_clause(text), _SINCE_A_TIME.search(text)
    if not since or (clause and clause.aspect != "perfect" and not clause.is_passive):
        return False
    before = text[: since.start()]
    return in_main_clause(before) and bool(numbers(before or text[since.end() :]))


def _headline_faults(report: Report, text: str) -> Iterator[Fault]:
    yield "is only a headline", 0.6
    if report.is_comment or _NON_EVENT_HEADLINE.search(text):
        yield "heads a comment, an explainer or a list", 0
    if _PREVIEW_HEADLINE.search(narration_of(text)):
        yield _NOT_EVENTS["planned"], 0 if not re.search(REPORTING_VERB, text) else 0.4
    if re.search(r"[:;]|\w{3}\. [A-Z]| [-–—] ", narration_of(text)):
        yield "has a label or several parts", 0.4
    if text.startswith(("‘", "“", "'", '"')):
        yield "opens with a quotation", 0.4
    if text.startswith(("The ", "A ", "An ")):  # news headlines drop their articles
        yield "is worded like a feature", 0.4
    if _MOOD_HEADLINE.search(text):
        yield _NOT_EVENTS["state"], 0.3
    if report.is_essay:
        yield "heads a piece with hardly a source", 0.7


def _subordinate_date_faults(sentence: SourceSentence, mention: DateMention) -> Iterator[Fault]:
    yield from _doubtful_date(sentence, mention)
    after = sentence.article.body[mention.end : sentence.span[1]]
    if tense_around(words_before(sentence, mention), after) != "past":
        yield "dates what was planned, not what happened", 0


def _doubtful_date(sentence: SourceSentence, mention: DateMention) -> Iterator[Fault]:
    before, age = words_before(sentence, mention), (sentence.article.published - mention.date).days
    # A "Thursday" in Wednesday's paper is as likely a late update, or another time zone.
    if age > _SURE_WEEKDAY_DAYS and _BARE_WEEKDAY.fullmatch(mention.text):
        yield "has a weekday that could be in either week", 0.25
    # In "voted to strike on Monday", the verb that the day goes with has no tense.
    if age > 1 and _BARE_WEEKDAY.fullmatch(mention.text) and _TENSELESS.search(before):
        yield "has a weekday that could be still to come", GRAMMAR_PENALTY
    if mention.year_is_guessed and age > _SURE_YEAR_DAYS:
        nearby = sentence.article.body[max(0, mention.start - 1000) : sentence.span[1]]
        years = re.findall(_YEAR, nearby)
        yield "gives no year", 0.3 if years and int(years[-1]) < mention.date.year else 0.8


def _is_in_a_chronology(
    report: Report, sentence: SourceSentence, mention: DateMention, text: str
) -> bool:
    """As in "3 May: Orvale shuts the pit". A caption may open with its date too, but not many."""
    is_labelled = mention == report.chronicles(sentence)
    return is_labelled and not _CAPTION_OR_PLAN.search(text) and not _OPENS_WITH_VERB.match(text)


def _dated(
    report: Report, sentence: SourceSentence, mention: DateMention, clause: MainClause, text: str
) -> Iterator[Fault]:
    before = words_before(sentence, mention)
    after = sentence.article.body[mention.end : sentence.span[1]]
    age = (sentence.article.published - mention.date).days
    is_listed = _is_in_a_chronology(report, sentence, mention, text)
    if is_quoted(clean(before), clean(after)):
        yield "has its date only inside a quotation", GRAMMAR_PENALTY
    elif mention == sentence.label and not report.is_chronology and _is_a_name(before, after):
        yield "opens with a date that may be part of a name", 0
    elif is_listed and clause.aspect == "present":
        yield "is a line of a chronology", 0.9
    elif clause.attribution and _TOLD.search(before.rpartition(",")[2].removesuffix("on ")):
        doubt = 0.3 if text.startswith(("could", "may", "might"), clause.verb_start) else 0.6
        yield "is dated by when it was told", 1 if clause.is_event else doubt
    elif clause.verb in {"faced", "had"} and clause.aspect == "state" and in_main_clause(before):
        yield _NOT_EVENTS["state"], 0.5
    elif re.match(r"['’]s", after.lstrip()) and not before.strip() and clause.is_event:
        yield "dates its subject, not its verb", 0.5
    elif not clause.is_event:
        factor = 0.2 if _is_own_clause(before, after) else _get_non_event_factor(clause)
        yield _NOT_EVENTS[clause.aspect], factor
    elif tense_around(before, after) != "past":
        yield "dates what was planned, not what happened", 0
    elif not in_main_clause(before) or re.match(r" ?['’]s", after):
        yield "dates a side clause", _side_clause_weight(before, after, age <= RECENT_DAYS)


def _get_non_event_factor(clause: MainClause) -> float:
    """Return 0 for a preview. Any other aspect is only a grammar fault."""
    return 0 if clause.aspect == "planned" else GRAMMAR_PENALTY


def _is_a_name(before: str, after: str) -> bool:
    """As in "May 3 Movement leaders were arrested"."""
    return not before.strip() and bool(re.match(r" \w", after))


def _side_clause_weight(before: str, after: str, is_recent: bool) -> float:
    if _is_own_clause(before, after):
        is_at_once = re.search(r"\b(?:when|as|that)\b[^,]*$", before)
        return 0.6 if is_recent and is_at_once else 0.3
    # The day stays in the sentence, so the reader sees what it goes with.
    is_adverbial = re.search(r"\bon $|[a-z]{4} $", before) and not is_governed(before)
    return 0.3 if is_recent and is_adverbial else GRAMMAR_PENALTY


def _is_own_clause(before: str, after: str) -> bool:
    """Whether the date goes with a verb of its own, as in "after the pit closed on Monday"."""
    side_clause = re.split(r"\b(?:after|when|as|that)\b", before)[1:]
    return (
        bool(side_clause)
        and tense_around(side_clause[-1], "") == "past"
        and not is_governed(before)
        and not re.match(r" ?['’]s", after)
    )


def _undated(
    report: Report, sentence: SourceSentence, clause: MainClause, text: str
) -> Iterator[Fault]:
    article = sentence.article
    # News says "has resigned" or "resigned on Monday". A bare "resigned" is often background.
    is_told = re.search(r"\bha(?:s|ve) \w+$", clause.attribution) or _SAYS_IT_HAS.match(
        text, clause.verb_start
    )
    # "Reed faces jail after a jury convicted her" has its news at the end.
    has_news = not clause.is_event and _NEWS_AT_THE_END.search(text)
    is_fresh = bool(clause.aspect == "perfect" or is_told or has_news)
    yield "names no day", 0.7 if is_fresh else 0.5
    if not clause.is_event:
        yield _NOT_EVENTS[clause.aspect], 0.7 if is_fresh else _get_non_event_factor(clause)
    if _ABSTRACT_SUBJECT.match(clause.subject) and not is_deed(clause.verb):
        yield "sums up a story, and names no day", 0.4
    if article.title:
        yield "does not echo its headline", _echo(sentence, clause, text, is_fresh)
    other_time = _OTHER_TIME.search(narration_of(text))
    if other_time and in_main_clause(text[: other_time.start()]):
        is_quoted_time = clause.reports_speech and other_time.start() > clause.verb_end + 15
        yield (
            f"is about another time (“{other_time[0]}”)",
            0.8 if is_quoted_time else 0.3 * is_fresh,
        )
    for mention in get_past_mentions(sentence):
        if re.search(r"\b(?:before|ahead of) (?:the )?$", words_before(sentence, mention)):
            yield "happened before the day that it names", GRAMMAR_PENALTY
    if any(mention.date > article.published for mention in sentence.mentions):
        yield "looks ahead", 0.6
    next_lines = [s for s in report.first(8) if 0 < s.position <= OPENING_SENTENCES]
    ages = {
        (article.published - mention.date).days
        for line in next_lines
        for mention in line.mentions
        if in_main_clause(words_before(line, mention))
    }
    if 0 not in ages and any(0 < age <= RECENT_DAYS for age in ages):
        yield "is followed by an earlier date, which may be its own", 0.25
    if report.focus < 0.5:
        yield "opens an article on something else", 0.5


def _echo(sentence: SourceSentence, clause: MainClause, text: str, is_fresh: bool) -> float:
    """The headline states the day's news, and an opening that does not echo it is scene-setting."""
    title = content_words(sentence.article.title)
    echo = share_within(title, content_words(text))
    if not sentence.has_keyword and echo <= 0.4:
        return 0.2
    is_news = is_fresh or stem(clause.verb) in title or clause.verb == "announced"
    return min(1, 0.4 + (0.8 if is_news else 0.3) * echo)
