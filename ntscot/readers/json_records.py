"""JSON in any layout: lines, arrays, objects run together, and the envelopes of news APIs."""

import json
import re
from collections.abc import Iterator
from typing import Any, TextIO

from ntscot.domain.fields import Named, flattened, names_an_article
from ntscot.readers import limits
from ntscot.readers.records import Record
from ntscot.readers.sources import Source

_DECODER = json.JSONDecoder(strict=False)
_FIRST_LOOK = 16_384
# Brackets too, so that an array is read an item at a time.
_BETWEEN_RECORDS = re.compile(r"(?:[\s,\[\]\ufeff\x1e]|(?://|#|```)[^\n]*\n?)*")
_LISTS = "articles", "results", "docs", "items", "data", "entries", "stories"
_ENVELOPE = re.compile(rf'\{{[^\[]{{0,5000}}?"(?:{"|".join(_LISTS)})"\s*:\s*\[(?=\s*\{{)')
_TYPED_BY_HAND = re.compile(r'("(?:[^"\\\n]|\\.)*+")|//[^\n]*|,(?=(?:\s|//[^\n]*+)*+[}\]])')
_DEEPEST_ENVELOPE = 5


class _Ahead:
    """The text that is still to be read."""

    def __init__(self, file: TextIO) -> None:
        self._file, self._text, self._at = file, "", 0
        self.line = 1

    def look(self, size: int) -> str:
        if len(self._text) - self._at < size and (more := self._file.read(max(size, limits.MB))):
            self._text, self._at = self._text[self._at :] + more, 0
        return self._text[self._at : self._at + size]

    def skip(self, size: int) -> None:
        self.line += self._text.count("\n", self._at, self._at + size)
        self._at += size

    def skip_to(self, pattern: re.Pattern[str]) -> None:
        size = _FIRST_LOOK
        while not (found := pattern.search(text := self.look(size))) and len(text) == size:
            self.skip(size - 100)
            size = limits.MB
        self.skip(found.start() if found else len(text))


def read(source: Source, named: Named) -> Iterator[Record]:
    with source.text() as file:
        last_line, item = 0, 0
        for line, value in _values(_Ahead(file)):
            inner = list(_articles_in(value, named)) if isinstance(value, dict) else []
            for one in inner or ([] if _is_an_empty_result(value) else [value]):
                item, last_line = item + 1 if line == last_line else 1, line
                place = f"{line}, item {item}" if item > 1 or len(inner) > 1 else str(line)
                if isinstance(one, dict):
                    yield Record(place, one)
                else:
                    yield Record(place, {}, str(value) if one is value else "not a JSON object")


def _values(ahead: _Ahead) -> Iterator[tuple[int, dict[str, Any] | str]]:
    """Each outermost object with its line, or what is wrong with it."""
    is_in_envelope, indent = False, 0
    while text := ahead.look(1000):
        gap = text[: _BETWEEN_RECORDS.match(text).end()]  # type: ignore[union-attr]
        if is_in_envelope and "]" in gap:
            is_in_envelope = False
            ahead.skip_to(_next_record(0))
        elif gap:
            indent = len(gap.rpartition("\n")[2]) if "\n" in gap else indent
            ahead.skip(len(gap))
        else:
            line, following = ahead.line, _next_record(indent)
            value = _object(ahead, following) if text[0] == "{" else "not a JSON object"
            if isinstance(value, dict):
                yield line, value
            elif not is_in_envelope and (envelope := _ENVELOPE.match(ahead.look(_FIRST_LOOK))):
                # It is too large to hold, or broken somewhere, so its items are read one by one.
                is_in_envelope = True
                ahead.skip(envelope.end())
            else:
                yield line, value
                ahead.skip_to(following)


def _next_record(indent: int) -> re.Pattern[str]:
    return re.compile(rf"\n[ \t]{{0,{min(indent, 80) + 1}}}\{{")


def _object(ahead: _Ahead, following: re.Pattern[str]) -> dict[str, Any] | str:
    size = _FIRST_LOOK
    while True:
        text = ahead.look(size)
        try:
            value, end = _decoded(text, following)
        except RecursionError:
            return "it is nested more deeply than the limit of about 1,000 levels"
        except json.JSONDecodeError as error:
            could_go_on = error.pos > len(text) - 10 or error.msg.startswith("Unterminated")
            if len(text) < size or not could_go_on:
                line = ahead.line + error.lineno - 1
                return f"not valid JSON ({error.msg.removesuffix(' at')} at line {line})"
            if size == limits.RECORD_CHARS:
                return str(limits.record_too_long())
            size = min(8 * size, limits.RECORD_CHARS)
        except ValueError:
            return "a number in it has too many digits"
        else:
            ahead.skip(end)
            return value


def _decoded(text: str, following: re.Pattern[str]) -> tuple[dict[str, Any], int]:
    try:
        return _DECODER.raw_decode(text)
    except json.JSONDecodeError as error:
        if text[error.pos : error.pos + 1] not in {"}", "]", "/", ","}:
            raise
    # Comments and trailing commas become spaces, so that positions still hold.
    end = found.start() if (found := following.search(text)) else len(text)
    mended = _TYPED_BY_HAND.sub(lambda part: part[1] or " " * len(part[0]), text[:end])
    return _DECODER.raw_decode(mended + text[end:])


def _articles_in(value: object, named: Named, depth: int = 0) -> Iterator[Any]:
    """A list that has an article in it is all records, good or bad."""
    if depth > _DEEPEST_ENVELOPE:
        return
    if isinstance(value, list):
        found = [list(_articles_in(item, named, depth + 1)) for item in value]
        for item, inner in zip(value, found, strict=True) if any(found) else ():
            yield from inner or [item]
    elif isinstance(value, dict):
        lists = [value[name] for name in _LISTS if isinstance(value.get(name), list)]
        if inner := [one for items in lists for one in _articles_in(items, named, depth + 1)]:
            yield from inner
        elif names_an_article(tuple(flattened(value)), named):
            yield value
        elif names_an_article(tuple(value), named) and (rows := _rows_of_columns(value)):
            yield from rows
        else:
            for child in value.values():
                yield from _articles_in(child, named, depth + 1)


def _rows_of_columns(table: dict[str, Any]) -> list[dict[str, Any]]:
    """As pandas writes a table by default."""
    if not all(isinstance(column, dict) for column in table.values()):
        return []
    rows = next(iter(table.values()))
    return [{name: column.get(row) for name, column in table.items()} for row in rows]


def _is_an_empty_result(value: object) -> bool:
    inner = value.get("response", value) if isinstance(value, dict) else None
    return isinstance(inner, dict) and any(inner.get(name) == [] for name in _LISTS[:3])
