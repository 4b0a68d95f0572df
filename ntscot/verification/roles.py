"""Checks that a sentence keeps who did what. An entailment model often misses swapped roles."""

import re
from bisect import bisect_left
from collections.abc import Sequence

from ntscot.domain.english.clauses import MainClause
from ntscot.domain.english.deeds import are_synonyms
from ntscot.domain.english.grammar import PARTICIPLE, PREPOSITION
from ntscot.domain.english.words import share_within
from ntscot.verification.lemmas import Token, extract_lemmas, lemmatize_word, tokenize_content

_MIN_SUBJECT_SHARE = 0.5
_MIN_ORDERED_SHARE = 0.75
_NEUTRAL_SPEECH_VERBS = {"say", "says", "said", "stated"}
_PASSIVE_AUXILIARY = re.compile(r"\b(?:is|are|was|were|be|been|being)(?: \w+ly)? $")
_ENDS_IN_PREPOSITION = re.compile(rf"\b(?!after|before|since|until){PREPOSITION} (?:the )?$")


def has_same_roles(
    clause: MainClause, source: str, is_headline: bool, subjects: Sequence[str]
) -> bool:
    """Whether `source` has the verb of `clause`, in the same voice, after the same subject.

    `subjects` are those of the passage's sentences. One of them may name the subject more fully.
    """
    tokens, verb = tokenize_content(source), lemmatize_word(clause.verb)
    for index, token in enumerate(tokens):
        word = token.match[0].lower()
        is_speech = {word, clause.verb} <= _NEUTRAL_SPEECH_VERBS
        if not (token.lemma == verb or is_speech or are_synonyms(word, clause.verb)):
            continue
        # A headline omits the auxiliary of a passive, and writes an active verb in the present.
        has_auxiliary = is_headline or _PASSIVE_AUXILIARY.search(source, 0, token.match.start())
        is_passive = bool(has_auxiliary and re.fullmatch(PARTICIPLE, word))
        if is_passive == clause.is_passive and _has_subject(
            clause.subject, tokens[:index], subjects
        ):
            return True
    return False


def has_same_order(text: str, source: str) -> bool:
    """Whether most of the words that `text` takes from `source` keep their order."""
    source_lemmas = [token.lemma for token in tokenize_content(source)]
    shared = [token.lemma for token in tokenize_content(text) if token.lemma in source_lemmas]
    # The longest common subsequence, as the longest increasing run of source indexes.
    run_ends: list[int] = []
    for lemma in shared:
        for index in reversed([n for n, other in enumerate(source_lemmas) if other == lemma]):
            length = bisect_left(run_ends, index)
            run_ends[length : length + 1] = [index]
    return len(run_ends) >= _MIN_ORDERED_SHARE * len(shared)


def _has_subject(subject: str, preceding: Sequence[Token], subjects: Sequence[str]) -> bool:
    lemmas = extract_lemmas(subject)
    first = next((token.match for token in preceding if token.lemma in lemmas), None)
    if not first or _ENDS_IN_PREPOSITION.search(first.string, 0, first.start()):
        return False
    known = {token.lemma for token in preceding}
    fuller = [other for other in map(extract_lemmas, subjects) if known <= other]
    return share_within(lemmas, known.union(*fuller)) >= _MIN_SUBJECT_SHARE
