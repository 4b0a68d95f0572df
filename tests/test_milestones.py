"""The model's say in which days are read."""

from datetime import date

import pytest
from conftest import ScriptedModel, article, sentences_of
from hypothesis import given
from hypothesis import strategies as st
from model_server import ModelServer
from test_entries import why, with_model
from test_routes import run
from test_server_model import summarize

from ntscot.domain.milestones import Verdicts, worth_weighing
from ntscot.domain.state import DateScore, Lead, Option
from ntscot.models.odds import odds_of_yes

EVENTS = [
    article("Orvale renamed its Tarn office on Monday.", "2025-01-08"),
    article("Orvale merged with Brack Holdings on Monday.", "2025-06-04"),
]


def leads(*scores):
    days = (date.fromordinal(n + 1) for n in range(len(scores)))
    return [
        Lead(
            score=DateScore(day=day, saliency=score, prominence=score, score=score),
            options=[Option(text=str(day), merit=0, readings=[])],
        )
        for day, score in zip(days, scores, strict=True)
    ]


def favouring(word):
    return {"milestone": lambda request: {"milestone": "yes" if word in request else "no"}}


@pytest.mark.parametrize(("word", "day"), [("renamed", "2025-01-06"), ("merged", "2025-06-02")])
def test_only_the_day_that_the_model_prefers_is_read(word, day):
    model = ScriptedModel(script=favouring(word))
    path, timeline = run(model, EVENTS, dates=1, spare_days=1)
    assert path[1:4] == ["select_passages", "weigh_events", "extract_elements"]
    assert list(sentences_of(timeline)) == [day]
    assert (model.counts["milestone"], model.counts["elements"]) == (2, 1)


@pytest.mark.parametrize("options", [{"dates": 2, "spare_days": 1}, {"dates": 1}])
def test_nothing_is_weighed_where_there_is_no_choice(options):
    model = ScriptedModel()
    assert run(model, EVENTS, **options)[1].entries
    assert not model.counts["milestone"]


RIVALS = [
    *EVENTS,
    article("Orvale hired a new Tarn manager on Monday.", "2025-01-08"),
    article("Orvale bought a quarry in Brack on Monday.", "2025-06-04"),
]


@pytest.mark.parametrize("doubted", ["renamed", "hired"])
def test_an_event_that_the_model_doubts_gives_way_to_another_of_its_day(doubted):
    script = {"milestone": lambda request: {"milestone": "no"} if doubted in request else None}
    model = ScriptedModel(script=script)
    found = sentences_of(run(model, RIVALS, dates=2, wording="condensed")[1])
    assert list(found) == ["2025-01-06", "2025-06-02"]
    assert doubted not in found["2025-01-06"].text
    assert not any(doubted in request for request in model.requests("elements"))


def test_why_shows_the_model_s_odds():
    with_model(RIVALS, favouring("Brack"), dates=2, wording="condensed", run_id="r")
    shown = why("r", "2025-01-06")[1]
    assert "-1.0 Orvale renamed its Tarn office." in shown
    assert "-1.0 Orvale hired a new Tarn manager." in shown


def test_without_a_valid_answer_the_ranking_stands():
    _, timeline = run(
        ScriptedModel(script={"milestone": lambda request: "?"}), EVENTS, dates=1, spare_days=1
    )
    _, unaided = run(ScriptedModel(), EVENTS, dates=1, spare_days=1, mode="extractive")
    assert list(sentences_of(timeline)) == list(sentences_of(unaided))
    assert timeline.set_aside == {"weigh_events": 2}


@pytest.mark.parametrize(("word", "day"), [("renamed", "2025-01-06"), ("merged", "2025-06-02")])
def test_a_server_s_log_probabilities_tell_one_yes_from_another(word, day):
    with ModelServer(odds_of_yes=lambda request: 3 if word in request else 1) as server:
        assert list(sentences_of(summarize(EVENTS, server, "Orvale", dates=1, spare_days=1))) == [
            day
        ]


def test_a_server_that_refuses_log_probabilities_is_asked_without():
    def refuse(number, body):
        return (400, "logprobs is not supported") if "logprobs" in body else None

    with ModelServer(refuse) as server:
        timeline = summarize(EVENTS, server, "Orvale", dates=1, spare_days=1, concurrency=1)
    assert (len(timeline.entries), timeline.set_aside) == (1, {})
    assert sum("logprobs" in body for body in server.bodies) == 1


@pytest.mark.parametrize(
    ("top", "odds"),
    [
        ({"yes": -0.5, "no": -2.5, "Yes": -4}, 2),
        ({'"no': -0.1, "maybe": -7}, -6.9),
        ({"yes": 0, "no": -9999}, 20),
        ({"yes": 0}, None),
    ],
)
def test_odds_come_from_the_token_that_answers(top, odds):
    choices = [{"token": token, "logprob": logprob} for token, logprob in top.items()]
    opening = {"token": '{"', "logprob": 0, "top_logprobs": []}
    tokens = [opening, choices[0] | {"top_logprobs": choices}]
    assert odds_of_yes({"logprobs": {"content": tokens}}) == pytest.approx(odds)


def test_a_day_far_ahead_is_not_worth_weighing():
    assert [lead.score.score for lead in worth_weighing(leads(9, 2, 1.5), 2)] == [2, 1.5]


@given(st.lists(st.integers(-8, 8), min_size=2, max_size=12), st.integers(-9, 9))
def test_only_relative_odds_count(odds, shift):
    listed = leads(*(-n / 7 for n in range(len(odds))))

    def scores(values):
        said = {lead.best.text: value for lead, value in zip(listed, values, strict=True)}
        return {score.day: score.score for score in Verdicts(said).rescored(listed, 0.5)}

    assert scores(odds) == pytest.approx(scores([value + shift for value in odds]))
