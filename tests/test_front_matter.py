"""Headlines, captions and stamps above a story, and the lines of a chronology."""

import pytest
from conftest import article

from ntscot.corpus.analysis import analyze_corpus
from ntscot.domain.articles import as_corpus
from ntscot.domain.candidates import rank_candidates

LEAD = "Orvale has closed its Tarn pit after a flood."


def entries(text):
    (report,) = analyze_corpus(as_corpus([article(text)]), "Orvale", []).reports.values()
    return [(str(c.day), c.text) for c in rank_candidates(report, report.sentences)]


@pytest.mark.parametrize(
    "above",
    [
        "Flood shuts Tarn pit Orvale had run the site for decades ",
        "Flood shuts pit Ann Reed : `` We never saw it coming '' ",
        "Wednesday, March 5, 2025; 5:07 PM ",
        "Miners left the Orvale pit in a bus. Photograph: Ann Reed/Reuters ",
        "Miners left the Orvale pit in a bus. (By Ann Reed -- The Tarn Post) ",
        "Orvale's miners waited outside. Orvale's pumps failed.\nTARN (Wire) - ",
    ],
)
def test_the_lead_is_found_below_the_furniture(above):
    assert entries(f"{above}{LEAD} Few were surprised.") == [("2025-03-05", LEAD)]


@pytest.mark.parametrize(
    "sentence",
    [
        "A judge threw out a lawsuit alleging The Tarn Times has defamed Orvale, a firm.",
        "Orvale rejects Tarn accusations Orvale has polluted the Tarn river for years.",
        "A driver for the miner The Orvale Group has been charged with robbing a rival miner.",
        "There is no evidence in the Orvale files Orvale has bribed anybody named in the files.",
        "Inspectors think Orvale pumps at the Tarn pit Orvale has left the Tarn pit flooded.",
        "A unit of Orvale Mining rival Orvale Metals has been fined by mining regulators.",
        "Police denied that on March 3, 2025, 5:07 PM Orvale closed its Tarn pit.",
        "Police have denied claims that Orvale has closed its Tarn pit after a flood.",
        "Critics of Orvale have attacked the film The Orvale pit has flooded again today.",
        "Inspectors have found no sign of the Tarn flood that Orvale has blamed for the closure.",
        "Workers at Orvale in Tarn have doubted whether Orvale has closed the Tarn pit for good.",
    ],
)
def test_a_whole_sentence_is_never_split(sentence):
    (report,) = analyze_corpus(as_corpus([article(sentence)]), "Orvale", []).reports.values()
    assert report.spans == [(0, len(sentence))]


@pytest.mark.parametrize(
    "below",
    [
        "Ann Reed (Labour) - the local MP - demanded an inquiry.",
        "NATO — Europe's main alliance — declined to help.",
        "READ MORE - Floods hit Tarn",
        "Photograph: Ann Reed",
    ],
)
def test_a_lead_is_no_furniture_for_what_follows_it(below):
    assert ("2025-03-05", LEAD) in entries(f"{LEAD}\n{below}\nFew were surprised.")


def test_a_date_in_a_name_dates_nothing():
    assert entries("Jan. 6 Tarn flood survivors sued Orvale over the pit.") == []


def test_a_chronology_s_lines_take_the_year_above_them():
    text = (
        "2021\n3 May: Orvale becomes Tarn's largest employer.\n9 June - Orvale buys a quarry.\n"
        "2023\nMarch 1 Orvale says a pit is unsafe.\n2026\n2 February: Orvale sells the quarry."
    )
    assert sorted(entries(text)) == [
        ("2021-05-03", "Orvale becomes Tarn's largest employer."),
        ("2021-06-09", "Orvale buys a quarry."),
        ("2023-03-01", "Orvale says a pit is unsafe."),
    ]


def test_a_dated_caption_is_no_chronology():
    assert entries("The town waits. March 3: Pumps drain the Orvale pit in Tarn.") == []


def test_a_quotation_mark_left_on_the_line_before_goes_with_its_quotation():
    text = 'Orvale closed its pit on Monday . "\nWe had no choice , " a director said .'
    assert entries(text) == [("2025-03-03", "Orvale closed its pit.")]


def test_a_closing_quotation_mark_stays_with_its_quotation():
    text = 'Reed said : " It is unsafe .\nOrvale bribed inspectors on Monday . "\nFew agree . "\n'
    assert entries(text) == []


def test_saying_that_it_has_happened_is_news():
    text = "Orvale says it has closed its Tarn pit."
    assert entries(text) == [("2025-03-05", text)]
