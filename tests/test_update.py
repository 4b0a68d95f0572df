import json

import pytest
from conftest import ScriptedModel, WordEmbeddings, article, cli
from model_server import ModelServer

import ntscot
from ntscot.domain.settings import SERVER_DEPTH

TOPIC = "Orvale Mining"
CLOSED = article("Orvale Mining closed its pit in Tarn on Tuesday.", "2025-03-05")
SOLD = article("Orvale Mining sold its smelter to Brack on Monday.", "2025-04-08")
FINED = [
    article(text, "2025-06-11")
    for text in (
        "A court fined Orvale Mining $2m on Tuesday.",
        "Orvale Mining was fined $2m by a Tarn judge on Tuesday.",
        "Judges on Tuesday ordered Orvale Mining to pay $2m.",
    )
]


def models(**script):
    return {"llm": ScriptedModel(script=script), "embeddings": WordEmbeddings()}


def days(entries):
    return [str(entry.date) for entry in entries]


def test_an_update_asks_only_about_the_new_event():
    ntscot.summarize([CLOSED], TOPIC, run_id="r", **models())
    again = models()
    timeline = ntscot.update("r", [SOLD], **again)
    (request,) = again["llm"].requests("elements")
    assert "smelter" in request and timeline.usage.llm_calls == 1
    assert days(timeline.entries) == ["2025-03-04", "2025-04-07"]
    changes = timeline.changes
    assert (days(changes.added), changes.changed, changes.dropped) == (["2025-04-07"], [], [])


def test_updates_add_up_to_a_run_on_all_the_articles(sample):
    whole = ntscot.summarize(sample, "Ostrel Bridge", dates=6, **models())
    ntscot.summarize(sample[:15], "Ostrel Bridge", dates=6, run_id="r", **models())
    ntscot.update("r", sample[25:], **models())
    last = ntscot.update("r", sample[10:30], **models())
    assert (last.entries, last.changes.new_articles) == (whole.entries, 10)
    assert ntscot.resume("r").entries == whole.entries


def test_articles_that_the_run_has_change_nothing():
    first = ntscot.summarize([CLOSED, SOLD], TOPIC, run_id="r", **models())
    timeline = ntscot.update("r", [SOLD], **models())
    assert (timeline.entries, timeline.usage.llm_calls) == (first.entries, 0)
    assert not any(timeline.changes.model_dump(exclude={"unchanged"}).values())


def test_a_new_article_with_an_old_id_is_kept():
    ntscot.summarize([CLOSED | {"id": "1"}], TOPIC, run_id="r", mode="extractive")
    for _ in range(2):
        timeline = ntscot.update("r", [SOLD | {"id": "1"}])
    assert (len(timeline.entries), timeline.changes.new_articles) == (2, 0)


def test_a_failed_update_resumes_and_still_tells_its_changes():
    def fail(request):
        raise ConnectionError("gone")

    ntscot.summarize([CLOSED], TOPIC, run_id="r", **models())
    with pytest.raises(ntscot.ModelError):
        ntscot.update("r", [SOLD], **models(elements=fail))
    assert days(ntscot.resume("r", **models()).changes.added) == ["2025-04-07"]
    assert days(ntscot.resume("r").changes.added) == ["2025-04-07"]


def test_a_run_can_leave_a_server_for_the_default_model_and_keeps_its_depth(monkeypatch):
    embeddings = WordEmbeddings()
    with ModelServer(lambda number, body: (404, "no such model") if number > 1 else None) as server:
        options = {"base_url": server.url, "model": "m", "embeddings": embeddings}
        ntscot.summarize([CLOSED], TOPIC, run_id="r", **options)
        with pytest.raises(ntscot.ModelError):
            ntscot.update("r", [SOLD], embeddings=embeddings)
    embedded = ScriptedModel()
    monkeypatch.setattr("ntscot.models.chat.ChatModel._connect", lambda self: embedded)
    timeline = ntscot.update("r", FINED, base_url="", embeddings=embeddings)
    settings = ntscot.RunStore().run("r").settings
    assert (settings.base_url, settings.model) == (None, None)
    assert days(timeline.changes.added) == ["2025-04-07", "2025-06-10"]
    assert ntscot.open_run("r").state().method.depth == SERVER_DEPTH


def test_an_old_article_under_a_new_id_is_not_added():
    ntscot.summarize([CLOSED | {"id": "1"}], TOPIC, run_id="r", mode="extractive")
    assert ntscot.update("r", [SOLD | {"id": "1"}, CLOSED | {"id": "1"}]).changes.new_articles == 1


def test_a_dropped_entry_is_as_it_was_shown():
    first = ntscot.summarize([SOLD], TOPIC, run_id="r", mode="extractive", dates=1)
    assert ntscot.update("r", FINED).changes.dropped == first.entries


def test_a_refused_update_leaves_the_run_finished():
    first = ntscot.summarize([CLOSED], TOPIC, run_id="r", **models())
    with pytest.raises(ntscot.InputError, match="Article 1"):
        ntscot.update("r", [{"text": "Undated."}], **models())
    with pytest.raises(ntscot.InputError, match="keeps its dates"):
        ntscot.update("r", [SOLD], dates=3, **models())
    with pytest.raises(ntscot.InputError, match="llm="):
        ntscot.update("r", [SOLD])
    assert ntscot.RunStore().run("r").status == "finished"
    assert ntscot.resume("r").entries == first.entries


def test_the_command_shows_what_was_added_changed_and_dropped(tmp_path):
    vague = article("Orvale Mining has shut a pit.", "2025-03-04")
    fuller = article("Orvale Mining shut its Tarn pit and cut 200 jobs on Tuesday.", "2025-03-05")
    old, new = tmp_path / "old.jsonl", tmp_path / "new.jsonl"
    old.write_text("\n".join(map(json.dumps, [vague, SOLD])))
    new.write_text("\n".join(map(json.dumps, [CLOSED, fuller, *FINED])))
    for name in ("text", "json", "file"):
        cli("run", old, "--topic", TOPIC, "--mode", "extractive", "--dates", 2, "--run-id", name)

    report = cli("update", "text", new).stdout.partition("Changes from ")[2].splitlines()
    assert report[0] == "5 new articles: 1 added, 1 changed, 1 dropped."
    assert [line for line in report if line.startswith("2025")] == [
        "2025-03-04 changed",
        "2025-04-07 dropped",
        "2025-06-10 added",
    ]
    assert report[2] == "  - Orvale Mining has shut a pit. (date inferred)"
    changes = json.loads(cli("update", "json", new, "--format", "json").stdout)["changes"]
    assert changes["changed"][0]["before"][0]["text"] == "Orvale Mining has shut a pit."
    assert "1 dropped" in cli("update", "file", new, "-o", tmp_path / "t.html").stderr
    assert cli("why", "text", "2025-06-10").stdout.count("In the timeline") == 1
    assert "no run other" in cli("update", "other", new).stderr
