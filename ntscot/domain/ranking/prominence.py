"""The features of what a day's reports say."""

import heapq
import math
import re
from collections.abc import Callable, Mapping, Sequence

from ntscot.domain.candidates import Candidate
from ntscot.domain.english.clauses import MainClause, main_clause
from ntscot.domain.english.deeds import is_deed
from ntscot.domain.keywords import Keywords
from ntscot.domain.ranking.burst import TermBursts, score_burst
from ntscot.domain.ranking.features import Prominence, Word

_SUPERLATIVE = re.compile(
    r"\b(?:first|historic|biggest|worst|deadliest|largest|unprecedented|landmark)\b"
)
_KEY_WORDS = 5
_MIN_BEST_WEIGHT = 0.01


def prominence(
    candidates: Sequence[Candidate],
    words: Mapping[str, Word],
    bursts: TermBursts,
    keywords: Keywords,
) -> Prominence:
    def clauses(test: Callable[[MainClause], object]) -> float:
        found = (c for c in candidates if (clause := main_clause(c.text)) and test(clause))
        return math.log1p(sum(candidate.weight for candidate in found))

    def key_words(measure: Callable[[Word], float]) -> float:
        return sum(heapq.nlargest(_KEY_WORDS, map(measure, words.values())))

    return Prominence(
        deeds=clauses(lambda clause: is_deed(clause.verb)),
        topic_as_subject=clauses(lambda clause: keywords.named_in(clause.subject)),
        remarks=clauses(lambda clause: clause.reports_speech),
        superlatives=math.log1p(sum(c.weight for c in candidates if _SUPERLATIVE.search(c.text))),
        like_reports=math.log1p(
            key_words(lambda w: math.expm1(w.mentions) * (1 - w.commonness) ** 2) / _KEY_WORDS
        ),
        agreement=key_words(lambda word: word.in_mentions**2 * (1 - word.commonness)),
        # An event that mattered leaves its words in the coverage that follows.
        lasting_words=math.log1p(3 * math.fsum(map(_lasting, words.values()))),
        burst=max(score_burst(candidate.text, bursts.event) for candidate in candidates),
        log_best_weight=math.log(max(_MIN_BEST_WEIGHT, candidates[0].weight)),
    )


def _lasting(word: Word) -> float:
    return max(0, word.in_months_after**2 - word.in_month_before**2) * word.in_candidates**2
