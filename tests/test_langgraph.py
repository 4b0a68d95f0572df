"""LangGraph's own tools on our graph, and its traps."""

import asyncio
import json
import logging
from typing import TypedDict

import numpy as np
import pytest
from conftest import (
    THREAD,
    TOPIC,
    ScriptedModel,
    WordEmbeddings,
    article,
    cancelled_at_its_first_call,
    sentences_of,
)
from langchain_core.callbacks import BaseCallbackHandler
from langchain_core.runnables import RunnableLambda
from langchain_core.tools import tool
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.checkpoint.sqlite.aio import AsyncSqliteSaver
from langgraph.graph import START, StateGraph
from langgraph.types import Command
from pydantic import BaseModel, ValidationError

import ntscot
from ntscot.domain.articles import as_corpus

# Five rounds of Causal-CoT: more steps than LangChain's limit of 25.
LONG = {
    "articles": [article(f"Orvale closed its pit today with {n} jobs lost.") for n in range(20)],
    "topic": "Orvale",
    "mode": "paper",
    "chunk_size": 2,
}


class Desk(TypedDict, total=False):
    articles: list
    topic: str
    mode: str
    chunk_size: int
    dates: int
    review: bool
    timeline: ntscot.Timeline


class Counter(BaseCallbackHandler):
    tokens = 0

    def on_llm_end(self, response, **_):
        self.tokens += response.generations[0][0].message.usage_metadata["input_tokens"]


def build(checkpointer=None, model=None, **settings):
    model = model or ScriptedModel()
    return ntscot.build_graph(model, WordEmbeddings(), ntscot.Settings(**settings), checkpointer)


def parent_of(node, state=Desk, **options):
    graph = StateGraph(state, **options).add_node("child", node).add_edge(START, "child")
    return graph.compile(InMemorySaver())


@pytest.fixture
def graph():
    return build(InMemorySaver())


@pytest.fixture
def request_(sample):
    return {"articles": sample, "topic": TOPIC, "dates": 4}


def test_its_schemas_are_small():
    graph = build()
    assert graph.get_input_jsonschema()["required"] == ["topic"]
    assert "readings" not in graph.get_input_jsonschema()["properties"]
    assert list(graph.get_output_jsonschema()["properties"]) == ["timeline"]


def test_every_stream_mode_tells_of_the_run(graph, request_):
    modes = ["values", "updates", "messages", "custom", "checkpoints", "tasks", "debug"]
    chunks = {mode: [] for mode in modes}
    for mode, chunk in graph.stream(request_, THREAD, stream_mode=modes):
        chunks[mode].append(chunk)
    timeline = chunks["values"][-1]["timeline"]
    assert ntscot.Timeline(**chunks["updates"][-1]["assemble"]["timeline"]) == timeline
    assert len(chunks["messages"]) == timeline.usage.llm_calls > 0
    assert "extract_elements" in {about["langgraph_node"] for _, about in chunks["messages"]}
    assert len(chunks["checkpoints"]) == len(list(graph.get_state_history(THREAD)))
    assert len(chunks["tasks"]) == 2 * len(chunks["updates"])
    assert chunks["debug"] and "draft" in {event["event"] for event in chunks["custom"]}


def test_an_edit_to_a_past_checkpoint_holds_and_leaves_the_first_branch(graph, request_):
    """In a subgraph it would be lost, and tasks made by `Send` would be dropped."""
    first = graph.invoke(request_, THREAD)["timeline"]
    history = list(graph.get_state_history(THREAD))
    assert not list(graph.get_subgraphs())
    assert all(len(snapshot.tasks) <= 1 for snapshot in history)
    past = next(one for one in history if one.next == ("retrieve",))
    readings = [reading.model_dump() for reading in past.values["readings"]]
    readings[0]["summary"]["sentence"]["text"] = "The bridge fell."
    branch = graph.update_state(past.config, {"readings": readings})
    sentence = sentences_of(graph.invoke(None, branch)["timeline"])["2025-03-04"]
    assert (sentence.text, sentence.origin) == ("The bridge fell.", "edited")
    assert graph.get_state(history[0].config).values["timeline"] == first
    assert graph.invoke(None, past.config)["timeline"].entries == first.entries


@pytest.mark.parametrize("node", ["ingest", "select_passages", "summarize", "rank_dates"])
def test_a_setting_can_be_updated_at_a_breakpoint(graph, request_, node):
    graph.invoke(request_, THREAD, interrupt_before=[node])
    graph.update_state(THREAD, {"dates": 2})
    graph.update_state(THREAD, {"alpha": np.float32(0.5)})
    assert graph.get_state(THREAD).next == (node,)
    assert len(graph.invoke(None, THREAD)["timeline"].entries) == 2


@pytest.mark.parametrize(
    ("update", "message"),
    [
        ({"clusters": [{"day": "soon"}]}, "day"),
        ({"clusters": [{"day": "2025-03-04", "members": [99]}]}, "passage 99"),
        ({"clusters": [{"day": "2025-03-04", "members": []}]}, "no members"),
        ({"clusters": [{"day": "2025-01-01", "members": [0]}]}, "no summary of that day"),
        ({"readings": []}, "which has no summary"),
        ({"chunks": [{"draft": 7, "day": "2025-03-04", "summaries": []}]}, "needs a draft"),
        ({"corpus": "elsewhere"}, "no corpus"),
        ({"alpha": 7}, "alpha"),
        ({"clustres": []}, "neither a field"),
    ],
)
def test_an_invalid_update_is_refused_and_the_thread_goes_on(graph, request_, update, message):
    graph.invoke(request_, THREAD, interrupt_before=["rank_dates"])
    before = list(graph.get_state_history(THREAD))
    with pytest.raises((ValidationError, ntscot.InputError), match=message):
        graph.update_state(THREAD, update)
    with pytest.raises((ValidationError, ntscot.InputError), match=message):
        asyncio.run(graph.aupdate_state(THREAD, update))
    with pytest.raises((ValidationError, ntscot.InputError), match=message):
        graph.invoke(Command(update=update), THREAD)
    assert list(graph.get_state_history(THREAD)) == before
    assert len(graph.invoke(None, THREAD)["timeline"].entries) == 4


def test_an_updated_mode_brings_its_presets_and_none_lifts_a_limit(graph, request_):
    graph.invoke(request_ | {"start": "2025-06-01"}, THREAD, interrupt_after=["ingest"])
    timeline = graph.invoke(Command(update={"mode": "extractive", "start": None}), THREAD)[
        "timeline"
    ]
    assert (timeline.usage.llm_calls, str(timeline.entries[0].date)) == (0, "2025-03-04")


def test_a_large_field_changed_in_place_is_still_an_edit(graph, request_, monkeypatch):
    monkeypatch.setattr("ntscot.graph.state._LARGEST_CHECKPOINTED", 500)
    graph.invoke(request_, THREAD, interrupt_before=["retrieve"])
    past = graph.get_state(THREAD)
    past.values["readings"][0].summary.sentence.text = "The bridge fell."
    graph.update_state(THREAD, {"readings": past.values["readings"]})
    assert graph.get_state(THREAD).values["readings"][0].has_edited_summary
    assert "The bridge fell." not in str(graph.get_state(past.config).values)


def test_a_sentence_that_is_given_another_day_is_an_edit(graph, request_):
    graph.invoke(request_, THREAD, interrupt_before=["assemble"])
    first, *rest = (entry.model_dump() for entry in graph.get_state(THREAD).values["entries"])
    graph.update_state(THREAD, {"entries": [first | {"date": "2025-01-01"}, *rest]})
    moved, *others = sentences_of(graph.invoke(None, THREAD)["timeline"]).values()
    assert (moved.origin, moved.dating[:20]) == ("edited", "From a person's edit")
    assert "edited" not in {sentence.origin for sentence in others}


def test_a_mistyped_key_of_the_input_gets_a_warning(request_, caplog):
    build().invoke(request_ | {"date": 2})
    assert "input has no date," in caplog.text


def test_a_bad_answer_to_a_review_pauses_again(graph, request_):
    (pause,) = graph.invoke(request_ | {"review": True}, THREAD)["__interrupt__"]
    for answer, message in [("no", "answer true"), ({"pin": ["2020-01-01"]}, "cannot be pinned")]:
        (again,) = graph.invoke(Command(resume=answer), THREAD)["__interrupt__"]
        assert message in again.value["error"]
    found = sentences_of(graph.invoke(Command(resume=True), THREAD)["timeline"])
    assert list(found) == pause.value["waiting"]


def test_checkpoints_hold_plain_data_and_no_articles(tmp_path, caplog):
    filler = " The firm did not say why." * 200
    articles = [article(f"Orvale closed pit {n} on Monday.{filler}") for n in range(300)]

    async def saved():
        async with AsyncSqliteSaver.from_conn_string(tmp_path / "own.sqlite") as saver:
            graph = build(saver, keywords=("Orvale",))
            await graph.ainvoke({"articles": as_corpus(articles), "topic": "x"}, THREAD)
            assert (await graph.aget_state(THREAD)).values["method"].keywords == ("Orvale",)
            return [one async for one in saver.alist(THREAD)]

    with caplog.at_level(logging.WARNING):
        text = json.dumps([(one.checkpoint, one.pending_writes) for one in asyncio.run(saved())])
    assert "did not say why" not in text and not caplog.records


async def _last(events):
    return [event async for event in events][-1]


CALLS = {
    "batch": lambda graph: graph.batch([LONG, LONG])[1],
    "abatch": lambda graph: asyncio.run(graph.abatch([LONG, LONG]))[1],
    "ainvoke": lambda graph: asyncio.run(graph.ainvoke(LONG)),
    "astream": lambda graph: asyncio.run(_last(graph.astream(LONG, stream_mode="values"))),
    "astream_events": lambda graph: asyncio.run(_last(graph.astream_events(LONG)))["data"][
        "output"
    ],
    "pipe": lambda graph: (RunnableLambda(lambda _: LONG) | graph).invoke(None),
    "async pipe": lambda graph: asyncio.run((RunnableLambda(lambda _: LONG) | graph).ainvoke(None)),
    "tool": lambda graph: tool("t", description="t")(lambda: graph.invoke(LONG)).invoke({}),
    "parent": lambda graph: parent_of(graph).invoke(LONG, THREAD | {"recursion_limit": 3}),
    "async parent": lambda graph: asyncio.run(parent_of(graph).ainvoke(LONG, THREAD)),
    "parent's function": lambda graph: parent_of(lambda state: graph.invoke(state)).invoke(
        LONG, THREAD | {"recursion_limit": 3}
    ),
}


@pytest.mark.parametrize("how", CALLS)
def test_a_path_of_over_25_steps_finishes_however_it_is_called(how):
    updates = list(build().stream(LONG))
    assert len(updates) > 25
    expected = ntscot.Timeline(**updates[-1]["assemble"]["timeline"])
    assert CALLS[how](build())["timeline"].entries == expected.entries != []


def test_twice_on_one_thread_nothing_is_doubled_or_inherited(graph, request_):
    graph.invoke(request_, THREAD)
    first = graph.get_state(THREAD).values
    graph.update_state(THREAD, {"dropped": ["2025-03-04"]})
    graph.invoke(request_, THREAD)
    second = graph.get_state(THREAD).values
    assert [second[name] == first[name] for name in ("readings", "entries")] == [True, True]


def test_a_parent_s_checkpointer_context_and_callbacks(request_):
    class Context(BaseModel):
        llm: str = "the parent's own"

    class Typed(BaseModel):
        articles: list
        topic: str
        dates: int
        timeline: ntscot.Timeline | None = None

    parent, counter = parent_of(build(), Typed, context_schema=Context), Counter()
    config = THREAD | {"callbacks": [counter]}
    first = parent.invoke(request_, config, context=Context())["timeline"]
    assert counter.tokens == first.usage.prompt_tokens > 0
    second = parent.invoke(request_ | {"dates": 2}, config, context=Context())["timeline"]
    assert (len(first.entries), len(second.entries)) == (4, 2)


def test_a_child_pauses_is_edited_and_goes_on_through_its_parent(request_):
    parent = parent_of(build())
    (pause,) = parent.invoke(request_ | {"review": True}, THREAD)["__interrupt__"]
    child = parent.get_state(THREAD, subgraphs=True).tasks[0].state
    assert child.next == ("review_dates",)
    drafts = [draft.model_dump() for draft in child.values["drafts"]]
    drafts[0]["summaries"] = [drafts[0]["summaries"][0] | {"text": "The bridge fell."}]
    parent.update_state(child.config, {"drafts": drafts})
    assert parent.invoke(None, THREAD)["__interrupt__"]
    found = sentences_of(parent.invoke(Command(resume=True), THREAD)["timeline"])
    assert list(found) == pause.value["waiting"]
    assert (found["2025-03-04"].text, found["2025-03-04"].origin) == ("The bridge fell.", "edited")


def test_a_stored_run_inside_a_parent_s_node_keeps_its_own_checkpoints(sample):
    def node(state):
        return {"timeline": ntscot.summarize(sample, TOPIC, mode="extractive", run_id="inner")}

    timeline = parent_of(node).invoke({"topic": TOPIC}, THREAD)["timeline"]
    assert ntscot.open_run("inner").state().timeline.entries == timeline.entries != []


def test_cancelling_a_graph_stops_its_calls_and_not_those_of_its_other_runs(request_):
    graph = None

    def start(model):
        nonlocal graph
        graph = build(model=model, concurrency=1)
        return graph.ainvoke(request_)

    model = cancelled_at_its_first_call(start)
    assert model.counts["elements"] == 1
    assert asyncio.run(graph.ainvoke(request_))["timeline"].entries
