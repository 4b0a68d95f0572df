"""Plain text for a terminal."""

from ntscot.domain.timeline import Timeline
from ntscot.render.changes import changes_as_text
from ntscot.render.common import (
    OMITTED_HEADING,
    describe,
    hanging,
    number_citations,
    one_line,
    web_link,
    with_remarks,
)


def as_text(timeline: Timeline) -> str:
    citations = number_citations(timeline)
    lines = [one_line(timeline.topic), ""]
    for entry in timeline.entries:
        for position, sentence in enumerate(entry.sentences):
            marks = "".join(f"[{citations[citation][0]}]" for citation in sentence.citations)
            margin = " " * 12 if position else f"{entry.date}  "
            lines.append(hanging(margin, f"{with_remarks(sentence)} {marks}"))
        lines.append("")
    if timeline.caveats:
        lines += [hanging("", timeline.caveats), ""]
    if timeline.omitted_dates:
        omitted = (hanging(f"{one.date}  ", one.headline) for one in timeline.omitted_dates)
        lines += [OMITTED_HEADING, *omitted, ""]
    if citations:
        lines.append("Sources")
    for number, source in citations.values():
        lines.append(hanging(f"[{number}]".ljust(5), f"{describe(source)} {web_link(source)}"))
    if timeline.changes:
        lines += ["", changes_as_text(timeline.changes)]
    return "\n".join(lines).rstrip() + "\n"
