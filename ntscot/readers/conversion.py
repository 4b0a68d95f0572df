"""From a record to an article, or to the reason why it is none."""

import re
from dataclasses import dataclass
from datetime import date
from typing import Any

from pydantic import ValidationError

from ntscot.domain.account import Fate, Outcome
from ntscot.domain.articles import Article
from ntscot.domain.dates.published import AmbiguousDateError, DayOrder, parse_day
from ntscot.domain.errors import InputError, explain
from ntscot.domain.fields import (
    Named,
    chosen_columns,
    columns_among,
    flattened,
    is_a_summary,
    values_in,
)
from ntscot.domain.truncation import whole_sentences
from ntscot.readers.markup import is_html, text_of_html
from ntscot.readers.records import Record
from ntscot.readers.tables import advice_on

# Soft hyphens, zero-width spaces and terminal colours would split words and join sentences.
_INVISIBLE = re.compile(r"[\xad\u200b\u2060\ufeff\x1b](?:(?<=\x1b)\[[\d;]*m)?")
_NO_DATE_IN_PROSE = "no date of publication at its head, in its metadata or in its path"


@dataclass(frozen=True)
class Parsed:
    """A record's fields, and the columns that they came from."""

    file: str
    record: Record
    fields: dict[str, Any]
    columns: dict[str, str]
    lack_of_date: str

    @classmethod
    def of(cls, file: str, record: Record, named: Named) -> Parsed:
        flat = flattened(record.fields)
        columns = chosen_columns(flat, named)
        for name in filter(None, map(columns.get, ("title", "text"))):
            flat[name] = _visible(flat[name])
        fields = values_in(flat, columns)
        if columns.get("title") == "title.rendered":  # WordPress's is HTML
            fields["title"] = text_of_html(str(fields["title"]))
        if isinstance(text := fields.get("text"), str):
            is_fragment = is_a_summary(columns["text"]) or _is_a_stub(text, flat[columns["text"]])
            text = whole_sentences(text_of_html(text)) if is_html(text) else text
            fields["text"] = _under_its_headline(text, fields.get("title")) if is_fragment else text
        lack = "" if "published" in fields else _lack_of_date(record, tuple(flat), named)
        return cls(file, record._replace(fields={}), fields, columns, lack)

    def outcome(self, order: DayOrder | None = None) -> Outcome:
        """Raises AmbiguousDateError, which only the rest of the column can settle."""
        if self.record.problem:
            return self._skipped("unreadable", self.record.problem)
        if "published" in self.fields and not (self.fields.get("text") or self.fields.get("title")):
            return self._skipped("empty", "no text or title")
        if self.lack_of_date:
            return self._skipped("undated", self.lack_of_date)
        try:
            day: date = parse_day(self.fields["published"], order)
        except AmbiguousDateError:
            raise
        except InputError as error:
            return self._skipped("undated", str(error))
        try:
            article = Article.model_validate(self.fields | {"published": day})
        except ValidationError as error:
            return self._skipped("unreadable", explain(error))
        return Outcome(self.file, self.record.place, "read", article=article)

    def _skipped(self, fate: Fate, reason: str) -> Outcome:
        return Outcome(self.file, self.record.place, fate, reason)


def _visible(value: object) -> object:
    could_have_any = isinstance(value, str) and (not value.isascii() or "\x1b" in value)
    return _INVISIBLE.sub("", str(value)) if could_have_any else value


def _is_a_stub(kept: str, given: str) -> bool:
    return len(kept) < min(len(given), 500)


def _under_its_headline(text: str, title: object) -> str:
    """A teaser seldom states the news. With this, its headline can be cited in its place."""
    if not (isinstance(title, str) and (title := title.strip()) and text.strip()):
        return text
    return "" if text.strip() == title else f"{title}\n\n{text.strip()}"


def _lack_of_date(record: Record, names: tuple[str, ...], named: Named) -> str:
    if "published" not in columns_among(names, named):
        return f"no field is plainly the date of publication. {advice_on(names, '--date-column')}"
    return "no publication date" if record.place else _NO_DATE_IN_PROSE
