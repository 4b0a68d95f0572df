"""Grounded wording: the model reads and writes, and its sentence stands only if it is verified."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import date

from ntscot.clustering.causal_clauses import CausalClause, append_clause, find_causal_clause
from ntscot.clustering.same_event import SameEventFinder
from ntscot.domain.candidates import Candidate, rank_candidates
from ntscot.domain.corpus import Corpus
from ntscot.domain.errors import InvalidReplyError
from ntscot.domain.event_day import event_day, get_past_mentions
from ntscot.domain.screen import Entailment, require_names_and_numbers
from ntscot.domain.settings import Method
from ntscot.domain.state import CausalLink, CheckedSummary, Chunk, Elements, Passage, Summary
from ntscot.domain.timeline import Sentence
from ntscot.prompts.choose_link import CHOOSE_LINK, NO_CAUSE
from ntscot.prompts.grounded_elements import create_grounded_prompt
from ntscot.prompts.plain import PLAIN_SUMMARY
from ntscot.prompts.prompt import ReplySchema
from ntscot.prompts.question import Question, choose
from ntscot.prompts.write_summary import WRITE_SUMMARY
from ntscot.temporal.multilingual import find_recent_days
from ntscot.verification.summary_checker import SummaryChecker
from ntscot.wording.base import SummaryResult, Wording

_MAX_DATE_OPTIONS = 40
_MAX_DONOR_REPORTS = 3
# Lower than for corroboration, since entailment then confirms the event.
_MIN_DONOR_SIMILARITY = 0.1
_MIN_SAME_EVENT_ENTAILMENT = 0.8


class Grounded(Wording):
    def __init__(self, topic: str, method: Method, corpus: Corpus, entailment: Entailment) -> None:
        super().__init__(topic, method, corpus)
        self._entailment = entailment

    def text_of(self, passage: Passage) -> str:
        sentences = self.sentences_of(passage)
        return "".join(
            self.cleaned(s.raw) + ("\n" if s.is_headline else " ") for s in sentences
        ).strip()

    def days_in(self, passage: Passage) -> dict[str, date]:
        language = self.corpus.reports[passage.article_id].language
        return {
            self.cleaned(mention.text): mention.date
            for source in reversed(self.sentences_of(passage))
            for mention in get_past_mentions(source)
            or find_recent_days(source.raw, source.article.published, language)
        }

    def elements(self, passage: Passage) -> Question[Elements]:
        text, names = self.text_of(passage), self.method.elements

        def accept(response: ReplySchema) -> Elements:
            fields = response.model_dump()
            if (kind := fields["kind"]) != "event":
                # A response that denies an event and also describes one cannot remove a day
                # whose source dates an event. Very small models answer in this way.
                if any(fields[name] for name in names) and self._has_dated_event(passage):
                    return Elements(kind=kind, proposed_summary="")
                return Elements(kind=kind, event="")
            # An element that the passage lacks is dropped. The summary has a check of its own.
            supported = {
                n: fields[n] for n in names if fields[n] and _is_supported(fields[n], text)
            }
            return Elements(kind=kind, proposed_summary=fields.get("summary", ""), **supported)

        prompt = create_grounded_prompt(names, self.corpus.reports[passage.article_id].is_english)
        date_options = ["", *list(self.days_in(passage))[:_MAX_DATE_OPTIONS]]
        allowed = {"date": date_options} if "date" in names else {}
        return Question(prompt, {"topic": self.topic, "text": text}, accept, allowed)

    def check_element(self, name: str, words: str, text: str) -> None:
        require_names_and_numbers(words, text)

    def summary(
        self, passage: Passage, elements: Elements
    ) -> Question[SummaryResult] | SummaryResult:
        if elements.event == "":
            return CheckedSummary(summary=None)
        checker = SummaryChecker(passage, elements, self.corpus, self._entailment)
        if not (report := self.corpus.reports[passage.article_id]).is_english:
            day = self.pointed_day(passage, elements) or report.article.published
            return checker.quote_source(day)
        if elements.proposed_summary is not None:
            return checker.check_proposal(elements.proposed_summary)
        # The elements were edited, or were not requested.
        return Question(
            WRITE_SUMMARY if self.method.elements else PLAIN_SUMMARY[self.method.prompting],
            {"text": self.text_of(passage), "elements": elements.as_line(), "topic": self.topic},
            lambda response: checker.check_proposal(response.summary),
        )

    def usable(self, summaries: Sequence[Summary], day: date) -> Sequence[Summary]:
        """Return the cluster's best summary, then its reports that state a cause or a result."""
        base = next((summary for summary in summaries if summary.day == day), None)
        if not base or not self.seeks_causes:
            return [base] if base else []
        members = [one for other in summaries for one in self.corpus.sources_of(other.sentence)]
        reports = SameEventFinder(self.corpus).find_reports(
            base.sentence, day, _MIN_DONOR_SIMILARITY
        )
        donors = [
            Candidate(source, day, ()).quoted
            for source in (*members, *reports)
            if source.citation not in base.sentence.citations
            and event_day(source) == day
            and self._find_clause(base.sentence.text, source.repaired(day))
        ]
        return [base, *donors[:_MAX_DONOR_REPORTS]]

    def preliminary(self, chunk: Chunk) -> None:
        """The first summary is already verified, so it is the preliminary one."""

    def links(self, chunk: Chunk) -> Question[list[CausalLink]] | None:
        event = chunk.best.text
        options = {
            clause.words: [
                CausalLink(source=index, cause=event, effect=clause.words)
                if clause.is_result
                else CausalLink(source=index, cause=clause.words, effect=event)
            ]
            for index, donor in enumerate(chunk.summaries)
            if (clause := self._find_clause(event, donor.text))
        }
        if not options:
            return None
        return choose(CHOOSE_LINK, [(NO_CAUSE, list[CausalLink]()), *options.items()], event=event)

    def edit(self, chunk: Chunk) -> None:
        """Code joins the link: see `merge_without_model`."""

    def merge_without_model(self, chunk: Chunk) -> Sentence | None:
        if not chunk.links:
            return None
        base, link = chunk.summaries[0], chunk.links[0]
        return Sentence(
            text=append_clause(base.text, link.effect if link.cause == base.text else link.cause),
            origin="generated",
            citations=[*base.citations, *chunk.summaries[link.source].citations],
        )

    def _has_dated_event(self, passage: Passage) -> bool:
        report = self.corpus.reports[passage.article_id]
        return any(
            one.states_its_day for one in rank_candidates(report, self.sentences_of(passage))
        )

    def _find_clause(self, base: str, donor: str) -> CausalClause | None:
        """Return the causal clause of `donor` if the rest of it and `base` assert one event."""
        if not (clause := find_causal_clause(base, donor)):
            return None
        pairs = (base, clause.event), (clause.event, base)
        is_same = any(self._entailment(*pair) >= _MIN_SAME_EVENT_ENTAILMENT for pair in pairs)
        return clause if is_same else None


def _is_supported(element: str, text: str) -> bool:
    with suppress(InvalidReplyError):
        require_names_and_numbers(element, text)
        return True
    return False
