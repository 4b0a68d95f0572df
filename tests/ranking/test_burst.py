from datetime import date, timedelta

from conftest import article
from hypothesis import given
from hypothesis import strategies as st

from ntscot.corpus.analysis import analyze_corpus
from ntscot.domain.articles import as_corpus
from ntscot.domain.english.words import content_words
from ntscot.domain.ranking.burst import BurstIndex, score_burst

DAY = date(2025, 3, 20)


@given(st.integers(3, 8), st.integers(3, 10))
def test_new_shared_term_outscores_routine_and_single_terms(flood_count, routine_day_count):
    routine = [
        article(f"Orvale shipped copper in batch {n}.", DAY - timedelta(n))
        for n in range(routine_day_count)
    ]
    floods = [
        article(f"A flood hit Orvale gallery {n}.", DAY) for n in range(100, 100 + flood_count)
    ]
    single = article("Orvale hired a chef.", DAY)
    corpus = analyze_corpus(as_corpus([*routine, *floods, single]), "Orvale", ["Orvale"])
    bursts = BurstIndex(corpus).find_bursts(DAY, content_words("flood copper chef")).event
    assert score_burst("flood", bursts) > max(score_burst(w, bursts) for w in ("copper", "chef"))
