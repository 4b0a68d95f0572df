import asyncio
import json
from datetime import date

import pytest
from conftest import (
    SAMPLE,
    THREAD,
    TOPIC,
    ScriptedModel,
    WordEmbeddings,
    article,
    cancelled_at_its_first_call,
    sentences_of,
)
from langgraph.checkpoint.memory import InMemorySaver

import ntscot
from ntscot.domain.state import RunState


def summarize(articles, model=None, **options):
    model = model or ScriptedModel()
    return ntscot.summarize(articles, TOPIC, llm=model, embeddings=WordEmbeddings(), **options)


def test_the_sample_gives_its_reference_dates_and_not_the_cancelled_plan(sample):
    reference = json.loads(SAMPLE.with_suffix(".reference.jsonl").read_text())
    found = sentences_of(ntscot.summarize(sample, TOPIC, mode="extractive"))
    assert set(found) == {day for day, _ in reference}
    assert "alleged" in found["2025-04-10"].text
    longest = sentences_of(ntscot.summarize(sample, TOPIC, mode="extractive", dates=100))
    # The cancelled opening, the two off-topic pieces and the colour piece.
    assert not {"2025-06-02", "2025-03-15", "2025-08-14", "2025-04-02"} & set(longest)


def test_a_development_is_kept_and_a_retelling_is_not():
    articles = [
        article("Police have arrested Orvale boss Tom Reed over fraud.", "2025-03-10"),
        article("Police have arrested Tom Reed, the boss of Orvale.", "2025-03-11"),
        article("Police have released Orvale boss Tom Reed without charge.", "2025-03-12"),
    ]
    found = sentences_of(ntscot.summarize(articles, "Orvale", mode="extractive"))
    assert [sentence.text.split()[2] for sentence in found.values()] == ["arrested", "released"]


def test_the_order_of_the_articles_does_not_matter(sample):
    assert summarize(sample).entries == summarize(sample[::-1]).entries


def test_entries_stay_within_the_days_asked_for(sample):
    timeline = summarize(sample, start="2025-06-01", end=date(2025, 6, 30))
    assert list(sentences_of(timeline)) == ["2025-06-17", "2025-06-19"]


def test_repeating_a_run_asks_nothing(sample):
    model = ScriptedModel()
    first, again = summarize(sample, model), summarize(sample, model)
    assert first.usage.llm_calls > 0
    assert (again.usage.llm_calls, again.entries) == (0, first.entries)


def test_another_model_does_not_get_the_first_one_s_replies(sample):
    first = summarize(sample, ScriptedModel(name="one"))
    assert summarize(sample, ScriptedModel(name="two")).usage == first.usage


def test_malformed_replies_do_not_outlive_their_run(sample):
    broken = True
    model = ScriptedModel(script={"elements": lambda request: "nonsense" if broken else None})
    assert summarize(sample, model).set_aside
    broken = False
    assert not summarize(sample, model).set_aside


def test_a_failing_model_leaves_a_run_that_needs_the_same_objects(sample):
    def fail(request):
        raise ConnectionError("no route")

    with pytest.raises(ntscot.ModelError, match="no route") as failure:
        summarize(sample, ScriptedModel(script={"choose_link": fail}))
    with pytest.raises(ntscot.InputError, match=r"llm=\.\.\."):
        ntscot.resume(failure.value.run_id)
    model = ScriptedModel()
    timeline = ntscot.resume(failure.value.run_id, llm=model, embeddings=WordEmbeddings())
    assert not model.counts["elements"]
    assert timeline.usage.llm_calls == model.counts.total()
    assert timeline.entries == summarize(sample).entries


def test_two_async_runs_do_not_disturb_each_other(sample):
    async def both():
        models = {"llm": ScriptedModel(), "embeddings": WordEmbeddings()}
        runs = (ntscot.asummarize(sample, topic, **models) for topic in (TOPIC, "Corvane"))
        return await asyncio.gather(*runs)

    bridge, firm = asyncio.run(both())
    assert bridge.entries == summarize(sample).entries
    assert "Corvane" in firm.entries[0].sentences[0].text


def test_cancelling_an_async_run_stops_its_calls(sample):
    model = cancelled_at_its_first_call(
        lambda model: ntscot.asummarize(sample, TOPIC, llm=model, concurrency=1)
    )
    assert model.counts["elements"] == 1
    assert ntscot.RunStore().runs()[0].status == "interrupted"


@pytest.mark.parametrize(
    ("articles", "options", "message"),
    [
        ([], {}, "no articles"),
        ([{"text": "Undated."}], {}, "Article 1: published"),
        ([article("A.")], {"dates": 0}, "dates"),
        ([article("A.")], {"lenght": 3}, "lenght"),
        ([article("A.")], {"mode": "fast"}, "mode"),
        ([article("A.")], {"run_id": "../x"}, "run id"),
        ([article("A.")], {"base_url": "http://me:pw@localhost/v1", "model": "m"}, "API_KEY"),
    ],
)
def test_bad_arguments_name_their_cause(articles, options, message):
    with pytest.raises(ntscot.InputError, match=message):
        summarize(articles, **options)


@pytest.mark.parametrize(("version", "advice"), [(99, "Upgrade"), (1, "Move that folder")])
def test_a_store_of_another_format_is_refused(version, advice):
    ntscot.RunStore().database.write(f"PRAGMA user_version = {version}")
    with pytest.raises(ntscot.NtscotError, match=f"format {version}.*{advice}"):
        ntscot.RunStore()


@pytest.fixture
def graph():
    return ntscot.build_graph(ScriptedModel(), WordEmbeddings(), checkpointer=InMemorySaver())


def test_the_graph_takes_a_stored_corpus_and_forgets_options_between_runs(graph, sample):
    request = {"corpus_id": ntscot.RunStore().save_corpus(sample), "topic": TOPIC}
    first = graph.invoke(request | {"dates": 2, "mode": "extractive"}, THREAD)
    second = asyncio.run(graph.ainvoke(request, THREAD))
    assert list(first) == ["timeline"]
    assert len(first["timeline"].entries) == 2
    assert (second["timeline"].mode, len(second["timeline"].entries)) == ("focused", 15)


def test_a_quotation_that_is_not_in_its_article_is_refused(graph, sample):
    request = {"articles": sample, "topic": TOPIC, "mode": "extractive", "dates": 30}
    graph.invoke(request, THREAD, interrupt_before=["verify"])
    drafts = [d.model_dump(mode="json") for d in graph.get_state(THREAD).values["drafts"]]
    drafts[0]["summaries"][0]["citations"][0]["quote"] = "Invented."
    graph.write(THREAD, RunState(drafts=drafts), "rank_dates")
    assert len(graph.invoke(None, THREAD)["timeline"].entries) == len(drafts) - 1
