"""One invented article, as each kind of tool would export it."""

import io
import json
import zipfile
from datetime import datetime, timedelta, timezone

TITLE = "Orvale shuts its pit"
LEAD = "Orvale closed its coal pit on Monday, and the mayor said that 300 jobs would go with it."
MORE = "Miners gathered at the gate, and the union has asked for talks with the owner of the site."
TEXT = f"{LEAD}\n\n{MORE}"
# Late in the evening, when it is the 25th in UTC.
STAMP = "2025-03-24T23:30:00-08:00"
MOMENT = datetime(2025, 3, 24, 23, 30, tzinfo=timezone(timedelta(hours=-8)))
URL, OUTLET, CRAWLED = "https://courier.example/pit", "Anselm Courier", "2026-01-01"
WRAPPED = TEXT.replace("that 300", "that\n300").replace("talks with", "talks\nwith")


def zipped(members):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return data.getvalue()


def xlsx(*sheets):
    import openpyxl

    book, data = openpyxl.Workbook(write_only=True), io.BytesIO()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(data)
    return data.getvalue()


def ods(rows):
    def cell(text):
        words = f"<text:p>{text}</text:p>"
        return f'<table:table-cell office:value-type="string">{words}</table:table-cell>'

    spaces = (
        f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"'
        for n in ("office", "table", "text")
    )
    table = "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in rows)
    table = f'<table:table table:name="A">{table}</table:table>'
    sheet = f"<office:spreadsheet>{table}</office:spreadsheet>"
    content = f"<office:document-content {' '.join(spaces)}><office:body>{sheet}</office:body>"
    kind = "application/vnd.oasis.opendocument.spreadsheet"
    parts = {"mimetype": kind, "META-INF/manifest.xml": "<manifest/>"}
    return zipped(parts | {"content.xml": f"{content}</office:document-content>"})


def parquet():
    import pyarrow.parquet

    stamps = pyarrow.array([MOMENT], pyarrow.timestamp("ns", "-08:00"))
    table, data = pyarrow.table({"pubDate": stamps, "title": [TITLE], "body": [TEXT]}), io.BytesIO()
    pyarrow.parquet.write_table(table, data)
    return data.getvalue()


def docx(text):
    import docx

    document, data = docx.Document(), io.BytesIO()
    for line in text.split("\n"):
        document.add_paragraph(line)
    document.save(data)
    return data.getvalue()


def rtf(text):
    return r"{\rtf1\ansi " + text.replace("\n", "\\par\n") + "}"


def pdf(text):
    """With no text, it is a picture, as a scan is."""
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    figure, data = Figure((12, 12)), io.BytesIO()
    for number, line in enumerate(text.split("\n")):
        figure.text(0.05, 0.95 - number / 40, line)
    if not text:
        figure.figimage([[0, 1], [1, 0]])
    with rc_context({"pdf.fonttype": 42}):
        figure.savefig(data, format="pdf")
    return data.getvalue()


def page(head="", byline=""):
    return f"""<!DOCTYPE html><html><head><title>{TITLE} | {OUTLET}</title>{head}</head><body>
<header><span class="date">1 January 2026</span>
<nav><a href="/">Home</a> Subscribe now</nav></header>
<article><h1>{TITLE}</h1>{byline}<p>{LEAD}</p><p>{MORE}</p></article>
<aside><time datetime="2025-12-01">Most read: ten walks for the winter</time></aside>
<footer>All rights reserved. We use cookies.</footer></body></html>"""


NEXIS_UNI = f"""Date and Time: Thursday, 1 January 2026 09:31:00 CET
Job Number: 1
Documents (1)
1. {TITLE}
Client/Matter: -None-
Search Terms: Orvale

{TITLE}
{OUTLET}
March 24, 2025 Monday 9:20 PM EST

Copyright 2025 {OUTLET} All Rights Reserved
Section:\xa0NEWS; Pg. 3
Length:\xa040 words
Body

{TEXT}

Classification
Language:\xa0ENGLISH
Load-Date:\xa0January 1, 2026

End of Document"""

NEXIS_LEGACY = f"""Download Request: Selected Items: 1
Time Of Request: Thursday, January 1, 2026  16:51:31

                               1 of 1 DOCUMENTS

                                 {OUTLET}

                            March 24, 2025 Monday
                                   Edition 1;

Orvale shuts
its pit

BYLINE: Ann Reed

LENGTH: 40 words

{WRAPPED}

LOAD-DATE: January 1, 2026

                       Copyright 2025 {OUTLET}
"""

FACTIVA = f"""Business
{TITLE}

By Ann Reed
40 words
24 March 2025
23:30
{OUTLET}
ANSC
English
(c) 2025 {OUTLET}

{TEXT}

Document ANSC000020250324el3o00001

Search Summary
Timestamp|1 January 2026 16:37|"""

TAGGED_FACTIVA = f"""HD|{TITLE}|
WC|40 words|
PD|24 March 2025|
SN|{OUTLET}|
LP|{LEAD}|
TD|{MORE}|
RE|orv : Orvale|
AN|Document ANSC000020250324el3o00001|"""

HTML_TEXT = f"<p>{LEAD}</p><figure><figcaption>The pit.</figcaption></figure><p>{MORE}</p>"
LINKED = {"@graph": [{"@type": "NewsArticle", "dateModified": CRAWLED, "datePublished": STAMP}]}
IN_UTC = '<meta property="article:published_time" content="2025-03-25T07:30:00Z">'
RECORD = {"date": STAMP, "title": TITLE, "text": TEXT}
GUARDIAN = {"webPublicationDate": STAMP, "webTitle": TITLE, "webUrl": URL}
ENVELOPES = {
    "newsapi": {
        "status": "ok",
        "articles": [
            {"source": {"name": OUTLET}, "publishedAt": STAMP, "title": TITLE, "description": LEAD}
            | {"content": f"{TEXT} The owner decli… [+5809 chars]"}
        ],
    },
    "guardian": {"response": {"results": [GUARDIAN | {"fields": {"body": HTML_TEXT}}]}},
    "guardian-item": {
        "response": {"content": GUARDIAN | {"blocks": {"body": [{"bodyTextSummary": TEXT}]}}}
    },
    "nyt": {
        "response": {"docs": [{"pub_date": STAMP, "headline": {"main": TITLE}, "abstract": TEXT}]}
    },
    "event-registry": {
        "articles": {
            "results": [{"date": CRAWLED, "dateTimePub": STAMP, "title": TITLE, "body": TEXT}]
        }
    },
    "news-please": {"date_download": CRAWLED, "date_publish": STAMP, "title": TITLE}
    | {"description": "Pit shuts.", "maintext": TEXT},
    "trafilatura": RECORD | {"filedate": CRAWLED, "source": URL, "source-hostname": OUTLET},
    "own": {"title": "My clippings", "date": CRAWLED, "items": [RECORD]},
    "pandas": {name: {"0": value} for name, value in RECORD.items()},
}
EXPORTS = {
    **{f"{name}.json": lambda v=value: json.dumps(v) for name, value in ENVELOPES.items()},
    "typed.json": lambda: "// mine\n[" + json.dumps(RECORD, indent=2)[:-2] + ", // one\n},]",
    "export": lambda: json.dumps(RECORD),
    "unicode-text.txt": lambda: f'Date\tTitle\tText\r\n{STAMP}\t{TITLE}\t"{TEXT}"'.encode("utf-16"),
    "book.xlsx": lambda: xlsx(
        [["Notes"]],
        [
            ["Clippings"],
            [],
            [None, "Date", "Headline", "Body"],
            [None, MOMENT.replace(tzinfo=None), TITLE, TEXT],
        ],
    ),
    "book.ods": lambda: ods([RECORD.keys(), RECORD.values()]),
    "table.parquet": parquet,
    "feed.xml": lambda: (
        f"""<?xml version="1.0"?><rss version="2.0"><channel><title>{OUTLET}</title>
<pubDate>Thu, 01 Jan 2026 10:00:00 GMT</pubDate><item><title>{TITLE}</title>
<pubDate>Mon, 24 Mar 2025 23:30:00 -0800</pubDate><description><![CDATA[{HTML_TEXT}
<a href="{URL}">Continue reading...</a>]]></description></item></channel></rss>"""
    ),
    "feed.atom": lambda: (
        f"""<feed xmlns="http://www.w3.org/2005/Atom"><entry><title>{TITLE}</title>
<updated>{CRAWLED}T00:00:00Z</updated><published>{STAMP}</published>
<content type="text">{TEXT}</content></entry></feed>"""
    ),
    "linked.html": lambda: page(
        f'{IN_UTC}<script type="application/ld+json">{json.dumps(LINKED)}</script>'
    ),
    "time.html": lambda: page(byline=f'<time datetime="{STAMP}">Monday</time>'),
    "byline.HTM": lambda: page(byline='<div class="byline">By Ann Reed | March 24, 2025</div>'),
    "single.mhtml": lambda: (
        "MIME-Version: 1.0\nContent-Type: multipart/related; boundary=b\n\n--b\n"
        f"Content-Type: text/html\n\n{page(f'<meta name=pubdate content={STAMP}>')}\n--b--\n"
    ),
    "yaml.md": lambda: (
        f"---\ntitle: {TITLE}\ndate: {STAMP}\npublished: true\n---\n"
        + TEXT.replace("coal pit", f"**coal** [pit]({URL})")
    ),
    "toml.md": lambda: f'+++\ntitle = "{TITLE}"\ndate = {STAMP}\n+++\n\n# {TITLE}\n\n{TEXT}',
    "line.md": lambda: f"# {TITLE}\n*24 March 2025*\n\n![The pit](pit.png)\n\n{WRAPPED}",
    "line.txt": lambda: (
        f"{TITLE}\nBy Ann Reed\nUpdated: 1 January 2026\n24 March 2025\n\n{WRAPPED}"
    ),
    "labels.txt": lambda: f"Title: {TITLE}\nDate: 24/03/2025\nSource: {OUTLET}\n\n{TEXT}",
    "2025-03-24 pit.txt": lambda: f"{TITLE}\n\n{TEXT}",
    "2025/03/24/pit.txt": lambda: f"{TITLE}\n\n{TEXT}",
    "clipping.docx": lambda: docx(f"{TITLE}\nMonday, March 24, 2025\n{TEXT}"),
    "printed.pdf": lambda: pdf(
        f"1/1/26, 8:49 PM {OUTLET}\n{TITLE}\nMarch 24, 2025\n{WRAPPED}\n{URL} 1/1"
    ),
    "nexis.docx": lambda: docx(NEXIS_UNI),
    "nexis.pdf": lambda: pdf(NEXIS_UNI),
    "nexis.TXT": lambda: NEXIS_LEGACY,
    "factiva.rtf": lambda: rtf(FACTIVA),
    "indexed.rtf": lambda: rtf(TAGGED_FACTIVA),
}
