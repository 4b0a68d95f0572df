"""The layouts in which Nexis and Factiva export many articles as one text."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import dropwhile, pairwise, takewhile
from typing import Any, NamedTuple

from ntscot.readers.date_lines import DATE
from ntscot.readers.records import Record
from ntscot.readers.wrapping import unwrapped

Lines = Sequence[str]
Fields = dict[str, Any]

_DATE_LINE = re.compile(rf"(?:[^\W\d]+,? ){{0,2}}?({DATE})|([^\W\d]+,? \d{{4}})$")
_NEXIS_LABEL = re.compile(
    r"(?:byline|section|length|dateline|highlight|body(?=:$)|autor|rubrik|länge|longueur|rubrique):",
    re.I,
)
_NEXIS_END = re.compile(
    r"(?:LOAD-DATE|Load-Date|LANGUAGE|Language|GRAPHIC|PUBLICATION-TYPE|URL|NOTES"
    r"|SPRACHE|DATE-CHARGEMENT):|(?:Classification|Graphic|Notes|Correction)$"
    rf"|Copyright \d{{4}}|UPDATE: {DATE}$"
)
_AUTHORS = re.compile(r"By .*|(?:[A-Z][\w.'-]+ [A-Z][\w'-]+(?:, | and |$))+")
_COPYRIGHT = re.compile(r"\W*(?:Copyright|©|\(c\))", re.IGNORECASE)
_WORD_COUNT = re.compile(r"[\d,.]+ (?:words|mots|Wörter|palabras|parole|palavras|語)$")
_FACTIVA_TAG = re.compile(
    r"(SE|HD|BY|CR|WC|PD|ET|SN|SC|NGC|GC|ED|PG|VOL|LA|CY|LP|TD|CT|RF|ART|CO|IN|NS|RE|IPD|IPC|PUB|AN)"
    r"(?:\s*[|\t]\s*|$)"
)
_LONGEST_HEAD_LINE = 100


class _Layout(NamedTuple):
    """`mark` is a line that opens each article, or closes it."""

    mark: re.Pattern[str]
    opens: bool
    fields: Callable[[Lines], Fields]


def exported_records(text: str) -> Iterator[Record]:
    """Nothing, unless the text is such an export."""
    lines = [line.replace("\xa0", " ").strip() for line in text.split("\n")]
    for layout in _LAYOUTS:
        if marks := [n for n, line in enumerate(lines) if layout.mark.fullmatch(line)]:
            if layout.fields is _nexis_uni and not any(map(_opens_a_nexis_story, lines)):
                return
            edges = [*marks, len(lines)] if layout.opens else [-1, *marks]
            for before, end in pairwise(edges):
                first = next((n for n in range(before + 1, end) if lines[n]), before + 1)
                yield Record(str(first + 1), layout.fields(lines[first:end]))
            return


def _legacy_nexis(lines: Lines) -> Fields:
    """Outlet, date and edition, headline, labelled lines, story, labelled lines."""
    blocks = _blocks(lines)
    dated = next((n for n, block in enumerate(blocks[:6]) if any(map(_date_in, block))), 0)
    rest = blocks[dated + 1 :]
    has_title = len(rest) > 1 and not _NEXIS_LABEL.match(rest[0][0])
    # A subheading may stand between the headline and the labels.
    first = next((n for n, one in enumerate(rest[:3]) if _NEXIS_LABEL.match(one[0])), has_title)
    story = dropwhile(lambda block: _NEXIS_LABEL.match(block[0]), rest[first:])
    return {
        "source": blocks[0][0] if blocks and not _date_in(blocks[0][0]) else "",
        "published": next(filter(None, map(_date_in, blocks[dated] if blocks else ())), None),
        "title": " ".join(rest[0]).removeprefix("HEADLINE: ") if has_title else "",
        "text": _story([line for block in story for line in (*block, "")]),
    }


def _nexis_uni(lines: Lines) -> Fields:
    """Any cover page, headline, outlet, date, labelled lines, "Body", story."""
    # From the first date on: a headline may open with "Copyright" or "Dateline:".
    below = range(next((n for n, line in enumerate(lines) if _date_in(line)), 0), len(lines))
    labels = [n for n in below if _opens_a_nexis_story(lines[n])]
    body = next((n for n in labels if lines[n] == "Body"), labels[-1] if labels else len(lines))
    rights = (n for n in below if _COPYRIGHT.match(lines[n]))
    head = list(filter(None, lines[: min(body, *labels, next(rights, body))]))
    dated = next((n for n in reversed(range(len(head))) if _date_in(head[n])), None)
    outlet = len(head) - 1 if dated is None else dated - 1
    # A PDF wraps a long headline. With more lines than that, the rest is the cover page.
    title = head[: max(0, outlet)] if outlet <= 3 else head[outlet - 1 : outlet]
    return {
        "source": head[outlet] if outlet >= 0 else "",
        "published": None if dated is None else _date_in(head[dated]),
        "title": " ".join(dict.fromkeys(title)),
        "text": _story(lines[body + 1 :]),
    }


def _opens_a_nexis_story(line: str) -> bool:
    return line == "Body" or bool(_NEXIS_LABEL.match(line))


def _factiva(lines: Lines) -> Fields:
    """Any section, headline, author, word count, date, time, outlet, codes, copyright, story."""
    if any(line.startswith("PD") and _FACTIVA_TAG.match(line) for line in lines):
        return _tagged_factiva(lines)
    counted = next((n for n, line in enumerate(lines) if _WORD_COUNT.match(line)), -1)
    dated = next((n for n in range(counted + 1, len(lines)) if _date_in(lines[n])), None)
    if dated is None:
        return {"published": None, "text": unwrapped(lines)}
    below = list(dropwhile(lambda line: re.match(r"$|\d\d?:\d\d", line), lines[dated + 1 :]))
    rights = next((n for n, line in enumerate(below[:20]) if _COPYRIGHT.match(line)), None)
    story = dropwhile(bool, below) if rights is None else below[rights + 1 :]
    *above, last = _blocks([*lines[: counted if counted >= 0 else dated], "."])
    unsigned = [line for line in last[-4:-1] if not _AUTHORS.fullmatch(line)]
    near = above[-1][-1:] if above else unsigned or last[:-1]
    return {
        "source": below[0] if below else "",
        "published": _date_in(lines[dated]),
        "title": max(near, key=len, default=""),
        "text": unwrapped([line for line in story if not line.startswith("Released: ")]),
    }


def _tagged_factiva(lines: Lines) -> Fields:
    """As it is exported with its indexing."""
    parts: dict[str, list[str]] = {}
    part: list[str] = []
    for line in lines:
        if tag := _FACTIVA_TAG.match(line):
            part = parts.setdefault(tag[1], [])
        part.append(line[tag.end() if tag else 0 :].strip(" |"))
    words = {tag: " ".join(filter(None, parts.get(tag, ()))) for tag in ("HD", "PD", "SN")}
    story = unwrapped([*parts.get("LP", ()), "", *parts.get("TD", ())])
    return {"source": words["SN"], "published": words["PD"], "title": words["HD"], "text": story}


def _date_in(line: str) -> str | None:
    """Or a month alone, so that a magazine is reported as undated."""
    found = _DATE_LINE.match(line) if len(line) <= _LONGEST_HEAD_LINE else None
    return found[1] or found[2] if found else None


def _blocks(lines: Lines) -> list[list[str]]:
    return [block.split("\n") for block in re.split(r"\n{2,}", "\n".join(lines).strip()) if block]


def _story(lines: Lines) -> str:
    return unwrapped(list(takewhile(lambda line: not _NEXIS_END.match(line), lines)))


_LAYOUTS = (
    _Layout(
        re.compile(r"\d+ of \d+ DOCUMENTS?|Do[ck]ument \d+ (?:von|de|of) \d+", re.I),
        opens=True,
        fields=_legacy_nexis,
    ),
    _Layout(re.compile(r"End of Document|Ende des Dokuments"), opens=False, fields=_nexis_uni),
    _Layout(
        re.compile(r"(?:AN\W+)?Do[ck]umento? \w{6,12}(?:19|20)\d{6}\w{6,12}\W*"),
        opens=False,
        fields=_factiva,
    ),
)
