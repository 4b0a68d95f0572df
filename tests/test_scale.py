"""What keeps a large run small. Times are for benchmarks/."""

import json

import pytest
from conftest import THREAD, TOPIC, ScriptedModel, WordEmbeddings, article
from langgraph.checkpoint.memory import InMemorySaver

import ntscot


def test_a_large_field_leaves_the_checkpoints_and_still_reads_and_edits(
    sample, monkeypatch, tmp_path
):
    request = {"articles": sample, "topic": TOPIC, "mode": "paper"}
    inline = ntscot.build_graph(ScriptedModel(), WordEmbeddings()).invoke(request)["timeline"]
    monkeypatch.setattr("ntscot.graph.state._LARGEST_CHECKPOINTED", 2000)
    saver = InMemorySaver()

    def graph(store=None):
        return ntscot.build_graph(
            ScriptedModel(), WordEmbeddings(), checkpointer=saver, store=store
        )

    graph().invoke(request, THREAD, interrupt_after=["check_summary"])
    assert len(json.dumps(saver.get(THREAD)["channel_values"]["readings"])) < 100
    readings = graph().get_state(THREAD).values["readings"]
    assert len(readings) == len(sample) and readings[0].elements.entity
    with pytest.raises(ntscot.InputError, match="another store"):
        graph(ntscot.RunStore(tmp_path / "other")).get_state(THREAD)
    graph().update_state(THREAD, {"readings": readings})
    assert graph().invoke(None, THREAD)["timeline"].entries == inline.entries


def test_a_corpus_in_memory_is_not_loaded_again_and_one_on_disk_is_the_same(sample):
    store = ntscot.RunStore()
    corpus = store.save_corpus(sample)
    assert all(ours is theirs for ours, theirs in zip(store.articles(corpus), sample, strict=True))
    assert ntscot.RunStore().articles(corpus) == sample


def test_summaries_far_apart_need_no_embeddings():
    class Unused(WordEmbeddings):
        embed_documents = None

    articles = [
        article("Orvale closed its pit in Tarn on Tuesday.", "2025-03-05"),
        article("Orvale sold its smelter to Brack on Monday.", "2025-04-08"),
    ]
    models = {"llm": ScriptedModel(), "embeddings": Unused()}
    timeline = ntscot.summarize(articles, "Orvale", keywords="Orvale", **models)
    assert len(timeline.entries) == 2
