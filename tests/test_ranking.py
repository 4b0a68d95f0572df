"""The fitted ranking: what it counts, and that its weights are data."""

import json
import math
import subprocess
import sys
from datetime import date, timedelta

import pytest
from conftest import ROOT, article, sentences_of
from hypothesis import given
from hypothesis import strategies as st
from test_evaluation import ARTICLES, extractive, write_topic

import ntscot
from ntscot.corpus.analysis import analyze_corpus
from ntscot.domain.articles import as_corpus
from ntscot.domain.ranking.features import Weights, shipped_weights
from ntscot.domain.ranking.gist import after_telling, worth
from ntscot.domain.ranking.saliency import Tallies

RECALLED = [
    article("Orvale repainted its Tarn office on Monday.", "2025-01-08"),
    article("Orvale merged with Brack Holdings on Monday.", "2025-03-05"),
    article("Tarn is quiet. Orvale has not hired since 3 March.", "2025-03-25"),
    article("Wages are low. Orvale has been in debt since 3 March.", "2025-04-02"),
]


def timeline(articles, **options):
    return sentences_of(ntscot.summarize(articles, "Orvale", mode="extractive", **options))


def test_a_day_s_features_count_independent_articles():
    copy = RECALLED[2] | {"id": "copy", "published": "2025-03-26"}
    corpus = analyze_corpus(as_corpus([*RECALLED, copy]), "Orvale", [])
    found = Tallies(corpus).features(date(2025, 3, 3))
    assert (found.citing, found.days_that_mention) == pytest.approx((math.log(4), math.log(4)))
    assert (found.published, found.citing_on_the_day, found.is_weekend) == (0, 0, False)
    assert found.recalled_weeks_later > 0


def test_a_chronology_speaks_for_the_days_that_it_lists_and_against_the_others():
    lines = " ".join(f"{day} March: Orvale shuts pit {day}." for day in (1, 5, 9, 13, 17))
    others = [article(f"Orvale won order {n} today.", f"2025-03-{n:02}") for n in range(1, 20)]
    tallies = Tallies(
        analyze_corpus(as_corpus([article(lines, "2025-03-30"), *others]), "Orvale", [])
    )
    listed, omitted, beyond = (tallies.features(date(2025, 3, day)) for day in (5, 6, 19))
    assert listed.listed > 0 == listed.unlisted
    assert omitted.unlisted > 0 == omitted.listed
    assert beyond.listed == beyond.unlisted == 0


def test_a_day_that_is_recalled_comes_first_unless_the_weights_say_otherwise():
    assert list(timeline(RECALLED, dates=1)) == ["2025-03-03"]
    weights = shipped_weights().model_dump()
    weights["saliency"]["citing"] = -9
    assert list(timeline(RECALLED, dates=1, weights=weights)) == ["2025-01-06"]


def test_the_sentence_that_the_other_reports_bear_out_is_chosen():
    texts = [
        "Orvale hosted a lunch for Tarn's choir on Monday.",
        "Orvale shut its flooded Tarn pit on Monday.",
        "Miners are angry. They have not worked since Orvale's flooded pit was shut on 3 March.",
    ]
    for order in (texts, texts[::-1]):
        found = timeline([article(text, id=str(n)) for n, text in enumerate(order)], dates=1)
        assert found["2025-03-03"].text == "Orvale shut its flooded Tarn pit."


@given(st.dictionaries(st.sampled_from(["pit", "flood", "shut", "tarn"]), st.floats(0, 1)))
def test_a_sentence_is_never_worth_more_the_second_time(gist):
    text = "The flood shut the pit."
    assert worth(text, after_telling(text, gist), 0.1) <= worth(text, gist, 0.1)


@pytest.mark.parametrize("day", [date.min, date.max])
def test_the_ends_of_the_calendar_can_be_ranked(day):
    assert list(timeline([article("Orvale shut its pit today.", day)])) == [str(day)]


def test_a_topic_s_held_out_weights_do_not_depend_on_its_reference(tmp_path):
    days = [date(2025, 3, 1) + timedelta(3 * n) for n in range(8)]
    news = [
        {"id": str(n), "time": str(day), "text": f"The harbour ferry {verb} today ."}
        for n, (day, verb) in enumerate(zip(days, ["sank", "sailed"] * 4, strict=True))
    ]

    def fitted(last_day):
        for name, day in [("a", days[2]), ("b", days[4]), ("c", last_day)]:
            reference = [[str(d), ["The ferry sank ."]] for d in (days[0], day, days[7])]
            write_topic(tmp_path / "data" / name, [reference], news)
        script = [sys.executable, ROOT / "benchmarks" / "fit_ranking.py", tmp_path / "data"]
        subprocess.run(
            [*script, "--out", tmp_path / "all.json", "--held-out", tmp_path], check=True
        )
        return {p.stem: Weights.model_validate_json(p.read_text()) for p in tmp_path.glob("*.json")}

    before, after = fitted(days[1]), fitted(days[6])
    assert [name for name in sorted(before) if before[name] == after[name]] == ["c"]


def test_eval_takes_each_topic_s_weights_from_a_folder(tmp_path):
    topic = write_topic(tmp_path / "news" / "ferry", articles=ARTICLES)
    assert "Cannot read" in extractive(topic, "--weights", tmp_path).stderr
    (tmp_path / "ferry.json").write_text("{}")
    assert "does not hold ranking weights" in extractive(topic, "--weights", tmp_path).stderr
    (tmp_path / "ferry.json").write_text(shipped_weights().model_dump_json())
    assert json.loads(extractive(topic, "--weights", tmp_path).stdout)["date_f1"] == 1
