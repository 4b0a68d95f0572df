"""Which format a file is in: by its content first, since names are often wrong or missing."""

import re
import zipfile
from collections.abc import Generator
from contextlib import suppress

from ntscot.domain.errors import InputError
from ntscot.domain.fields import Named
from ntscot.readers import delimited, documents, feeds, json_records, pages, prose, spreadsheets
from ntscot.readers.records import Reader, Record
from ntscot.readers.sources import Source

ARCHIVE = "ZIP"
OUR_OUTPUT = "it is a timeline that ntscot wrote"
_READERS: dict[str, Reader] = {
    "JSON": json_records.read,
    "CSV": delimited.read,
    "Excel": spreadsheets.read_xlsx,
    "spreadsheet": spreadsheets.read_other_spreadsheet,
    "Parquet": spreadsheets.read_parquet,
    "feed": feeds.read,
    "web page": pages.read,
    "MHTML": pages.read_mhtml,
    "text": prose.read_text,
    "Markdown": prose.read_markdown,
    "Word": documents.read_docx,
    "RTF": documents.read_rtf,
    "PDF": documents.read_pdf,
}
_BY_MAGIC = {b"%PDF-": "PDF", b"PAR1": "Parquet", b"{\\rtf": "RTF"}
_BY_MEMBER = {"xl/workbook.xml": "Excel", "word/document.xml": "Word"}
_BY_SUFFIX = {
    "JSON": ".json .jsonl .ndjson",
    "CSV": ".csv .tsv .tab",
    "feed": ".rss .atom",
    "web page": ".html .htm .xhtml",
    "MHTML": ".mhtml .mht",
    "Markdown": ".md .markdown",
}
_BY_OPENING = {
    "JSON": re.compile(r"\s*(?:```\w*\s*)?(?:\[\s*)?\{\s*\""),
    "feed": re.compile(r"\s*(?:<[?!][^>]*>\s*)*<(?:rss|feed|rdf:RDF)\b"),
    "web page": re.compile(r"\s*(?:<(?:\?|!--)[^>]*>\s*)*<(?:!doctype html|html|head)\b", re.I),
}
_OPENS_OUR_OUTPUT = re.compile(
    r'\{\s*"run_id": "|date,sentence,origin,reports,|<!doctype html>(?s:.*): a timeline</title>'
    r'|\{\s*"title": \{\s*"text": \{\s*"headline": '
    r"|# .*\n\n- \*\*\d{4}-\d\d-\d\d\*\* .*\[\^1\]|.*\n\n\d{4}-\d\d-\d\d  \S(?:.*\n {12})*.*\[1\]"
)
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_BINARY_SUFFIXES = {".xlsx", ".docx", ".pdf", ".parquet", ".zip"}
_UNKNOWN = "it is in no format that ntscot reads"
_ADVICE = {
    ".doc": "it is an old Word file. Save it as .docx",
    ".tar": "it is a tar archive. Unpack it first",
    ".tgz": "it is a tar archive. Unpack it first",
    ".xlsx": "it has a password, or is damaged",
    ".docx": "it has a password, or is damaged",
}


def format_of(source: Source, named: Named) -> str:
    head = source.head(1024)
    if not head.strip():
        raise InputError("it has no records")
    if name := next((name for magic, name in _BY_MAGIC.items() if head.startswith(magic)), None):
        return name
    if head.startswith(b"PK\x03\x04"):
        return _zipped_format(source)
    if head.startswith(_OLD_OFFICE) and source.suffix == ".xls":
        return "spreadsheet"
    by_suffix = next((n for n, ends in _BY_SUFFIX.items() if source.suffix in ends.split()), None)
    could_be_prose = source.suffix in {"", ".txt", ".text"}
    is_binary = head.startswith(_OLD_OFFICE) or b"\0\0\0\0" in head
    try:
        opening = "" if is_binary else _opening(source)
    except InputError:
        if by_suffix == "web page":  # it declares its own encoding
            return by_suffix
        if by_suffix or could_be_prose:
            raise
        opening = ""
    if _OPENS_OUR_OUTPUT.match(opening):
        raise InputError(OUR_OUTPUT)
    by_opening = next((name for name, start in _BY_OPENING.items() if start.match(opening)), None)
    if name := opening and (by_opening or by_suffix):
        return name
    if opening and delimited.has_header(opening, named):
        return "CSV"
    if opening and could_be_prose:
        return "text"
    is_damaged = source.suffix in _BINARY_SUFFIXES and not head.startswith(_OLD_OFFICE)
    damaged = f"it is damaged, or not really a {source.suffix} file"
    raise InputError(damaged if is_damaged else _ADVICE.get(source.suffix, _UNKNOWN))


def read_as(source: Source, format_name: str, named: Named) -> Generator[Record]:
    yield from _READERS[format_name](source, named)


def _opening(source: Source) -> str:
    with source.text() as file:
        return file.read(4096)


def _zipped_format(source: Source) -> str:
    with zipfile.ZipFile(source.random_access) as archive:
        for member, name in _BY_MEMBER.items():
            with suppress(KeyError):
                archive.getinfo(member)
                return name
    if source.suffix in {".ods", ".xlsb"}:
        return "spreadsheet"
    if source.suffix in {".odt", ".pptx", ".epub", ".pages", ".numbers"}:
        raise InputError(_UNKNOWN)
    return ARCHIVE
