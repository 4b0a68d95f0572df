import re

from hypothesis import given
from hypothesis import strategies as st

from ntscot.domain.english.searching import any_word, folded
from ntscot.domain.keywords import Term

FORMS = ["US", "U.S", "oil", "floods", "Syria", "Ann Reed", "Çelik", "İzmir", "al-Amin", "H1N1"]
PIECES = [*FORMS, *"u.s. flooding Syrian CELIK izmir ızmir Reed oils Ánn é".split(), " ", " ", "-"]


@given(st.sampled_from(FORMS), st.lists(st.sampled_from(PIECES), max_size=12).map(" ".join))
def test_searching_at_the_clues_finds_what_searching_everywhere_does(form, text):
    search = Term((form,), surname="Reed")._any
    assert [m.span() for m in search.finditer(text)] == [
        m.span() for m in search.pattern.finditer(text)
    ]


@given(st.text())
def test_folding_keeps_every_position(text):
    assert len(folded(text)) == len(text)


@given(st.lists(st.text("abc", min_size=1, max_size=3), min_size=1), st.text("abc", max_size=3))
def test_a_grouped_word_list_matches_its_words_and_no_others(words, word):
    assert bool(re.fullmatch(any_word(words), word)) == (word in words)
