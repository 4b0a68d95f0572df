"""The JSON that TimelineJS3 reads, with one slide for each sentence. Its text fields are HTML."""

from html import escape

from ntscot.domain.timeline import Sentence, Source, Timeline
from ntscot.render.common import (
    OMITTED_HEADING,
    ORIGINS,
    counted,
    describe,
    mark_sentence,
    one_line,
    sources_by_id,
    web_link,
)
from ntscot.render.json import printable_json


def as_timelinejs(timeline: Timeline) -> str:
    sources = sources_by_id(timeline)
    events = [
        {
            "unique_id": f"event-{entry.date}-{position}",
            "start_date": {
                "year": entry.date.year,
                "month": entry.date.month,
                "day": entry.date.day,
            },
            **_slide(_headline(sentence), _evidence(sentence, sources)),
        }
        for entry in timeline.entries
        for position, sentence in enumerate(entry.sentences, 1)
    ]
    omitted = [_escaped(f"{one.date}: {one.headline}") for one in timeline.omitted_dates]
    listing = f"<p>{'<br>'.join([OMITTED_HEADING, *omitted])}</p>" if omitted else ""
    title = _slide(_escaped(timeline.topic), _escaped(timeline.caveats) + listing)
    return printable_json({"title": title, "events": events})


def _slide(headline: str, text: str) -> dict[str, object]:
    # By default, TimelineJS makes a link of every address that it finds in the text.
    return {"text": {"headline": headline, "text": text}, "autolink": False}


def _headline(sentence: Sentence) -> str:
    return _escaped(mark_sentence(sentence))


def _evidence(sentence: Sentence, sources: dict[str, Source]) -> str:
    paragraphs = [
        f"“{_escaped(citation.quote)}”<br>{_link(sources[citation.article_id])}"
        for citation in sentence.citations
    ]
    notes = [f"{ORIGINS[sentence.origin]}."]
    if sentence.dating:
        notes.append(f"Date: {_escaped(sentence.dating)}")
    if sentence.reports > 1:
        notes.append(f"{counted(sentence.reports, 'independent report')}.")
    return "".join(f"<p>{paragraph}</p>" for paragraph in [*paragraphs, " ".join(notes)])


def _link(source: Source) -> str:
    label = _escaped(describe(source))
    if url := web_link(source):
        return f'<a href="{escape(url)}" target="_blank" rel="noopener noreferrer">{label}</a>'
    return label


def _escaped(text: str) -> str:
    return escape(one_line(text))
