from conftest import article

from ntscot.corpus.analysis import analyze_corpus
from ntscot.domain.articles import as_corpus


def corpus(topic, *texts, keywords=()):
    articles = as_corpus(article(text, id=str(n)) for n, text in enumerate(texts))
    return analyze_corpus(articles, topic, keywords)


def on_topic(found):
    return [int(report.article.id) for report in found.on_topic]


def test_initials_count_where_the_articles_use_them():
    found = corpus(
        "global mining", "Global Mining (GM) shut a pit.", "GM cut jobs.", "A gm of salt."
    )
    assert found.keywords.forms == ["Global Mining", "GM"]
    assert on_topic(found) == [0, 1]


def test_a_surname_counts_unless_it_is_somebody_else_s():
    texts = (
        "Ann Reed won. Later, Reed spoke.",
        "Mayor Reed resigned.",
        "Tom Reed sang.",
        "A reed bent.",
    )
    found = corpus("Ann Reed", *texts)
    assert found.keywords.forms == ["Ann Reed", "Reed"]
    assert on_topic(found) == [0, 1]


def test_a_described_topic_needs_half_of_its_words_in_any_inflection():
    found = corpus("the copper pit closures", "Copper pits shut.", "The price of copper rose.")
    assert on_topic(found) == [0]


def test_given_keywords_replace_the_topic():
    found = corpus("mining", "Mining grew.", "Orvale (a+b) grew.", keywords=["orvale", "c++"])
    assert on_topic(found) == [1]


def test_a_guessed_year_follows_the_other_articles():
    articles = [
        article("The pit flooded on Monday.", "2021-05-04", id="a"),
        article("Water flooded the pit yesterday.", "2021-05-04", id="b"),
        article("The pit flooded on 3 May, the court heard.", "2024-09-01", id="trial"),
        article("The pit reopened on 3 May.", "2024-09-01", id="other event"),
    ]
    reports = analyze_corpus(as_corpus(articles), "pit", []).reports
    assert [reports[id].mentions[0].date.year for id in ("trial", "other event")] == [2021, 2024]


def test_a_name_is_enough_whatever_else_the_topic_says():
    found = corpus("the 2025 Orvale scandal and its fallout", "Police raided Orvale.", "A scandal.")
    assert on_topic(found) == [0]


def test_names_keep_their_small_words_and_ignore_accents():
    assert on_topic(corpus("Will Reed", "Will Reed won.", "Tom Reed lost.")) == [0]
    assert on_topic(corpus("Zoe", "Fans met Zoë.", "A zoo shut.")) == [0]
    assert on_topic(corpus("Ukraine", "Ukrainian mines shut.", "UK mines shut.")) == [0]
