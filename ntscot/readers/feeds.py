"""RSS and Atom."""

import io
from collections.abc import Iterator
from typing import Any

from ntscot.domain.errors import InputError
from ntscot.domain.fields import Named
from ntscot.readers.markup import text_of_html
from ntscot.readers.records import Record
from ntscot.readers.sources import Source


def read(source: Source, named: Named) -> Iterator[Record]:
    import feedparser

    # As a stream: given a string, feedparser may take it for a path or a URL.
    data = io.BytesIO(source.whole_text().encode())
    headers = {"content-type": "application/xml; charset=utf-8"}
    feed = feedparser.parse(
        data, response_headers=headers, sanitize_html=False, resolve_relative_uris=False
    )
    if feed.bozo and not feed.entries:
        raise InputError(f"it is not a whole feed ({feed.bozo_exception})")
    for number, entry in enumerate(feed.entries, 1):
        own = dict(entry)  # its own lookups fall back from one date to another
        title, summary = _words(own.get("title_detail")), _words(own.get("summary_detail"))
        fields = {
            "id": own.get("id"),
            # As written: feedparser's parsed dates are in UTC.
            "published": own.get("published") or own.get("dcterms_issued") or own.get("updated"),
            "title": title,
            "content": max(map(_words, own.get("content", ())), key=len, default=""),
            # Aggregators repeat the headline there, with the outlet's name.
            "summary": "" if _repeats(summary, title) else summary,
            "link": own.get("link"),
            "source": own.get("source", {}).get("title") or feed.feed.get("title"),
        }
        yield Record(f"item {number}", fields)


def _repeats(summary: str, title: str) -> bool:
    headline, _, outlet = title.rpartition(" - ")
    return bool(headline) and summary.startswith(f"{headline} {outlet}")


def _words(detail: Any) -> str:
    text: str = detail["value"] if detail else ""
    return text_of_html(text) if text and "html" in detail["type"] else text
