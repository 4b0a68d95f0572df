import pytest
from conftest import TOPIC, ScriptedModel, WordEmbeddings, article, cli
from langgraph.checkpoint.memory import InMemorySaver

import ntscot

SECRET = [
    article("Zyxwv closed its big old Tarn copper pit on Monday."),
    article("Zyxwv closed the copper pit on Monday because of a flood."),
]


@pytest.fixture(autouse=True)
def stored_vectors(monkeypatch):
    encoder = WordEmbeddings().embed_documents
    monkeypatch.setattr("ntscot.models.embeddings._encoder", lambda name, version: encoder)
    monkeypatch.setattr("ntscot.graph.state._LARGEST_CHECKPOINTED", 500)


def summarize(articles, topic, run_id, model=None):
    model = model or ScriptedModel()
    return ntscot.summarize(articles, topic, llm=model, wording="generated", run_id=run_id)


def row_counts():
    database = ntscot.RunStore().database
    tables = database.column("SELECT name FROM sqlite_master WHERE type='table' AND name!='served'")
    return {name: database.column(f"SELECT count(*) FROM {name}")[0] for name in tables}


def test_a_deleted_run_leaves_no_row_and_no_word_and_the_others_stay_whole(sample, home):
    summarize(sample, TOPIC, "kept")
    before, shown = row_counts(), ntscot.open_run("kept").show("calls", at="summarize")
    model = ScriptedModel(script={"write_links": lambda request: "Zyxwv?"})
    summarize(SECRET[:1], "Zyxwv", "secret", model)
    ntscot.update("secret", SECRET[1:], llm=model)
    assert [name for name, count in row_counts().items() if count == before[name]] == []
    assert ntscot.delete("secret").articles == 2
    assert row_counts() == before
    assert not any(b"Zyxwv" in file.read_bytes() for file in home.glob("store.*"))
    assert ntscot.open_run("kept").show("calls", at="summarize") == shown
    assert summarize(sample, TOPIC, "again").usage.llm_calls == 0


def test_a_fork_outlives_its_original_and_the_last_one_takes_everything(sample):
    entries = summarize(sample, TOPIC, "first").entries
    fork = ntscot.open_run("first", llm=ScriptedModel()).fork("summarize", run_id="fork")
    assert "these use them: fork." in cli("delete", "FIRST").stderr
    assert fork.calls("extract_elements")[0].messages
    assert fork.finish().entries == entries
    assert "1 run, 40 articles" in cli("delete", "fork").stderr
    assert not any(row_counts().values())


def test_a_fork_keeps_nothing_that_came_after_its_step(sample, home):
    model = ScriptedModel()
    summarize(sample, TOPIC, "first", model)
    steps = len(ntscot.open_run("first").steps())
    ntscot.update("first", [article("The Ostrel Bridge fell on Zyxwv on Monday.")], llm=model)
    bad = ntscot.open_run("first", llm=model).fork(summaries={0: "Zyxwv did it."}, run_id="bad")
    bad.finish()
    good = bad.fork(steps)
    cli("delete", "first", "bad")
    assert not any(b"Zyxwv" in file.read_bytes() for file in home.glob("store.*"))
    assert {path.name for path in home.glob("locks/run-*")} == {f"run-{good.id}"}
    assert good.finish().changes is None and good.calls("extract_elements")[0].messages


@pytest.mark.parametrize("is_killed", [False, True])
def test_an_interrupted_fork_leaves_nothing_for_another_run_to_take_over(
    sample, monkeypatch, is_killed
):
    def interrupt(*_):
        raise KeyboardInterrupt

    summarize(SECRET, "Zyxwv", "first")
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(ntscot.RunStore, "save_run", interrupt)
        if is_killed:
            patch.setattr("ntscot.runs.runner.Runner.erase", interrupt)
        ntscot.open_run("first").fork(summaries={0: "Mine."}, run_id="fork")
    assert ("fork" in ntscot.RunStore().users()) == is_killed
    assert summarize(SECRET, "copper", "fork").topic == "copper"


def test_a_fork_of_a_run_that_is_deleted_meanwhile_is_refused(monkeypatch):
    summarize(SECRET, "Zyxwv", "first")
    monkeypatch.setattr(
        "ntscot.runs.edits.Editor.apply", lambda editor, _: ntscot.delete("first") and editor.state
    )
    with pytest.raises(ntscot.InputError, match="just been deleted"):
        ntscot.open_run("first").fork(alpha=1)
    assert not any(row_counts().values())


def test_a_paused_graph_keeps_its_corpus(sample):
    corpus, thread = ntscot.RunStore().save_corpus(sample), {"configurable": {"thread_id": "t"}}
    graph = ntscot.build_graph(checkpointer=InMemorySaver())
    request = {"corpus_id": corpus, "topic": TOPIC, "mode": "extractive"}
    graph.invoke(request, thread, interrupt_after=["ingest"])
    assert ntscot.delete(corpus).shared_with == ["t"]
    assert graph.invoke(None, thread)["timeline"].entries


def test_what_graphs_and_tools_store_can_be_deleted_too(sample):
    graph = ntscot.build_graph(ScriptedModel())
    ntscot.delete(graph.invoke({"articles": SECRET, "topic": "Zyxwv"})["timeline"].run_id)
    assert not any(row_counts().values())
    tool = ntscot.as_tool(sample, llm=ScriptedModel())
    summarize(sample, TOPIC, "stored")
    assert ntscot.delete("stored").articles == 0
    assert "2025-03-04" in tool.invoke({"topic": TOPIC})
    assert cli("delete", "--all", typed="n\n").exit_code == 1 and row_counts()["articles"] == 40
    cli("delete", "--all", "--yes")
    assert not any(row_counts().values())


def test_nothing_goes_if_a_name_is_wrong_or_the_run_is_running():
    summarize(SECRET, "Zyxwv", "one")
    before = row_counts()
    assert "no run two" in cli("delete", "one", "two").stderr
    assert cli("delete").exit_code == 2
    with ntscot.RunStore().working_on("one"):
        assert "already running" in cli("delete", "one").stderr
    assert row_counts() == before


def test_articles_that_a_deletion_takes_while_they_are_saved_are_saved_again(sample, monkeypatch):
    summarize(SECRET, "Zyxwv", "other")
    claim = ntscot.RunStore.claim
    monkeypatch.setattr(
        ntscot.RunStore, "claim", lambda store, keys: (store.delete("other"), claim(store, keys))
    )
    assert ntscot.RunStore().articles(ntscot.RunStore().save_corpus(sample)) == sample
