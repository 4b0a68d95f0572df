"""Whole runs under the default wording, with a scripted model."""

import json

import pytest
from conftest import NO_EVENT, TOPIC, ScriptedModel, article, sentences_of, sound_reply

import ntscot
from ntscot.render import FORMATS

LEAD = "In a blow to the town, Orvale closed its old Tarn copper pit on Monday."


def summarize(articles, elements=None, script=None, topic="Orvale", **options):
    """Run with a model that answers `elements` over its usual response."""

    def respond(request):
        return sound_reply("elements", request) | (elements or {})

    model = ScriptedModel(script={"elements": respond} | (script or {}))
    return ntscot.summarize(articles, topic, llm=model, **options), model


def test_verified_sentence_is_marked_and_has_no_weekday():
    timeline, model = summarize(
        [article(LEAD, "2025-03-04")], {"summary": "Orvale closed its copper pit on Monday."}
    )
    sentence = sentences_of(timeline)["2025-03-03"]
    assert (sentence.text, sentence.origin) == ("Orvale closed its copper pit.", "generated")
    assert (sentence.citations[0].quote, model.counts) == (LEAD, {"elements": 1})


@pytest.mark.parametrize(
    "proposal", ["Orvale closed its pit in Brack.", "The town closed Orvale.", ""]
)
def test_unverified_sentence_falls_back_to_source_without_retry(proposal):
    timeline, model = summarize([article(LEAD)], {"summary": proposal})
    sentence = sentences_of(timeline)["2025-03-03"]
    assert sentence.origin in {"quoted", "condensed"}
    assert sentence.text.endswith("Orvale closed its old Tarn copper pit.")
    assert (model.counts, timeline.set_aside) == ({"elements": 1}, {})


def test_headline_is_cited_from_title_and_dated_by_lead():
    title = "Orvale closes Tarn copper pit and sacks 200 miners"
    articles = [article("Orvale closed the Tarn copper pit on Tuesday.", title=title)]
    proposal = "Orvale closed the Tarn copper pit and sacked 200 miners."
    sentence = sentences_of(summarize(articles, {"summary": proposal})[0])["2025-03-04"]
    assert (sentence.text, sentence.date_inferred) == (proposal, False)
    assert [(one.field, one.quote) for one in sentence.citations] == [
        ("title", title),
        ("text", articles[0]["text"]),
    ]


def test_outdated_preview_gives_way_to_headline():
    title = "Orvale holds first public hearing on Tarn flood"
    text = "Our reporter has the latest on the first public hearing on the Tarn flood."
    proposal = "Orvale will hold its first public hearing on the Tarn flood."
    timeline, _ = summarize([article(text, title=title)], {"summary": proposal})
    assert timeline.entries[0].texts == [title]


def test_headline_does_not_take_date_of_lead_that_looks_back():
    title = "Orvale boss sentenced for theft of Tarn copper"
    text = "Thieves took the Tarn copper from the Orvale boss on 3 February 2020."
    proposal = "The Orvale boss was sentenced for the theft of Tarn copper."
    timeline, _ = summarize([article(text, title=title)], {"summary": proposal})
    assert "sentenced" not in sentences_of(timeline)["2020-02-03"].text


def test_self_contradicting_response_does_not_remove_dated_event():
    timeline, _ = summarize([article(LEAD)], {"kind": "comment"})
    assert sentences_of(timeline)["2025-03-03"].origin in {"quoted", "condensed"}


def test_no_event_tries_next_article_and_then_omits_day():
    articles = [article(LEAD), article("Orvale shut the Tarn pit on Monday, staff said.")]
    script = {"elements": lambda request: None if len(model.requests("elements")) > 1 else NO_EVENT}
    model = ScriptedModel(script=script)
    assert len(ntscot.summarize(articles, "Orvale", llm=model).entries) == 1
    assert model.counts == {"elements": 2}
    timeline, _ = summarize(
        articles, script={"elements": lambda request: NO_EVENT}, depth=2, topic="Tarn"
    )
    assert timeline.entries == []
    assert [str(one.date) for one in timeline.omitted_dates] == ["2025-03-03"]


@pytest.mark.parametrize("mode", ["focused", "extractive"])
def test_date_of_relative_clause_does_not_date_main_clause(mode):
    articles = [article("Divers have found the recorder of the Orvale jet that crashed on Sunday.")]
    timeline, _ = summarize(articles, {"date": "Sunday", "event": "found"}, mode=mode)
    assert {day: one.date_inferred for day, one in sentences_of(timeline).items()} == {
        "2025-03-05": True
    }


@pytest.mark.parametrize("mode", ["focused", "extractive"])
@pytest.mark.parametrize(
    "record",
    [
        article("Orvale has dismissed 300 miners since February 9."),
        article("", title="Orvale strike: List of key events, day 11"),
        article("", title="Opinion: Orvale betrays its miners"),
        article("Orvale's boss was jailed for the murder of a guard on 3 February 2020."),
        article("Orvale will close its Tarn pit on Friday."),
    ],
)
def test_non_event_or_misdated_event_is_not_entry(record, mode):
    assert summarize([record], mode=mode)[0].entries == []


def test_grammar_does_not_veto_day_that_several_articles_report():
    articles = [
        article("They shut the Orvale pit for good on Monday."),
        article("It closed the Orvale pit on Monday."),
    ]
    assert list(sentences_of(summarize(articles, mode="extractive")[0])) == ["2025-03-03"]


@pytest.mark.parametrize("mode", ["focused", "paper", "extractive"])
def test_any_day_with_article_on_topic_can_be_pinned(sample, mode):
    def respond(request):
        return NO_EVENT if "fifty years" in request or "learns to live" in request else None

    run = ntscot.debug(
        sample, TOPIC, mode=mode, dates=3, llm=ScriptedModel(script={"elements": respond})
    )
    run.finish()
    days = {"2025-04-02", "2025-06-13", "2025-06-20"}
    assert set(sentences_of(run.fork(pin=sorted(days)).finish())) == days


@pytest.mark.parametrize(("choice", "is_joined"), [(2, True), (1, False)])
def test_entry_gains_cited_cause_from_other_report(sample, choice, is_joined):
    script = {"choose_link": lambda request: {"choice": choice}}
    timeline, _ = summarize(
        sample, script=script, topic=TOPIC, start="2025-05-20", end="2025-05-20"
    )
    sentence = sentences_of(timeline)["2025-05-20"]
    assert sentence.text.endswith("because the riverbed is too soft.") == is_joined
    assert len({citation.article_id for citation in sentence.citations}) == 1 + is_joined


def test_cause_of_another_event_is_not_offered(sample, entailment):
    entailment += [
        "The council cancelled the pontoon crossing.",
        "The city council cancelled the Ostrel Bridge pontoon crossing.",
    ]
    _, model = summarize(sample, topic=TOPIC, start="2025-05-20", end="2025-05-20")
    assert model.counts == {"elements": 1}


def test_spanish_article_is_read_dated_and_quoted():
    title = "Orvale cierra la mina de cobre de Tarn"
    lead = "La empresa Orvale cerró el lunes la mina de cobre de Tarn por una inundación."
    elements = {"date": "lunes", "summary": "Orvale closed the mine."}
    timeline, model = summarize([article(lead, title=title)], elements)
    sentence = sentences_of(timeline)["2025-03-03"]
    assert (sentence.text, sentence.origin, sentence.date_inferred) == (title, "quoted", False)
    assert "“lunes”" in sentence.dating and lead in model.requests("elements")[0]


def test_reports_count_outlets():
    leads = [
        "Orvale closed its Tarn copper pit on Monday.",
        "Mining firm Orvale closed the copper pit at Tarn on Monday.",
        "The Tarn copper pit was closed by Orvale on Monday, staff said.",
    ]
    for outlets, expected_count in ["AAA", 1], ["ABA", 2], ["ABC", 3]:
        articles = [article(lead, source=name) for lead, name in zip(leads, outlets, strict=True)]
        assert sentences_of(summarize(articles)[0])["2025-03-03"].reports == expected_count


def test_every_format_marks_inferred_date_and_lists_omitted_dates():
    articles = [
        article("Orvale has closed its Tarn pit.", "2025-03-05", title="Orvale shuts Tarn pit"),
        article("Orvale has hired a guard.", "2025-06-05", title="Orvale hires guard"),
    ]
    timeline, _ = summarize(articles, mode="extractive", dates=1)
    (omitted,) = timeline.omitted_dates
    assert omitted.date != timeline.entries[0].date
    assert json.loads(timeline.render("json"))["entries"][0]["sentences"][0]["date_inferred"]
    for name in FORMATS.keys() - {"json"}:
        text = " ".join(timeline.render(name).split())
        assert "date inferred" in text.lower()
        assert (omitted.headline in text) == (name != "csv")
