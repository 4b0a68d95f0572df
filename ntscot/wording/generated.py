"""Generated wording, as in the paper: the model writes, and code screens and cites."""

from collections.abc import Iterable, Sequence
from datetime import date

from ntscot.domain.corpus import Corpus
from ntscot.domain.english.cleaning import clean
from ntscot.domain.english.standalone import why_not_alone
from ntscot.domain.english.words import content_words, share_within
from ntscot.domain.errors import InvalidReplyError
from ntscot.domain.event_day import event_day
from ntscot.domain.report import RECENT_DAYS, SourceSentence
from ntscot.domain.screen import Entailment, covering, require_names_and_numbers, screen
from ntscot.domain.settings import Method
from ntscot.domain.state import CausalLink, Chunk, Elements, Passage, Summary
from ntscot.domain.timeline import Sentence
from ntscot.prompts.plain import PLAIN_MERGE, PLAIN_SUMMARY
from ntscot.prompts.prompt import WrittenSummary, numbered
from ntscot.prompts.question import Question
from ntscot.prompts.write_edit import WRITE_EDIT
from ntscot.prompts.write_links import WRITE_LINKS, LinkReply, LinksReply
from ntscot.prompts.write_preliminary import WRITE_PRELIMINARY
from ntscot.prompts.write_summary import WRITE_SUMMARY
from ntscot.verification.normalization import normalize_sentence, select_sentence
from ntscot.wording.base import Wording


class Generated(Wording):
    def __init__(self, topic: str, method: Method, corpus: Corpus, entailment: Entailment) -> None:
        super().__init__(topic, method, corpus)
        self._entailment = entailment

    def check_element(self, name: str, words: str, text: str) -> None:
        require_names_and_numbers(words, text)

    def summary(self, passage: Passage, elements: Elements) -> Question[Summary]:
        pointed = self.pointed_day(passage, elements)

        def accept(reply: WrittenSummary) -> Summary:
            text = select_sentence(
                reply.summary, about=f"{elements.entity or self.topic} {elements.event or ''}"
            )
            cited = covering(text, self.sentences_of(passage), self.cleaned)
            # The model may have pointed at the date of some other event in the passage.
            stated = [mention.date for mention in cited[0].mentions]
            published = cited[0].article.published
            is_the_news = not stated and pointed and (published - pointed).days <= RECENT_DAYS
            day = (
                pointed if pointed in stated or is_the_news else event_day(cited[0])
            ) or published
            return Summary(day=day, sentence=self._screened(text, cited, day))

        variables = {
            "text": self.text_of(passage),
            "elements": elements.as_line(),
            "topic": self.topic,
        }
        prompt = WRITE_SUMMARY if self.method.elements else PLAIN_SUMMARY[self.method.prompting]
        return Question(prompt, variables, accept)

    def usable(self, summaries: Sequence[Summary], day: date) -> Sequence[Summary]:
        return sorted(summaries, key=lambda summary: summary.day != day)

    def preliminary(self, chunk: Chunk) -> Question[Sentence]:
        is_plain = self.method.merging == "plain"
        prompt = PLAIN_MERGE[self.method.prompting] if is_plain else WRITE_PRELIMINARY
        return Question(prompt, {"text": _listing(chunk)}, lambda r: self._merged(r.summary, chunk))

    def links(self, chunk: Chunk) -> Question[list[CausalLink]]:
        def accept(reply: LinksReply) -> list[CausalLink]:
            return [self._stated(link, chunk) for link in reply.links]

        return Question(WRITE_LINKS, {"text": _listing(chunk)}, accept)

    def edit(self, chunk: Chunk) -> Question[Sentence]:
        links = "; ".join(f"{link.cause} -> {link.effect}" for link in chunk.links)
        variables = {"text": chunk.best.text, "links": links or "none"}
        return Question(WRITE_EDIT, variables, lambda reply: self._merged(reply.summary, chunk))

    def _merged(self, reply: str, chunk: Chunk) -> Sentence:
        text = select_sentence(reply, about=chunk.best.text)
        return self._screened(text, covering(text, self._evidence(chunk.summaries)), chunk.day)

    def _evidence(self, summaries: Iterable[Sentence]) -> list[SourceSentence]:
        return [source for summary in summaries for source in self.corpus.sources_of(summary)]

    def _screened(self, text: str, cited: Sequence[SourceSentence], day: date) -> Sentence:
        text = normalize_sentence(text, cited, day)
        if reason := why_not_alone(text):
            raise InvalidReplyError(f"the sentence {reason}")
        # A model often copies its source whole, and a sentence entails itself.
        is_copied = text == cited[0].repaired(day)
        entailment = (lambda premise, claim: 1) if is_copied else self._entailment
        screen(text, cited, entailment, " ".join(self.corpus.keywords.forms))
        return Sentence(text=text, origin="generated", citations=[s.citation for s in cited])

    def _stated(self, link: LinkReply, chunk: Chunk) -> CausalLink:
        """One report must have both ends of a link. Two that each have one end link nothing."""
        require_names_and_numbers(f"{link.cause} {link.effect}", _listing(chunk))
        ends = content_words(link.cause), content_words(link.effect)
        for position, summary in enumerate(chunk.summaries):
            quoted = " ".join(clean(source.raw) for source in self._evidence([summary]))
            shares = (share_within(end, content_words(quoted)) for end in ends)
            if all(ends) and min(shares) >= 0.5:
                return CausalLink(source=position, cause=link.cause, effect=link.effect)
        raise InvalidReplyError(f'no report says that "{link.cause}" led to "{link.effect}"')


def _listing(chunk: Chunk) -> str:
    return numbered(summary.text for summary in chunk.summaries)
