"""The date graph, Eq. 1 and Eq. 2, on cases small enough to work out on paper."""

from datetime import date

from conftest import ScriptedModel, WordEmbeddings, article
from hypothesis import given
from hypothesis import strategies as st
from langgraph.checkpoint.memory import InMemorySaver

from ntscot import build_graph
from ntscot.corpus.analysis import analyze_corpus
from ntscot.domain.articles import as_corpus
from ntscot.domain.clusters import cluster, representative_day
from ntscot.domain.date_graph import summary_edges, text_edges
from ntscot.domain.scoring import SCORERS, ranked

EQ2 = SCORERS["eq2"]


def march(day):
    return date(2025, 3, day)


ARTICLES = [
    article("The dam burst on 1 March. The dam was built cheaply.", "2025-03-02", id="a"),
    article(
        "The dam burst on 1 March, police said. A fair opens on 9 March.", "2025-03-02", id="b"
    ),
    article("Engineers drained the dam today. The dam leaked on 1 March.", "2025-03-05", id="c"),
]


def test_the_graph_has_three_kinds_of_edge():
    corpus = analyze_corpus(as_corpus(ARTICLES), "dam", [])
    reports = corpus.reports
    summaries = [(reports["a"], march(1)), (reports["b"], march(1)), (reports["c"], march(5))]

    def pairs(edges):
        return sorted((edge.source.day, edge.target.day) for edge in edges)

    # Three loops and four mentions. 9 March gets no edge: its sentence has no keyword.
    loops, mentions = [(2, 2), (2, 2), (5, 5)], [(2, 1), (2, 1), (5, 1), (5, 5)]
    assert pairs(text_edges(reports.values())) == sorted(loops + mentions)
    assert pairs(summary_edges(summaries)) == [(2, 1), (2, 1), (5, 5)]
    in_degree = EQ2.saliency(corpus, summary_edges(summaries), None)
    assert [in_degree(march(day)) for day in (1, 2, 5, 9)] == [5, 2, 3, 0]


def test_paper_mode_scores_those_articles_by_equation_2():
    graph = build_graph(ScriptedModel(), WordEmbeddings(), checkpointer=InMemorySaver())
    config = {"configurable": {"thread_id": "t"}}
    result = graph.invoke(
        {"articles": ARTICLES, "topic": "dam", "mode": "paper", "dates": 1}, config
    )
    ranking = graph.get_state(config).values["ranking"]
    # 0.5 * 5 + 0.5 * 2, and 0.5 * 3 + 0.5 * 1
    assert [(scored.day, scored.score) for scored in ranking] == [(march(1), 3.5), (march(5), 2)]
    assert [entry.date for entry in result["timeline"].entries] == [march(1)]


def test_equation_1_takes_the_most_frequent_day_and_the_earliest_on_a_tie():
    assert representative_day([march(3), march(4), march(4)]) == march(4)
    assert representative_day([march(4), march(3)]) == march(3)


def test_same_event_links_are_transitive():
    days = {0: march(3), 1: march(4), 2: march(9), 3: march(4)}
    found = cluster(days, [(0, 1), (1, 3)])
    assert [(c.day, c.members) for c in found] == [(march(4), [0, 1, 3]), (march(9), [2])]


def test_alpha_trades_saliency_against_prominence():
    saliency, prominence = {march(1): 10, march(2): 4}, {march(1): 1, march(2): 5}

    def scores(alpha):
        return [(s.day.day, s.score) for s in ranked(saliency, prominence, alpha)]

    assert scores(0.5) == [(1, 5.5), (2, 4.5)]
    assert scores(0.25) == [(2, 4.75), (1, 3.25)]


@given(
    st.dictionaries(st.dates(), st.tuples(st.integers(0, 50), st.integers(1, 50)), min_size=1),
    st.floats(0, 1),
)
def test_more_evidence_never_lowers_a_day(figures, alpha):
    saliency = {day: pair[0] for day, pair in figures.items()}
    prominence = {day: pair[1] for day, pair in figures.items()}
    day = min(figures)
    before = [scored.day for scored in ranked(saliency, prominence, alpha)]
    after = ranked(saliency | {day: saliency[day] + 5}, prominence, alpha)
    assert sorted(before) == sorted(figures)
    assert [scored.day for scored in after].index(day) <= before.index(day)
