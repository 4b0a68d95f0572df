"""What the run store needs of SQLite or Postgres. Its queries are in the SQL that both read."""

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING, Any, Protocol

from ntscot.domain.errors import StoreError

if TYPE_CHECKING:
    from langgraph.checkpoint.base import BaseCheckpointSaver

FORMAT_VERSION = 2
# Each database fills in its own words for the three blanks.
SCHEMA = """
CREATE TABLE IF NOT EXISTS articles (hash TEXT PRIMARY KEY, json TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS corpora (
    id TEXT, position INTEGER, article TEXT NOT NULL, PRIMARY KEY (id, position)
) {compact};
CREATE TABLE IF NOT EXISTS runs (id {run_id} PRIMARY KEY, json TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS replies (key TEXT, run TEXT, json TEXT NOT NULL, PRIMARY KEY (key, run));
CREATE TABLE IF NOT EXISTS results (key TEXT PRIMARY KEY, value {bytes} NOT NULL);
CREATE TABLE IF NOT EXISTS states (hash TEXT PRIMARY KEY, zlib_json {bytes} NOT NULL);
CREATE TABLE IF NOT EXISTS prompts (key TEXT PRIMARY KEY, zlib_json {bytes} NOT NULL);
CREATE TABLE IF NOT EXISTS uses (run {run_id}, key TEXT, PRIMARY KEY (run, key)) {compact};
CREATE INDEX IF NOT EXISTS users ON uses (key);
CREATE TABLE IF NOT EXISTS served (
    run {run_id} PRIMARY KEY, worked_on BIGINT NOT NULL, cancel INTEGER NOT NULL, news TEXT NOT NULL
);
"""
_KEYS_AT_ONCE = 500

Row = Sequence[Any]


class Cursor(Protocol):
    @property
    def rowcount(self) -> int: ...

    def fetchall(self) -> list[Any]: ...


class Transaction(Protocol):
    def execute(self, query: str, parameters: Row = (), /) -> Cursor: ...

    def executemany(self, query: str, rows: Iterable[Row], /) -> object: ...


class Database(ABC):
    """Safe to share between threads. `place` names it in messages, and holds no password."""

    place: str
    to_start_anew: str

    @abstractmethod
    def transaction(self) -> AbstractContextManager[Transaction]: ...

    @abstractmethod
    def deleting(self) -> AbstractContextManager[Transaction]:
        """A transaction during which no run can claim a row."""

    @abstractmethod
    def checkpoints(self) -> AbstractContextManager[BaseCheckpointSaver[Any]]: ...

    @abstractmethod
    def explaining_errors(self) -> AbstractContextManager[None]: ...

    @abstractmethod
    def try_lock(self, run_id: str) -> bool:
        """Any thread may unlock it, and it is freed if the process is killed."""

    @abstractmethod
    def unlock(self, run_id: str) -> None: ...

    @abstractmethod
    def is_locked(self, run_id: str) -> bool: ...

    @abstractmethod
    def close(self) -> None: ...

    def check(self) -> None:
        """Raises StoreError, and soon, unless the database answers."""
        self.rows("SELECT 1 FROM runs LIMIT 1")

    def has_lost_lock(self, run_id: str) -> bool:
        """Whether this process took the lock, and a restart of the database has freed it."""
        return False

    def try_lock_again(self, run_id: str) -> bool:
        """For a lock that was lost."""
        return self.try_lock(run_id)

    def rows(self, query: str, *parameters: str | int) -> list[Any]:
        with self.transaction() as transaction:
            return transaction.execute(query, parameters).fetchall()

    def column(self, query: str, *parameters: str | int) -> list[Any]:
        return [value for (value,) in self.rows(query, *parameters)]

    def rows_among(self, query: str, keys: Sequence[str]) -> Iterator[Any]:
        """`query` ends in IN."""
        for start in range(0, len(keys), _KEYS_AT_ONCE):
            some = keys[start : start + _KEYS_AT_ONCE]
            yield from self.rows(f"{query} ({', '.join('?' * len(some))})", *some)

    def write(self, query: str, *parameters: str | int) -> None:
        with self.transaction() as transaction:
            transaction.execute(query, parameters)

    def insert_new(self, table: str, rows: Iterable[tuple[Any, ...]]) -> None:
        # In one order, or two runs that add the same rows could wait for each other.
        if ordered := sorted(rows):
            blanks = ", ".join("?" * len(ordered[0]))
            query = f"INSERT INTO {table} VALUES ({blanks}) ON CONFLICT DO NOTHING"
            with self.transaction() as transaction:
                transaction.executemany(query, ordered)

    def require_format(self, version: int) -> None:
        if version != FORMAT_VERSION:
            advice = "Upgrade ntscot." if version > FORMAT_VERSION else self.to_start_anew
            raise StoreError(
                f"The store in {self.place} has format {version}, and this ntscot reads "
                f"format {FORMAT_VERSION}. {advice}"
            )


def digest(*texts: str) -> str:
    return hashlib.sha256("\0".join(texts).encode()).hexdigest()[:32]
