from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ntscot.domain.language import MAX_FOREIGN_EVENT_AGE_DAYS, READABLE_LANGUAGES
from ntscot.temporal.multilingual import find_recent_days

WEDNESDAY = date(2025, 3, 5)


@pytest.mark.parametrize(
    ("language", "text", "expected_days"),
    [
        ("es", "La mina cerró el lunes y hoy sigue cerrada.", [3, 5]),
        ("es", "Cerró el 4 de marzo de 2019.", []),
        ("fr", "La mine a fermé hier, pas avant-hier.", [4]),
        ("de", "Die Grube schloss am 3. März, hier am Dienstagabend.", [3, 4]),
        ("it", "La miniera ha chiuso martedì.", [4]),
        ("pt", "A mina fechou na segunda-feira e reabre na sexta-feira.", [3]),
    ],
)
def test_recent_days_are_resolved(language, text, expected_days):
    assert [one.date.day for one in find_recent_days(text, WEDNESDAY, language)] == expected_days


@given(
    st.lists(st.sampled_from("ayer hier ieri lunes Montag 3 de marzo März 2025 , .".split())),
    st.dates(),
    st.sampled_from(sorted(READABLE_LANGUAGES)),
)
def test_mentions_are_exact_spans_of_recent_days(words, published, language):
    text = " ".join(words)
    for mention in find_recent_days(text, published, language):
        assert text[mention.start : mention.end] == mention.text
        assert 0 <= (published - mention.date).days <= MAX_FOREIGN_EVENT_AGE_DAYS
