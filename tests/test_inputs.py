"""Folders, globs, archives and standard input; the account of them; and the limits."""

import bz2
import gzip
import json
import lzma
import resource
import subprocess
import sys

import pytest
from conftest import SAMPLE, TOPIC, cli
from exports import EXPORTS, TEXT, TITLE, page, xlsx, zipped

import ntscot
from ntscot.readers import limits

TABLE = """id,date,title,text
1,2025-03-04,Pit shuts,Orvale closed its pit today.
1,2025-03-09,Pit sold,Orvale sold its pit today.
2,2025-03-04,Pit shuts,Orvale closed its pit today.
3,,Undated,Nobody knows when.
4,2025-03-05,,
5,2025-03-06,A,b,c
6,2025-03-07,Rain,It rained in Port Anselm today.
"""
FILES = {
    "a.csv": TABLE,
    "sub/a.csv": "date,text\n2025-04-01,Orvale reopened its pit today.\n",
    "sub/broken.xlsx": "PK\x03\x04 and no more",
    "sub/saved.html": page('<meta name="date" content="2025-03-24">'),
    "sub/saved_files/advert.html": page('<meta name="date" content="2026-01-01">'),
    ".git/config": "x",
    "~$a.xlsx": "x",
    "__MACOSX/._a.csv": "x",
}


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, content in FILES.items():
        (path := tmp_path / "news [1]" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content)
    return tmp_path.joinpath("news [1]").relative_to(tmp_path)


def checked(*arguments, typed=None):
    return json.loads(cli("check", *arguments, "--format", "json", typed=typed).stdout)


def test_check_accounts_for_every_record_with_its_file_and_line(folder):
    report = checked(folder)
    fates = {one["where"]: one["status"] for one in report["articles"] + report["skipped"]}
    assert {where.removeprefix(f"{folder}/"): fate for where, fate in fates.items()} == {
        **{"a.csv:2": "read", "a.csv:3": "read", "a.csv:4": "duplicate", "a.csv:5": "undated"},
        **{"a.csv:6": "empty", "a.csv:7": "unreadable", "a.csv:8": "read", "sub/a.csv:2": "read"},
        **{"sub/broken.xlsx": "unreadable", "sub/saved.html": "read"},
    }
    assert (report["records"], report["first_day"], report["last_day"]) == (
        10,
        "2025-03-04",
        "2025-04-01",
    )
    assert [one["id"] for one in report["articles"]] == [
        one.id for one in ntscot.read_articles(folder)
    ]
    text = cli("check", folder).stdout
    assert "published from date; title from title" in text and "the same as" in text
    assert "Published from 2025-03-04 to 2025-04-01." in text


def test_a_run_ends_with_the_same_account(folder):
    result = cli("run", folder, "--topic", "Orvale", "--mode", "extractive")
    line = "10 records: 5 read, 1 duplicate, 1 undated, 1 empty, 2 unreadable."
    assert line in cli("check", folder).stdout
    assert f"{line} 1 of 6 articles off topic." in result.stderr
    assert "2025-04-01  Orvale reopened its pit." in result.stdout


def test_strict_stops_at_a_bad_record(folder):
    for command in ("run", folder, "--topic", "Orvale"), ("check", folder):
        result = cli(*command, "--strict")
        assert result.exit_code == 1 and "a.csv:5: no publication date" in result.stderr


def test_an_archive_a_glob_and_standard_input_read_as_the_folder_does(folder, tmp_path):
    def days(*arguments, typed=None):
        return sorted(one["published"] for one in checked(*arguments, typed=typed)["articles"])

    tmp_path.joinpath("all.zip").write_bytes(archive := zipped(FILES))
    nested = zipped({"inner.zip": archive, "more.csv.gz": gzip.compress(b"date,text\n")})
    assert days(folder) == days("all.zip") == days("-", typed=archive) == days("-", typed=nested)
    assert days("news*/**/*.csv") == days(folder / "a.csv", folder / "sub" / "a.csv")
    assert len(days(folder, folder / "a.csv")) == len(days(folder))
    assert "No such file" in cli("check", "*.parquet").stderr


@pytest.mark.parametrize(
    "name", ["book.xlsx", "nexis.docx", "printed.pdf", "table.parquet", "feed.xml", "line.txt"]
)
def test_a_format_is_known_without_its_name_and_inside_an_archive(name):
    content = EXPORTS[name]()
    content = content if isinstance(content, bytes) else content.encode()
    packed = gzip.compress(content), bz2.compress(content, 1), lzma.compress(content)
    for typed in content, *packed, zipped({name: content}):
        assert [one["title"] for one in checked("-", typed=typed)["articles"]] == [TITLE]


def test_a_folder_s_dates_settle_each_other(tmp_path):
    for name, day in ("a", "03/04/2025"), ("b", "25/04/2025"):
        tmp_path.joinpath(f"{name}.txt").write_text(f"{TITLE}\n{day}\n\n{TEXT}")
    assert [one["published"] for one in checked(tmp_path)["articles"]] == [
        "2025-04-03",
        "2025-04-25",
    ]


@pytest.mark.parametrize("suffix", ["html", "json", "csv", "md", "txt"])
def test_a_timeline_in_the_folder_is_not_read_back_and_no_input_is_overwritten(folder, suffix):
    run = "run", folder, "--topic", "Orvale", "--mode", "extractive", "-o"
    for _ in range(2):
        assert cli(*run, folder / f"out.{suffix}").exit_code == 0
        assert cli(*run, folder / "slides.json", "--format", "timelinejs").exit_code == 0
    assert len(checked(folder)["articles"]) == 6
    assert "one of the inputs" in cli(*run, folder / "a.csv").stderr
    assert folder.joinpath("a.csv").read_text() == TABLE


def test_a_pipe_is_read():
    command = [
        sys.executable,
        "-m",
        "ntscot",
        "run",
        "/dev/stdin",
        "--topic",
        TOPIC,
        "--mode",
        "extractive",
    ]
    assert b"2025-03-04" in subprocess.check_output(command, input=SAMPLE.read_bytes())


def repeated(start, part, megabytes):
    """Gzip's members may follow each other, so a huge file takes no time to make."""
    return gzip.compress(start) + gzip.compress(part * (limits.MB // len(part))) * megabytes


def nested(depth):
    return zipped({"a.zip": nested(depth - 1)} if depth else {"a.csv": TABLE})


def claiming_to_be_huge(archive):
    at = archive.rindex(b"PK\x01\x02") + 24
    return archive[:at] + (3000 * limits.MB).to_bytes(4, "little") + archive[at + 4 :]


TOO_MUCH = {
    "huge.jsonl.gz": (lambda: repeated(b"{", b" ", 2100), "2,000 MB"),
    "huge.zip": (lambda: claiming_to_be_huge(nested(0)), "2,000 MB"),
    "huge.xlsx": (lambda: claiming_to_be_huge(xlsx([["date", "text"]])), "1,000 MB"),
    "huge.html.gz": (lambda: repeated(b"<html>", b"<p>a</p>", 40), "30 MB"),
    "deep.zip": (lambda: nested(3), "3 archives"),
    "deep.json": (lambda: b'{"a":' * 500_000, "nested more deeply"),
    "long.json.gz": (lambda: repeated(b'{"text": "', b"a", 300), "10,000,000 characters"),
    "long.csv.gz": (lambda: repeated(b"date,text\n", b"a", 300), "10,000,000 characters"),
    "junk.jsonl.gz": (lambda: repeated(b"", b"{}\n", 300), "none of its first 10,000"),
    "blank.csv.gz": (lambda: repeated(b"date,text\n", b"\n", 300), "empty rows"),
    "aliases.md": (
        lambda: "---\na0: &a0 [x, x]\n{}\ntitle: *a40\n---\nText.".format(
            "\n".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]" for n in range(40))
        ).encode(),
        "no date",
    ),
}


@pytest.mark.skipif(sys.platform != "linux", reason="it needs Linux's limits")
@pytest.mark.parametrize("name", TOO_MUCH)
def test_input_past_a_limit_is_refused_within_a_cap_on_memory_and_work(tmp_path, name):
    def capped():
        resource.setrlimit(resource.RLIMIT_DATA, (600 * limits.MB,) * 2)
        resource.setrlimit(resource.RLIMIT_CPU, (60, 60))

    make, message = TOO_MUCH[name]
    (path := tmp_path / name).write_bytes(make())
    command = [sys.executable, "-m", "ntscot", "run", path, "--topic", "x"]
    result = subprocess.run(command, preexec_fn=capped, capture_output=True, text=True)
    assert result.returncode == 1 and "Traceback" not in result.stderr
    assert message in result.stderr
