"""Decides a passage's summary: the model's sentence if it is verified, or else the source's."""

import math
import re
from collections.abc import Sequence
from datetime import date

from ntscot.compression.summaries import add_citations, complete_names, create_condensed_summary
from ntscot.domain.brevity import by_preference
from ntscot.domain.candidates import Candidate, assess
from ntscot.domain.condensing import condensations
from ntscot.domain.corpus import Corpus
from ntscot.domain.english.clauses import Aspect, main_clause
from ntscot.domain.english.grammar import PAST_VERB
from ntscot.domain.english.loose_ends import loose_ends
from ntscot.domain.english.names import bare_names
from ntscot.domain.english.repair import spell
from ntscot.domain.english.standalone import has_weekday
from ntscot.domain.english.words import content_words
from ntscot.domain.errors import InvalidReplyError
from ntscot.domain.event_day import event_day, get_past_mentions
from ntscot.domain.news import is_running_total
from ntscot.domain.report import RECENT_DAYS, SourceSentence
from ntscot.domain.screen import Entailment
from ntscot.domain.state import CheckedSummary, Elements, Passage, Summary
from ntscot.domain.timeline import Sentence
from ntscot.temporal.event_dating import resolve_event_day
from ntscot.temporal.multilingual import find_recent_days
from ntscot.verification.grounding import check_grounding, find_supporting_sentences
from ntscot.verification.normalization import normalize_sentence, select_sentence

_MAX_ENTRY_WORDS = 26
_MAX_CHECKED_VERSIONS = 2
_MAX_SHORTLISTED_SENTENCES = 2
# Of the passage's term weights.
_MIN_RETAINED_SHARE = 0.35
_MIN_REFERENCE_CHANCE = 0.5
_PAST_ACTION = re.compile(rf"\b{PAST_VERB}\b")
_CLOSING_SAYS = re.compile(r"\bsays?(?=\.$)")


class SummaryChecker:
    """Checks the summaries of one `passage`, whose `elements` the model has extracted."""

    def __init__(
        self, passage: Passage, elements: Elements, corpus: Corpus, entailment: Entailment
    ) -> None:
        self._passage, self._elements = passage, elements
        self._corpus, self._entailment = corpus, entailment
        self._report = corpus.reports[passage.article_id]
        self._sentences = self._report.get_passage_sentences(passage)

    def check_proposal(self, proposal: str) -> CheckedSummary:
        """Return `proposal` if it is verified, and otherwise the sentence that it points to."""
        facts = self._elements.facts
        about = facts or " ".join(self._corpus.keywords.forms)
        proposal = _put_speech_in_past(select_sentence(proposal, about))
        cited = (
            find_supporting_sentences(proposal or facts, self._sentences) or self._sentences[-1:]
        )
        if _is_preview(proposal) or is_running_total(proposal):
            # An updated article can keep its preview under the headline of the outcome.
            day, headlines = self._passage.day, [s for s in self._sentences if s.is_headline]
            sentence = self._select_fallback(headlines, day)
            summary = Summary(day=day, sentence=sentence) if sentence else None
            return CheckedSummary(summary=summary, rejection="the sentence is a preview or a total")
        try:
            day, dating_source = self._date_event(proposal, cited[0])
        except InvalidReplyError as error:
            return CheckedSummary(summary=None, rejection=str(error))
        text = normalize_sentence(proposal, cited, day)
        if spell(day) not in dating_source.repaired(day):  # the model has moved the date
            text = text.replace(f" on {spell(day)}", "")
        sentence, rejection = None, None
        for version in _list_short_versions(text, day) if text else ():
            try:
                sentence, rejection = self._verify_sentence(version, cited[0], day), None
                break
            except InvalidReplyError as error:
                rejection = rejection or f"“{version}”: {error}"
        if not sentence:
            # No rule reads a headline's grammar, so a state in the model's sentence rules it out.
            sources = [s for s in self._sentences if not (s.is_headline and _is_state(proposal))]
            sentence = self._select_fallback(sorted(sources, key=lambda s: s != cited[0]), day)
        if not sentence:
            return CheckedSummary(summary=None, rejection=rejection)
        summary = Summary(day=day, sentence=add_citations(sentence, dating_source))
        return CheckedSummary(summary=summary, rejection=rejection)

    def quote_source(self, day: date) -> CheckedSummary:
        """Quote the sentence that has the elements, for a language that has no reliable check."""
        report, facts = self._report, content_words(self._elements.facts)
        published = report.article.published
        mentions = {
            source.citation: find_recent_days(source.raw, published, report.language)
            for source in self._sentences
        }
        sound = [source for source in self._sentences if assess(report, source, published).is_sound]
        if not sound:
            return CheckedSummary(summary=None, rejection="no sentence is a whole statement")
        source = max(
            sound,
            key=lambda one: (
                all(mention.names_month for mention in mentions[one.citation]),
                one.is_headline or not _is_long(one.raw),
                len(facts & content_words(one.raw)) + one.is_headline,
            ),
        )
        dating = [s for s in self._sentences if any(m.date == day for m in mentions[s.citation])]
        sentence = add_citations(Candidate(source, day, ()).quoted.sentence, *dating[:1])
        return CheckedSummary(summary=Summary(day=day, sentence=sentence))

    def _date_event(self, proposal: str, source: SourceSentence) -> tuple[date, SourceSentence]:
        """Return the event's day and the sentence that gives it, or raise InvalidReplyError."""
        clause, elements, expected_day = main_clause(proposal), self._elements, self._passage.day
        event = clause.verb if clause else elements.event or ""
        dated = resolve_event_day(source, self._sentences, event, elements.date or "", expected_day)
        if not dated:
            raise InvalidReplyError("the passage does not date this event")
        # A late weekday can be a week off, so a distant day must have been shortlisted itself.
        is_shortlisted = len(self._sentences) <= _MAX_SHORTLISTED_SENTENCES
        if is_shortlisted and abs(dated[0] - expected_day).days > RECENT_DAYS:
            raise InvalidReplyError(f"the event is of another day, {dated[0]}")
        return dated

    def _verify_sentence(self, text: str, source: SourceSentence, day: date) -> Sentence:
        """Return `text`, a version of what `source` dates to `day`, or raise InvalidReplyError."""
        corpus, weights = self._corpus, self._passage.gist
        retained_weight = math.fsum(weights.get(word, 0) for word in content_words(text))
        if retained_weight < _MIN_RETAINED_SHARE * math.fsum(weights.values()):
            raise InvalidReplyError("the sentence leaves out the day's main news")
        cited = find_supporting_sentences(text, self._sentences)
        # A model often copies its source, and a sentence entails itself and its safe cuts.
        is_copy = bool(cited) and text in condensations(cited[0].repaired(day), day)
        entailment: Entailment = (lambda premise, claim: 1) if is_copy else self._entailment
        check_grounding(text, cited, entailment, " ".join(corpus.keywords.forms))
        # A cut can leave only the words of another sentence, whose event has another day.
        if cited[0] != source and self._date_event(text, cited[0])[0] != day:
            raise InvalidReplyError("the sentence reports an event of another day")
        if is_copy:
            sentence = create_condensed_summary(Candidate(cited[0], day, ()), text, corpus).sentence
        else:
            sentence = add_citations(Sentence(text=text, origin="generated", citations=[]), *cited)
            sentence = complete_names(sentence, min(cited, key=lambda one: one.is_title), corpus)
        known_names = corpus.keywords.words | self._report.familiar
        unknown_names = bare_names(sentence.text, self._report.article.body, known_names)
        if cited[0].position and (name := next(unknown_names, None)):
            raise InvalidReplyError(f"the sentence does not say who {name.surname} is")
        references = loose_ends(sentence.text, corpus.keywords.words) if cited[0].position else ()
        for words, chance in references:
            if chance < _MIN_REFERENCE_CHANCE:
                raise InvalidReplyError(f"the sentence does not explain “{words}”")
        return sentence

    def _select_fallback(self, sources: Sequence[SourceSentence], day: date) -> Sentence | None:
        """Condense the first of `sources` that can be an entry for `day`. Prefer a short one."""
        sentences = []
        for source in sources:
            own_day = event_day(source)
            has_day = own_day == day or (source.is_headline and not get_past_mentions(source))
            if (
                own_day
                and has_day
                and (candidate := assess(self._report, source, own_day)).is_sound
            ):
                text = by_preference(candidate, self._corpus.keywords, self._passage.gist)[0]
                sentences.append(create_condensed_summary(candidate, text, self._corpus).sentence)
        usable = (sentence for sentence in sentences if not has_weekday(sentence.text))
        return min(usable, key=lambda sentence: _is_long(sentence.text), default=None)


def _put_speech_in_past(text: str) -> str:
    """Change a main or closing "says" to "said". The model often keeps a headline's tense."""
    if (clause := main_clause(text)) and text[clause.verb_start : clause.verb_end] in {
        "say",
        "says",
    }:
        return f"{text[: clause.verb_start]}said{text[clause.verb_end :]}"
    return _CLOSING_SAYS.sub("said", text) if clause and clause.attribution else text


def _is_preview(text: str) -> bool:
    return _get_present_aspect(text) == "planned"


def _is_state(text: str) -> bool:
    return _get_present_aspect(text) == "state"


def _get_present_aspect(text: str) -> Aspect | None:
    """Return the main clause's aspect, or None if its verb or an earlier one is in the past."""
    clause = main_clause(text)
    if not clause or _PAST_ACTION.search(text, 0, clause.verb_start):
        return None
    is_past = _PAST_ACTION.fullmatch(text, clause.verb_start, clause.verb_end)
    return None if is_past else clause.aspect


def _is_long(text: str) -> bool:
    return len(text.split()) > _MAX_ENTRY_WORDS


def _list_short_versions(text: str, day: date) -> Sequence[str]:
    """Return the longest safe cuts of `text` that fit an entry, or else the shortest cut."""
    versions = sorted(condensations(text, day), key=lambda version: -len(version.split()))
    return [one for one in versions if not _is_long(one)][:_MAX_CHECKED_VERSIONS] or versions[-1:]
