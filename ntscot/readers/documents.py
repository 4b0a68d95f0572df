"""The text of Word, RTF and PDF files."""

import io
import re
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from typing import Any

from ntscot.domain.dates.published import parse_day
from ntscot.domain.errors import InputError
from ntscot.domain.fields import Named
from ntscot.readers import limits
from ntscot.readers.date_lines import date_in_line, date_in_url
from ntscot.readers.prose import records_in
from ntscot.readers.records import Record
from ntscot.readers.sources import Source

_PICTURE = re.compile(r"[0-9a-f\r\n]{2000,}", re.IGNORECASE)
# A browser prints the time of printing, the page's address and its number in the margins.
_TIME_OF_PRINTING = re.compile(r"(?:^|\s)\d{1,4}[/.-]\d\d?[/.-]\d{2,4}, \d\d?:\d\d")
_PAGE_NUMBER = re.compile(
    r"(?:Page )?\d+(?: of |/)\d+(?: .{0,60})?$|(https?://\S+) \d+/\d+$|\d{1,3}$"
)
_OPENS_WITH_A_WEEKDAY = re.compile(r"[A-Z][a-z]+day\b")
_LEAST_CHARS_A_PAGE = 20
_PDFIUM = threading.Lock()  # it is not thread-safe


def read_docx(source: Source, named: Named) -> Iterator[Record]:
    import docx

    source.require_unpacked_within(limits.DOCUMENT_BYTES)
    return _numbered("\n".join(_lines_in(docx.Document(source.random_access))), source, {})


def read_rtf(source: Source, named: Named) -> Iterator[Record]:
    from striprtf.striprtf import rtf_to_text

    # The parser would go through a picture's digits one by one.
    code = _PICTURE.sub("", source.whole().decode("cp1252", errors="replace"))
    text = rtf_to_text(code, errors="replace")
    # RTF writes an emoji as two halves.
    whole = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return _numbered(whole, source, {})


def read_pdf(source: Source, named: Named) -> Iterator[Record]:
    texts, made = _pdf_pages(source)
    pages = [_without_masthead(text.replace("\ufffe", "-").splitlines(), made) for text in texts]
    if sum(len(line.strip()) for page in pages for line in page) < _LEAST_CHARS_A_PAGE * len(pages):
        raise InputError("it is a scan, with no text layer. Run it through OCR first")
    margins = Counter(line for page in pages for line in {*page[:2], *page[-2:]})
    kept, stated = [], {}
    for page in pages:
        for n, line in enumerate(page):
            is_in_margin = n < 2 or n >= len(page) - 2
            number = _PAGE_NUMBER.match(line.strip()) if is_in_margin else None
            if number and number[1]:
                stated["url"] = number[1]
            is_repeated = len(pages) > 2 and margins[line] == len(pages) and "Document" not in line
            if not (number or (is_in_margin and (is_repeated or _TIME_OF_PRINTING.search(line)))):
                kept.append(line)
    for record in _numbered("\n".join(kept), source, stated):
        published = record.fields["published"] or date_in_url(stated.get("url", ""))
        yield record._replace(fields={**record.fields, "published": published})


def _without_masthead(lines: list[str], made: str) -> list[str]:
    """A news site shows today's weekday and date, which is when the PDF was `made`."""

    def is_that_day(line: str) -> bool:
        day = date_in_line(line) if _OPENS_WITH_A_WEEKDAY.match(line) else None
        return bool(day) and made.startswith(f"D:{parse_day(day, 'day-first'):%Y%m%d}")

    return [line for n, line in enumerate(lines) if n > 3 or not is_that_day(line)]


def _pdf_pages(source: Source) -> tuple[list[str], str]:
    """Their texts, and when the file was made."""
    import pypdfium2

    texts, size = [], 0
    with _PDFIUM, closing(pypdfium2.PdfDocument(io.BytesIO(source.whole()))) as document:
        for page in document:
            with closing(page), closing(page.get_textpage()) as layer:
                texts.append(layer.get_text_range())
            limits.require_size(size := size + len(texts[-1]), limits.DOCUMENT_BYTES)
        return texts, document.get_metadata_value("CreationDate")


def _lines_in(container: Any) -> Iterator[str]:
    for block in container.iter_inner_content():
        if hasattr(block, "rows"):
            for row in block.rows:
                cells = ("\n".join(_lines_in(cell)) for cell in row.cells)
                yield "|".join(dict.fromkeys(cells))  # a merged cell comes once for each column
        else:
            yield block.text


def _numbered(text: str, source: Source, stated: dict[str, Any]) -> Iterator[Record]:
    """These formats have no lines to point at."""
    for number, record in enumerate(records_in(text, source, stated), 1):
        yield record._replace(place=record.place and f"item {number}")
