"""Condensed wording: code lists the safe sentences and the model answers with a number."""

from collections.abc import Sequence
from datetime import date

from ntscot.compression.summaries import create_condensed_summary
from ntscot.domain.brevity import on_offer
from ntscot.domain.candidates import Candidate, rank_candidates
from ntscot.domain.causes import stated_cause, with_cause
from ntscot.domain.english.words import content_words
from ntscot.domain.grounding import require_span
from ntscot.domain.state import CausalLink, Chunk, Elements, Passage, Summary
from ntscot.domain.timeline import Sentence
from ntscot.prompts.choose_edit import CHOOSE_EDIT
from ntscot.prompts.choose_link import CHOOSE_LINK, NO_CAUSE
from ntscot.prompts.choose_preliminary import CHOOSE_PRELIMINARY
from ntscot.prompts.choose_summary import CHOOSE_SUMMARY
from ntscot.prompts.prompt import Choice, Prompt
from ntscot.prompts.question import Question, choose
from ntscot.wording.base import Wording, spans_by_element


class Condensed(Wording):
    def allowed_elements(self, passage: Passage) -> dict[str, list[str]]:
        return spans_by_element([candidate.source for candidate in self._candidates(passage)[:3]])

    def check_element(self, name: str, words: str, text: str) -> None:
        require_span(name, words, text)

    def summary(self, passage: Passage, elements: Elements) -> Question[Summary] | Summary | None:
        candidates, day = self._candidates(passage), self.pointed_day(passage, elements)
        if not candidates:
            return None
        facts = content_words(elements.facts)
        best = max(candidates, key=lambda c: (len(facts & content_words(c.text)), c.day == day))
        versions = on_offer(best, self.corpus.keywords, passage.gist, facts)
        summaries = [create_condensed_summary(best, text, self.corpus) for text in versions]
        if len(summaries) == 1:
            return summaries[0]
        options = [(summary.sentence.text, summary) for summary in summaries]
        return choose(CHOOSE_SUMMARY, options, elements=elements.as_line())

    def usable(self, summaries: Sequence[Summary], day: date) -> Sequence[Summary]:
        # A source's sentence may stand only under the day that the source gives it.
        return [summary for summary in summaries if summary.day == day]

    def preliminary(self, chunk: Chunk) -> Question[Sentence]:
        # The default model answers "2" here whichever way round two reports are, so the one that
        # code ranks first goes there. A model that can tell them apart is free to differ.
        best, second, *rest = chunk.summaries
        return _choose_sentence(CHOOSE_PRELIMINARY, [second, best, *rest])

    def links(self, chunk: Chunk) -> Question[list[CausalLink]] | None:
        event = chunk.best.text
        options = {
            cause: [CausalLink(source=position, cause=cause, effect=event)]
            for position, donor in enumerate(chunk.summaries)
            if (cause := stated_cause(event, self._uncut(donor, chunk.day)))
        }
        if not options:
            return None
        no_links: list[CausalLink] = []
        return choose(CHOOSE_LINK, [(NO_CAUSE, no_links), *options.items()], event=event)

    def edit(self, chunk: Chunk) -> Question[Sentence] | None:
        base = chunk.best
        joined = [
            Sentence(
                text=with_cause(base.text, link.cause),
                origin="condensed",
                citations=list(
                    dict.fromkeys([*base.citations, chunk.summaries[link.source].citations[0]])
                ),
            )
            for link in chunk.links
        ]
        return _choose_sentence(CHOOSE_EDIT, [*joined, base]) if joined else None

    def _candidates(self, passage: Passage) -> list[Candidate]:
        report = self.corpus.reports[passage.article_id]
        return rank_candidates(report, self.sentences_of(passage))

    def _uncut(self, sentence: Sentence, day: date) -> str:
        """The source sentence again, since condensing may have cut its cause."""
        sources = self.corpus.sources_of(sentence)
        return sources[0].repaired(day) if sources else ""


def _choose_sentence(prompt: Prompt[Choice], sentences: Sequence[Sentence]) -> Question[Sentence]:
    return choose(prompt, [(sentence.text, sentence) for sentence in sentences])
