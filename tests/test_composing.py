"""The tool, each chain alone, a user's prompts and Documents."""

import asyncio
import csv
import warnings
from typing import TypedDict

import pytest
from click.testing import CliRunner
from conftest import (
    NO_EVENT,
    PROMPTS,
    SAMPLE,
    THREAD,
    TOPIC,
    ScriptedModel,
    WordEmbeddings,
    article,
)
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from langchain.agents import create_agent
from langchain_core.documents import Document
from langchain_core.language_models.fake_chat_models import FakeMessagesListChatModel
from langchain_core.messages import AIMessage
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import StateGraph
from langgraph.types import Command
from model_server import ModelServer
from pydantic import ValidationError

import ntscot
from ntscot.cli.main import main
from ntscot.domain.articles import as_corpus
from ntscot.domain.prompt_texts import PROMPT_USES
from ntscot.prompts.catalogue import CATALOGUE
from ntscot.readers.prompts import read_prompts

with warnings.catch_warnings(action="ignore"):  # it warns on import
    from langchain_community.cache import SQLiteCache
    from langchain_community.document_loaders import BSHTMLLoader, CSVLoader, JSONLoader, TextLoader

TWO = [
    article("Orvale closed its big old Tarn copper pit on Monday.", id="b"),
    article("Orvale closed the copper pit on Monday because of a flood.", id="a"),
]


class Caller(FakeMessagesListChatModel):
    def bind_tools(self, tools, **_):
        return self


def agent_that_asks(articles, *queries, **options):
    tool = ntscot.as_tool(articles, llm=ScriptedModel(), embeddings=WordEmbeddings(), **options)
    calls = [{"name": tool.name, "args": query, "id": str(n)} for n, query in enumerate(queries)]
    model = Caller(responses=[AIMessage("", tool_calls=calls), AIMessage("Done.")])
    return create_agent(model, [tool], checkpointer=InMemorySaver())


@pytest.mark.parametrize("is_async", [False, True])
def test_an_agent_gets_a_compact_timeline_for_each_call_and_the_whole_as_artifact(sample, is_async):
    june = {"topic": TOPIC, "start": "2025-06-01", "end": "2025-06-30"}
    agent = agent_that_asks(sample, june, {"topic": "Corvane", "dates": 1, "end": ""})
    arguments = {"messages": "What happened?"}, THREAD | {"recursion_limit": 5}
    state = asyncio.run(agent.ainvoke(*arguments)) if is_async else agent.invoke(*arguments)
    bridge, firm, last = state["messages"][2:]
    lines = bridge.content.splitlines()
    assert [line[:11] for line in lines[:2]] == ["2025-06-17:", "2025-06-19:"]
    assert lines[0].endswith("[1]") and bridge.artifact.sources[0].title in lines[-2]
    assert len(bridge.content) < len(bridge.artifact.render("json")) / 4
    assert (firm.artifact.topic, len(firm.artifact.entries), last.content) == (
        "Corvane",
        1,
        "Done.",
    )
    stored = agent.get_state(THREAD).values["messages"][2].artifact
    assert ntscot.Timeline.model_validate(stored) == bridge.artifact


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ({"topic": TOPIC, "start": "last week"}, "Invalid arguments: start"),
        ({"topic": TOPIC, "start": "2025-06-01", "end": "2025-01-01"}, "is after the last"),
        ({"topic": TOPIC, "start_date": "2025-06-01"}, "Invalid arguments: start_date"),
        ({"topic": TOPIC, "dates": 500}, "Invalid arguments: dates"),
        ({"topic": TOPIC, "start": "2026-01-01"}, "is after the last (2025-06-30)"),
        ({"topic": "Lunar mining"}, "No article is about this topic"),
    ],
)
def test_an_agent_is_told_what_to_mend(sample, query, message):
    state = agent_that_asks(sample, query, end="2025-06-30").invoke({"messages": "?"}, THREAD)
    assert message in state["messages"][2].content


def test_the_tool_keeps_to_its_days_and_out_of_the_agent_s_messages(sample):
    agent = agent_that_asks(sample, {"topic": TOPIC, "end": "2030-01-01"}, end="2025-03-31")
    chunks = list(agent.stream({"messages": "?"}, THREAD, stream_mode="messages", subgraphs=True))
    _, result, _ = (message for _, (message, _) in chunks)
    assert result.artifact.usage.llm_calls and str(result.artifact.entries[-1].date) < "2025-04"


def test_a_review_pauses_the_agent(sample):
    agent = agent_that_asks(sample, {"topic": TOPIC}, review=True, dates=2)
    (pause,) = agent.invoke({"messages": "?"}, THREAD)["__interrupt__"]
    result = agent.invoke(Command(resume=True), THREAD)["messages"][2]
    assert [line[:10] for line in result.content.splitlines()[:2]] == pause.value["waiting"]


def test_the_tool_works_outside_an_agent_unless_it_must_pause(sample):
    assert ntscot.as_tool(sample, mode="extractive").invoke(TOPIC).count("\n2025-03-04: ")
    with pytest.raises(ntscot.InputError, match="checkpointer"):
        ntscot.as_tool(sample, mode="extractive", review=True).invoke(TOPIC)


@pytest.mark.filterwarnings("ignore:.*allowed_objects")
def test_a_program_s_own_model_cache_does_no_harm(tmp_path, monkeypatch):
    """SQLiteCache cannot hold the replies of `with_structured_output`, which we do not use."""
    monkeypatch.setattr("langchain_core.globals._llm_cache", SQLiteCache(str(tmp_path / "cache")))
    with ModelServer() as server:
        options = {"base_url": server.url, "model": "m", "embeddings": WordEmbeddings()}
        first, second = (
            ntscot.summarize(TWO, "Orvale", store=ntscot.RunStore(tmp_path / name), **options)
            for name in "ab"
        )
    assert second.entries == first.entries and len(server.bodies) == first.usage.llm_calls > 0


def linking_model():
    def without_its_cause(request):
        return {"choice": 1 + ("flood" in request.split("\n")[0])}

    script = {"choose_link": lambda request: {"choice": 2}, "choose_preliminary": without_its_cause}
    return ScriptedModel(script=script)


def test_element_cot_alone_retries_and_answers_for_each_article_in_order():
    def elements(request):
        return NO_EVENT if "weather" in request else None if "rejected" in request else "?"

    model = ScriptedModel(script={"elements": elements})
    articles = [*TWO, article("The weather was fine.", id="c")]
    output = ntscot.element_cot(model).invoke({"articles": articles, "topic": "Orvale"})
    first, second, third = output["summaries"]
    assert (first.article_id, first.elements.entity, str(first.date)) == (
        "b",
        "Orvale",
        "2025-03-03",
    )
    assert second.sentence.citations[0].quote == TWO[1]["text"]
    assert (third.sentence, model.counts["elements"]) == (None, 5)
    assert output["usage"].llm_calls == model.counts.total()


def test_causal_cot_alone_joins_a_cause_and_reads_no_elements():
    model = linking_model()
    output = ntscot.causal_cot(model).invoke({"articles": TWO, "topic": "Orvale"})
    ((sentence,),) = (entry.sentences for entry in output["timeline"].entries)
    assert sentence.text == "Orvale closed its big old Tarn copper pit because of a flood."
    assert [link.cause for link in output["links"]] == ["because of a flood"]
    assert (output["timeline"].reason, model.counts["elements"]) == (None, 0)


@pytest.mark.parametrize("wording", ["condensed", "generated"])
def test_the_two_chains_make_a_pipe_and_are_made_of_the_graph_s_nodes(wording):
    model, worded = linking_model(), ntscot.Settings(wording=wording)
    parts = [
        build(model, worded, InMemorySaver()) for build in (ntscot.element_cot, ntscot.causal_cot)
    ]
    for _ in range(2):
        output = (parts[0] | parts[1]).invoke({"articles": TWO, "topic": "Orvale"}, THREAD)
        assert output["timeline"].entries[0].sentences[0].origin == wording
    whole = ntscot.build_graph(model).nodes
    assert [len(part.nodes.keys() & whole) for part in parts] == [1 + 4, 1 + 5]


def test_the_first_chain_hands_its_options_to_the_second_in_a_pipe_or_a_parent():
    keys = ("articles", "corpus_id", "topic", "keywords", "wording", "summaries", "timeline")
    first, second = ntscot.element_cot(ScriptedModel()), ntscot.causal_cot(ScriptedModel())
    parent = StateGraph(TypedDict("Desk", dict.fromkeys(keys, object)))
    parent.add_sequence([("first", first), ("second", second)]).set_entry_point("first")
    request = {"articles": TWO, "topic": "mines", "keywords": ["Orvale"], "wording": "generated"}
    for chain in (first | second, parent.compile()):
        timeline = chain.invoke(request)["timeline"]
        assert (timeline.entries[0].sentences[0].origin, timeline.reason) == ("generated", None)


def test_causal_cot_refuses_a_summary_that_misquotes():
    request = {"articles": TWO, "topic": "Orvale"}
    output = ntscot.element_cot(ScriptedModel()).invoke(request)
    summaries = [one.model_dump() for one in output["summaries"]]
    summaries[0]["sentence"]["citations"][0]["quote"] = "Invented."
    with pytest.raises(ntscot.InputError, match="must quote"):
        ntscot.causal_cot(ScriptedModel()).invoke(request | {"summaries": summaries})


def test_the_listed_variables_are_those_of_the_prompts():
    assert CATALOGUE.keys() == PROMPT_USES.keys() == {prompt.name for prompt in PROMPTS.values()}
    for prompt in PROMPTS.values():
        assert ntscot.Settings(prompts={prompt.name: prompt.template}).prompts


def test_a_prompt_of_one_s_own_is_sent_and_gets_replies_of_its_own(monkeypatch, caplog):
    models = {"llm": ScriptedModel(), "embeddings": WordEmbeddings()}
    ntscot.summarize(TWO, "Orvale", **models)
    mine = {
        "instructions": "Find the newest event, please.",
        "template": "News on {topic}:\n{text} {{}}",
    }
    ntscot.summarize(
        TWO, "Orvale", prompts={"elements": mine, "write_links": "{text}"}, run_id="r", **models
    )
    (call,) = ntscot.open_run("r").calls("extract_elements")
    assert call.usage and call.messages[0] == ("system", mine["instructions"])
    assert {text[-3:] for role, text in call.messages if role == "user"} == {" {}"}
    assert "write_links is not used under grounded" in caplog.text


@pytest.mark.parametrize(
    ("prompts", "message"),
    [
        ({"elements": "Read {text}"}, "lacks {topic}"),
        ({"same_event": "{text} {topic}"}, "has {topic}; it takes {text}"),
        ({"same_event": "{text.__class__}"}, "has {text.__class__}"),
        ({"same_event": '{text} as {"same_event": true}'}, "must be doubled"),
        ({"same_event": "{text} }"}, "stray brace"),
        ({"same_event": {"instructions": "Judge {text}"}}, "belongs in the template"),
        ({"same_event": {"instruction": "Judge"}}, "instruction"),
        ({"judge": "{text}"}, "no prompt 'judge'"),
    ],
)
def test_a_bad_prompt_is_refused_as_the_settings_are_made(prompts, message):
    with pytest.raises(ValidationError, match=message):
        ntscot.Settings(prompts=prompts)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_printed_prompts_read_back_as_they_are(tmp_path, encoding):
    path = tmp_path / "mine.toml"
    path.write_text(CliRunner().invoke(main, ["prompts"]).stdout, encoding, newline="\r\n")
    texts = read_prompts(path)
    assert {name: (text.instructions, text.template) for name, text in texts.items()} == {
        name: (prompt.instructions, prompt.template) for name, prompt in CATALOGUE.items()
    }
    path.write_text('[elements]\ntemplate = "{text}"')
    result = CliRunner().invoke(main, ["run", str(SAMPLE), "--topic", "x", "--prompts", str(path)])
    assert (result.exit_code, "lacks {topic}" in result.stderr) == (2, True)


@pytest.fixture
def table(sample, tmp_path):
    with (tmp_path / "news.csv").open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(
            file, ["id", "title", "text", "author", "published", "url", "source"]
        )
        writer.writeheader()
        writer.writerows(one.model_dump() | {"author": "Staff"} for one in sample)
    return tmp_path / "news.csv"


def test_real_loaders_give_the_same_articles(sample, table):
    def rest(record, metadata):
        return metadata | {name: record[name] for name in record if name != "text"}

    others = ["id", "title", "published", "url", "source"]
    for loader in (
        CSVLoader(table, encoding="utf-8"),
        CSVLoader(table, encoding="utf-8", content_columns=["text"], metadata_columns=others),
        JSONLoader(SAMPLE, ".", json_lines=True, text_content=False),
        JSONLoader(SAMPLE, ".", "text", json_lines=True, metadata_func=rest),
    ):
        assert as_corpus(loader.lazy_load()) == sample


LINES = st.sampled_from(
    ["Orvale shut.", "Police said: no.", "TARN: It shut.", "title: x", "", "a: b"]
)
COLUMNS = st.permutations(["date", "title", "Body", "url", "Word count"])


@given(
    st.lists(
        st.tuples(COLUMNS, st.lists(st.lists(LINES, max_size=4), min_size=1)),
        min_size=1,
        max_size=2,
    )
)
@settings(max_examples=40, suppress_health_check=[HealthCheck.function_scoped_fixture])
def test_no_line_of_a_text_is_lost_for_looking_like_a_column(tmp_path, files):
    documents, texts = [], []
    for number, (columns, bodies) in enumerate(files):
        with (tmp_path / f"{number}.csv").open("w", newline="") as file:
            writer = csv.DictWriter(file, columns)
            writer.writeheader()
            for lines in bodies:
                own = [line for line in lines if len(bodies) == 1 or line != "a: b"]
                texts.append("\n".join([f"Report {len(texts)}.", *own, "The end."]))
                writer.writerow({"date": "2025-03-05", "title": "Pit", "Body": texts[-1]})
        documents += CSVLoader(tmp_path / f"{number}.csv").load()
    read = [(one.title, one.text.removesuffix("\nWord count: ")) for one in as_corpus(documents)]
    assert read == [("Pit", text) for text in texts]


def test_documents_go_wherever_articles_do_and_their_paths_nowhere(tmp_path):
    (tmp_path / "a.txt").write_text(TWO[0]["text"])
    (tmp_path / "b.html").write_text("<p>Orvale sold its smelter to Brack on Tuesday.</p>")
    page = BSHTMLLoader(tmp_path / "b.html", bs_kwargs={"features": "html.parser"})
    documents = TextLoader(tmp_path / "a.txt").load() + page.load()
    with pytest.raises(ntscot.InputError, match="Article 1: published"):
        ntscot.summarize(documents, "Orvale")
    for document in documents:
        document.metadata["published"] = "2025-03-05"
    linked = {"date": "2025-04-02", "source": "https://news.example/a"}
    documents.append(Document("Orvale filed for bankruptcy on Tuesday.", metadata=linked, id="x"))
    timeline = ntscot.summarize(documents, "Orvale", mode="extractive")
    assert len(timeline.entries) == 3 and str(tmp_path) not in timeline.render("json")
    assert (timeline.sources[-1].id, timeline.sources[-1].url) == ("x", linked["source"])
    for articles in (documents, [document.model_dump() for document in documents]):
        request = {"articles": articles, "topic": "Orvale", "mode": "extractive"}
        assert ntscot.build_graph().invoke(request)["timeline"].entries == timeline.entries
