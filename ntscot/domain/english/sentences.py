"""Sentence boundaries, as spans of the untouched text so that quotations stay exact."""

import re
from collections.abc import Iterator

from ntscot.domain.english.grammar import FUNCTION_WORDS, TITLES

Span = tuple[int, int]

_OPENER = "The|An?|It|He|She|They|This|There|But"
# A pattern that starts with a rare character is several times faster, so each kind of gap looks
# back from its first such character.
_CANDIDATE = re.compile(
    r"[.!?<\r\n)\-GTAIHSB](?:"
    r"(?<=[.!?])(?<![.!?].)(?P<stop>[.!?]*+(?:['\"’”)\]]|[ ](?:''|['\"’”](?=[ ]*(?:\r?\n|$))))*)\s+"
    # Removing paragraph markup can leave no space after a full stop.
    r"|(?<=[a-z]{3}[.!?])(?P<unspaced>[\"”’]?)(?=(?:'')?[“]?[A-Z][a-z]*+[ ,'’])"
    r"|(?P<line>(?<=\n)|(?<=\r)\n)\s*"
    r"|(?<=<)(?P<block>/?(?:p|br|div|li|h\d)\b[^<>]{0,200}>\s*)"
    # Scraped pages glue a headline, a caption or a byline to the first sentence.
    r"|(?P<dateline>(?:(?<=\))|(?<=-)RRB-)[ ]--?[ ]|(?P<after_a_digit>(?<=\d[ ]-))-?[ ]"
    r"|(?:(?<=\bG)MT|(?<=\bB)ST)[ ](?:Help[ ])?)(?=[A-Z][a-z ])"
    rf"|(?<=[a-z0-9][ ].)(?P<glue>(?<=(?=(?:{_OPENER})[ ][a-z]).)))"
)
_ABBREVIATIONS = frozenset(
    "Jan Feb Mar Apr Aug Sep Sept Oct Nov Dec Jr Sr Inc Corp Co Ltd Bros No Mt Ft Maj Adm vs v "
    "Calif Fla Mich Conn Va Pa Ga Ala Ariz Ark Colo Del Ill Ind Kan Ky La Md Mass Minn Mo Mont "
    "Neb Nev Okla Ore Tenn Tex Vt Wash Wis Wyo".split()
) | {title for title in TITLES if len(title) <= 4 and title not in {"King", "Pope", "Lord", "Lady"}}
_INITIALS = re.compile(r"(?:[A-Za-z]\.)+[A-Za-z]|[A-Z]")
_TAKES_A_LETTER = frozenset("type vitamin influenza class plan grade group series".split())
_STARTS_SENTENCE = re.compile(rf"[\"“]|(?:{_OPENER}|In|On|We)\s")
# A place in capitals that is not at the start, or a time stamp.
_BEFORE_DATELINE = re.compile(
    r"[a-z|].* [A-Z]{4,}(?: ?,[^,]{1,15}){0,2} (?:(?:\(|-LRB-)[\w ]{2,15}(?:\)|-RRB-)|\d\d? -)"
    r"|[a-z] .{20,}(?:\(|-LRB-) ?[A-Z]\w+ ?(?:\)|-RRB-)$"
    r"|(?:updated at|(?<!at)(?<!about)) \d\d[:.]\d\d [GB]"
)
_CLOSES_A_QUOTATION = re.compile(
    r'\s+[^"\s][^"]{0,400}(?<!said) , " (?:[^\s"]+ ){0,5}(?:said|told|added|wrote)\b'
)
_LONGEST_HEADING = 60


def sentence_spans(text: str) -> list[Span]:
    return [span for span in _spans(text) if span[1] > span[0]]


def _spans(text: str) -> Iterator[Span]:
    start = reached = len(text) - len(text.lstrip())
    for match in _CANDIDATE.finditer(text, start):
        kind, (first, following) = match.lastgroup, match.span()
        end = match.end(kind) if kind in {"stop", "unspaced", "dateline"} else first
        if kind == "glue":
            first = end = first - 1
            following = first + 1
        elif kind == "dateline" and match["after_a_digit"] is not None:
            first -= 2
        if first < reached:
            continue
        reached = following
        if _is_boundary(text, start, kind, first, end, following):
            if text[end - 1] == '"' and _opens_the_next_line(text, start, end):
                end = following = end - 1
            yield start, start + len(text[start:end].rstrip())
            start = following + 2 * (kind == "unspaced" and text.startswith("''", following))
    yield start, len(text.rstrip())


def _opens_the_next_line(text: str, start: int, end: int) -> bool:
    """A tokeniser can leave a quotation's opening mark at the end of the line before."""
    is_stray = text.endswith('. "', start, end) and text.count('"', start, end) % 2
    return bool(is_stray and _CLOSES_A_QUOTATION.match(text, end))


def _is_boundary(
    text: str, start: int, kind: str | None, first: int, end: int, following: int
) -> bool:
    """The gap is `text[first:following]`, and the sentence from `start` would stop at `end`."""
    if kind == "dateline":
        return bool(_BEFORE_DATELINE.search(text, max(start, first - 80), first + 5))
    if kind == "block" or text.count("\n", first, following) > 1:
        return True
    if text[following : following + 1].islower() and not text.startswith("â€", following):
        return False
    if kind == "stop" and (text[first:end] != "." or text[first - 1 : first] == " "):
        return True
    words = text[max(start, first - 20) : first].split()
    word = words[-1].lstrip("(\"'‘“") if words else ""
    if kind == "glue":
        return word.lower() not in _TAKES_A_LETTER and word not in FUNCTION_WORDS
    if kind == "line":
        if word in FUNCTION_WORDS or word.endswith(","):
            return False
        # Tokenised text has a sentence a line, and a short line may be half of one.
        is_tokenised = " .\n" in text[max(0, start - 5) : following + 400]
        is_heading = first - start < _LONGEST_HEADING and not is_tokenised
        return is_heading or bool(_STARTS_SENTENCE.match(text, following))
    is_abbreviation = word in _ABBREVIATIONS or _INITIALS.fullmatch(word)
    return not is_abbreviation or bool(_STARTS_SENTENCE.match(text, following))


def cut_at_sentence(text: str, limit: int) -> str:
    """The whole sentences within `limit` characters, or whole words if the first is longer."""
    if len(text) <= limit:
        return text
    ends = [end for _, end in sentence_spans(text[: limit + 40]) if end <= limit]
    return text[: ends[-1]] if ends else text[:limit].rsplit(" ", 1)[0]
