"""CSV and its relatives, a row at a time."""

import csv
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import TextIO

from ntscot.domain.fields import Named
from ntscot.readers import limits
from ntscot.readers.records import Record
from ntscot.readers.sources import Source
from ntscot.readers.tables import HEADER_SEARCH_ROWS, Header, no_header

_DELIMITERS = ",;\t|"


class _Lines(Iterator[str]):
    """`taken` has the current row's lines, so that those after a broken one can be read again."""

    def __init__(self, file: TextIO) -> None:
        self._file, self._returned = file, deque[str]()
        self.taken: list[str] = []
        self.number = 0

    def __next__(self) -> str:
        line = self._returned.popleft() if self._returned else self._read()
        self.taken.append(line)
        self.number += 1
        return line

    def return_all_but_first(self) -> None:
        self._returned.extendleft(reversed(self.taken[1:]))
        self.number -= len(self.taken) - 1

    def _read(self) -> str:
        if not (line := self._file.readline(limits.RECORD_CHARS + 1)):
            raise StopIteration
        if len(line) > limits.RECORD_CHARS:
            raise limits.record_too_long()
        return line


def has_header(opening: str, named: Named) -> bool:
    return any(one.fits(named) for line in opening.split("\n")[:5] for _, one in _headers(line))


def read(source: Source, named: Named) -> Iterator[Record]:
    csv.field_size_limit(max(csv.field_size_limit(), limits.RECORD_CHARS))
    with source.text() as file:
        lines = _Lines(file)
        delimiter, header = _find_header(lines, named)
        # Strict, or an unclosed quote would pour the following rows into one article.
        rows = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
        width = len(header.names)
        while True:
            lines.taken, place = [], str(lines.number + 1)
            try:
                cells = next(rows)
            except StopIteration:
                return
            except csv.Error:
                lines.return_all_but_first()
                # As in a row that somebody typed, whose headline opens with a quotation.
                cells = lines.taken[0].rstrip("\n").split(delimiter)
                if len(cells) != width or any(cell.count('"') % 2 for cell in cells):
                    yield Record(place, {}, "a quotation mark is unclosed or stray")
                    continue
            if any(cell.strip() for cell in cells[width:]):
                problem = f"more cells than columns; put text that has {delimiter!r} in quotes"
                yield Record(place, {}, problem)
            elif not lines.taken[0].startswith("```") and (record := header.record(place, cells)):
                yield record


def _find_header(lines: _Lines, named: Named) -> tuple[str, Header]:
    seen = []
    for line in islice(lines, HEADER_SEARCH_ROWS):
        for delimiter, header in _headers(line):
            if header.fits(named):
                return delimiter, header
            seen.append(header)
    raise no_header(seen, named)


def _headers(line: str) -> Iterator[tuple[str, Header]]:
    for delimiter in _DELIMITERS:
        with suppress(csv.Error):
            rows = csv.reader([line[:100_000]], delimiter=delimiter, skipinitialspace=True)
            yield delimiter, Header(next(rows, []))
