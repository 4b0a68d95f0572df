"""What the formats share."""

import re
import shutil
import textwrap
from urllib.parse import quote

from ntscot.domain.timeline import Citation, Origin, Sentence, Source, Timeline

# Words that are not the sources' own carry their mark in every format.
MARKS: dict[Origin, str] = {"generated": "model-written", "edited": "edited by a person"}
DATE_INFERRED = "date inferred"
OMITTED_HEADING = "Best dates left out"
ORIGINS: dict[Origin, str] = {
    "quoted": "Quoted from the source, lightly tidied",
    "condensed": "Condensed from the source’s own words",
    "generated": f"This is {MARKS['generated']}: check it against the source",
    "edited": f"This was {MARKS['edited']}, and not checked against the source",
}

# Terminal escapes, the marks that reorder text on screen, and what UTF-8 cannot hold.
UNPRINTABLE = re.compile(
    r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff]"
)
_WEB_ADDRESS = re.compile(r"https?://[^/?#\s]", re.IGNORECASE | re.ASCII)
_WIDEST = 100


def printable(text: str) -> str:
    return UNPRINTABLE.sub(lambda found: " " if found[0].isspace() else "", text)


def one_line(text: str) -> str:
    return " ".join(printable(text).split())


def hanging(margin: str, text: str) -> str:
    return textwrap.fill(
        one_line(text),
        width=min(max(shutil.get_terminal_size((_WIDEST, 0)).columns, 40), _WIDEST),
        initial_indent=margin,
        subsequent_indent=" " * len(margin),
        break_long_words=False,
        break_on_hyphens=False,
    )


def web_link(source: Source) -> str:
    """The source's address if it is safe to link to, with nothing that could end the link."""
    url = one_line(source.url)
    return quote(url, safe=":/?#&=%+,;@$!*") if _WEB_ADDRESS.match(url) else ""


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def remarks(sentence: Sentence) -> str:
    """What the brief formats say of a sentence: nothing, unless there is something to know."""
    written = [MARKS[sentence.origin]] if sentence.origin in MARKS else []
    reports = [counted(sentence.reports, "report")] if sentence.reports > 1 else []
    return "; ".join(written + [DATE_INFERRED] * sentence.date_inferred + reports)


def marked(text: str, origin: Origin | None) -> str:
    return f"{text} ({MARKS[origin]})" if origin in MARKS else text


def mark_sentence(sentence: Sentence) -> str:
    """Return the text with the marks that no format omits: its origin and an inferred date."""
    return with_remarks(sentence.model_copy(update={"reports": 1}))


def with_remarks(sentence: Sentence) -> str:
    return f"{sentence.text} ({remark})" if (remark := remarks(sentence)) else sentence.text


def sources_by_id(timeline: Timeline) -> dict[str, Source]:
    return {source.id: source for source in timeline.sources}


def number_citations(timeline: Timeline) -> dict[Citation, tuple[int, Source]]:
    sources = sources_by_id(timeline)
    citations = dict.fromkeys(timeline.citations)
    return {c: (number, sources[c.article_id]) for number, c in enumerate(citations, 1)}


def describe(source: Source) -> str:
    return ", ".join(
        filter(None, (source.title or source.id, source.source, str(source.published)))
    )
