"""Rows under a header, whatever kind of file they came from."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

from ntscot.domain.errors import InputError
from ntscot.domain.fields import Named, columns_among, names_an_article
from ntscot.readers import limits
from ntscot.readers.date_lines import DATE
from ntscot.readers.records import Record

# A title, notes or a query may stand above the header.
HEADER_SEARCH_ROWS = 50
_COLUMNS_SHOWN = 20


class Header:
    def __init__(self, cells: Iterable[object]) -> None:
        names = ["" if cell is None else str(cell).strip().lstrip("\ufeff") for cell in cells]
        self.names, self._empty_rows = tuple(names), 0

    def fits(self, named: Named) -> bool:
        return names_an_article(self.names, named)

    def record(self, place: str, cells: Sequence[Any]) -> Record | None:
        """None for an empty row, a rule, or the header again."""
        texts = [cell if isinstance(cell, str) else "" if cell is None else "?" for cell in cells]
        if (
            not any(text.strip(" \t\n\xa0-=_") for text in texts)
            or Header(cells).names == self.names
        ):
            self._empty_rows += 1
            if self._empty_rows > limits.EMPTY_ROWS:
                raise InputError(f"it is over the limit of {limits.EMPTY_ROWS:,} empty rows")
            return None
        # Of two columns with one name, the first counts.
        return Record(place, dict(reversed(list(zip(self.names, cells, strict=False)))))


def no_header(candidates: Sequence[Header], named: Named) -> InputError:
    """Says what the likeliest header lacks."""
    if not (candidates := [one for one in candidates if any(one.names)]):
        return InputError("it has no records")

    def likelihood(header: Header) -> tuple[int, int]:
        short = sum(0 < len(name) < 40 and not name[0].isdigit() for name in header.names)
        return len(columns_among(header.names, named)), short

    best = max(candidates, key=likelihood)
    found = columns_among(best.names, named)
    if not found and any(re.fullmatch(DATE, name) for name in best.names):
        return InputError("it has no header. Add a first row that names the date, title and text")
    lacks = [] if "published" in found else [("the date of publication", "--date-column")]
    if not found.keys() & {"text", "title"}:
        lacks.append(("the text or the title", "--text-column or --title-column"))
    what, options = (" and ".join(part) for part in zip(*lacks, strict=True))
    return InputError(f"no column is plainly {what}. {advice_on(best.names, options)}")


def advice_on(names: Iterable[object], options: str) -> str:
    shown = [str(name)[:40] for name in names if name]
    more = ", …" if len(shown) > _COLUMNS_SHOWN else ""
    return f"Pass {options}, with one of: {', '.join(shown[:_COLUMNS_SHOWN])}{more}"
