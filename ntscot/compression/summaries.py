"""Cited summaries from condensed source sentences."""

from ntscot.domain.candidates import Candidate
from ntscot.domain.condensing import with_full_names
from ntscot.domain.corpus import Corpus
from ntscot.domain.report import SourceSentence
from ntscot.domain.state import Summary
from ntscot.domain.timeline import Sentence


def create_condensed_summary(candidate: Candidate, text: str, corpus: Corpus) -> Summary:
    """Return the summary for `text`, a condensation of `candidate`, with full names."""
    sentence = Sentence(text=text, origin="condensed", citations=[candidate.source.citation])
    sentence = complete_names(sentence, candidate.source, corpus)
    is_whole = sentence.text == candidate.text
    return candidate.quoted if is_whole else Summary(day=candidate.day, sentence=sentence)


def complete_names(sentence: Sentence, source: SourceSentence, corpus: Corpus) -> Sentence:
    """Give bare surnames in full from the article of `source`, and cite where it has them."""
    named = with_full_names(sentence.text, source, corpus.keywords.words)
    sentences = corpus.reports[source.article.id].sentences if named.names else []
    naming = [
        other
        for other in sentences
        if any(other.span[0] <= name.named_at < other.span[1] for name in named.names)
    ]
    return add_citations(sentence.model_copy(update={"text": named.text}), *naming)


def add_citations(sentence: Sentence, *sources: SourceSentence) -> Sentence:
    """Return a copy of `sentence` that also cites each of `sources`, once."""
    citations = dict.fromkeys([*sentence.citations, *(source.citation for source in sources)])
    return sentence.model_copy(update={"citations": list(citations)})
