"""Excel, OpenDocument and Parquet tables."""

import io
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from itertools import islice
from typing import Any

from ntscot.domain.fields import Named
from ntscot.readers import limits
from ntscot.readers.records import Record
from ntscot.readers.sources import Source
from ntscot.readers.tables import HEADER_SEARCH_ROWS, Header, no_header

Sheet = tuple[str, Iterable[Sequence[Any]]]

_ROWS_AT_ONCE = 64


def read_xlsx(source: Source, named: Named) -> Iterator[Record]:
    import openpyxl

    def rows_of(sheet: Any) -> Iterable[Sequence[Any]]:
        sheet.reset_dimensions()  # some programs state a size of one cell
        return ([None if c.data_type == "e" else c.value for c in row] for row in sheet.rows)

    source.require_unpacked_within(limits.XLSX_BYTES)
    warnings.filterwarnings("ignore", module="openpyxl")  # of styles and extensions
    book = openpyxl.load_workbook(source.random_access, read_only=True, data_only=True)
    with closing(book):
        yield from _records([(sheet.title, rows_of(sheet)) for sheet in book.worksheets], named)


def read_other_spreadsheet(source: Source, named: Named) -> Iterator[Record]:
    from python_calamine import load_workbook

    if source.head(2) == b"PK":
        source.require_unpacked_within(limits.DOCUMENT_BYTES)
    book = load_workbook(io.BytesIO(source.whole()))
    sheets = [
        (n, book.get_sheet_by_name(n, load_merged_cells=False).to_python(False))
        for n in book.sheet_names
    ]
    yield from _records(sheets, named)


def read_parquet(source: Source, named: Named) -> Iterator[Record]:
    import pyarrow
    import pyarrow.parquet

    def in_microseconds(column: Any) -> Any:
        """Python's times have no nanoseconds, which pandas writes."""
        if not pyarrow.types.is_timestamp(column.type):
            return column
        return column.cast(pyarrow.timestamp("us", column.type.tz), safe=False)

    table, number, size = pyarrow.parquet.ParquetFile(source.random_access), 0, 0
    groups = map(table.metadata.row_group, range(table.num_row_groups))
    limits.require_size(sum(group.total_byte_size for group in groups), limits.FILE_BYTES)
    for batch in table.iter_batches(_ROWS_AT_ONCE, use_threads=False):
        limits.require_size(size := size + batch.nbytes, limits.FILE_BYTES)
        columns = (in_microseconds(column).to_pylist() for column in batch.columns)
        for cells in zip(*columns, strict=True):
            number += 1
            yield Record(str(number), dict(zip(batch.schema.names, cells, strict=True)))


def _records(sheets: Sequence[Sheet], named: Named) -> Iterator[Record]:
    """Of every sheet that has a header. The others are notes or charts."""
    seen, is_found = list[Header](), False
    for title, all_rows in sheets:
        rows = enumerate(all_rows, 1)
        for _, cells in islice(rows, HEADER_SEARCH_ROWS):
            seen.append(header := Header(cells))
            if header.fits(named):
                is_found, prefix = True, f"{title}!" if len(sheets) > 1 else ""
                yield from filter(None, (header.record(f"{prefix}{n}", row) for n, row in rows))
    if not is_found:
        raise no_header(seen, named)
