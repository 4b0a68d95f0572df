"""The names that exports give to the parts of an article."""

import re
from collections.abc import Iterator, Mapping
from datetime import time
from functools import lru_cache
from typing import Any

from ntscot.domain.truncation import whole_sentences

Columns = Mapping[str, tuple[str, ...]]
# A field, and the name that a user has given for it.
Named = tuple[tuple[str, str], ...]

# Best name first, compared without case, spaces or punctuation. A dot leads into an object.
_PUBLISHED = """
published published_at published_date published_on published_time published_utc publish_date
publish_time publication_date publication_time date_published date_publish date_of_publication
pub_date web_publication_date first_publication_date date_time_pub post_date posted
date_posted posted_on posted_at article_date date_of_article story_date news_date
""".split()
# Beside an empty one of the above, these may be crawl dates. GDELT has only `seendate`.
_SOME_DATE = "date date_time seendate datum fecha".split()
_SOME_TIME = "time timestamp day".split()
_BODY = """
text body_text body content maintext full_text article_body article_text story_text article story
content_text content_html content.rendered blocks.body.body_text_summary
""".split()
_SUMMARY = """
lead_paragraph description summary abstract standfirst trail_text snippet excerpt lead
""".split()
FIELD_NAMES = {
    "id": "id article_id uuid guid stories_id".split(),
    "published": _PUBLISHED + _SOME_DATE + _SOME_TIME,
    "title": "title headline headline.main web_title title.rendered article_title titel".split(),
    "text": _BODY + _SUMMARY,
    "url": "url web_url link article_url document_url source_url permalink".split(),
    "source": """
        source source.name source.title outlet publisher publisher.name publication media_name
        pub_title newspaper source_domain source_hostname sitename domain hostname
    """.split(),
}
# These hold the record's own fields.
_WRAPPER = re.compile(r"^(?:fields|metadata|meta|attributes)\.")
_ASIDE = re.compile(r"\(.*\)|\[.*\]")
_NOT_LETTERS = re.compile(r"[\W_]+")
_DEEPEST = 3
# A column called "published" may say whether, or at what hour.
_NOT_A_DAY = re.compile(r"true|false|yes|no|[yn01]|\d\d?:\d\d(?::\d\d)?(?: ?[ap]m)?", re.IGNORECASE)
_SAYS_PUBLISHED = re.compile("publi|posted", re.IGNORECASE)
_OF_A_COPY = re.compile("access|retriev|scrap|crawl|load|index|collect|updat|modif|saved|added")
_ADDRESS = re.compile(r"\s*https?://\S+\s*")


def article_fields(record: Mapping[Any, Any]) -> dict[str, Any]:
    """A record's values under the article's own field names."""
    flat = flattened(record)
    return values_in(flat, chosen_columns(flat))


def flattened(record: Mapping[Any, Any]) -> dict[str, Any]:
    return dict(_leaves(record, "", _DEEPEST))


def chosen_columns(flat: Mapping[str, Any], named: Named = ()) -> dict[str, str]:
    """For each field, the best of its columns that has a value."""
    chosen = {}
    for field, columns in columns_among(tuple(flat), named).items():
        filled = [name for name in columns if _has_value(flat[name])]
        if field == "text":
            filled = [name for name in filled if not _ADDRESS.fullmatch(str(flat[name]))]
        if filled:
            chosen[field] = _fullest(filled, flat) if field == "text" else filled[0]
    return chosen


def values_in(flat: Mapping[str, Any], columns: Mapping[str, str]) -> dict[str, Any]:
    fields = {field: flat[name] for field, name in columns.items()}
    if isinstance(text := fields.get("text"), str):
        # With no headline to stand in, it stays, and its last sentence is refused as an entry.
        fields["text"] = whole_sentences(text) or ("" if "title" in fields else text)
    if str(fields.get("source")).startswith(("http://", "https://")):  # as trafilatura has it
        fields.setdefault("url", fields["source"])
        outlets = columns_among(tuple(flat))["source"][1:]
        fields["source"] = next(filter(_has_value, map(flat.get, outlets)), "")
    return fields


def is_a_summary(column: str) -> bool:
    return _plain(column) in map(_plain, _SUMMARY)


@lru_cache(maxsize=1_000)
def columns_among(names: tuple[str, ...], named: Named = ()) -> Columns:
    """Each field's columns, best first."""
    by_plain: dict[str, str] = {}
    for name in sorted(names, key=len):
        aside = _ASIDE.search(name[:100].lower())
        if not (aside and _OF_A_COPY.search(aside[0])):
            by_plain.setdefault(_plain(name), name)

    def among(known: list[str]) -> tuple[str, ...]:
        return tuple(by_plain[plain] for plain in map(_plain, known) if plain in by_plain)

    columns = {field: among(known) for field, known in FIELD_NAMES.items()}
    # A form's "Timestamp" is no safe guess beside a "Date it ran".
    rivals = [plain for plain in by_plain if "date" in plain and not _OF_A_COPY.search(plain)]
    weakest = [] if rivals else _SOME_TIME
    columns["published"] = among(_PUBLISHED) or among(_SOME_DATE + weakest)
    for field, wanted in named:
        if found := (wanted,) if wanted in names else among([wanted]):
            columns = {f: tuple(n for n in own if n not in found) for f, own in columns.items()}
            columns[field] = found
    return {field: found for field, found in columns.items() if found}


def names_an_article(names: tuple[str, ...], named: Named = ()) -> bool:
    columns = columns_among(names, named)
    return "published" in columns and ("text" in columns or "title" in columns)


def is_same_name(one: str, other: str) -> bool:
    return _plain(one) == _plain(other)


@lru_cache(maxsize=10_000)
def _plain(name: str) -> str:
    return _NOT_LETTERS.sub("", _ASIDE.sub("", _WRAPPER.sub("", name[:100]))).lower()


def _leaves(record: Mapping[Any, Any], path: str, depth: int) -> Iterator[tuple[str, Any]]:
    for key, value in record.items():
        name = f"{path}{key}"
        if isinstance(value, str | time):
            if not _SAYS_PUBLISHED.search(name) or not _NOT_A_DAY.fullmatch(str(value)):
                yield name, value
        elif isinstance(value, Mapping):
            yield from _leaves(value, f"{name}.", depth - 1) if depth else ()
        elif isinstance(value, list):
            yield from _joined(name, value)
        elif not isinstance(value, bool):
            yield name, value


def _joined(name: str, items: list[Any]) -> Iterator[tuple[str, str]]:
    """Paragraphs, outlets, or the Guardian's blocks."""
    if name == "blocks.body":
        items = [block.get("bodyTextSummary") for block in items if isinstance(block, Mapping)]
        name += ".bodyTextSummary"
    if texts := [item for item in items if isinstance(item, str)]:
        yield name, (", " if name == "source" else "\n\n").join(texts)


def _has_value(value: object) -> bool:
    if isinstance(value, str):
        # What pandas, R and SQL write for a missing value.
        return bool(value) and not value.isspace() and value not in {"NaN", "nan", "NA", "NULL"}
    return value is not None and value == value


def _fullest(columns: list[str], flat: Mapping[str, Any]) -> str:
    """The first, unless it has been cut off and another has more."""
    best = flat[columns[0]]
    if len(columns) == 1 or not isinstance(best, str) or whole_sentences(best) == best:
        return columns[0]
    return max(columns, key=lambda name: len(whole_sentences(str(flat[name]))))
