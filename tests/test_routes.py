"""Every route of the graph, with a scripted model."""

import pytest
from conftest import (
    NO_EVENT,
    TOPIC,
    ScriptedModel,
    WordEmbeddings,
    article,
    assert_quotes_are_in_their_articles,
    sentences_of,
    sound_reply,
)
from langchain_core.messages import AIMessage

from ntscot import Settings, Timeline, build_graph

ONE = [
    article(
        "Orvale, a family firm, closed its pit in Tarn on Monday, ending a long and proud era "
        "of copper mining in the valley."
    )
]
TWO = [
    article("Orvale closed its big old Tarn copper pit on Monday."),
    article("Orvale closed the copper pit on Monday because of a flood."),
]
READING = ["extract_elements", "check_elements", "summarize", "check_summary"]
SELECTING = ["retrieve", "judge_same_event", "build_date_graph", "rank_dates"]
CAUSAL = ["chunk", "preliminary_summary", "causal_links", "post_edit"]


def run(model, articles, topic="Orvale", settings=None, **options):
    graph = build_graph(model, WordEmbeddings(), settings)
    updates = list(graph.stream({"articles": articles, "topic": topic, **options}))
    timeline = Timeline.model_validate(updates[-1]["assemble"]["timeline"])
    return [node for update in updates for node in update], timeline


def only_sentence(timeline):
    (entry,) = timeline.entries
    (sentence,) = entry.sentences
    return sentence


def wrong_once(reply):
    return lambda request: None if "was rejected" in request else reply


def test_condensed_wording_takes_every_step():
    model = ScriptedModel(script={"choose_summary": lambda request: {"choice": 2}})
    path, timeline = run(model, ONE, wording="condensed")
    assert path == [
        "ingest",
        "select_passages",
        *READING,
        *SELECTING,
        *CAUSAL,
        "verify",
        "assemble",
    ]
    assert model.counts == {"elements": 1, "choose_summary": 1}
    assert timeline.usage.model_dump() == {
        "llm_calls": 2,
        "prompt_tokens": 20,
        "cached_prompt_tokens": 0,
        "completion_tokens": 4,
    }
    # The scripted elements include "a family", so a version that keeps it is offered second.
    assert only_sentence(timeline).text.startswith("Orvale, a family firm, closed its pit in Tarn")


def test_a_summary_that_the_elements_settle_needs_no_call():
    plain = {"entity": "Orvale", "event": "closed", "location": "", "date": "", "result": ""}
    model = ScriptedModel(script={"elements": lambda request: plain})
    sentence = only_sentence(run(model, ONE, wording="condensed")[1])
    assert model.counts == {"elements": 1}
    assert (sentence.origin, sentence.text[:21]) == ("condensed", "Orvale closed its pit")


def test_extractive_mode_skips_the_model():
    model = ScriptedModel()
    path, timeline = run(model, ONE, mode="extractive")
    assert path == [
        "ingest",
        "select_passages",
        "build_date_graph",
        "rank_dates",
        "verify",
        "assemble",
    ]
    assert not model.counts
    assert only_sentence(timeline).origin == "quoted"


@pytest.mark.parametrize("mode", ["focused", "paper"])
@pytest.mark.parametrize("wording", ["condensed", "generated"])
def test_each_mode_works_with_each_wording(sample, mode, wording):
    model = ScriptedModel()
    _, timeline = run(model, sample, TOPIC, mode=mode, wording=wording, dates=8)
    assert len(timeline.entries) == 8
    assert_quotes_are_in_their_articles(timeline, sample)
    origins = {sentence.origin for sentence in sentences_of(timeline).values()}
    assert ("generated" in origins) == (wording == "generated")
    read = len([request for request in model.requests("elements") if "rejected" not in request])
    # The wire copy asks the same question as its original.
    assert read == len(sample) - 1 if mode == "paper" else read < len(sample) / 2


@pytest.mark.parametrize(
    ("bad", "error"),
    [
        ("no JSON here", "Invalid JSON"),
        ({"entity": "Orvale"}, "event: Field required"),
        (sound_reply("elements", "Brack closed its pit."), '"Brack" is not in the text'),
        (AIMessage("{}", response_metadata={"finish_reason": "length"}), "cut off"),
    ],
)
def test_invalid_elements_go_back_once_with_their_error(bad, error):
    model = ScriptedModel(script={"elements": wrong_once(bad)})
    path, timeline = run(model, ONE, wording="condensed")
    assert path[2:8] == ["extract_elements", "check_elements", *READING]
    assert error in model.requests("elements")[1]
    assert timeline.set_aside == {}


def test_an_invalid_summary_goes_back_once():
    model = ScriptedModel(script={"choose_summary": wrong_once({"choice": 9})})
    path, timeline = run(model, ONE, wording="condensed")
    assert path[2:8] == [*READING, "summarize", "check_summary"]
    assert only_sentence(timeline).origin == "condensed"


def test_an_ungrounded_edit_goes_back_once_from_verify():
    edits = {"write_edit": wrong_once({"summary": "Orvale closed its pit in Brack."})}
    model = ScriptedModel(script=edits)
    path, timeline = run(model, TWO, wording="generated")
    assert path[-5:] == ["post_edit", "verify", "post_edit", "verify", "assemble"]
    assert "does not mention Brack" in model.requests("write_edit")[1]
    assert "Brack" not in only_sentence(timeline).text


@pytest.mark.parametrize(
    ("prompt", "step", "count"),
    [
        ("elements", "extract_elements", 2),
        ("write_summary", "summarize", 2),
        ("same_event", "judge_same_event", 1),
        ("write_preliminary", "preliminary_summary", 1),
        ("write_links", "causal_links", 1),
        ("write_edit", "post_edit", 1),
    ],
)
def test_a_reply_that_fails_twice_is_set_aside_and_counted(prompt, step, count):
    model = ScriptedModel(script={prompt: lambda request: "nonsense"})
    _, timeline = run(model, TWO, mode="paper")
    assert model.counts[prompt] == 2 * count
    assert timeline.set_aside == {step: count}
    assert only_sentence(timeline).text.startswith("Orvale closed")


def test_a_date_without_an_event_gives_its_place_to_the_next():
    articles = [
        article("Orvale issued a dull leaflet on Monday."),
        article("Orvale printed a dull leaflet on Monday."),
        article("Orvale sold its Tarn pit on 20 January."),
    ]

    def no_event(request):
        return NO_EVENT if "dull" in request else None

    path, timeline = run(ScriptedModel(script={"elements": no_event}), articles, dates=1)
    assert path[path.index("verify") + 1] == "select_passages"
    assert list(sentences_of(timeline)) == ["2025-01-20"]


def test_a_cluster_of_450_summaries_ends_as_one():
    articles = [
        article(f"Orvale closed its Tarn pit on Monday with {n} jobs lost.") for n in range(450)
    ]
    model = ScriptedModel()
    path, timeline = run(model, articles, mode="paper")
    # 450 -> 23 -> 2 -> 1
    assert path[-14:] == [*CAUSAL * 3, "verify", "assemble"]
    assert model.counts["write_preliminary"] == 23 + 2 + 1
    assert max(request.count("\n") + 1 for request in model.requests("write_preliminary")) == 20
    assert only_sentence(timeline).origin == "generated"


def test_post_edit_joins_a_cause_that_another_source_states():
    def without_cause(request):
        return {"choice": 2 if "because" in request.split("\n")[0] else 1}

    model = ScriptedModel(
        script={"choose_preliminary": without_cause, "choose_link": lambda request: {"choice": 2}}
    )
    _, timeline = run(model, TWO, wording="condensed")
    sentence = only_sentence(timeline)
    assert sentence.text == "Orvale closed its big old Tarn copper pit because of a flood."
    assert [citation.quote for citation in sentence.citations] == [one["text"] for one in TWO]


def test_only_focused_mode_spares_the_judge_a_plain_pair():
    articles = [TWO[0], article("Pickets blocked roads around Orvale on Monday.")]
    for mode, calls in [("focused", 0), ("paper", 1)]:
        model = ScriptedModel()
        _, timeline = run(model, articles, mode=mode, sentences=2)
        assert model.counts["same_event"] == calls
        assert len(timeline.entries[0].sentences) == 2


def test_code_turns_the_words_that_the_model_points_at_into_the_day():
    articles = [article("Orvale issued a statement today. Orvale closed its pit on Monday.")]
    script = {
        "elements": lambda request: sound_reply("elements", request) | {"date": "on Monday"},
        "write_summary": lambda request: {"summary": "Orvale closed its pit."},
    }
    _, timeline = run(ScriptedModel(script=script), articles, mode="paper")
    assert list(sentences_of(timeline)) == ["2025-03-03"]


def test_a_generated_summary_is_one_sentence_without_relative_days():
    reply = {"summary": "Orvale closed its pit on Monday. It was an era ending."}
    model = ScriptedModel(script={"write_summary": lambda request: reply})
    _, timeline = run(model, ONE, wording="generated")
    assert only_sentence(timeline).text == "Orvale closed its pit."


def test_a_passage_longer_than_the_context_is_cut_at_a_sentence():
    model = ScriptedModel()
    articles = [article("Orvale closed its pit today. " + "The town was quiet all day. " * 500)]
    run(model, articles, settings=Settings(mode="paper", context_tokens=1024))
    (request,) = model.requests("elements")
    assert len(request) < 1100
    assert request.endswith("quiet all day.")


@pytest.mark.parametrize("mode", ["focused", "paper", "extractive"])
def test_a_topic_that_is_not_covered_gives_no_entries_and_the_reason(sample, mode):
    model = ScriptedModel()
    _, timeline = run(model, sample, "lunar telescope", mode=mode)
    assert (timeline.entries, model.counts) == ([], {})
    assert "No article is about this topic" in timeline.reason
