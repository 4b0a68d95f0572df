import csv
import gzip
import io
import json
from datetime import date

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from ntscot import InputError

CSV = 'date,title,text\n2025-03-04,Café shut,"The café shut, police said."\n'
WESTERN = "utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252", "mac-roman"
EXPECTED = [(date(2025, 3, 4), "Café shut", "The café shut, police said.")]


def essentials(articles):
    return [(article.published, article.title, article.text) for article in articles]


@pytest.mark.parametrize(
    "content",
    [
        CSV.encode("utf-8-sig"),
        CSV.encode("utf-16"),
        CSV.encode("cp1252"),
        CSV.replace("\n", "\r\n"),
        CSV.replace("\n", "\r"),
        CSV.replace("police said", "\x1b[32mpo\xadlice\u200b said"),
        CSV.replace("2025-03-04,Café shut", "45720, Café shut "),
        "My clippings\n\n" + CSV + ",,\n",
        "Publish Date; Headline; Body\n4 March 2025;Café shut;The café shut, police said.\n",
        "TIME\tTITLE\tTEXT\n2025-03-04T23:30:00-08:00\tCafé shut\tThe café shut, police said.\n",
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(read, content):
    assert essentials(read(content)) == EXPECTED


@pytest.mark.parametrize("field", ["published", "date", "time"])
def test_reads_gzipped_json_lines(read, field):
    record = {field: "2025-03-04", "title": EXPECTED[0][1], "text": EXPECTED[0][2], "id": 7}
    articles = read(gzip.compress(json.dumps(record).encode()), "news.jsonl.gz")
    assert (essentials(articles), articles[0].id) == (EXPECTED, "7")


@pytest.mark.parametrize("layout", ["[\n{}\n]", "{},\n\n"])
def test_reads_an_array_or_lines_cut_from_one(read, layout):
    record = json.dumps({"date": "2025-03-04", "title": EXPECTED[0][1], "text": EXPECTED[0][2]})
    assert essentials(read(layout.format(record), "news.json")) == EXPECTED


def test_day_or_month_first_is_settled_for_the_whole_file(read):
    ambiguous = "date,text\n03/04/2025,One.\n"
    assert read(ambiguous + "25/04/2025,Two.\n")[0].published == date(2025, 4, 3)
    assert read(ambiguous + "04/25/2025,Two.\n")[0].published == date(2025, 3, 4)
    assert read(ambiguous, date_order="day-first")[0].published == date(2025, 4, 3)
    with pytest.raises(InputError, match=r"csv:2.*--date-order"):
        read(ambiguous)


def test_bad_records_are_reported_with_their_line_and_the_rest_are_kept(read, caplog):
    rows = [
        ",,Undated.",
        "March 2025,,Vague.",
        "2025-03-04,,",
        "2025-03-04,A,B, and C",
        '2025-03-04,,"Open',
    ]
    assert essentials(read(CSV + "\n".join(rows))) == EXPECTED
    causes = [
        "3: no publication",
        "4: 'March 2025'",
        "5: no text",
        "6: more cells",
        "7: a quotation",
    ]
    assert all(f"news.csv:{cause}" in caplog.text for cause in causes)


def test_two_articles_with_one_id_both_survive(read):
    articles = read("id,date,text\n1,2025-03-04,One.\n1,2025-03-04,Two.\n1,2025-03-04,One.\n")
    assert [article.text for article in articles] == ["One.", "Two."]
    assert articles[0].id != articles[1].id


@pytest.mark.parametrize(
    ("content", "name", "message"),
    [
        ("", "empty.jsonl", "no records"),
        ("a,b\n1,2\n", "other.csv", "no column is plainly"),
        ("{broken\n", "broken.jsonl", "1: not valid JSON"),
        (gzip.compress(CSV.encode())[:-9], "cut.csv.gz", "cut short"),
        ("Log in", "news.xlsx", "not really a .xlsx"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\0", "photo.png", "no format"),
    ],
)
def test_an_unusable_file_names_itself_and_the_cause(read, content, name, message):
    with pytest.raises(InputError, match=f"{name}.*{message}"):
        read(content, name)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.text('ab é,;\t"\n', max_size=30), st.sampled_from(",;\t"), st.dates(date(1900, 1, 1)))
def test_any_text_survives_a_table(read, text, delimiter, day):
    table = io.StringIO()
    csv.writer(table, delimiter=delimiter).writerows([["date", "text"], [day, f"x{text}"]])
    assert essentials(read(table.getvalue())) == [(day, "", f"x{text}")]


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        *((name, "The café’s owner said “no” to the mayor’s £5m offer.") for name in WESTERN),
        ("cp1251", "Мэр города ушёл в отставку после обрушения моста."),
        ("gbk", "大桥倒塌后市长宣布辞职，警方已经展开调查。"),
    ],
)
def test_the_encodings_that_people_save_in(read, encoding, text):
    assert read(f"date,text\n2025-03-05,{text}\n".encode(encoding))[0].text == text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_the_encoding_found_in_a_sample_reads_the_whole_file(read, monkeypatch, encoding):
    rows = [{"date": "2025-03-05", "text": f"Café said “no” to €{n}."} for n in range(40)]
    content = "\n".join(json.dumps(row, ensure_ascii=False) for row in rows).encode(encoding)
    for size in range(400, 460):
        monkeypatch.setattr("ntscot.readers.sources._SAMPLE_BYTES", size)
        assert [one.text for one in read(content, "a.jsonl")] == [row["text"] for row in rows]


def test_a_change_of_encoding_after_the_sample_is_reported(read, monkeypatch):
    monkeypatch.setattr("ntscot.readers.sources._SAMPLE_BYTES", 400)
    plain = "".join(f"2025-03-05,Plain words {n}.\n" for n in range(900))
    with pytest.raises(InputError, match="another encoding"):
        read(f"date,text\n{plain}2025-03-05,The café shut.\n".encode("cp1252"), strict=True)


def test_an_unclosed_quote_costs_one_row_and_a_typed_quotation_none(read):
    rows = '2025-03-04\t"Open\n2025-03-05\tKept.\n2025-03-06\t"No," she said.\n2025-03-07\tLast.'
    texts = [one.text for one in read(f"date\ttext\n{rows}")]
    assert texts == ["Kept.", '"No," she said.', "Last."]


def test_a_column_that_cannot_be_settled_is_not_half_read(read):
    for other in "04/04/2025,Two.", "25/04/2025,Two.\n04/25/2025,Three.":
        with pytest.raises(InputError, match="--date-order"):
            read(f"date,text\n03/04/2025,One.\n{other}\n")


@pytest.mark.parametrize(
    "spelling",
    [
        *("2025-03-04T23:59:00-11:00", "2025-03-04T00:01:00+1300", "20250304T083000Z", "20250304"),
        *("Tue, 04 Mar 2025 23:00:00 -0800", "March 4, 2025 Tuesday 9:20 AM GMT", "20250304083000"),
        *("4th March 2025", "04-Mar-25", "4.3.2025", "2025/3/4", "4. März 2025", "2025年3月4日"),
        *(
            "4 de marzo de 2025",
            "March 4, 2025 at 5 p.m.",
            "1741089600",
            "1741089600000",
            "45720.5",
        ),
        *("Published March 4, 2025 | 10:15 a.m. Eastern Time", "２０２５-０３-０４", "20250304.0"),
    ],
)
def test_a_date_is_read_in_any_spelling_and_keeps_its_own_day(read, spelling):
    assert read(f'date,text\n"{spelling}",One.\n')[0].published == date(2025, 3, 4)


@pytest.mark.parametrize(
    "value",
    ["today", "yesterday", "3 hours ago", "Monday", "10:15", "4 March", "1970-01-01T00:00:00Z"],
)
def test_no_date_is_made_up(read, value):
    with pytest.raises(InputError, match="No article"):
        read(f"date,text\n{value},One.\n")


def test_a_crawl_date_never_stands_in(read, caplog):
    header = "indexed_date,timestamp,Publish Date (UTC),date_download,text\n"
    rows = (
        "2026-01-01,2026-01-01,2025-03-04,2026-01-01,One.\n2026-01-01,2026-01-01,,2026-01-01,Two."
    )
    assert essentials(read(header + rows)) == [(date(2025, 3, 4), "", "One.")]
    assert "news.csv:3: no publication date" in caplog.text


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("Date (accessed),Date (published)", "2026-01-01,2025-03-04"),
        ("Timestamp,Date of article", "2026-01-01,2025-03-04"),
        ("Date,Published", "2025-03-04,Yes"),
        ("Date,Publish time", "2025-03-04,10:15"),
        ("Date,Article", "2025-03-04,https://courier.example/pit"),
    ],
)
def test_a_column_is_not_taken_for_its_name_alone(read, header, row):
    assert essentials(read(f"{header},Summary\n{row},One.")) == [(date(2025, 3, 4), "", "One.")]


def test_dotted_dates_follow_their_column_and_two_digit_years_are_past(read):
    assert read("date,text\n03.04.2025,One.\n03.25.2025,Two.")[0].published == date(2025, 3, 4)
    assert read("date,text\n11/22/63,One.")[0].published == date(1963, 11, 22)
    for table in 'date,text\n"March 3-4, 2025",One.', "timestamp,Date it ran,text\n2026-01-01,,A.":
        with pytest.raises(InputError, match=r"not one day|--date-column"):
            read(table)


def test_options_name_the_columns_where_no_guess_is_safe(read):
    table = 'Seen,When,Head,Words\n2026-01-01,2025-03-04,Café shut,"The café shut, police said."\n'
    with pytest.raises(InputError, match=r"--date-column.*Seen, When, Head, Words"):
        read(table)
    named = {"date_column": "when", "title_column": "Head", "text_column": "Words"}
    assert essentials(read(table, **named)) == EXPECTED
    with pytest.raises(InputError, match="--text-column: no input has a column 'bdy'"):
        read(CSV, text_column="bdy")
