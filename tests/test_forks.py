"""Edits, and what a fork keeps, asks again and leaves alone."""

import random
from datetime import date

import pytest
from click.testing import CliRunner
from conftest import (
    SAMPLE,
    TOPIC,
    ScriptedModel,
    WordEmbeddings,
    assert_quotes_are_in_their_articles,
    cli,
    sentences_of,
)

import ntscot
from ntscot.cli.main import main
from ntscot.domain.settings import EMBEDDED_DEPTH, SERVER_DEPTH
from ntscot.render import FORMATS

MINE = "The Ostrel Bridge fell into the river."
SURELY_SAME = {"same_event": lambda request: {"same_event": True}}


def started(articles, model=None, **options):
    models = {"llm": model or ScriptedModel(script=SURELY_SAME), "embeddings": WordEmbeddings()}
    return ntscot.debug(articles, TOPIC, **models | {"dates": 5} | options)


@pytest.fixture
def model():
    return ScriptedModel(script=SURELY_SAME)


def finish_run(sample, model, **options):
    run = started(sample, model, **options)
    run.finish()
    model._calls.clear()
    return run


@pytest.fixture
def run(sample, model):
    return finish_run(sample, model)


@pytest.fixture
def condensed_run(sample, model):
    return finish_run(sample, model, wording="condensed")


def redone(fork):
    nodes = [step.node for step in fork.steps()]
    return nodes[len(nodes) - nodes[::-1].index("edit") :]


def cluster_of(run, day):
    return next((n, c) for n, c in enumerate(run.state().clusters) if str(c.day) == day)


def test_a_summary_is_shown_marked_and_cited_and_costs_nothing(run, model, sample):
    before = run.steps(), run.state()
    fork = run.fork(summaries={cluster_of(run, "2025-03-04")[1].members[-1]: f" {MINE}\n"})
    timeline = fork.finish()
    sentence = sentences_of(timeline)["2025-03-04"]
    assert (sentence.text, sentence.origin, sentence.reports) == (MINE, "edited", 1)
    assert_quotes_are_in_their_articles(timeline, sample)
    assert [name for name in FORMATS if "edited by a person" not in timeline.render(name)] == []
    assert (model.counts, redone(fork)[0]) == ({}, "build_date_graph")
    assert (len(timeline.changes.changed), len(timeline.changes.unchanged)) == (1, 4)
    assert (timeline.run_id, timeline.changes) == (fork.id, fork.compare(run))
    assert (run.steps(), run.state()) == before


def test_a_moved_event_leaves_its_old_day_and_says_who_dated_it(run):
    (member, *_) = cluster_of(run, "2025-06-19")[1].members
    found = sentences_of(run.fork(days={member: "2025-06-21"}).finish())
    assert "2025-06-19" not in found
    assert found["2025-06-21"].dating.startswith("From a person's edit")


@pytest.mark.parametrize("mode", ["focused", "paper"])
def test_a_moved_event_keeps_its_place_however_often_it_moves(sample, mode):
    run = started(sample, mode=mode, dates=3)
    old = run.finish().entries[-1].date
    member = run.state().drafts[-1].cluster.members[0]
    fork = run.fork(days={member: "2025-01-01"}).fork(days={member: "2025-01-02"})
    timeline = fork.finish()
    assert (str(timeline.entries[0].date), timeline.reason) == ("2025-01-02", None)
    assert (
        "moved its event to 2025-01-02"
        in CliRunner().invoke(main, ["why", fork.id, str(old)]).stdout
    )


def test_an_edited_summary_that_is_left_out_is_named(sample):
    run = started(sample, mode="paper", dates=1)
    run.finish()
    member = cluster_of(run, "2025-04-10")[1].members[0]
    assert (
        run.fork(summaries={member: MINE}).finish().reason == "Edited, but not chosen: 2025-04-10."
    )


def test_a_pin_dates_a_merged_cluster_and_two_pins_forbid_it(run):
    both = [cluster_of(run, day)[0] for day in ("2025-06-17", "2025-06-19")]
    found = sentences_of(run.fork(merge=both, pin="2025-06-19").finish())
    assert "2025-06-19" in found and "2025-06-17" not in found
    with pytest.raises(ntscot.InputError, match="is pinned, but"):
        run.fork(merge=both, pin=["2025-06-17", "2025-06-19"])


def test_an_edited_summary_outlasts_other_keywords(run):
    timeline = run.fork(summaries={0: MINE}, pin="2025-03-04").fork(keywords=["Dorrance"]).finish()
    assert sentences_of(timeline)["2025-03-04"].text == MINE


def test_an_early_step_of_a_fork_has_its_original_s_depth(sample):
    run = started(sample, depth=9).step(5).fork(depth=3)
    assert [run.fork(5, **one).state().method.depth for one in ({"depth": 3}, {"alpha": 1})] == [
        3,
        9,
    ]


def test_a_server_reads_to_its_own_depth(sample):
    run = ntscot.debug(sample, TOPIC, mode="extractive").step()
    assert run.fork(mode="focused").state().method.depth == EMBEDDED_DEPTH
    assert run.fork(mode="focused", llm=ScriptedModel()).state().method.depth == SERVER_DEPTH


@pytest.mark.parametrize("wording", ["generated", "grounded"])
def test_an_element_sends_only_its_passage_through_summarize_again(sample, model, wording):
    run = finish_run(sample, model, wording=wording)
    fork = run.fork(elements={0: {"location": "Port Anselm"}})
    fork.finish()
    (request,) = model.requests("write_summary")
    assert request.endswith("Port Anselm") and model.counts.total() == 1
    assert redone(fork)[0] == "summarize"
    assert "location: Port Anselm (edited by a person)" in " ".join(
        fork.show("passages", 0).split()
    )


def test_passages_without_an_event_give_their_day_to_another(run):
    members = cluster_of(run, "2025-06-19")[1].members
    found = sentences_of(run.fork(elements={n: {"event": ""} for n in members}).finish())
    assert "2025-06-19" not in found and len(found) == 5


def test_merged_clusters_stay_merged_while_their_free_date_is_filled(run):
    (one, first), (other, second) = cluster_of(run, "2025-06-17"), cluster_of(run, "2025-06-19")
    fork = run.fork(merge=[one, other])
    found = sentences_of(fork.finish())
    assert "judge_same_event" in redone(fork)
    assert sorted(first.members + second.members) in [c.members for c in fork.state().clusters]
    assert len(found) == 5 and len({"2025-06-17", "2025-06-19"} & found.keys()) == 1


def test_a_split_cluster_gives_two_sentences(sample):
    run = started(sample, mode="paper", sentences=5, dates=3)
    before = run.finish().entries[0]
    cluster = max(run.state().clusters, key=lambda one: (one.day == before.date, len(one.members)))
    fork = run.fork(split=cluster.members[-1:])
    assert len(fork.finish().entries[0].sentences) == len(before.sentences) + 1


@pytest.mark.parametrize("mode", ["focused", "paper", "extractive"])
def test_pinning_and_dropping_change_only_those_days(sample, mode):
    run = started(sample, mode=mode)
    before = sentences_of(run.finish())
    dropped = list(before)[1]
    fork = run.fork(pin="2025-04-10", drop=dropped)
    after = sentences_of(fork.finish())
    assert after.pop("2025-04-10") and "2025-04-10" not in before
    assert after == {day: sentence for day, sentence in before.items() if day != dropped}
    assert dropped in sentences_of(fork.fork(pin=dropped).finish())


@pytest.mark.parametrize("mode", ["focused", "paper", "extractive"])
@pytest.mark.parametrize("setting", [{"alpha": 0}, {"dates": 9}, {"dates": 2}, {"sentences": 2}])
def test_another_setting_gives_what_a_new_run_would_and_repeats_no_call(sample, mode, setting):
    model = ScriptedModel()
    run = started(sample, model, mode=mode)
    run.finish()
    fork = run.fork(**setting)
    entries = fork.finish().entries
    assert len(set(model._calls)) == len(model._calls)
    fresh = started(sample, model, mode=mode, **setting).finish()
    assert (fresh.entries, fresh.usage.llm_calls) == (entries, 0)
    assert ("select_passages" in redone(fork)) == (mode != "paper")


def test_another_mode_brings_its_presets(sample):
    run = started(sample, mode="extractive")
    run.finish()
    assert run.fork(mode="focused").finish().entries == started(sample).finish().entries


def test_a_prompt_is_asked_again_and_nothing_before_it(condensed_run, model):
    fork = condensed_run.fork(prompts={"choose_preliminary": "{text}\nWhich?"})
    fork.finish()
    assert list(model.counts) == ["choose_preliminary"]
    assert all(request.endswith("Which?") for request in model.requests("choose_preliminary"))
    assert redone(fork)[0] == "rank_dates"


def test_another_model_takes_over_from_the_step_or_else_from_the_start(condensed_run, model):
    late, early = ScriptedModel(name="late"), ScriptedModel(name="early")
    condensed_run.fork("rank_dates", llm=late).finish()
    condensed_run.fork(llm=early).finish()
    assert (list(late.counts), model.counts) == (["choose_preliminary"], {})
    assert early.counts["elements"] and early.counts["milestone"]


def test_a_fork_does_not_ask_again_what_its_original_set_aside(sample):
    model = ScriptedModel(script={"same_event": lambda request: "nonsense"})
    run = started(sample, model, wording="condensed")
    set_aside = run.finish().set_aside
    timeline = run.fork(alpha=0.51).finish()
    assert (timeline.usage.llm_calls, timeline.set_aside) == (0, set_aside) and set_aside


@pytest.mark.parametrize("mode", ["focused", "paper", "extractive"])
def test_edits_last_through_other_settings_and_an_update(sample, model, mode):
    run = started(sample[:30], model, mode=mode)
    run.finish()
    member = cluster_of(run, "2025-03-04")[1].members[0]
    fork = run.fork(summaries={member: MINE}, drop="2025-06-19", pin="2025-04-10").fork(alpha=0.6)
    updated = ntscot.update(fork.id, sample[30:], llm=model, embeddings=WordEmbeddings())
    found = sentences_of(updated)
    assert found["2025-03-04"].text == MINE
    assert "2025-04-10" in found and "2025-06-19" not in found
    assert updated.changes.against is None


@pytest.mark.parametrize(
    ("edits", "message"),
    [
        ({"elements": {0: {"entity": "Bob"}}}, "does not mention Bob"),
        ({"elements": {0: {"kind": "event"}}}, "kind is not one of"),
        ({"elements": {0: {"date": "Ostrel"}}}, "names no day"),
        ({"elements": {0: {"who": "x"}}}, "who"),
        ({"summaries": {0: " "}}, "summaries.0"),
        ({"summaries": {-1: "x"}}, "no passage -1"),
        ({"summaries": {0: "x"}, "at": "ingest"}, "no passages"),
        ({"summaries": {0: "x", 1: "y"}, "days": {1: "2025-03-04"}}, "room for 1"),
        ({"merge": [0, 99]}, "no cluster 99"),
        ({"merge": [1, 1]}, "two clusters"),
        ({"split": [0, 4]}, "not in one cluster"),
        ({"pin": "2025-06-02"}, "no article on the topic"),
        ({"pin": "2025-04-10", "end": "2025-04-01"}, "outside the days"),
        ({"pin": ["2025-04-10", "2025-03-04"], "dates": 1}, "2 days would be pinned"),
        ({"pin": "2025-04-10", "drop": "2025-04-10"}, "both"),
        ({"drop": "2052-03-04"}, "nothing is reported"),
        ({"drop": "March"}, "drop"),
        ({"alpha": 2}, "alpha"),
        ({"lenght": 2}, "lenght"),
        ({"prompts": {"elements": "{text}"}}, "lacks {topic}"),
        ({"days": {0: "2052-03-04"}}, "after the last article"),
        ({"at": "assemble", "model": "other"}, "nothing to do"),
        ({"at": 0}, "steps 1 to"),
    ],
)
def test_a_bad_edit_is_refused_and_stores_nothing(run, edits, message):
    def rows():
        with ntscot.RunStore().database.transaction() as connection:
            return list(connection.iterdump())

    before = rows()
    with pytest.raises(ntscot.InputError, match=message):
        run.fork(**edits)
    assert rows() == before


def random_edit(state, rng):
    passage, cluster = (
        rng.randrange(len(state.readings) + 1),
        rng.randrange(len(state.clusters) + 1),
    )
    day = rng.choice([date(2025, 4, 10), *(reading.passage.day for reading in state.readings)])
    return rng.choice(
        [
            *({"summaries": {passage: MINE}}, {"days": {passage: day}}),
            *({"elements": {passage: {"event": ""}}}, {"elements": {passage: {"result": ""}}}),
            *({"merge": [0, cluster]}, {"split": [passage]}, {"pin": day}, {"drop": day}),
            *({"dates": rng.randint(1, 6)}, {"chunk_size": 2}, {"neighbours": 1}, {}),
        ]
    )


@pytest.mark.parametrize("mode", ["focused", "paper", "extractive"])
def test_any_accepted_edit_at_any_step_leaves_a_run_that_finishes(sample, mode):
    rng = random.Random(mode)
    wrong_once = {"elements": lambda q: "?" if "ferry" in q and "rejected" not in q else None}
    run, accepted = started(sample[:20], ScriptedModel(script=wrong_once), mode=mode), 0
    run.finish()
    for _ in range(20):
        at = rng.randint(1, len(run.steps()))
        try:
            fork = run.fork(at, **random_edit(run.state(at), rng))
        except ntscot.InputError:
            continue
        timeline, state = fork.finish(), fork.state()
        days = {entry.date for entry in timeline.entries}
        assert not days & set(state.dropped) and len(days) <= state.method.dates
        assert all(day in days or str(day) in timeline.reason for day in state.pinned)
        sentences = [sentence for entry in timeline.entries for sentence in entry.sentences]
        assert all(one.origin == "edited" for one in sentences if one.text == MINE)
        assert_quotes_are_in_their_articles(timeline, sample)
        run, accepted = rng.choice([run, fork]), accepted + 1
    assert accepted >= 10


def test_forking_and_comparing_on_the_command_line():
    cli(
        "run",
        str(SAMPLE),
        "--topic",
        TOPIC,
        "--mode",
        "extractive",
        "--dates",
        "3",
        "--run-id",
        "a",
    )
    edits = ["--summary", "0", "Bob saw the bridge fall.", "--merge", "1, 2", "--dates", "4"]
    forked = cli("fork", "a", "--at", "rank-dates", *edits, "--run-id", "b")
    assert "does not mention Bob" in forked.stderr
    assert "+ Bob saw the bridge fall. (edited by a person)" in forked.stdout
    compared = cli("compare", "a", "b").stdout.replace(",\n", ", ")
    assert "dates is 4, not 3" in compared and "2025-03-04 changed" in compared
    assert "the same\n" in compared
    assert "extracts no elements" in cli("fork", "a", "--element", "0", "event", "").stderr
    assert "exists already" in cli("fork", "a", "--run-id", "B").stderr
    cli("fork", "a", "--drop", "2025-03-04", "--run-id", "c")
    assert "a person dropped it" in cli("why", "c", "2025-03-04").stdout
