"""Headlines, teasers and articles in other languages."""

import json

import pytest
from conftest import (
    ScriptedModel,
    WordEmbeddings,
    article,
    assert_quotes_are_in_their_articles,
    sentences_of,
)

import ntscot
from ntscot.domain.articles import as_corpus
from ntscot.domain.language import is_english
from ntscot.render import FORMATS

GERMAN = "Orvale hat am 4. März die Grube geschlossen, wie Dr. Reed gestern sagte."
CHINESE = "Orvale煤矿周一关闭，市长表示将失去三百个工作岗位。"
FOREIGN = [
    article(f"{GERMAN} Die Bergleute sind seit 3 May 2020 in Sorge.", "2025-03-06"),
    article(f"{CHINESE}矿工们聚集在门口。", "2025-04-20"),
    article("Orvale sold its pit to Corvane yesterday, the mayor said.", "2025-06-10"),
]
MODES = [{"mode": "extractive"}, {}, {"wording": "generated"}, {"mode": "paper"}]


def summarize(articles, model=None, topic="Orvale", **options):
    model = model or ScriptedModel()
    return ntscot.summarize(articles, topic, llm=model, embeddings=WordEmbeddings(), **options)


@pytest.mark.parametrize("options", MODES)
def test_other_languages_are_quoted_on_their_day_of_publication(options):
    timeline = summarize(FOREIGN, model := ScriptedModel(), **options)
    found = sentences_of(timeline)
    assert list(found) == ["2025-03-06", "2025-04-20", "2025-06-09"]
    for day, text in ("2025-03-06", GERMAN), ("2025-04-20", CHINESE):
        assert (found[day].text, found[day].origin) == (text, "quoted")
        assert "not in English" in found[day].dating
    requests = " ".join(model.requests("elements"))
    assert ("Grube" in requests, "煤矿" in requests) == (options == {}, False)
    assert_quotes_are_in_their_articles(timeline, as_corpus(FOREIGN))
    for name in FORMATS.keys() - {"csv"}:
        assert "Not in English: 2 of the 3 articles" in timeline.render(name)


def test_a_topic_is_found_in_a_script_without_spaces():
    assert summarize(FOREIGN, topic="煤矿", mode="extractive").entries[0].texts == [CHINESE]


@pytest.mark.parametrize(
    "text",
    [
        "Mayor resigns",
        "Tesla Model Y",
        "Real Madrid beat Espanyol in La Liga",
        "7",
        "Rio de Janeiro floods kill 12",
    ],
)
def test_a_few_english_words_are_not_taken_for_another_language(text):
    assert is_english(text)


@pytest.mark.parametrize("options", MODES[:2])
def test_headlines_alone_make_a_timeline_that_says_so(options):
    titles = {
        "2025-03-04": "Orvale shuts its coal pit - Anselm Courier",
        "2025-04-01": "Orvale mayor resigns over pit deal | Local news",
        "2025-05-01": "Why Orvale lost its pit",
    }
    articles = [{"published": d, "title": t, "source": "Anselm Courier"} for d, t in titles.items()]
    timeline = summarize(articles, **options)
    assert [entry.texts for entry in timeline.entries] == [
        ["Orvale shuts its coal pit"],
        ["Orvale mayor resigns over pit deal"],
    ]
    assert "rests on headlines for 2 of 2" in " ".join(timeline.render().split())
    assert timeline.entries[0].sentences[0].dating.startswith("Only a headline")


@pytest.mark.parametrize("options", MODES)
@pytest.mark.parametrize("mark", ["… [+5809 chars]", "... [5809 chars]", " […]", "…"])
def test_a_cut_off_text_gives_its_whole_sentences_or_its_headline(read, options, mark):
    records = [
        {
            "date": "2025-03-05",
            "title": "Orvale shuts pit",
            "content": f"Orvale closed its pit on Tuesday. The mayor of Orvale sa{mark}",
        },
        {
            "date": "2025-04-01",
            "title": "Orvale mayor resigns over pit deal",
            "content": f"The mayor of Orvale resigned on Monday after a{mark}",
        },
        {
            "date": "2025-05-02",
            "title": "Orvale sells its pit to Corvane",
            "description": "It was a long time coming.",
        },
    ]
    from_file = summarize(read(json.dumps(records), "a.json"), **options)
    assert {"2025-03-04", "2025-04-01", "2025-05-02"} <= sentences_of(from_file).keys()
    for timeline in from_file, summarize(records, **options):
        assert not any(
            part in timeline.render("json") for part in ("chars]", "…", "...", "after a")
        )


@pytest.mark.parametrize(
    "ending",
    [
        "It shut for good, according to Gov. Ann Re… [+90 chars]",
        "It was inspected on Feb. […] The post Pit shuts first appeared on Anselm Courier.",
        "It was inspected… Continue reading Pit shuts →",
        "It was… It is... Read more",
    ],
)
def test_no_part_of_a_cut_sentence_is_kept(ending):
    (one,) = as_corpus([article(f"Orvale closed its pit today. {ending}")])
    assert one.text == "Orvale closed its pit today."
