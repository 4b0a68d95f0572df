"""Creates the readings of passages, as they are before a model sees them."""

from collections.abc import Iterable

from ntscot.domain.candidates import rank_candidates
from ntscot.domain.corpus import Corpus
from ntscot.domain.english.clauses import main_clause
from ntscot.domain.english.cleaning import clean
from ntscot.domain.english.words import content_words, share_within
from ntscot.domain.language import READABLE_LANGUAGES
from ntscot.domain.report import OPENING_SENTENCES, RECENT_DAYS, Report, SourceSentence
from ntscot.domain.settings import Method
from ntscot.domain.state import Passage, Reading, ReadingStep, Summary

_MAX_LEAD_CHARS = 450
_MIN_HEADLINE_OVERLAP = 0.3


def whole_articles(reports: Iterable[Report], method: Method) -> list[Reading]:
    readings = []
    for report in reports:
        article = report.article
        quoted = _best_quoted(report, report.sentences)
        day = quoted.day if quoted else article.published
        passage = Passage(
            article_id=article.id,
            start=0,
            end=len(article.body),
            day=day,
            includes_headline=method.wording == "grounded",
        )
        readings.append(create_reading(passage, quoted, method, report))
    return readings


def read_again(reading: Reading, corpus: Corpus, method: Method) -> Reading:
    """As it was before the model saw it, except for what a person has done to it."""
    if reading.has_edited_summary:
        return reading.model_copy(update={"needs": None, "attempt": None})
    report = corpus.reports[reading.passage.article_id]
    quoted = _best_quoted(report, report.get_passage_sentences(reading.passage))
    kept: dict[str, object] = {"group": reading.group, "edited_elements": reading.edited_elements}
    if reading.edited_elements and reading.elements:
        has_event = reading.elements.event != ""
        needs = "summary" if has_event and _is_readable(report, method) else None
        kept |= {"elements": reading.elements, "needs": needs}
        quoted = quoted if has_event else None
    return create_reading(reading.passage, quoted, method, report).model_copy(update=kept)


def _best_quoted(report: Report, sentences: Iterable[SourceSentence]) -> Summary | None:
    return next((candidate.quoted for candidate in rank_candidates(report, sentences)), None)


def _is_readable(report: Report, method: Method) -> bool:
    if method.wording == "grounded" and method.elements and not report.is_english:
        return report.language in READABLE_LANGUAGES
    return method.uses_model and report.is_english


def create_reading(
    passage: Passage, quoted: Summary | None, method: Method, report: Report
) -> Reading:
    """The quotation stands for the passage until a model does better."""
    first_step: ReadingStep = "elements" if method.elements else "summary"
    needs = first_step if _is_readable(report, method) else None
    return Reading(passage=passage, summary=quoted, needs=needs)


def _is_preview(sentence: SourceSentence) -> bool:
    """An updated article can keep its preview under the headline of the outcome."""
    clause = main_clause(clean(sentence.raw))
    return bool(clause and clause.aspect == "planned")


def extend_to_opening(passage: Passage, source: SourceSentence, report: Report) -> Passage:
    """Pair a headline with the opening sentence that tells the same news, if there is one."""
    headline = report.headline
    looks_back = (report.article.published - passage.day).days > RECENT_DAYS
    if not headline or report.is_comment or source.position >= OPENING_SENTENCES or looks_back:
        return passage
    words = content_words(headline.raw) - report.keywords.stems

    def get_overlap(sentence: SourceSentence) -> float:
        return share_within(words, content_words(sentence.raw))

    opening = (
        sentence
        for sentence in report.first(2 * OPENING_SENTENCES)
        if sentence.position < OPENING_SENTENCES
        and not (sentence.is_headline or sentence.is_furniture)
        and len(sentence.raw) <= _MAX_LEAD_CHARS
        and not _is_preview(sentence)
    )
    lead = max(opening, key=get_overlap, default=None) if source.is_headline else source
    # A scraped page often repeats its headline, run into a section name and a standfirst.
    if not lead or get_overlap(lead) < _MIN_HEADLINE_OVERLAP or headline.raw in lead.raw:
        return passage
    start, end = lead.span
    return passage.model_copy(update={"start": start, "end": end, "includes_headline": True})
