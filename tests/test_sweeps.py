"""Sweeps, their plots, and paired comparisons."""

import json

import pytest
from test_evaluation import REFERENCE, extractive, lines, ntscot, write_topic

NEWS = [
    ("2025-03-04", "The harbour ferry sank today ."),
    ("2025-03-08", "The harbour ferry 's owner wept for an hour today ."),
    ("2025-03-09", "It is calm . The ferry has been watched since 8 March ."),
    ("2025-03-11", "Gulls are back . Nobody has boarded the ferry since 8 March ."),
    ("2025-03-12", "Divers freed the harbour ferry today ."),
]


@pytest.fixture
def topic(tmp_path):
    articles = [{"id": day, "time": day, "text": text} for day, text in NEWS]
    return write_topic(tmp_path / "news" / "ferry", articles=articles)


def test_a_sweep_scores_saves_and_plots_each_value(topic, tmp_path):
    picture, out = tmp_path / "alpha.svg", tmp_path / "out"
    result = extractive(topic, "--sweep", "alpha=0, 1", "--plot", picture, "--save", out)
    values = json.loads(result.stdout)["values"]
    assert list(values) == ["0", "1"]
    assert values["0"]["ar1"] != values["1"]["ar1"]
    assert json.loads(extractive(topic, "--alpha", "1").stdout) == values["1"]
    assert sorted(path.parent.name for path in out.glob("*/ferry.jsonl")) == ["0", "1"]
    assert "Date F1" in picture.read_text()


def test_a_sweep_has_its_usual_values(topic):
    table = ntscot("eval", topic, "--mode", "extractive", "--sweep", "alpha").stdout
    assert [row.split()[0] for row in table.splitlines()] == "ALPHA 0 0.25 0.5 0.75 1".split()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--sweep", "beta"], "Cannot sweep 'beta'"),
        (["--sweep", "alpha="], "has no values"),
        (["--sweep", "alpha=0,2"], "alpha: Input should be less than or equal to 1"),
        (["--sweep", "alpha", "--alpha", "1"], "takes no --alpha"),
        (["--sweep", "chunk-size"], "--chunk-size has no effect in extractive mode"),
        (["--plot", "a.png"], "needs --sweep"),
        (["--sweep", "alpha", "--plot", "a.doc"], "must end in .png"),
        (["--sweep", "alpha", "--plot", "nowhere/a.png"], "there is no folder"),
    ],
)
def test_a_bad_sweep_is_refused_before_any_work(topic, arguments, message):
    result = extractive(topic, *arguments)
    assert result.exit_code
    assert message in result.stderr
    assert "l=2" not in result.stderr


def test_two_systems_are_compared_topic_by_topic(tmp_path):
    half = [REFERENCE[0], ["2025-03-09", ["Calm ."]]]
    for name, theirs in [("a", REFERENCE), ("b", half)]:
        write_topic(tmp_path / "news" / name)
        for folder, timeline in [("ours", REFERENCE), ("theirs", theirs)]:
            (tmp_path / folder).mkdir(exist_ok=True)
            (tmp_path / folder / f"{name}.jsonl").write_text(lines(timeline))
    options = ["--score", tmp_path / "ours", "--against", tmp_path / "theirs"]
    printed = ntscot("eval", tmp_path / "news", *options).stdout
    assert "Date F1 less the other's: +0.2500 ± 0.2500 (1 topics better, 0 worse)" in printed
