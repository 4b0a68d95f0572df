"""Each format, read from a look-alike of its exports."""

import json
from datetime import date

import pytest
from exports import (
    CRAWLED,
    EXPORTS,
    FACTIVA,
    LEAD,
    MORE,
    NEXIS_LEGACY,
    NEXIS_UNI,
    OUTLET,
    RECORD,
    TEXT,
    TITLE,
    URL,
    page,
    pdf,
    rtf,
)

from ntscot import InputError


def as_read(articles):
    return [(one.published, one.title, one.text.removeprefix(TITLE).split()) for one in articles]


EXPECTED = [(date(2025, 3, 24), TITLE, TEXT.split())]


@pytest.mark.parametrize("name", EXPORTS)
def test_each_export_gives_the_same_article(read, name):
    articles = read(EXPORTS[name](), name, strict=True)
    assert as_read(articles) == EXPECTED
    assert LEAD in articles[0].text and MORE in articles[0].text


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "name", ["newsapi.json", "yaml.md", "line.txt", "nexis.TXT", "time.html", "feed.xml"]
)
def test_as_windows_saves_it(read, name, encoding):
    assert as_read(read(EXPORTS[name]().replace("\n", "\r\n").encode(encoding), name)) == EXPECTED


@pytest.mark.parametrize(
    "name",
    ["newsapi.json", "trafilatura.json", "feed.xml", "labels.txt", "nexis.docx", "factiva.rtf"],
)
def test_the_outlet_is_found(read, name):
    assert read(EXPORTS[name](), name)[0].source == OUTLET


@pytest.mark.parametrize(
    ("name", "layout"), [("a.txt", NEXIS_LEGACY), ("b.txt", NEXIS_UNI), ("c.txt", FACTIVA)]
)
def test_a_press_database_s_articles_are_told_apart(read, name, layout):
    second = layout[
        layout.find("   1 of") if "1 of 1" in layout else max(0, layout.find(f"\n\n{TITLE}")) :
    ]
    both = (
        layout.partition("Search Summary")[0]
        + "\n\n"
        + second.replace("24,", "26,").replace("24 M", "26 M")
    )
    assert as_read(read(both, name, strict=True)) == [
        *EXPECTED,
        (date(2025, 3, 26), *EXPECTED[0][1:]),
    ]


def test_gdelt_has_only_headlines_and_the_day_it_saw_them(read):
    found = {
        "url": URL,
        "title": TITLE,
        "seendate": "20250324T083000Z",
        "domain": "courier.example",
    }
    (one,) = read(json.dumps({"articles": [found]}), "gdelt.json")
    assert (one.published, one.body, one.source) == (date(2025, 3, 24), TITLE, "courier.example")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.json", json.dumps({"date": None, "filedate": CRAWLED, "text": TEXT})),
        ("a.json", json.dumps({"date_download": CRAWLED, "text": TEXT})),
        ("a.html", page()),
        ("a.html", page(f'<meta property="article:modified_time" content="{CRAWLED}">')),
        ("a.txt", f"Remembering March 4, 1984\nDownloaded 1 January 2026\n\n{TEXT}"),
        ("a.txt", f"{TITLE}\n\nThe pit opened on 4 March 1984.\n{TEXT}"),
        ("export 2026-01-01/a.txt", TEXT),
        ("a.rtf", rtf(NEXIS_UNI.replace("March 24, 2025 Monday 9:20 PM EST", "March 2025"))),
        (
            "a.rss",
            f"<rss><channel><pubDate>{CRAWLED}</pubDate><item><title>{TITLE}</title></item></channel></rss>",
        ),
    ],
)
def test_an_undated_article_gets_no_other_date(read, name, content):
    with pytest.raises(InputError, match=r"No article.*(date|a day, a month)"):
        read(content, name)


@pytest.mark.parametrize(
    "line",
    [
        "March 24, 2025 Updated 10:15 a.m. ET",
        "March 24, 202510:15 AM ESTUpdated 2 hours ago",
        "March 24, 2025 / 10:15 AM EST / Anselm News",
        "The Courier, 24 March 2025, p. 12",
        "Published 10:15 AM EST, Mon March 24, 2025",
        "Published Time: 2025-03-24T23:30:00-08:00",
    ],
)
def test_date_lines_as_sites_write_them(read, line):
    assert as_read(read(f"{TITLE}\n{line}\n\n{TEXT}", "a.txt")) == EXPECTED


@pytest.mark.parametrize(
    "lead",
    [
        "A report published on January 5, 2024 warned that the pit could fail.",
        "The pit's roof had fallen in once before, on a wet afternoon on\nJune 4, 2019.",
        "Updated figures released on March 3, 2025 show that 40 people left.",
    ],
)
def test_a_sentence_is_no_date_line(read, lead):
    (one,) = read(f"{TITLE}\nMarch 24, 2025\n\n{lead}\n\n{TEXT}", "a.txt")
    assert one.published == date(2025, 3, 24) and one.text.startswith(lead.replace("\n", " "))


def test_clippings_in_one_file_keep_their_own_dates(read):
    text = f"{TITLE}\n24 March 2025\n{TEXT}\n\n{TITLE}\nBy Ann Reed\n26 March 2025\n{TEXT}"
    assert as_read(read(text, "a.txt")) == [*EXPECTED, (date(2025, 3, 26), *EXPECTED[0][1:])]


def test_another_story_s_date_on_the_page_is_not_taken(read):
    teaser = '<time class="published" datetime="2024-01-09T10:00:00-05:00">'
    html = page('<meta name="date" content="2025-03-24T15:00:00Z">')
    assert as_read(read(html.replace('<time datetime="2025-12-01">', teaser), "a.html")) == EXPECTED


def test_a_nexis_story_may_use_the_words_of_its_layout(read):
    title, update = "Copyright row over pit", "UPDATE: The pit has reopened."
    for layout in NEXIS_UNI, NEXIS_LEGACY:
        text = layout.replace(TITLE, title)
        text = text.replace("Miners", f"{update}\n\nByline: it said.\n\nMiners")
        (one,) = read(text, "a.txt")
        assert one.published == date(2025, 3, 24)
        assert all(part in one.text for part in (LEAD, update, MORE))


def test_a_scan_is_called_one(read):
    with pytest.raises(InputError, match="scan, with no text layer"):
        read(pdf(""), "scan.pdf")


def records(count):
    return [RECORD | {"id": str(n)} for n in range(count)]


@pytest.mark.parametrize(
    "content",
    [
        "\n".join(map(json.dumps, records(3))),
        json.dumps(records(3), indent=2),
        json.dumps({"status": "ok", "articles": records(3), "meta": {"hits": 3}}, indent=2),
    ],
)
def test_one_broken_record_costs_only_itself(read, content, caplog):
    assert [one.id for one in read(content.replace('"id": "1"', '"id": 1x'), "a.json")] == [
        "0",
        "2",
    ]
    assert caplog.text.count("Skipped") == caplog.text.count("not valid JSON") == 1


def test_a_download_that_was_cut_off_keeps_its_whole_records(read):
    assert len(read(json.dumps({"articles": records(3)})[:-40], "a.json")) == 2


def test_an_envelope_too_large_to_hold_is_streamed(read, monkeypatch):
    monkeypatch.setattr("ntscot.readers.limits.RECORD_CHARS", 50_000)
    pages = json.dumps({"response": {"docs": records(500), "meta": {"hits": 500}}})
    assert len(read(f"{pages}\n{json.dumps(RECORD)}", "a.json", strict=True)) == 501


def test_a_feed_s_entities_read_no_file(read, tmp_path):
    (secret := tmp_path / "secret").write_text("s3cret")
    doctype = f'<?xml version="1.0"?><!DOCTYPE rss [<!ENTITY x SYSTEM "{secret.as_uri()}">]>'
    item = f"<item><title>Pit &x; shuts</title><pubDate>{CRAWLED}</pubDate></item>"
    assert "s3cret" not in read(f"{doctype}<rss><channel>{item}</channel></rss>", "a.rss")[0].title
