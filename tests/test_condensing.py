"""What may be cut from a sentence or joined to it, and the function that decides."""

from datetime import date

import pytest
from conftest import article
from hypothesis import given
from hypothesis import strategies as st

from ntscot.corpus.analysis import analyze_corpus
from ntscot.domain.articles import as_corpus
from ntscot.domain.causes import stated_cause
from ntscot.domain.condensing import condensations, is_safe_condensation, with_full_names
from ntscot.domain.english.clauses import main_clause

DAY = date(2025, 3, 3)


def shortest(source):
    return min(condensations(source, DAY), key=len)


def sources(text):
    (report,) = analyze_corpus(as_corpus([article(text, title="Pit")]), "pit", []).reports.values()
    return report.sentences


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("Orvale, a family firm, closed its pit in Tarn.", "Orvale closed its pit in Tarn."),
        ("Ann Reed, 54, sold the Tarn pit ($2m).", "Ann Reed sold the Tarn pit."),
        ("Orvale closed its pit in Tarn, ending an era.", "Orvale closed its pit in Tarn."),
        ("The veteran mining boss Ann Reed sold the pit.", "Ann Reed sold the pit."),
        ("The mayor, Ann Reed, 54, sold the pit.", "The mayor, Ann Reed, sold the pit."),
        ("A jury convicted Ann Reed, 54, of fraud.", "A jury convicted Ann Reed of fraud."),
        (
            "Orvale hired Ann Reed, a nurse and poet who lives in Tarn.",
            "Orvale hired Ann Reed, a nurse and poet.",
        ),
        ("Ann Reed, 54, from Tarn, sold the pit.", "Ann Reed, from Tarn, sold the pit."),
        ("Two days after a strike, Orvale closed its Tarn pit.", "Orvale closed its Tarn pit."),
        ("Orvale closed its Tarn pit three days after a strike.", "Orvale closed its Tarn pit."),
        ("Orvale closed its Tarn pit in a bid to save money.", "Orvale closed its Tarn pit."),
        ("Orvale closed its Tarn pit, which opened in 1920.", "Orvale closed its Tarn pit."),
        (
            "Orvale hid the cracks in its pit, putting the miners at risk, a lawyer said.",
            "Orvale hid the cracks in its pit, a lawyer said.",
        ),
    ],
)
def test_detachable_parts_can_be_cut(source, expected):
    assert shortest(source) == expected


@pytest.mark.parametrize(
    "tail", [" in a case that has gripped the town", ", in one of the biggest trials in years"]
)
def test_a_comment_on_the_occasion_can_be_cut(tail):
    assert (
        shortest(f"A jury convicted Ann Reed of fraud{tail}.")
        == "A jury convicted Ann Reed of fraud."
    )


@pytest.mark.parametrize(
    "source",
    [
        "Orvale hid the cracks in its pit, according to a miner.",
        "Orvale hid the cracks in its pit after a survey according to a miner.",
        "Orvale hid the cracks in its pit after a survey, a charge it denies.",
        "Ann Reed has lost all confidence in one of the most senior judges.",
        "Ann Reed was cleared of all charges in a case that is separate from her trial.",
        "Orvale did not close its Tarn pit after the flood.",
        "Orvale will close its Tarn pit after the election.",
        "Orvale agreed to close its Tarn pit after the election.",
        "Ann Reed denied taking any bribes after the election.",
        "Ann Reed became the first mayor to visit Tarn after the flood.",
        "Orvale named its new Tarn pit after a former mayor.",
        "Police said a Tarn man arrested after the riot had died.",
        "Police accused the Tarn man held after the riot of murder.",
        "Ann Reed described the pit boss as a man obsessed with gold.",
        "Police in the town of Tarn arrested and charged the pit boss.",
        "Police arrested the Tarn pit boss and released him without charge.",
        "Orvale recalled 400 trucks built after the firm reopened its plant.",
        "Tarn council outlawed alcohol sales after 10pm.",
        "Ann Reed signed a law prohibiting sales after a final warning.",
        "The state classified the Orvale pump as the highest rated risk device.",
        "Orvale shut one pit, sold a mill and opened a shop.",
        "In a video, Ann Reed shot the owner of the pit.",
        "Ann Reed, who runs Orvale, said the company would close.",
        "Ann Reed, who denies the charges, appeared in a Tarn court.",
        "The board suspended Ann Reed, while she is investigated for fraud.",
        "Divers searched the Tarn pit, where a lift fell on 3 March 2025.",
        "Orvale closed its pit in Tarn, with the union disputing that.",
        "Orvale sold its pit in Tarn (subject to a vote).",
        "Orvale sold its pit in Tarn, assuming the vote passes.",
        "Orvale will close its pit in Tarn, barring a late deal.",
        "A guard shot a miner in Tarn, acting in self-defence.",
        "Orvale took bribes in Tarn, as prosecutors see it.",
        "The council passed the pit levy, which the mayor vetoed.",
        "After Orvale closed its pit in Tarn, protesting miners blocked roads.",
        "Orvale fired the miners in Tarn, drilling crews and clerks.",
        "Ann Reed, the mayor and two miners, were hurt at the pit.",
        'Ann Reed called it "a sad day for Tarn, ending an era".',
    ],
)
def test_no_cut_drops_a_qualifier_or_breaks_a_clause(source):
    assert list(condensations(source, DAY)) == [source]


@pytest.mark.parametrize(
    ("base", "donor", "cause"),
    [
        (
            "Orvale closed its Tarn pit.",
            "Orvale closed the pit because of a flood.",
            "because of a flood",
        ),
        ("Orvale closed its Tarn pit.", "Orvale sold the Tarn pit because of a flood.", None),
        ("Orvale closed its Tarn pit.", "Brack closed its Tarn pit because of a flood.", None),
        ("Orvale closed its Tarn pit.", "Orvale closed its Tarn office because of a flood.", None),
        (
            "Orvale closed its Tarn pit.",
            "Orvale allegedly closed the pit because of a flood.",
            None,
        ),
        (
            "Orvale closed its Tarn pit.",
            "Orvale closed the pit because of a flood, Reed said.",
            None,
        ),
        ("The deputy mayor resigned.", "The mayor resigned after a bribery scandal.", None),
        ("Orvale never closed its pit.", "Orvale closed the pit because of a flood.", None),
        ("Ann Reed has resigned.", "Mayor Ann Reed resigned after a scandal.", "after a scandal"),
        ("Ann Reed resigned.", "Ann Reed resigned two days after a scandal.", None),
        ("Reed's lawyer resigned.", "The lawyer resigned after a scandal.", None),
        ("Reed resigned, aides said.", "Reed resigned after a scandal.", None),
        ("Police arrested a man in Tarn.", "Police arrested a man after a stabbing.", None),
        ("Orvale was sued.", "Orvale sued after a flood.", None),
    ],
)
def test_a_cause_is_joined_only_to_the_event_it_was_stated_of(base, donor, cause):
    assert stated_cause(base, donor) == cause


@pytest.mark.parametrize(
    ("sentence", "subject", "verb", "aspect"),
    [
        ("The troubled pit has been sold.", "The troubled pit", "sold", "perfect"),
        ("A man hurt in the pit has died.", "A man hurt in the pit", "died", "perfect"),
        ("The man who ran the pit resigned.", "The man who ran the pit", "resigned", "past"),
        ("After the pit closed, miners marched.", "miners", "marched", "past"),
        ("Orvale was expected to shut the pit.", "Orvale", "expected", "planned"),
        ("Orvale will shut the pit, Reed said.", "Orvale", "shut", "planned"),
        ("The pit was quiet.", "The pit", "quiet", "state"),
        ("A miner carries a lamp.", "A miner", "carries", "present"),
    ],
)
def test_finds_the_main_clause(sentence, subject, verb, aspect):
    clause = main_clause(sentence)
    assert (clause.subject, clause.verb, clause.aspect) == (subject, verb, aspect)


SOURCE = "Orvale, a family firm, allegedly hid cracks in its pit on Monday, a miner said."


@pytest.mark.parametrize(
    ("text", "is_safe"),
    [
        ("Orvale, a family firm, allegedly hid cracks in its pit, a miner said.", True),
        ("Orvale allegedly hid cracks in its pit, a miner said.", True),
        ("Orvale allegedly hid cracks in its pit.", False),
        ("Orvale hid cracks in its pit, a miner said.", False),
        ("Orvale allegedly hid big cracks in its pit, a miner said.", False),
        ("A miner allegedly hid cracks in its pit, Orvale said.", False),
        ("Orvale allegedly hid cracks in its pit because of greed, a miner said.", False),
        (SOURCE, False),
    ],
)
def test_only_a_safe_condensation_passes(text, is_safe):
    assert is_safe_condensation(text, sources(SOURCE), DAY) == is_safe


def test_a_name_or_a_cause_passes_only_with_the_sentence_that_gives_it():
    naming, event, cause = sources(
        "The pit is run by Ann Reed. Ms Reed resigned on Monday. "
        "Ms Reed resigned on Monday because of a flood."
    )
    assert is_safe_condensation("Ann Reed resigned.", [event, naming], DAY)
    assert not is_safe_condensation("Ann Reed resigned.", [event], DAY)
    assert is_safe_condensation("Ms Reed resigned because of a flood.", [event, cause], DAY)
    assert not is_safe_condensation("Ms Reed resigned because of a flood.", [event, naming], DAY)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Orvale hired Chairman Ann Reed. Reed shut the pit.", "Ann Reed shut the pit."),
        ("Orvale hired Ann Reed. Dr Reed shut the pit.", "Dr Ann Reed shut the pit."),
        ("Orvale hired Ann Reed and Tom Reed. Reed shut the pit.", None),
        ("Orvale hired Ann Reed and her husband. Reed shut the pit.", None),
        ("Miners met Ann Reed of Reed Mining. Reed shut the pit.", None),
        ("Miners left Northern Ireland. Ireland shut the pit.", None),
        ("Orvale hired Ann B. Reed. Ann B. Reed shut the pit.", None),
    ],
)
def test_a_surname_is_given_in_full_only_where_it_is_certain(text, expected):
    last = sources(text)[-1]
    assert with_full_names(last.raw, last, frozenset()).text == (expected or last.raw)


@given(
    opening=st.sampled_from(["", "After a strike, ", "If the vote fails, ", "Amid anger, "]),
    subject=st.sampled_from(["Orvale", "Orvale, a family firm,", "Ann Reed, who runs a mill,"]),
    verb=st.sampled_from(["shut", "did not shut", "allegedly shut", "may shut", "never shut"]),
    tails=st.lists(
        st.sampled_from(
            [" after a flood", ", sparking a row", " unless it rains", ", but not the mill"]
        ),
        unique=True,
        max_size=2,
    ),
    closing=st.sampled_from(["", ", police said", ", according to a miner", ", a court heard"]),
)
def test_no_condensation_loses_a_limit_or_gains_a_word(opening, subject, verb, tails, closing):
    source = f"{opening}{subject} {verb} the old Tarn pit{''.join(tails)}{closing}."
    limits = ["If the vote fails", "unless it rains", "but not the mill"]
    for version in condensations(source, DAY):
        assert f"{verb} the old Tarn pit" in version
        assert version.endswith(f"{closing}.")
        assert all(limit in version for limit in limits if limit in source)
        remaining = iter(source.replace(",", "").rstrip(".").split())
        assert all(word in remaining for word in version.replace(",", "").rstrip(".").split())


@given(st.lists(st.sampled_from([*SOURCE.split(), ",", "(", ")", "“", "”", "—", "after", "who"])))
def test_any_jumble_of_words_is_its_own_first_version(words):
    assert next(iter(condensations(" ".join(words), DAY))) == " ".join(words)
