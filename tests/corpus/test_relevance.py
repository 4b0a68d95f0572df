"""Which articles are on a topic, by its words and by its meaning."""

import random

import pytest
from conftest import TOPIC, ScriptedModel, WordEmbeddings, article, cli, sentences_of
from hypothesis import given
from hypothesis import strategies as st

import ntscot
from ntscot.corpus.analysis import analyze_corpus
from ntscot.corpus.seeds import MAX_EMBEDDED_ARTICLES
from ntscot.domain.articles import as_corpus
from ntscot.models.embeddings import SentenceEmbeddings

OFF_TOPIC_SUFFIXES = {"09", "31"}


def get_relevant_suffixes(corpus):
    return {report.article.id[-2:] for report in corpus.on_topic}


@pytest.fixture
def embed_texts():
    return SentenceEmbeddings(ntscot.Settings().embeddings, ntscot.RunStore()).embed_documents


@pytest.mark.real_model
@pytest.mark.parametrize(
    "topic", ["the deadly failure of a river crossing", "Why did the bridge fall down?"]
)
def test_paraphrase_finds_whole_story(sample, embed_texts, topic):
    suffixes = get_relevant_suffixes(analyze_corpus(sample, topic, embed_texts=embed_texts))
    assert len(suffixes) >= 36
    assert not suffixes & OFF_TOPIC_SUFFIXES


@pytest.mark.real_model
def test_side_story_does_not_grow_into_main_story(sample, embed_texts):
    corpus = analyze_corpus(sample, "Corvane Engineering", embed_texts=embed_texts)
    assert {"14", "18", "32"} <= get_relevant_suffixes(corpus)
    assert not {"01", "11", "26"} & get_relevant_suffixes(corpus)


@pytest.mark.parametrize("mode", ["focused", "extractive"])
@pytest.mark.parametrize(
    "topic", ["Baltimore bridge collapse", "baltimore bridge collapse", "Golden Gate Bridge"]
)
def test_absent_name_gives_no_entries_with_reason_and_advice(sample, topic, mode):
    model = ScriptedModel()
    timeline = ntscot.summarize(sample, topic, mode=mode, llm=model)
    assert (timeline.entries, model.counts) == ([], {})
    assert f"none mentions “{topic.split()[0]}”" in timeline.reason
    assert "frequent names: " in timeline.reason and "Ostrel" in timeline.reason


def test_article_without_topic_words_matches_through_profile():
    story = [
        article(f"The Orvale strike spread as Tarn miners blocked copper shipments on day {n}.")
        for n in range(8)
    ]
    related = article("Tarn miners blocked copper shipments again.", id="related")
    unrelated = article("The orchestra announced a winter concert season.", id="unrelated")
    corpus = analyze_corpus(as_corpus([*story, related, unrelated]), "Orvale strike")
    assert corpus.reports["related"].focus > 0 == corpus.reports["unrelated"].focus


def test_embedding_count_is_bounded():
    texts = []

    def embed_texts(batch):
        texts.extend(batch)
        return WordEmbeddings().embed_documents(batch)

    articles = as_corpus(article(f"Orvale closed pit {n} in Tarn.") for n in range(1000))
    assert len(analyze_corpus(articles, "Orvale", embed_texts=embed_texts).on_topic) == 1000
    assert MAX_EMBEDDED_ARTICLES <= len(set(texts)) <= MAX_EMBEDDED_ARTICLES + 2


def test_extractive_mode_and_why_load_no_encoder(sample, monkeypatch):
    run = ntscot.debug(sample, TOPIC, dates=3, llm=ScriptedModel(), embeddings=WordEmbeddings())
    day = next(iter(sentences_of(run.finish())))
    monkeypatch.setattr("ntscot.models.embeddings._encoder", None)
    assert ntscot.summarize(sample, TOPIC, mode="extractive").entries
    assert "In the timeline" in cli("why", run.id, day).stdout


@given(st.integers(0, 2**32), st.sampled_from([TOPIC, "ferry service", "Corvane", "x y"]))
def test_relevance_is_bounded_and_independent_of_order(sample, seed, topic):
    generator = random.Random(seed)
    articles = generator.sample(sample, generator.randint(1, 12))
    first, second = (
        {id: report.focus for id, report in analyze_corpus(ordered, topic).reports.items()}
        for ordered in (articles, articles[::-1])
    )
    assert first == second
    assert all(0 <= focus <= 1 for focus in first.values())
