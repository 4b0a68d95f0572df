"""The questions that each step of NTS-CoT puts to a model."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from datetime import date
from functools import cache

from ntscot.domain.clusters import most_central
from ntscot.domain.corpus import Corpus
from ntscot.domain.english.cleaning import clean
from ntscot.domain.english.grammar import FINITE_VERB
from ntscot.domain.grounding import phrases, places, require_span
from ntscot.domain.report import SourceSentence
from ntscot.domain.settings import Method
from ntscot.domain.state import (
    CausalLink,
    CheckedSummary,
    Chunk,
    Cluster,
    Draft,
    Elements,
    Passage,
    RunState,
    Summary,
)
from ntscot.domain.timeline import Sentence
from ntscot.prompts.elements import elements_prompt
from ntscot.prompts.prompt import ReplySchema
from ntscot.prompts.question import Question

type SummaryResult = Summary | CheckedSummary

_MAX_ALLOWED = 40
# A long list of allowed values slows constrained decoding, and hosted APIs limit it.
_MAX_PHRASES = 150
_SEEKS_CAUSES = {"causal-cot", "no-preliminary"}


def spans_by_element(sentences: Sequence[SourceSentence]) -> dict[str, list[str]]:
    spans = phrases(". ".join(clean(sentence.raw) for sentence in sentences), _MAX_PHRASES)
    # Left to choose any span, a small model gives the topic's own name as the event.
    actions = [span for span in spans if FINITE_VERB.match(span)]
    things = [span for span in spans if not FINITE_VERB.search(span)]
    return {"entity": things, "event": actions or spans, "result": ["", *spans]} if things else {}


def _remembered_cleaning(corpus: Corpus) -> Callable[[str], str]:
    """Each of several steps goes over all that is read, which may be the whole corpus."""
    return cache(clean)


class Wording(ABC):
    """A method returns None where the answer is plain, and the model is then not asked."""

    def __init__(self, topic: str, method: Method, corpus: Corpus) -> None:
        self.topic = topic
        self.method = method
        self.corpus = corpus
        self.cleaned = corpus.index(_remembered_cleaning)

    def element_questions(self, state: RunState) -> dict[int, Question[Elements]]:
        return {n: self.elements(r.passage) for n, r in state.needing("elements").items()}

    def summaries(
        self, state: RunState
    ) -> tuple[dict[int, Question[SummaryResult]], dict[int, SummaryResult]]:
        """The questions to ask, and the summaries that the elements leave no choice about."""
        found = {
            n: self.summary(reading.passage, reading.elements or Elements())
            for n, reading in state.needing("summary").items()
        }
        questions = {n: one for n, one in found.items() if isinstance(one, Question)}
        return questions, {
            n: one for n, one in found.items() if isinstance(one, Summary | CheckedSummary)
        }

    def elements(self, passage: Passage) -> Question[Elements]:
        text, days = self.text_of(passage), self.days_in(passage)

        def accept(reply: ReplySchema) -> Elements:
            self.check_elements(dict(reply), text)
            return Elements(**reply.model_dump())

        allowed = {
            "location": ["", *places(text)[:_MAX_ALLOWED]],
            "date": ["", *list(days)[:_MAX_ALLOWED]],
            **self.allowed_elements(passage),
        }
        asked = self.method.elements
        variables = {"topic": self.topic, "text": text}
        allowed = {name: values for name, values in allowed.items() if name in asked}
        return Question(elements_prompt(asked), variables, accept, allowed)

    def check_elements(self, elements: Mapping[str, str], text: str) -> None:
        for name, words in elements.items():
            check = require_span if name == "date" else self.check_element
            check(name, words, text)

    def sentences_of(self, passage: Passage) -> list[SourceSentence]:
        return self.corpus.reports[passage.article_id].get_passage_sentences(passage)

    def text_of(self, passage: Passage) -> str:
        return " ".join(self.cleaned(sentence.raw) for sentence in self.sentences_of(passage))

    def days_in(self, passage: Passage) -> dict[str, date]:
        """The words that the model may point at as the date, and the day that each one means."""
        # Days still to come are left out: the plan may have been dropped.
        return {
            clean(mention.text): mention.date
            for sentence in reversed(self.sentences_of(passage))
            for mention in sentence.mentions
            if not mention.in_dateline and mention.date <= sentence.article.published
        }

    def pointed_day(self, passage: Passage, elements: Elements) -> date | None:
        pointer = (elements.date or "").lower().removeprefix("on ")
        days = self.days_in(passage).items()
        return next((day for words, day in days if pointer and pointer in words.lower()), None)

    def allowed_elements(self, passage: Passage) -> dict[str, list[str]]:
        """A lone sentence is short enough to list its spans, under any wording."""
        sentences = self.sentences_of(passage)
        return spans_by_element(sentences) if len(sentences) == 1 else {}

    @property
    def seeks_causes(self) -> bool:
        return self.method.merging in _SEEKS_CAUSES

    def preliminary_question(self, chunk: Chunk) -> Question[Sentence] | None:
        return None if self.method.merging == "no-preliminary" else self.preliminary(chunk)

    def links_question(self, chunk: Chunk) -> Question[list[CausalLink]] | None:
        return self.links(chunk) if self.seeks_causes else None

    def edit_question(self, chunk: Chunk) -> Question[Sentence] | None:
        return self.edit(chunk) if self.seeks_causes else None

    def merge_without_model(self, chunk: Chunk) -> Sentence | None:
        """The post-edited sentence of `chunk`, for a wording that needs no request for it."""
        return None

    def drafts(self, clusters: Sequence[Cluster], state: RunState) -> list[Draft]:
        found = state.summaries
        return [
            Draft(cluster=one, summaries=self._drafted([found[n] for n in one.members], one.day))
            for one in clusters
        ]

    def _drafted(self, summaries: Sequence[Summary], day: date) -> list[Sentence]:
        if edited := [one.sentence for one in summaries if one.sentence.origin == "edited"]:
            return edited[:1]
        usable = self.usable(summaries, day)
        english = [one for one in usable if self._is_english(one.sentence)]
        usable = english or usable[:1]  # a quotation in another language is merged with nothing
        chosen = [most_central(usable)] if usable and self.method.merging == "pick" else usable
        return [summary.sentence for summary in chosen]

    def _is_english(self, sentence: Sentence) -> bool:
        return all(self.corpus.reports[one.article_id].is_english for one in sentence.citations)

    @abstractmethod
    def check_element(self, name: str, words: str, text: str) -> None: ...

    @abstractmethod
    def summary(
        self, passage: Passage, elements: Elements
    ) -> Question[SummaryResult] | SummaryResult | None: ...

    @abstractmethod
    def usable(self, summaries: Sequence[Summary], day: date) -> Sequence[Summary]:
        """Those of a cluster's summaries that may supply the words for its day."""

    @abstractmethod
    def preliminary(self, chunk: Chunk) -> Question[Sentence] | None: ...

    @abstractmethod
    def links(self, chunk: Chunk) -> Question[list[CausalLink]] | None: ...

    @abstractmethod
    def edit(self, chunk: Chunk) -> Question[Sentence] | None: ...
