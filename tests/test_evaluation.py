import gzip
import json
from datetime import date, timedelta

import pytest
from click.testing import CliRunner
from conftest import WordEmbeddings
from hypothesis import given
from hypothesis import strategies as st
from model_server import ModelServer

from ntscot import Settings
from ntscot.cli.main import main
from ntscot.evaluation import fingerprint
from ntscot.evaluation.dataset import read_dataset
from ntscot.evaluation.metrics import Score, Scores, average, score
from ntscot.evaluation.rouge import terms
from ntscot.evaluation.tasks import tasks_for
from ntscot.evaluation.timelines import read_timelines, write_timelines

NEWS = {
    "2025-02-01": "The harbour ferry was repainted in green and white on Saturday .",
    "2025-03-04": "The harbour ferry sank near the lighthouse on Tuesday .",
    "2025-03-12": "Divers raised the harbour ferry from the seabed on Wednesday .",
}
ARTICLES = [{"id": day, "time": day, "title": "", "text": text} for day, text in NEWS.items()]
REFERENCE = [["2025-03-04T00:00:00", ["The ferry sinks ."]], ["2025-03-12 00:00:00", ["Raised ."]]]


def march(day):
    return date(2025, 3, day)


def lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


def write_topic(folder, references=(REFERENCE,), articles=ARTICLES, name="articles.jsonl.gz"):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "keywords.json").write_text('["ferry"]')
    (folder / "timelines.jsonl").write_text(lines(*references))
    (folder / name).write_bytes(gzip.compress(lines(*articles).encode()))
    return folder


def ntscot(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def extractive(dataset, *arguments):
    return ntscot("eval", dataset, "--mode", "extractive", "--format", "json", *arguments)


@pytest.fixture
def topic(tmp_path):
    return write_topic(tmp_path / "news" / "harbour_ferry")


def test_terms_lose_stop_words_and_take_their_exception_or_their_stem():
    assert terms("The GEESE ran; 3 ferries' crews were re-floating café") == (
        "goose ran 3 ferri crew float caf".split()
    )


def test_bigrams_cross_stop_words_and_sentence_ends():
    scores = score({march(4): ["Ferry of the harbour .", "Divers"]}, {march(4): ["harbour diver"]})
    assert (scores.ar1, scores.ar2) == (Score(2 / 3, 1), Score(1 / 2, 1))


def test_hits_are_clipped_and_weighed_by_the_days_between():
    scores = score({march(4): ["ferry ferry ferry storm"]}, {march(7): ["ferry crew"]})
    assert (scores.ar1, scores.dates) == (Score(1 / 16, 1 / 8), Score(0, 0))


def test_precision_and_recall_align_separately_and_content_can_outweigh_nearness():
    reference = {march(5): ["storm warning"], march(7): ["ferry crew"]}
    assert score({march(4): ["ferry crew"]}, reference).ar1 == Score(1 / 4, 1 / 8)


def test_a_tie_goes_to_the_earliest_date_and_alignment_minds_case():
    assert score({march(4): ["ferry"]}, {march(5): ["Ferry"], march(3): ["storm"]}).ar1 == (
        Score(0, 1 / 4)
    )


def test_an_empty_timeline_scores_nothing():
    assert score({}, {march(4): ["ferry"]}).f1s() == {"ar1": 0, "ar2": 0, "date_f1": 0}


def test_f_is_taken_after_averaging():
    both = [Scores(one, one, one) for one in (Score(1, 0), Score(0, 1))]
    assert average(both).f1s() == {"ar1": 0.5, "ar2": 0.5, "date_f1": 0.5}


sentences = st.lists(st.sampled_from("ferry storm crew Crews harbour".split()), min_size=2)
timelines = st.dictionaries(
    st.dates(march(1), march(20)), st.lists(sentences.map(" ".join), min_size=1), min_size=1
)


@given(timelines, timelines)
def test_swapping_the_timelines_swaps_precision_and_recall(one, other):
    forward, backward = vars(score(one, other)), vars(score(other, one))
    for name, result in forward.items():
        assert 0 <= result.precision == backward[name].recall <= 1


@given(timelines, timelines, st.integers(-999, 999).map(timedelta))
def test_only_the_distance_between_dates_counts(one, other, shift):
    moved = ({day + shift: text for day, text in both.items()} for both in (one, other))
    assert score(*moved) == score(one, other)


@given(timeline=timelines)
def test_a_saved_timeline_reads_back_the_same(timeline, tmp_path_factory):
    path = tmp_path_factory.getbasetemp() / "saved.jsonl"
    write_timelines(path, [timeline, {}])
    assert read_timelines(path) == [timeline, {}]


@pytest.mark.parametrize(
    ("folder", "margin", "days"),
    [
        ("news/harbour_ferry", None, 0),
        ("entities/harbour_ferry", None, 7),
        ("news/Harbour_Ferry", None, 7),
        ("entities/Harbour_Ferry", 0, 0),
    ],
)
def test_what_the_system_is_told(tmp_path, folder, margin, days):
    reference = [["2025-03-12", ["a"]], ["2025-03-10", []], ["2025-03-12", list("abcde")]]
    (topic,) = read_dataset(write_topic(tmp_path / folder, [reference]))
    (task,) = tasks_for(topic, Settings(), margin)
    told = task.settings
    assert (task.subject.lower(), told.keywords) == ("harbour ferry", ("ferry",))
    assert (told.dates, told.sentences) == (2, 2)  # Python rounds 2.5 to 2
    assert (told.start, told.end) == (march(10 - days), march(12 + days))
    assert len(task.within_span(topic.articles())) == (2 if days else 1)


def test_both_layouts_give_the_same_articles(tmp_path, topic):
    parsed = [one | {"time": one["time"] + "T23:17:49Z", "sentences": [{}]} for one in ARTICLES]
    parsed.append({"id": "empty", "time": "2025-03-05", "title": None, "text": ""})
    other = write_topic(tmp_path / "b", articles=parsed, name="articles.preprocessed.jsonl.gz")
    assert read_dataset(other)[0].articles() == read_dataset(topic)[0].articles()


def test_saved_timelines_score_as_the_run_did_and_no_run_is_listed(tmp_path, topic):
    write_topic(topic.parent / "uncovered", [[["2024-01-01", ["Nothing was published ."]]]])
    made = extractive(topic.parent, "--save", tmp_path / "out")
    scores = json.loads(made.stdout)
    assert (scores["date_f1"], scores["topics"]["harbour_ferry"]["date_f1"]) == (0.5, 1)
    assert scores["ar1"] > 0
    scoring = ["eval", topic.parent, "--score", tmp_path / "out"]
    assert ntscot(*scoring, "--format", "json").stdout == made.stdout
    table = ntscot(*scoring, "--topics", "uncovered").stdout.splitlines()
    assert [row.split() for row in table[1:]] == [
        [name, "1", "0.0000", "0.0000", "0.0000"] for name in ("uncovered", "Average")
    ]
    assert ntscot("runs", "--format", "json").stdout == "[]\n"


def test_a_timeline_is_reused_until_the_settings_data_or_code_change(tmp_path, topic, monkeypatch):
    def is_reused(*arguments):
        result = extractive(topic, *arguments)
        assert result.exit_code == 0
        return "reused: 1" in result.stderr

    package, nodes = tmp_path / "package", tmp_path / "nodes"
    package.mkdir()
    nodes.mkdir()
    (package / "nodes").symlink_to(nodes)
    monkeypatch.setattr(fingerprint, "_PACKAGE", package)
    assert [is_reused(), is_reused(), is_reused("--concurrency", 2)] == [False, True, True]
    assert not is_reused("--alpha", 0.9)
    (topic / "keywords.json").write_text('["harbour"]')
    assert not is_reused()
    write_topic(topic, articles=ARTICLES[:2])
    assert not is_reused()
    (nodes / "weights.json").write_text("[1]")
    assert [is_reused(), is_reused()] == [False, True]


def test_a_stopped_evaluation_repeats_only_the_call_that_failed(topic, monkeypatch):
    monkeypatch.setattr("ntscot.nodes.services.SentenceEmbeddings", lambda *_: WordEmbeddings())
    write_topic(topic, [[["2025-02-01", ["Repainted ."]]], REFERENCE])
    failed = []

    def fail_once_in_the_second_reference(number, body):
        if not failed and "seabed" in body["messages"][-1]["content"]:
            failed.append(body)
            return 401, "expired"
        return None

    with ModelServer(fail_once_in_the_second_reference) as server:
        command = ["eval", topic, "--mode", "paper", "--base-url", server.url, "--model", "m"]
        stopped, finished = (ntscot(*command, "--concurrency", count) for count in (1, 2))
    assert (stopped.exit_code, finished.exit_code) == (1, 0)
    assert "reused: 1" in finished.stderr
    assert [body for body in server.bodies if server.bodies.count(body) > 1] == failed * 2


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("timelines.jsonl", b"", "is empty"),
        ("timelines.jsonl", b"[]", "a timeline with no date"),
        ("timelines.jsonl", b'\n[["2025-03-04", "bare"]]', "timelines.jsonl:2: a line must be"),
        ("timelines.jsonl", b'[["03/04/2025", []]]', "day-first or month-first"),
        ("timelines.jsonl", b"\xff\xfe[", "not UTF-8"),
        ("timelines.jsonl", None, "nor a folder in it has"),
        ("keywords.json", b'{"ferry": 1}', "must be a list of keywords"),
        ("keywords.json", None, "Cannot read"),
        ("articles.jsonl.gz", b"not packed", "articles.jsonl.gz"),
        ("articles.jsonl.gz", None, "has none of"),
    ],
)
def test_a_bad_dataset_gets_a_clear_error(topic, name, content, message):
    (topic / name).unlink()
    if content is not None:
        (topic / name).write_bytes(content)
    result = extractive(topic)
    assert (result.exit_code, result.stdout) == (1, "")
    assert message in result.stderr


def test_bad_options_get_a_clear_error(tmp_path, topic):
    assert "The topics are harbour_ferry" in extractive(topic, "--topics", "tram").stderr
    assert "takes no --mode" in extractive(topic, "--score", tmp_path).stderr
    assert "pass --topics" in ntscot("eval", topic, "--score", tmp_path).stderr
    (tmp_path / "harbour_ferry.jsonl").write_text("[]\n[]\n")
    assert "1, not 2" in ntscot("eval", topic, "--score", tmp_path).stderr
