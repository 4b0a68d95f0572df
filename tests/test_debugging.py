"""Stepping through a stored run, and reading it."""

import json
import subprocess
import sys

import pytest
from conftest import NO_EVENT, SAMPLE, TOPIC, ScriptedModel, WordEmbeddings, article, cli
from model_server import ModelServer

import ntscot
from ntscot.domain.steps import NODES
from ntscot.render.state import PARTS, parts_as_data, parts_as_text

START = ["debug", str(SAMPLE), "--topic", TOPIC, "--mode", "extractive", "--run-id", "r"]
TWO = [
    article("Orvale closed its big old Tarn copper pit on Monday.", title="Pit shuts"),
    article("Orvale closed the copper pit on Monday because of a flood."),
]


def debug(articles, topic=TOPIC, model=None, **options):
    models = {"llm": model or ScriptedModel(), "embeddings": WordEmbeddings()}
    return ntscot.debug(articles, topic, **models | options)


def test_the_nodes_are_listed_in_the_graph_s_own_order():
    assert list(ntscot.build_graph().nodes)[1:] == NODES


def test_stepping_takes_one_node_at_a_time_to_the_same_timeline(sample):
    run, visited = debug(sample, dates=5, wording="condensed"), []
    while node := run.next:
        assert run.status == "paused"
        visited.append(node)
        assert [step.node for step in run.step().steps()] == visited
    assert visited == [node for node in NODES if node != "review_dates"]
    assert run.status == "finished"
    assert run.finish().entries == debug(sample, dates=5, wording="condensed").finish().entries


@pytest.mark.parametrize("side", ["before", "after"])
def test_a_run_breaks_at_every_node(sample, side):
    nodes = [node for node in NODES if node != "review_dates"]
    run = debug(sample, dates=5, wording="condensed", **{f"break_{side}": NODES})
    for node in nodes:
        assert (run.next if side == "before" else run.steps()[-1].node) == node
        run.proceed()
    assert run.status == "finished"


def test_a_run_is_left_in_one_process_and_carried_on_in_another():
    def ntscot_(*arguments):
        return subprocess.check_output([sys.executable, "-m", "ntscot", *arguments], text=True)

    with ModelServer() as server:
        model = ["--model", "m", "--base-url", server.url, "--dates", "1", "--depth", "1"]
        start = [*START[:4], "--run-id", "r", *model, "--break-before", "verify"]
        assert "before summarize" in ntscot_(*start, "--break-after", "check_elements", "-c", "q")
        assert "Paused before verify" in ntscot_("debug", "r", "-c", "continue")
        sent = [[(m["role"], m["content"]) for m in body["messages"]] for body in server.bodies]
        assert cli("resume", "r").stdout.count("2025-03-04") == 1
        assert len(server.bodies) == len(sent)
    run = ntscot.open_run("r")
    calls = [call for step in run.steps() for call in run.calls(step.number)]
    assert [call.messages for call in calls] == sent != []
    assert calls[0].reply_schema == server.bodies[0]["response_format"]["json_schema"]["schema"]


def test_the_steps_count_tokens_retries_and_rejections():
    raw = 'Sure!\n{"entity": "Bob"'
    model = ScriptedModel(
        script={"elements": lambda q: None if "rejected" in q or "flood" in q else raw}
    )
    run = debug(TWO, "Orvale", model, wording="condensed")
    usage = run.finish().usage
    steps = run.steps()
    rows = [(s.node, s.usage.llm_calls, s.retries, s.rejections) for s in steps[2:6]]
    assert rows == [
        ("extract_elements", 2, 0, 0),
        ("check_elements", 0, 0, 1),
        ("extract_elements", 1, 1, 0),
        ("check_elements", 0, 0, 0),
    ]
    assert sum(step.usage.prompt_tokens for step in steps) == usage.prompt_tokens
    (rejected,) = (call for call in run.calls(3) if call.rejected)
    assert rejected.reply == raw
    assert rejected.rejected in run.calls("extract_elements")[0].messages[-1][1]
    assert 'REPLY| Sure!\n         | {"entity": "Bob"\n REJECTED| ' in run.show("calls", at=3)
    again = debug(TWO, "Orvale", model, wording="condensed").step(3).steps()[-1]
    assert (again.usage.llm_calls, again.reused) == (1, 1)


def test_the_state_is_told_in_words():
    model = ScriptedModel(
        script={
            "same_event": lambda q: {"same_event": True},
            "choose_link": lambda q: {"choice": 2},
        }
    )
    model.script["choose_preliminary"] = lambda q: {"choice": 1 + ("flood" in q.split("\n")[0])}
    run = debug(TWO, "Orvale", model, wording="condensed")
    run.finish()
    assert "Pit shuts, 2025-03-05" in run.show("articles")
    assert "entity: Orvale" in run.show(at="check_elements")
    assert "Cluster 0  2025-03-03, 2 passages, chosen" in run.show("clusters")
    assert "saliency" in run.show("dates")
    assert "link   because of a flood -> Orvale closed" in run.show("chunks", at="causal_links")
    assert "link   because of a flood" in run.show("entries")


@pytest.mark.parametrize("mode", ["focused", "paper", "extractive"])
def test_every_part_of_every_step_can_be_shown_and_stays_inert(sample, mode):
    model = ScriptedModel(script={"elements": lambda q: NO_EVENT if "ferr" in q else None})
    hostile = article("The Ostrel Bridge fell\x1b[2J on Tuesday.", title="\x1b]0;x\x07")
    run = debug([*sample[:12], hostile], model=model, mode=mode, dates=4)
    run.finish()
    for step in run.steps():
        view = run.view(step.number)
        for part in [None, *PARTS]:
            assert "\x1b" not in parts_as_text(view, part, None)
            assert json.dumps(parts_as_data(view, part, None))


def test_commands_can_be_piped_in():
    typed = (
        "# a comment\nbreak after rank_dates\nc\nshow dates 0\nclear\nfork --dates 2 --run-id f\n"
    )
    result = cli(*START, typed=typed + "step 99\ntimeline csv\nquit\nstep\n")
    assert result.exit_code == 0
    assert "Paused before verify. Breakpoints: after rank_dates." in result.stdout
    assert result.stdout.count(",quoted,") == 2
    assert (ntscot.open_run("r").next, ntscot.open_run("f").next) == ("verify", None)
    listed = json.loads(cli("show", "f", "--format", "json").stdout)
    assert listed["forked_from"] == {"run_id": "r", "step": 4, "notes": ["dates is 2, not 15"]}
    assert [step["node"] for step in listed["steps"]][3:6] == [
        "rank_dates",
        "edit",
        "select_passages",
    ]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["debug", "r", "-c", "jump"], "no command 'jump'"),
        (["debug", "r", "-c", "break nowhere"], "no node 'nowhere'"),
        (["debug", "r", "-c", "fork --summary 0 It's"], "unclosed"),
        (["debug", "r", "-c", "timeline"], "has not finished"),
        (["debug", "r", "--alpha", "1"], "Change them with `fork`"),
        (["debug", str(SAMPLE)], "--topic"),
        (["show", "r", "9"], "steps 1 to 2"),
        (["show", "r", "verify"], "has not been through verify"),
        (["show", "r", "things"], "no part 'things'"),
        (["show", "r", "passages", "99"], "has 15 passages"),
        (["show", "nothing"], "no run nothing"),
        (["approve", "r"], "no dates waiting"),
        (["compare", "r", "r"], "has not finished"),
    ],
)
def test_a_mistake_gets_a_clear_error(arguments, message):
    cli(*START, "-c", "step 2")
    result = cli(*arguments)
    assert result.exit_code in {1, 2}
    assert message in result.stderr
    assert len(ntscot.open_run("r").steps()) == 2


def test_a_review_comes_before_causal_cot_and_again_for_a_new_day(sample):
    model = ScriptedModel()
    run = debug(sample, model=model, dates=4, review=True, wording="condensed")
    with pytest.raises(ntscot.ReviewNeeded) as pause:
        run.finish()
    days = pause.value.review.waiting
    assert (len(days), run.status, model.counts["choose_preliminary"]) == (4, "paused", 0)
    with pytest.raises(ntscot.InputError, match="cannot be pinned"):
        run.approve(pin="2020-01-01")
    (new,) = run.approve(drop=days[0]).proceed().review.waiting
    assert model.counts["choose_preliminary"]
    assert {entry.date for entry in run.approve().finish().entries} == {*days[1:], new}


def test_a_review_on_the_command_line(tmp_path):
    output = ["-o", str(tmp_path / "t.json")]
    paused = cli("run", *START[1:], "--dates", "2", "--review", *output)
    assert (paused.exit_code, paused.stdout, list(tmp_path.glob("t.*"))) == (3, "", [])
    assert "* 2025-03-04" in paused.stderr and "ntscot approve r" in paused.stderr
    assert cli("resume", "r").exit_code == 3
    assert cli("approve", "r", "--pin", "2025-04-10", *output).exit_code == 0
    entries = json.loads((tmp_path / "t.json").read_text())["entries"]
    assert [entry["date"] for entry in entries] == ["2025-03-04", "2025-04-10"]
    assert cli("run", *START[1:4], "--review", "--dry-run").exit_code == 0
