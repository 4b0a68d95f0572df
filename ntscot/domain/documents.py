"""LangChain's Documents as records. They are known by their shape, as objects or as JSON."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any, Protocol

from ntscot.domain.fields import article_fields

_WEB_ADDRESS = re.compile(r"https?://", re.IGNORECASE)
_PATH = re.compile(r"[/\\]|\.\w{1,5}$")
# CSVLoader writes a row as lines of "column: value", and a text's own lines can look the same.
_CELL = re.compile(r"^([^\n:]{0,60}):(?: |$)", re.MULTILINE)


class Document(Protocol):
    page_content: str
    metadata: dict[Any, Any]


def with_documents_unpacked(records: Iterable[Any]) -> list[Any]:
    found = list(records)
    documents = {n: fields for n, one in enumerate(found) if (fields := _as_document(one))}
    tables = defaultdict(list)
    for fields in documents.values():
        if table := _table_of(fields):
            tables[table].append(set(_CELL.findall(fields["page_content"])))
    columns = {table: _columns(rows) for table, rows in tables.items()}
    for n, fields in documents.items():
        own = {"id": fields["id"]} if fields.get("id") else {}
        content = _content(fields["page_content"], columns.get(_table_of(fields), set()))
        found[n] = own | _metadata(fields["metadata"]) | content
    return found


def _as_document(record: object) -> Mapping[str, Any] | None:
    fields = record if isinstance(record, Mapping) else getattr(record, "__dict__", {})
    has_text = isinstance(fields.get("page_content"), str)
    return fields if has_text and isinstance(fields.get("metadata"), dict) else None


def _table_of(document: Mapping[str, Any]) -> str:
    is_a_row = "row" in document["metadata"] and _CELL.match(document["page_content"])
    return repr(document["metadata"].get("source")) if is_a_row else ""


def _columns(rows: list[set[str]]) -> set[str]:
    """Those that every row has. One that is not ours must look like a column's name too."""
    return {
        name
        for name in set.intersection(*rows)
        if article_fields({name: name})
        or (len(rows) > 1 and name.isidentifier() and not name.isupper())
    }


def _metadata(metadata: Mapping[str, Any]) -> dict[str, Any]:
    """To a loader, the source is where it read the text, which is seldom the outlet."""
    fields = dict(metadata)
    if isinstance(source := fields.get("source"), str):
        del fields["source"]
        if _WEB_ADDRESS.match(source):
            fields.setdefault("url", source)
        elif not _PATH.search(source):
            fields.setdefault("source_name", source)
    return fields


def _content(text: str, columns: set[str]) -> dict[str, Any]:
    named = article_fields({name: name for name in columns})
    if "text" in named or "title" in named:
        return _cells(text, columns, named.get("text"))
    if text.startswith("{"):  # JSONLoader without a content key
        with suppress(ValueError, RecursionError):
            return dict(json.loads(text))
    return {"text": text}


def _cells(row: str, columns: set[str], text_column: str | None) -> dict[str, str]:
    """From its first line on, the text keeps every line that is not plainly another column's."""
    lines = [
        (found[1], line[found.end() :]) if (found := _CELL.match(line)) else (None, line)
        for line in row.split("\n")
    ]
    start = next(
        (n for n, (name, _) in enumerate(lines) if name and name == text_column), len(lines)
    )
    cells: dict[str, str] = {}
    column = ""
    for name, value in lines[:start]:
        column = column if name is None else name
        cells[column] = f"{cells[column]}\n{value}" if column in cells else value
    if text_column:
        later = {name: n for n, (name, _) in enumerate(lines) if n > start and name in columns}
        taken = {n for name, n in later.items() if name not in {*cells, text_column}}
        cells |= {str(lines[n][0]): lines[n][1] for n in taken}
        rest = (line for n, line in enumerate(row.split("\n")) if n > start and n not in taken)
        cells[text_column] = "\n".join([lines[start][1], *rest])
    return cells
