"""What a scraper leaves above a story: its headline, captions, credits and time stamp."""

import re
from collections.abc import Iterator, Sequence

from ntscot.domain.english.clauses import main_clause
from ntscot.domain.english.cleaning import clean
from ntscot.domain.english.seams import lead_start
from ntscot.domain.english.sentences import Span

_OPENING_SPANS = 8
_HEADLINE_SPANS = 3
_OPEN, _CLOSE = r"(?:\(|-LRB-) ?", r" ?(?:\)|-RRB-)"
_PICTURE_AGENCY = r"(?:Reuters|AP|AFP|E?PA|Getty(?: Images)?|Corbis|Alamy|Guardian|Shutterstock)"
_CREDIT = (
    rf"{_OPEN}(?:By [A-Z]|[\w .]{{0,30}}(?:Getty|Photo|-- [A-Z]))[^()]{{0,70}}?{_CLOSE}"
    rf"|Photo(?:graph)? ?: [^.]{{0,50}}?{_PICTURE_AGENCY}(?: ?\\?/ ?{_PICTURE_AGENCY})*"
)
_TIME_STAMP = r"(?:19|20)\d\d\W{1,4}\d\d?[:.]\d\d ?[AP]M(?: [ECMP][SD]?T\b)?+"
_RUNS_INTO_THE_STORY = re.compile(rf"(?:^(?:{_CREDIT})|{_TIME_STAMP}) (?=[A-Z])(?!Images)")
_DATES_A_CLAUSE = re.compile(r"\b(?:[Oo]n|[Aa]t|that|since|until|by|of) .{0,30}$")
_STARTS_WITH_CREDIT = re.compile(rf"{_CREDIT}|Photo(?:graph)? ?:")
_AGENCY_DATELINE = re.compile(
    rf"(?:\b[A-Z]{{4,}}[^()]{{0,30}}{_OPEN}[A-Z]\w+|{_OPEN}(?:Reuters|AP|AFP|CNN|UPI)){_CLOSE}"
    r" ?[-–—]+(?: -)?(?: ?[A-Z`\"“]|$)"
)
_CLOSES_BEFORE_A_DASH = re.compile(r"(?:\)|-RRB-) ?[-–—]")


def with_seams_opened(text: str, spans: Sequence[Span], has_title: bool) -> list[Span]:
    """The spans, with the first few split wherever furniture runs into a sentence."""
    opening = [part for span in spans[:_OPENING_SPANS] for part in _parts(text, span)]
    # An export with no title field often has its headline run into the text.
    for n, (start, end) in enumerate(() if has_title else opening[:_HEADLINE_SPANS]):
        if seam := lead_start(text[start:end], text):
            opening[n : n + 1] = [(start, start + seam - 1), (start + seam, end)]
            break
    return [*opening, *spans[_OPENING_SPANS:]]


def furniture(text: str, spans: Sequence[Span], has_title: bool) -> set[int]:
    """The positions of the spans that are credits or their captions, or stand above a dateline."""
    credits = {
        n
        for n, (start, end) in enumerate(spans)
        if text[start] in "(-P" and _STARTS_WITH_CREDIT.match(text, start, end)
    }
    captions = {
        n - 1 for n in credits if n and _is_its_caption(text, spans[n - 1], spans[n][0], has_title)
    }
    opening = enumerate(() if has_title else spans[:_OPENING_SPANS])
    bracketed = ((n, span) for n, span in opening if _CLOSES_BEFORE_A_DASH.search(text, *span))
    story = next((n for n, span in bracketed if _AGENCY_DATELINE.search(text, *span)), 0)
    return credits | captions | set(range(story))


def _is_its_caption(text: str, span: Span, credit: int, has_title: bool) -> bool:
    """A credit on a line of its own, or in a titled article, may follow the lead itself."""
    may_be_the_lead = has_title or "\n" in text[span[1] : credit]
    if "Photo" not in text[credit : credit + 12] or not may_be_the_lead:
        return True
    clause = main_clause(clean(text[slice(*span)]))
    return not (clause and clause.is_event)


def _could_run_on(line: str) -> bool:
    return line.startswith(("(", " ", "-", "P")) or "AM " in line or "PM " in line


def _parts(text: str, span: Span) -> Iterator[Span]:
    start, end = span
    while _could_run_on(line := text[start:end]) and (seam := _RUNS_INTO_THE_STORY.search(line)):
        if _DATES_A_CLAUSE.search(text[start : start + seam.start()]):
            break
        yield start, start + seam.end() - 1
        start += seam.end()
    yield start, end
