"""What a run shows while the model works."""

import asyncio
import io
import json
from datetime import date

import pytest
from conftest import TOPIC, ScriptedModel, WordEmbeddings, article
from pydantic import BaseModel
from rich.console import Console

import ntscot
from ntscot.cli.screen import LiveScreen, Log
from ntscot.domain.timeline import Entry, Sentence

LONG = (
    "Orvale Mining, a family firm that has worked the northern hills for generations, closed its "
    "pit in Tarn on Tuesday, leaving the quiet valley town with hardly any large employer at all."
)


def watched(articles, topic=TOPIC, llm=None, **options):
    """The timeline, and each event with the number of calls that had been made by then."""
    llm, events = llm or ScriptedModel(), []
    timeline = ntscot.summarize(
        articles,
        topic,
        llm=llm,
        embeddings=WordEmbeddings(),
        on_event=lambda event: events.append((llm.counts.total(), event)),
        **options,
    )
    return timeline, events


def texts(entries):
    return {entry.date: entry.texts for entry in entries}


@pytest.mark.parametrize("mode", ["focused", "paper"])
def test_a_cited_draft_comes_before_the_first_call(sample, mode):
    _, events = watched(sample, mode=mode, dates=5)
    calls, draft = next(pair for pair in events if pair[1].event == "draft")
    bodies = {one.id: one.body for one in sample}
    citations = [c for entry in draft.entries for c in entry.sentences[0].citations]
    assert (calls, len(draft.entries), len(citations)) == (0, 5, 5)
    assert all(citation.quote in bodies[citation.article_id] for citation in citations)


@pytest.mark.parametrize("wording", ["condensed", "generated"])
def test_following_the_events_leads_to_the_timeline(sample, wording):
    timeline, events = watched(sample, dates=8, wording=wording)
    shown = {}
    for _, event in events:
        if event.event == "draft":
            shown = texts(event.entries)
        elif event.event == "entry":
            assert event.entry.date in shown
            shown[event.entry.date] = event.entry.texts
    assert shown == texts(timeline.entries)


def test_an_entry_is_refined_before_the_step_has_ended():
    other = article("Orvale Mining sold its smelter to Brack on Monday.", "2025-06-10")
    timeline, events = watched([article(LONG), other], "Orvale Mining")
    kinds = [getattr(event, "step", event.event) for _, event in events]
    draft = events[kinds.index("draft")][1].entries[0]
    refined = next(e.entry for _, e in events if e.event == "entry" and e.entry.date == draft.date)
    assert kinds.index("entry") < kinds.index("check_elements")
    assert len(refined.texts[0]) < len(draft.texts[0])
    assert refined.texts == timeline.entries[0].texts


def test_a_rejected_sentence_is_never_shown():
    invented = {"summary": "Orvale Mining bribed Ann Reed with 900 dollars."}
    llm = ScriptedModel(script={"write_summary": lambda request: invented})
    _, events = watched([article(LONG)], "Orvale Mining", llm, wording="generated")
    assert llm.counts["write_summary"] == 2
    assert not any("bribed" in event.model_dump_json() for _, event in events)


def test_a_run_with_nothing_to_wait_for_shows_no_draft(sample):
    watched(sample, dates=3)
    for mode in ("focused", "extractive"):
        _, events = watched(sample, dates=3, mode=mode)
        assert {event.event for _, event in events} == {"progress"}


def test_a_large_corpus_is_drafted_from_a_sample_before_it_is_analysed(sample, monkeypatch):
    monkeypatch.setattr("ntscot.nodes.select_passages._LARGE_CORPUS", 40)
    monkeypatch.setattr("ntscot.nodes.select_passages._SAMPLE", 10)
    _, events = watched(sample, mode="extractive")
    (draft,) = [event for _, event in events if event.event == "draft"]
    cited = {entry.sentences[0].citations[0].article_id for entry in draft.entries}
    assert cited and cited <= {one.id for one in sample[::4]}


def test_both_kinds_of_stream_carry_the_events(sample, tmp_path):
    request = {"articles": sample, "topic": TOPIC, "dates": 3}

    def graph(name):
        store = ntscot.RunStore(tmp_path / name)
        return ntscot.build_graph(ScriptedModel(), WordEmbeddings(), store=store)

    async def custom_events():
        events = graph("events").astream_events(request)
        return [event["data"] async for event in events if event["event"] == "on_custom_event"]

    for events in (
        list(graph("custom").stream(request, stream_mode="custom")),
        asyncio.run(custom_events()),
    ):
        assert {event["event"] for event in events} == {"progress", "draft", "entry"}
        draft = next(event for event in events if event["event"] == "draft")
        assert len([Entry.model_validate(entry) for entry in draft["entries"]]) == 3


def test_every_event_can_be_sent_as_json_the_way_langserve_does(sample):
    def dumped(value):
        return value.model_dump() if isinstance(value, BaseModel) else str(value)

    async def sent():
        graph = ntscot.build_graph(ScriptedModel(), WordEmbeddings())
        events = graph.astream_events({"articles": sample, "topic": TOPIC})
        return [json.dumps(event, default=dumped) async for event in events]

    assert '"2025-03-04":' in asyncio.run(sent())[-1]


def entry(day, text, origin="quoted"):
    return Entry(
        date=date(2025, 3, day), sentences=[Sentence(text=text, origin=origin, citations=[])]
    )


def test_a_log_gives_the_draft_once_and_then_what_changes(capsys):
    log = Log()
    log.draft([entry(1, "One."), entry(2, "Two, at length.")])
    log.refine(entry(1, "One."))
    log.refine(entry(2, "Two\x1b.", "generated"))
    log.draft([entry(2, "Two.", "generated"), entry(3, "Three.")])
    assert capsys.readouterr().err.splitlines()[1:] == [
        "  2025-03-01 One.",
        "  2025-03-02 Two, at length.",
        "Refined: 2025-03-02 Two. (model-written)",
        "Left the draft: 2025-03-01",
        "Joined the draft: 2025-03-03 Three.",
    ]


def test_a_terminal_gets_a_draft_that_fits_it_with_no_markup_obeyed(monkeypatch):
    output = io.StringIO()
    console = Console(file=output, force_terminal=True, width=60, height=8, _environ={})
    monkeypatch.setattr("ntscot.cli.screen.Console", lambda stderr: console)
    screen = LiveScreen()
    screen.draft([entry(day, "[red]Orvale[/red] " + "word " * 30) for day in range(1, 21)])
    screen.clear()
    assert "2025-03-04 [red]Orvale[/red]" in output.getvalue()
    assert "and 16 more dates" in output.getvalue()
    assert "word " * 8 not in output.getvalue()
