"""Saved web pages, without their menus, teasers and comments."""

import email
import email.policy
import json
import logging
import re
import warnings
from collections.abc import Iterator
from contextlib import suppress
from copy import deepcopy
from datetime import datetime, timedelta
from typing import Any

from ntscot.domain.errors import InputError
from ntscot.domain.fields import Named
from ntscot.readers import limits, press_databases
from ntscot.readers.date_lines import date_in_path, date_in_url
from ntscot.readers.markup import text_of_tree
from ntscot.readers.prose import article_in
from ntscot.readers.records import Record
from ntscot.readers.sources import Source

# Best first. They are read here because libraries give the day in UTC, or that of the last change.
_META_NAMES = """
article:published_time og:published_time og:article:published_time datepublished pubdate
publishdate publish-date publish_date publication_date citation_publication_date parsely-pub-date
sailthru.date originalpublicationdate dc.date.issued dcterms.issued dcterms.created dc.date date
""".split()
_IN_THE_STORY = """not(ancestor::aside or ancestor::nav or ancestor::*[not(self::body or .//h1)][
    contains(@class, 'comment') or contains(@id, 'comment') or contains(@class, 'related')
    or contains(@itemtype, 'Comment')])"""
_MARKED_DATES = (
    f"//*[@itemprop='datePublished'][{_IN_THE_STORY}]/@datetime",
    f"//*[@itemprop='datePublished'][{_IN_THE_STORY}]/text()",
    f"//time[@pubdate or contains(@class, 'publish')][{_IN_THE_STORY}]/@datetime",
)
_HAS_AN_OFFSET = re.compile(r"T[\d:.]+[-+](?!00:?00)\d\d:?\d\d$")
_SAME_MOMENT = timedelta(hours=1)
_STAMPS = "//time[not(ancestor::p)] | //*[contains(@class, 'byline') and string-length() < 200]"
_NOT_OF_PUBLICATION = re.compile(r"updat|modif|comment|related|current|today", re.IGNORECASE)
_LOOKS_LIKE_AN_EXPORT = re.compile(r"End of Document|of \d+ DOCUMENTS|>\s*Document \w{20,}")

logging.getLogger("trafilatura").addHandler(logging.NullHandler())


def read(source: Source, named: Named) -> Iterator[Record]:
    return _records(source.whole(limits.PAGE_BYTES), source)


def read_mhtml(source: Source, named: Named) -> Iterator[Record]:
    message = email.message_from_bytes(source.whole(), policy=email.policy.default)
    if not (page := message.get_body(("html",))):
        raise InputError("there is no page in it")
    limits.require_size(len(data := page.get_payload(decode=True)), limits.PAGE_BYTES)
    return _records(data, source)


def _records(data: Any, source: Source) -> Iterator[Record]:
    warnings.filterwarnings("ignore", "SOCKS support")  # for downloads, which we never make
    import trafilatura

    if (tree := trafilatura.load_html(data)) is None:
        raise InputError("there is no page in it")
    if _LOOKS_LIKE_AN_EXPORT.search(data.decode("latin-1")) and (
        exported := list(press_databases.exported_records(text_of_tree(tree)))
    ):
        yield from (one._replace(place=f"item {n}") for n, one in enumerate(exported, 1))
        return
    stated = _stated_date(tree)
    about = trafilatura.extract_metadata(tree, date_config={"extensive_search": False})
    text = (
        trafilatura.extract(
            deepcopy(tree), include_comments=False, include_tables=False, prune_xpath=_STAMPS
        )
        or ""
    )
    fields = article_in(text.replace("\n", "\n\n"), about.title or "")
    published = stated or fields["published"] or _first_time(tree) or date_in_url(about.url or "")
    fields |= {"published": published or date_in_path(source.path), "url": about.url}
    yield Record("", fields | {"source": about.sitename})


def _stated_date(tree: Any) -> str | None:
    """The best, in the publisher's own time zone if the page gives that moment in it anywhere."""
    found = [
        day
        for script in tree.xpath("//script[@type='application/ld+json']/text()")
        for day in _linked_dates(script)
    ]
    metas = {
        (meta.get("property") or meta.get("name") or meta.get("itemprop") or "").lower(): meta.get(
            "content"
        )
        for meta in reversed(tree.xpath("//meta[@content]"))
    }
    found += [metas[name] for name in _META_NAMES if name in metas]
    found += [day for path in _MARKED_DATES for day in tree.xpath(path)[:1]]
    dates = [day.strip() for day in found if re.search(r"\d{4}", day)]
    for local in filter(_HAS_AN_OFFSET.search, [*dates, *tree.xpath("//time/@datetime")]):
        with suppress(ValueError, TypeError, IndexError):
            if abs(datetime.fromisoformat(local) - datetime.fromisoformat(dates[0])) < _SAME_MOMENT:
                return str(local)
    return next(iter(dates), None)


def _linked_dates(script: str) -> list[str]:
    """Of the page's own things, articles first. Those nested in them are other stories."""
    with suppress(ValueError, RecursionError, AttributeError, TypeError):
        data = json.loads(script, strict=False)
        things = [
            t
            for one in (data if isinstance(data, list) else [data])
            for t in one.get("@graph", [one])
        ]
        things = [
            t for t in things if re.search("Article|Posting|Page|Report", str(t.get("@type")))
        ]
        things.sort(key=lambda thing: "Page" in str(thing["@type"]))
        return [t["datePublished"] for t in things if isinstance(t.get("datePublished"), str)]
    return []


def _first_time(tree: Any) -> str | None:
    """The first <time>, or element that is called a date, in the story or beside its headline."""
    dated = "*[self::time or contains(@class, 'date') or contains(@class, 'byline')]"
    dated += f"[{_IN_THE_STORY}]"
    for element in tree.xpath(f"//article//{dated} | (//h1)[1]/following::{dated}[position() < 4]"):
        words = " ".join(element.text_content().split())
        label = f"{element.get('class')} {words[:10]}"
        if not _NOT_OF_PUBLICATION.search(label):
            stamp = element.get("datetime") or "".join(element.xpath(".//time[1]/@datetime")[:1])
            if day := stamp or article_in(words, "-")["published"]:
                return str(day)
    return None
