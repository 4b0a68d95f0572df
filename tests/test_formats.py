import base64
import csv
import datetime as dt
import hashlib
import io
import itertools
import json
import math
import os
import re
import stat
import subprocess
import sys
import unicodedata
from html.parser import HTMLParser
from xml.etree.ElementTree import TreeBuilder

import cmarkgfm
import pytest
from cmarkgfm.cmark import Options
from hypothesis import given
from hypothesis import strategies as st

from ntscot import InputError, Timeline
from ntscot.domain.timeline import Citation, Entry, Sentence, Source, Usage
from ntscot.render import FORMATS

DAY = dt.date(2025, 3, 4)
TEXT = "Orvale closed its café."
QUOTE = "Orvale , 40 , closed its café on Tuesday ."
DATING = "“Tuesday”, published 5 March 2025, so 4 March 2025."
URL = "https://news.example/a?b=1&copy;=2"
BIDI = "\u061c\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069"


def cite(quote):
    return Citation(article_id="a", quote=quote, start=0)


def sentence(text=TEXT, quotes=(QUOTE,), **fields):
    fields = {"origin": "condensed", "dating": DATING} | fields
    return Sentence(text=text, citations=list(map(cite, quotes)), **fields)


def timeline(*sentences, days=(DAY,), title="Café shuts", outlet="Courier", url=URL, **fields):
    published = dt.date(2025, 3, 5)
    defaults = {"run_id": "one", "topic": "Orvale", "keywords": ["Orvale"], "reason": None}
    return Timeline(
        mode="focused",
        entries=[Entry(date=day, sentences=list(sentences) or [sentence()]) for day in days],
        sources=[Source(id="a", published=published, title=title, url=url, source=outlet)],
        set_aside={},
        usage=Usage(),
        **defaults | {"coverage": {published: 2}} | fields,
    )


class Parser(HTMLParser):
    def __init__(self):
        super().__init__()
        self.tree = TreeBuilder()
        self.tree.start("root", {})

    def handle_starttag(self, tag, attributes):
        self.tree.start(tag, dict(attributes))
        if tag in ("meta", "br"):
            self.tree.end(tag)

    def handle_endtag(self, tag):
        assert self.tree.end(tag).tag == tag

    def handle_data(self, data):
        self.tree.data(data)


def parse(markup):
    parser = Parser()
    parser.feed(markup)
    parser.close()
    return parser.tree.end("root")


def text_of(element):
    return " ".join("".join(element.itertext()).replace("\u2060", "").split())


def texts(element, path):
    return [text_of(found) for found in element.iterfind(path)]


def page(timeline):
    return parse(timeline.render("html"))


def on_github(timeline):
    options = Options.CMARK_OPT_FOOTNOTES | Options.CMARK_OPT_UNSAFE
    return parse(cmarkgfm.github_flavored_markdown_to_html(timeline.render("markdown"), options))


def slides(timeline):
    document = json.loads(timeline.render("timelinejs"))
    fields = [slide["text"] for slide in (document["title"], *document["events"])]
    return parse("".join(f"<h2>{field['headline']}</h2>{field['text']}" for field in fields))


def rows(timeline):
    file = io.TextIOWrapper(io.BytesIO(timeline.render("csv").encode()), "utf-8-sig", newline="")
    return list(csv.DictReader(file))


def test_the_page_shows_the_evidence_under_its_entry():
    told = sentence(reports=5, corroboration=[cite("The café has shut.")])
    (entry,) = page(timeline(told)).iter("section")
    assert texts(entry, "h2/time") == ["4 March 2025"]
    assert texts(entry, ".//article/p") == [TEXT, "Condensed from the source’s own words"]
    assert texts(entry, ".//blockquote") == [QUOTE, "The café has shut."]
    assert texts(entry, ".//figcaption")[0] == f"Café shuts Courier, 5 March 2025 {URL}"
    assert entry.find(".//cite/a").get("href") == URL
    assert texts(entry, ".//dd")[0] == DATING
    assert texts(entry, ".//summary/b") == ["5 independent reports"]
    assert entry.find(".//details//blockquote") is None, "it would not be printed"


def test_the_page_allows_only_its_own_style_sheet():
    root = page(timeline())
    (style,) = root.iter("style")
    digest = base64.b64encode(hashlib.sha256(style.text.encode()).digest()).decode()
    policy = root.find(".//meta[@http-equiv='Content-Security-Policy']").get("content")
    assert policy.split("; ")[:2] == ["default-src 'none'", f"style-src 'sha256-{digest}'"]
    assert not re.search(r"url\(|@import", style.text)
    assert not {"src", "style"} & {name for element in root.iter() for name in element.attrib}


@pytest.mark.parametrize(
    ("text", "quotes", "marked"),
    [
        (TEXT, [QUOTE], [["Orvale", "closed its café"]]),
        (
            "Brack didn't pay $1m (£600,000) to Orvale's bank.",
            ["But Brack did n't pay $ 1 m -LRB- £ 600,000 -RRB- to Orvale 's bank today ."],
            [["Brack did n't pay $ 1 m -LRB- £ 600,000 -RRB- to Orvale 's bank"]],
        ),
        (
            "Ilka Dorrance resigned after the pit flooded.",
            [
                "Dorrance resigned on Monday, the council said.",
                "Mayor Ilka Dorrance opened a fair.",
                "She resigned in June, after the pit flooded twice.",
            ],
            [["Dorrance resigned"], ["Ilka Dorrance"], ["after the pit flooded"]],
        ),
        ("Nothing alike.", ["Orvale closed."], [[]]),
    ],
)
def test_the_kept_words_are_highlighted_in_the_exact_quote(text, quotes, marked):
    shown = list(page(timeline(sentence(text, quotes))).iter("blockquote"))
    assert ["".join(quote.itertext()) for quote in shown] == quotes
    assert [texts(quote, "mark") for quote in shown] == marked


def across(element, attribute="x"):
    return float(element.get(attribute).removesuffix("%"))


def days_from(first, count, step=1):
    return [first + dt.timedelta(step * number) for number in range(count)]


NEAR_DAYS = st.dates(dt.date(2025, 1, 1), dt.date(2025, 4, 1))


@given(
    days=st.sets(st.dates() | NEAR_DAYS, min_size=1, max_size=40).map(sorted),
    coverage=st.dictionaries(NEAR_DAYS, st.integers(1, 999))
    | st.dictionaries(st.dates(), st.integers(1, 9)),
)
def test_the_chart_holds_every_report_and_links_every_date_legibly(days, coverage):
    root = page(timeline(days=days, coverage=coverage))
    targets = [f"#{section.get('id')}" for section in root.iter("section")]
    for chart, width in zip(root.iter("svg"), (280, 540), strict=True):
        counts = [int(label.split()[0].replace(",", "")) for label in texts(chart, "rect/title")]
        assert sum(counts) == sum(coverage.values())
        for bar in chart.iter("rect"):
            assert 0 <= across(bar) <= across(bar) + across(bar, "width") <= 100.01
        assert [pin.get("href") for pin in chart.iter("a")] == targets
        centres = [
            (across(circle, "cx") * width / 100, int(circle.get("cy")))
            for circle in chart.iterfind("a/circle")
        ]
        assert all(0 <= x <= width for x, _ in centres)
        assert all(math.dist(*pair) >= 22 for pair in itertools.combinations(centres, 2))


@pytest.mark.parametrize(
    ("count", "unit"), [(1, "day"), (200, "week"), (1500, "month"), (7300, "quarter")]
)
def test_a_date_stands_on_its_own_bar_at_any_scale(count, unit):
    covered = days_from(DAY, count)
    chosen = covered[count // 2]
    root = page(timeline(days=[chosen], coverage=dict.fromkeys(covered, 1) | {chosen: 500}))
    assert f"Independent reports per {unit}" in texts(root, ".//figcaption/span")
    chart = root.find(".//svg")
    tallest = max(chart.iter("rect"), key=lambda bar: float(bar.get("height")))
    width = across(tallest, "width")
    assert abs(across(chart.find("circle"), "cx") - across(tallest) - width / 2) < width * 0.65


def test_a_birth_date_does_not_squeeze_the_coverage():
    coverage = dict.fromkeys(days_from(DAY, 30, step=7), 1)
    chart = page(timeline(days=[dt.date(1939, 12, 26), DAY], coverage=coverage)).find(".//svg")
    bars = list(map(across, chart.iter("rect")))
    assert across(chart.find("circle"), "cx") < min(bars) < 20 and max(bars) > 90
    assert "1939" in texts(chart, "text")


@pytest.mark.parametrize("coverage", [{}, {DAY: 3}])
def test_an_empty_timeline_gives_its_reason(coverage):
    empty = timeline(days=[], coverage=coverage, reason="No event.")
    assert "No event." in texts(page(empty), ".//header/p")
    assert len(page(empty).findall(".//rect")) == 2 * len(coverage)
    assert text_of(on_github(empty)).endswith("No event.")
    assert text_of(slides(empty)).endswith("No event.")
    assert empty.render().splitlines()[-1] == json.loads(empty.render("json"))["reason"]
    assert rows(empty) == []


def test_a_notebook_gets_the_chart_and_no_style_that_reaches_outside_it():
    (fragment,) = parse(timeline()._repr_html_())
    assert {"ntscot", "tex2jax_ignore"} <= set(fragment.get("class").split())
    style = re.sub(r"/\*.*?\*/|\([^()]*\)", "", fragment.find("style").text, flags=re.DOTALL)
    rules = [rule.strip() for rule in re.findall(r"([^{};]+)\{", style)]
    selectors = [s for rule in rules if not rule.startswith("@") for s in rule.split(",")]
    assert {selector.split()[0] for selector in selectors} == {".ntscot"}
    anchor = fragment.find(".//section").get("id")
    assert fragment.find(".//svg/a").get("href") == f"#{anchor}"
    assert parse(timeline(topic="Brack")._repr_html_()).find(".//section").get("id") != anchor


def test_csv_has_a_row_for_each_sentence_and_a_line_for_each_citation():
    two = timeline(sentence(reports=3), sentence('Brack said "no", twice.', ["One.", "Two."]))
    assert two.render("csv").startswith("\ufeffdate,") and two.render("csv").endswith("\r\n")
    first, second = rows(two)
    assert first == {
        "date": "2025-03-04",
        "sentence": TEXT,
        "origin": "condensed",
        "reports": "3",
        "dating": DATING,
        "quote": QUOTE,
        "headline": "Café shuts",
        "outlet": "Courier",
        "published": "2025-03-05",
        "url": URL.replace(";=", ";'="),
        "article_id": "a",
        "date_inferred": "",
    }
    assert (second["sentence"], second["quote"]) == ('Brack said "no", twice.', "One.\nTwo.")


def test_timelinejs_has_a_slide_for_each_sentence():
    two = timeline(sentence(reports=3), sentence())
    first, second = json.loads(two.render("timelinejs"))["events"]
    assert first["start_date"] == {"year": 2025, "month": 3, "day": 4}
    assert first["unique_id"] != second["unique_id"]
    assert first["autolink"] is False
    assert texts(slides(two), "h2") == ["Orvale", TEXT, TEXT]
    quote, notes, *_ = texts(slides(two), "p")
    assert QUOTE in quote and DATING in notes and "3 independent reports" in notes
    assert slides(two).find("p/a").get("href") == URL


def test_markdown_puts_each_quote_in_a_footnote():
    root = on_github(timeline(sentence(reports=3), sentence("It reopened!", ["Open."])))
    assert texts(root, "ul/li") == [f"2025-03-04 {TEXT} (3 reports)1 It reopened!2"]
    assert texts(root, "section/ol/li")[0].startswith(f"“{QUOTE}” Café shuts, Courier, 2025-03-05")
    assert root.find("section//a").get("href") == URL


def test_text_counts_reports_only_above_one():
    lines = timeline(sentence(reports=3), sentence()).render().splitlines()
    assert lines[2:4] == [f"2025-03-04  {TEXT} (3 reports) [1]", f"{'':12}{TEXT} [1]"]


@pytest.mark.parametrize("name", FORMATS)
def test_only_a_generated_sentence_is_marked_and_none_is_called_verified(name):
    written = timeline(sentence(origin="generated")).render(name)
    assert "model-written" in written and "verified" not in written.lower()
    assert "model-written" not in timeline(sentence(), sentence(origin="quoted")).render(name)


TRICKS = [
    *("<script>x</script>", "<img src=x onerror=x>", "</style>", "</title>", "<!--", "&lt;"),
    *("[a](b)", "![a](b)", "[^1]", "**", "_", "`", "~~", "\\", "# ", "- ", "1. ", "---", "!", "|"),
    *("www.a.example", "https://a.example", "a@b.example", "mailto:a@b.example", "javascript:x"),
    *("=1+1", "+", "-", "@", ";", ",", '"', "'", " ", "\t", "\r", "\n", "{{ 7 * 7 }}"),
    *("\x1b[2J", "\x9b", "\x00", "\x7f", "\x85", *BIDI),
]
HOSTILE = st.lists(st.sampled_from(TRICKS) | st.text(max_size=3), max_size=6).map("".join)


def filled_with(text, url=URL):
    told = sentence(text, [text], dating=text, reports=2, corroboration=[cite(text)])
    named = dict.fromkeys(("title", "outlet", "topic", "run_id", "reason"), text)
    return timeline(told, url=url, keywords=[text], **named)


def structure(root):
    return [(one.tag, sorted(one.attrib)) for one in root.iter() if one.tag != "mark"]


def is_control(character):
    return character in BIDI or unicodedata.category(character) == "Cc"


@given(text=st.tuples(HOSTILE, HOSTILE).map("z".join))
def test_article_text_is_only_ever_text(text):
    hostile = filled_with(text)
    visible = " ".join("".join(c for c in text if c.isspace() or not is_control(c)).split())
    for read in (page, on_github, slides):
        assert structure(read(hostile)) == structure(read(filled_with("z")))
        assert visible.replace("\u2060", "") in text_of(read(hostile))
    for name in FORMATS:
        controls = set(filter(is_control, hostile.render(name).replace("\r\n", "\n")))
        assert controls <= {"\n", "\t"}
    assert Timeline.model_validate_json(hostile.render("json")) == hostile
    assert len(rows(hostile)) == 1
    for delimiter in ",;":
        table = csv.reader(io.StringIO(hostile.render("csv"), newline=""), delimiter=delimiter)
        assert not [cell for row in table for cell in row if re.match(r"\s*[-=+@]", cell)]


@given(url=st.tuples(st.sampled_from(["", "https://a.example/", "data:", "//"]), HOSTILE))
def test_only_web_addresses_become_links(url):
    for read in (page, on_github, slides):
        root = read(timeline(url="".join(url)))
        links = [a.get("href") for a in root.iter("a") if not a.get("href").startswith("#")]
        assert all(re.fullmatch(r"https?://[^\s<>\"]+", link) for link in links)
        if url[0].startswith("https"):
            assert structure(root) == structure(read(timeline()))


@pytest.mark.parametrize(
    ("file", "name"),
    [
        ("t", "text"),
        ("t.md", "markdown"),
        ("t.json", "json"),
        ("t.csv", "csv"),
        ("t.html", "html"),
        ("t.HTM", "html"),
    ],
)
def test_the_extension_picks_the_format(tmp_path, file, name):
    timeline().save(str(tmp_path / file))
    assert (tmp_path / file).read_bytes() == timeline().render(name).encode()


def test_an_unknown_format_is_refused_with_the_known_ones(tmp_path):
    with pytest.raises(InputError, match=r"no \.pdf format.*\.html"):
        timeline().save(tmp_path / "t.pdf")
    with pytest.raises(InputError, match=r"no pdf format.*timelinejs"):
        timeline().save(tmp_path / "t.json", "pdf")
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("failure", [OSError("No space left"), KeyboardInterrupt()])
def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path, monkeypatch, failure):
    def fail(descriptor):
        raise failure

    path = tmp_path / "t.html"
    path.write_text("old")
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(type(failure)):
        timeline().save(path)
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], "old")


def test_a_link_and_permissions_survive_and_a_new_file_follows_the_umask(tmp_path):
    target, link, usual = tmp_path / "target", tmp_path / "link", tmp_path / "usual"
    link.symlink_to("target")
    usual.touch()
    timeline(topic="Old").save(link)
    assert target.stat().st_mode == usual.stat().st_mode
    target.chmod(0o640)
    timeline().save(link)
    assert link.is_symlink() and target.read_text() == timeline().render()
    assert stat.S_IMODE(target.stat().st_mode) == 0o640


def test_a_fifo_is_written_to_and_not_replaced(tmp_path):
    path = tmp_path / "pipe"
    os.mkfifo(path)
    with os.fdopen(os.open(path, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        timeline().save(path)
        assert reader.read().decode() == timeline().render()
    assert path.is_fifo()


def run_python(code, **options):
    start = "import sys, ntscot; timeline = ntscot.Timeline.model_validate_json(sys.argv[1]); "
    command = [sys.executable, "-c", start + code, timeline().model_dump_json()]
    return subprocess.run(command, check=True, **options)


def test_standard_output_by_name_appends_where_the_shell_would(tmp_path):
    log = tmp_path / "log"
    log.write_text("before\n")
    with log.open("a") as output:
        run_python("timeline.save('/dev/stdout', 'json'); print('after')", stdout=output)
    assert log.read_text() == f"before\n{timeline().render('json')}after\n"


def test_text_output_does_not_import_jinja():
    modules = run_python("timeline.render(); print(*sys.modules)", capture_output=True).stdout
    assert b"ntscot.render" in modules.split() and b"jinja2" not in modules.split()
