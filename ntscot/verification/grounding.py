"""The strict check of grounded wording: a sentence must be found in one cited passage."""

import re
from collections.abc import Sequence
from datetime import date

from ntscot.domain.english.clauses import main_clause
from ntscot.domain.english.grammar import REPORTING_VERB
from ntscot.domain.english.quotations import outside_quotations
from ntscot.domain.english.standalone import has_weekday, why_not_alone
from ntscot.domain.english.words import share_within
from ntscot.domain.errors import InvalidReplyError
from ntscot.domain.report import SourceSentence
from ntscot.domain.screen import Entailment, screen
from ntscot.verification.lemmas import extract_lemmas
from ntscot.verification.roles import has_same_order, has_same_roles

_MIN_SHARE_IN_MAIN_SOURCE = 0.65
_MIN_SHARE_IN_PASSAGE = 0.85
_MAX_CITED_SENTENCES = 2
_ATTRIBUTION = re.compile(rf"\b(?:{REPORTING_VERB}|according|saying|accus\w+|call\w+|describ\w+)\b")
# "Dam was unsafe: report" and "Reed: dam was unsafe".
_HEADLINE_ATTRIBUTION = re.compile(r": (?:[\w’'.-]+ ?){1,3}$|^(?:[A-Z][\w’'.-]* ?){1,4}: ")
_LIMITER = re.compile(
    r"\b(?P<limiter>(?:one|some|part|several) of|at least|up to|more than|nearly|almost|former"
    r"|alleged|suspected) (?=(?P<phrase>\S+(?: \S+)?))",
    re.IGNORECASE,
)
_PARTICIPLE_CLAUSE = re.compile(r", (?:\w+ly )?(?P<verb>[a-z]+ing)\b")
_SINGLE_QUOTATION = re.compile(r"(?<!\w)'[^']+'(?!\w)")


def find_supporting_sentences(text: str, passage: Sequence[SourceSentence]) -> list[SourceSentence]:
    """Return the sentence of `passage` with most words of `text`, then any that adds more."""
    missing, cited = extract_lemmas(text), list[SourceSentence]()
    lemmas = [extract_lemmas(source.repaired(date.min)) for source in passage]
    while passage and len(cited) < _MAX_CITED_SENTENCES:
        # On a tie the text is preferred to the headline, which may be elliptical.
        best = max(
            range(len(passage)),
            key=lambda n: (len(missing & lemmas[n]), not passage[n].is_headline),
        )
        if not missing & lemmas[best]:
            break
        cited.append(passage[best])
        missing -= lemmas[best]
    return cited


def check_grounding(
    text: str, cited: Sequence[SourceSentence], entailment: Entailment, topic: str = ""
) -> None:
    """Raise InvalidReplyError unless `text` stands alone and `cited` supports all of it.

    A name may be completed from `topic`.
    """
    if reason := why_not_alone(text):
        raise InvalidReplyError(f"the sentence {reason}")
    if has_weekday(text):
        raise InvalidReplyError("the sentence names a weekday")
    clause = main_clause(text)
    if not clause or not clause.is_event:
        raise InvalidReplyError("the sentence does not report an event in the past tense")
    words = extract_lemmas(text)
    source_texts = [source.repaired(date.min) for source in cited]
    source_words = [extract_lemmas(source_text) for source_text in source_texts]
    passage_words = set[str]().union(*source_words)
    if (
        not cited
        or share_within(words, source_words[0]) < _MIN_SHARE_IN_MAIN_SOURCE
        or share_within(words, passage_words) < _MIN_SHARE_IN_PASSAGE
    ):
        raise InvalidReplyError("too many of the sentence's words are not in its source")
    subjects = [other.subject for other in map(main_clause, source_texts) if other]
    has_roles = any(
        has_same_roles(clause, source_text, source.is_headline, subjects)
        for source, source_text in zip(cited, source_texts, strict=True)
    )
    if not has_roles or not has_same_order(text, source_texts[0]):
        raise InvalidReplyError("the source does not have this subject, verb and word order")
    _check_scope(text, source_texts)
    if not _ATTRIBUTION.search(text):
        _check_speaker(text, source_texts, cited[0].is_headline)
    screen(text, cited, entailment, topic)


def _check_scope(text: str, source_texts: Sequence[str]) -> None:
    """Reject a `text` that drops a limiter or a closing attribution, or attaches a new result."""
    words, sources = extract_lemmas(text), " ".join(source_texts)
    for match in _LIMITER.finditer(source_texts[0]):
        limited_words = extract_lemmas(match["phrase"])
        if (
            limited_words
            and limited_words <= words
            and match["limiter"].lower() not in text.lower()
        ):
            raise InvalidReplyError(f"keep “{match['limiter']}”")
    clause = main_clause(source_texts[0])
    speaker = extract_lemmas(
        re.sub(rf"\b{REPORTING_VERB}\b", "", clause.attribution if clause else "")
    )
    if speaker and not speaker & words:
        raise InvalidReplyError("keep who says so")
    for match in _PARTICIPLE_CLAUSE.finditer(text):
        if match["verb"] not in sources:
            raise InvalidReplyError(f"the source does not say “{match['verb']}”")


def _check_speaker(text: str, source_texts: Sequence[str], is_headline: bool) -> None:
    """Reject an unattributed `text` that states as fact what its source only quotes."""
    if is_headline and _HEADLINE_ATTRIBUTION.search(source_texts[0]):
        raise InvalidReplyError("keep who says so")

    def extract_unquoted(sentence: str) -> set[str]:
        return extract_lemmas(outside_quotations(_SINGLE_QUOTATION.sub("", sentence)))

    sources = " ".join(source_texts)
    if (extract_lemmas(sources) - extract_unquoted(sources)) & extract_unquoted(text):
        raise InvalidReplyError("keep the speaker of the quotation")
