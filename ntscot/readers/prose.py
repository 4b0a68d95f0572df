"""A file that is running text: one article, or a press database's export of many."""

import re
import tomllib
from bisect import bisect_left
from collections.abc import Iterator
from itertools import pairwise, takewhile
from typing import Any

from ntscot.domain.errors import InputError
from ntscot.domain.fields import Named, chosen_columns, flattened, values_in
from ntscot.readers import limits, press_databases
from ntscot.readers.date_lines import date_at_head, date_in_line, date_in_path, is_about_dates
from ntscot.readers.markup import text_of_html
from ntscot.readers.records import Record
from ntscot.readers.sources import Source
from ntscot.readers.wrapping import unwrapped

_FRONT_MATTER = re.compile(
    r"\s*(---|\+\+\+)[ \t]*\n(.{0,100000}?)\n(?:\1|\.\.\.)[ \t]*(?:\n|$)", re.S
)
_LABEL = re.compile(
    r"(title|headline|source|outlet|publication|url|link|author|by|byline): +(.+)", re.I
)
_BYLINE = re.compile(r"By(?: (?:[A-Z][\w.'’-]*,?|and|in|de|van)){1,12}$|https?://\S+$|[-=_*]{3,}$")
_SENTENCE_END = re.compile(r"[a-z0-9)]{2}[.。][\"'”’]?$")
_HEAD_LINES = 15
_LONGEST_TITLE = 200


def read_text(source: Source, named: Named) -> Iterator[Record]:
    stated, text = _front_matter(source.whole_text(), named)
    return records_in(text, source, stated)


def read_markdown(source: Source, named: Named) -> Iterator[Record]:
    from markdown_it import MarkdownIt

    stated, text = _front_matter(source.whole_text(limits.MARKDOWN_BYTES), named)
    blocks = text_of_html(
        MarkdownIt(options_update={"breaks": True}).render(text).replace("<br />", "\ue000")
    )
    return records_in(re.sub("\ue000 ?", "\n", blocks), source, stated)


def records_in(text: str, source: Source, stated: dict[str, Any]) -> Iterator[Record]:
    """What is `stated` about the file comes before what its text suggests."""
    if exported := list(press_databases.exported_records(text)):
        yield from exported
        return
    if len(text) > limits.RECORD_CHARS:
        raise limits.record_too_long()
    if "published" not in stated and len(clippings := _clippings(text.split("\n"))) > 1:
        yield from (Record(str(line), article_in(words)) for line, words in clippings)
        return
    fields = article_in(text, str(stated.get("title", ""))) | stated
    yield Record("", fields | {"published": fields["published"] or date_in_path(source.path)})


def article_in(text: str, title: str = "") -> dict[str, Any]:
    """The head of a text holds its headline, byline and date, in any order."""
    lines = [line.strip() for line in text.strip().split("\n")]
    filled = [n for n, line in enumerate(lines[:200]) if line][:_HEAD_LINES]
    # The head ends with the story's first sentence, or its second: the first may be a standfirst.
    ends = [n for n in filled if _SENTENCE_END.search(lines[n]) and not is_about_dates(lines[n])]
    head = [n for n in filled if n <= (ends[1] if len(ends) > 1 else len(lines))]
    last = [line for line in lines[-2:] if line.lower().startswith(("published", "date:"))]
    fields: dict[str, Any] = {"published": date_at_head([lines[n] for n in head] + last)}
    if not fields["published"]:  # a caption may have come first
        fields["published"] = date_at_head([lines[n] for n in filled])
        head = filled if fields["published"] else head
    for n in head:
        if labelled := _LABEL.fullmatch(lines[n]):
            fields[labelled[1].lower().replace("headline", "title")] = labelled[2]
        if labelled or is_about_dates(lines[n]) or _BYLINE.match(lines[n]):
            lines[n] = ""
    first = next((n for n, line in enumerate(lines) if line), 0)
    heading = _heading(lines[first:])
    title = title or fields.get("title", "")
    if heading and (not title or " ".join(heading) in title):
        title, first = " ".join(heading), first + len(heading)
    return fields | {"title": title, "text": unwrapped(lines[first:])}


def _clippings(lines: list[str]) -> list[tuple[int, str]]:
    """Each story that has a date line of its own, with its first line's number."""
    sentences = [n for n, line in enumerate(lines) if _SENTENCE_END.search(line.rstrip())]
    starts, last_date = [0], None
    for dated in (n for n, line in enumerate(lines) if date_in_line(line.strip())):
        told = bisect_left(sentences, dated)
        if last_date is not None and 0 < told < len(sentences) and sentences[told - 1] > last_date:
            starts.append(sentences[told - 1] + 1)
        last_date = dated
    return [(a + 1, "\n".join(lines[a:b])) for a, b in pairwise([*starts, len(lines)])]


def _heading(lines: list[str]) -> list[str]:
    """A first line that is no sentence, with any that it runs on to."""
    going_on = takewhile(lambda pair: pair[1][:1].islower(), pairwise(lines))
    heading = [lines[0], *(line for _, line in going_on)]
    joined, following = " ".join(heading), "".join(lines[len(heading) : len(heading) + 1])
    is_wrapped = len(heading[-1]) > 55 and 0 < len(following) <= len(heading[-1]) + 15
    is_a_sentence = re.search(r"[a-z0-9)][.。][\"'”’]?$|[a-z]{4}\. [A-Z]\w+ [a-z]|,$", joined)
    return [] if is_a_sentence or is_wrapped or len(joined) > _LONGEST_TITLE else heading


def _front_matter(text: str, named: Named) -> tuple[dict[str, Any], str]:
    import yaml

    if not (found := _FRONT_MATTER.match(text)):
        return {}, text
    try:
        # With every value as text, so that a time keeps its own zone.
        stated = (
            tomllib.loads(found[2]) if found[1] == "+++" else yaml.load(found[2], yaml.BaseLoader)
        )
    except yaml.YAMLError:  # most often a colon in a title
        stated = {k: v.strip(" \"'") for k, v in re.findall(r"^(\w+): +(.*)", found[2], re.M)}
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"its front matter is not TOML ({error})") from None
    if not isinstance(stated, dict):
        return {}, text
    flat = flattened({name: value for name, value in stated.items() if not isinstance(value, dict)})
    columns = chosen_columns(flat, named)
    columns.pop("text", None)  # a description
    return values_in(flat, columns), text[found.end() :]
