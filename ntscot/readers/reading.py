"""From inputs to articles, with an account of every record."""

import logging
import os
import zipfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import PurePosixPath
from typing import Any

from ntscot.domain.account import Account, FileAccount, Outcome
from ntscot.domain.articles import Article, with_own_ids
from ntscot.domain.dates.published import (
    AmbiguousDateError,
    DayOrder,
    could_be_either_way,
    evident_order,
)
from ntscot.domain.errors import InputError, validated
from ntscot.domain.fields import is_same_name
from ntscot.readers import limits
from ntscot.readers.conversion import Parsed
from ntscot.readers.formats import ARCHIVE, format_of, read_as
from ntscot.readers.inputs import Allowance, Input, inputs_named, members_of, source_of
from ntscot.readers.records import ReadingOptions, Record

_MOST_WARNINGS = 10
_OPTIONS = {"published": "--date-column", "title": "--title-column", "text": "--text-column"}

log = logging.getLogger(__name__)


def read_articles(*paths: str | os.PathLike[str], **options: Any) -> list[Article]:
    """Read files, folders, globs and archives. What is skipped is logged, unless `strict`.

    `options` are `date_order`, `date_column`, `title_column`, `text_column` and `strict`.
    """
    inputs = [one for path in paths for one in inputs_named(path)]
    return usable(read_inputs(inputs, given := validated(ReadingOptions, options)), given)


def read_inputs(
    inputs: Iterable[Input], options: ReadingOptions, allowance: Allowance | None = None
) -> Account:
    """An `allowance` is for all the inputs together. Otherwise each has its own."""
    reading = _Reading(options)
    # A file that is named twice, as by a folder and a glob, is read once.
    for one in {one.path.resolve() if one.path else id(one): one for one in list(inputs)}.values():
        reading.add(one, allowance or Allowance(limits.FILE_BYTES), depth=0)
    return reading.account()


def usable(account: Account, options: ReadingOptions) -> list[Article]:
    """Its articles, if a run can go ahead with them."""
    require_usable(account, options)
    for warning in warnings_of(account):
        log.warning("%s", warning)
    return account.articles


def require_usable(account: Account, options: ReadingOptions) -> None:
    skipped = sorted(account.skipped, key=lambda one: bool(one.place) and not options.strict)
    first = f"{skipped[0].where}: {skipped[0].reason}" if skipped else "there are no records"
    more = f" ({len(skipped) - 1:,} more skipped)" if len(skipped) > 1 else ""
    if len(skipped) == len(account.outcomes):
        raise InputError(f"No article could be read. {first}{more}.")
    if skipped and options.strict:
        raise InputError(f"Stopped by --strict. {first}{more}.")


def warnings_of(account: Account) -> list[str]:
    """Whole files first, since each may stand for many articles."""
    skipped = sorted(account.skipped, key=lambda one: (bool(one.place), one.fate != "unreadable"))
    warnings = [f"Skipped {one.where}: {one.reason}" for one in skipped[:_MOST_WARNINGS]]
    if (more := len(skipped) - _MOST_WARNINGS) > 0:
        warnings.append(f"Skipped {more:,} more. `ntscot check` lists them all.")
    return warnings


class _Reading:
    def __init__(self, options: ReadingOptions) -> None:
        self._options, self._named = options, options.named
        self._files: list[FileAccount] = []
        # A Parsed has a date such as 03/04/2020, and waits for the rest of its column.
        self._results: list[tuple[object, Outcome | Parsed]] = []
        self._orders: dict[object, set[DayOrder]] = defaultdict(set)

    def add(self, given: Input, allowance: Allowance, depth: int) -> None:
        kind = "a file"
        try:
            with source_of(given, allowance, is_packed=depth > 0) as source:
                if (kind := format_of(source, self._named)) != ARCHIVE:
                    self._files.append(file := FileAccount(given.name, kind))
                    with closing(read_as(source, kind, self._named)) as records:
                        self._add_records(file, records)
                    return
                if depth == limits.ARCHIVE_DEPTH:
                    raise InputError(f"it is past the limit of {depth} archives within each other")
                with members_of(source, allowance) as members:
                    for member in members:
                        self.add(member, allowance, depth + 1)
        except _TooManyRecords:
            raise
        except Exception as error:  # noqa: BLE001 (each format's library has errors of its own)
            self._results.append(
                (None, Outcome(given.name, "", "unreadable", _reason(error, kind)))
            )

    def account(self) -> Account:
        self._require_named_columns()
        return Account(self._files, list(_with_duplicates_marked(list(self._settled()))))

    def _add_records(self, file: FileAccount, records: Iterator[Record]) -> None:
        count, has_article = 0, False
        for count, record in enumerate(records, 1):
            parsed = Parsed.of(file.name, record, self._named)
            for field, column in parsed.columns.items():
                if column not in (known := file.columns.setdefault(field, [])):
                    known.append(column)
            # The dates of a folder of single articles are one column.
            column_key = id(file) if record.place else PurePosixPath(file.name).parent
            published = parsed.fields.get("published")
            if order := evident_order(published):
                self._orders[column_key].add(order)
            result = parsed if could_be_either_way(published) else parsed.outcome()
            self._results.append((column_key if record.place or result is parsed else None, result))
            has_article = has_article or isinstance(result, Parsed) or bool(result.article)
            if count == limits.HOPELESS_RECORDS and not has_article:
                raise InputError(f"none of its first {count:,} records is an article")
            if len(self._results) > limits.RECORDS:
                raise _TooManyRecords(f"The input is over the limit of {limits.RECORDS:,} records.")
        if not count:
            raise InputError("it has no records")

    def _settled(self) -> Iterator[Outcome]:
        """An unsettled column goes whole: its few dates such as 04/04 are no sample of it."""
        unsettled: dict[object, str] = {}

        def settled(key: object, parsed: Parsed) -> Outcome:
            try:
                return parsed.outcome(self._order_of(key))
            except AmbiguousDateError as error:
                cause = "its column has both" if self._orders[key] else "no other date settles it"
                advice = "Pass --date-order day-first or --date-order month-first"
                reason = unsettled.setdefault(key, f"{error}, and {cause}. {advice}")
                return Outcome(parsed.file, parsed.record.place, "undated", reason)

        outcomes = [
            (key, settled(key, result) if isinstance(result, Parsed) else result)
            for key, result in self._results
        ]
        for key, one in outcomes:
            is_lost = key in unsettled and one.article
            yield Outcome(one.file, one.place, "undated", unsettled[key]) if is_lost else one

    def _order_of(self, key: object) -> DayOrder | None:
        orders = self._orders[key]
        return next(iter(orders)) if len(orders) == 1 else self._options.date_order

    def _require_named_columns(self) -> None:
        """Or a misspelt name would go unnoticed."""
        for field, name in self._named:
            used = [column for file in self._files for column in file.columns.get(field, ())]
            if used and not any(is_same_name(name, column) for column in used):
                raise InputError(f"{_OPTIONS[field]}: no input has a column {name!r} with a value.")


class _TooManyRecords(InputError):
    pass


def _with_duplicates_marked(outcomes: list[Outcome]) -> Iterator[Outcome]:
    identified = with_own_ids(one.article for one in outcomes if one.article)
    first_seen: dict[tuple[object, ...], Outcome] = {}
    for one in outcomes:
        if one.article:
            one = one._replace(article=(article := next(identified)))
            first = first_seen.setdefault((article.published, article.title, article.text), one)
            if first is not one:
                one = one._replace(fate="duplicate", reason=f"the same as {first.where}")
        yield one


def _reason(error: Exception, kind: str) -> str:
    if isinstance(error, InputError):
        return str(error)
    if isinstance(error, MemoryError):
        return "there is not enough memory for it"
    if isinstance(error, OSError) and error.strerror:
        return error.strerror
    if isinstance(error, zipfile.BadZipFile | EOFError):
        return f"it is damaged or cut short ({error})"
    return f"it cannot be read as {kind} ({str(error)[:200] or type(error).__name__})"
