"""A database that several machines share. Its tables are in a schema of their own, `ntscot`."""

import atexit
import hashlib
import logging
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from typing import Any, Self, cast

import psycopg
from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.checkpoint.postgres import PostgresSaver
from psycopg.conninfo import conninfo_to_dict
from psycopg_pool import ConnectionPool, PoolTimeout

from ntscot.domain.errors import InputError, StoreDownError, StoreError
from ntscot.store.database import FORMAT_VERSION, SCHEMA, Database, Row

Connection = psycopg.Connection[Any]

_SETUP = SCHEMA.format(compact="", run_id="TEXT", bytes="BYTEA")
_WAIT_SECONDS = 10
# So that each end notices within a minute when the other's machine has gone.
_CLIENT_OPTIONS = {"connect_timeout": 5, "keepalives_idle": 20, "tcp_user_timeout": 40_000}
_SESSION = """
SET search_path = ntscot;
SET tcp_keepalives_idle = 20; SET tcp_keepalives_interval = 10; SET tcp_keepalives_count = 3;
"""
_IS_LOCKED = """
SELECT 1 FROM pg_locks JOIN pg_database ON oid = database AND datname = current_database()
WHERE locktype = 'advisory' AND objsubid = 1 AND (classid::bigint << 32 | objid::bigint) = ?
"""
# SQLSTATEs: a broken connection, a conflict between transactions, a shutdown, too many clients.
_PASSING = ("08", "40", "57P", "53300")

# They warn of every failed attempt to reconnect. We report the outcome.
for _name in ("psycopg", "psycopg.pool"):
    logging.getLogger(_name).addHandler(logging.NullHandler())


class _Transaction:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def execute(self, query: str, parameters: Row = (), /) -> psycopg.Cursor[Any]:
        return self._connection.execute(_with_placeholders(query), parameters)

    def executemany(self, query: str, rows: Iterable[Row], /) -> None:
        self._connection.cursor().executemany(_with_placeholders(query), rows)


class PostgresDatabase(Database):
    """A run's lock is an advisory one. All of this process's are on one connection."""

    to_start_anew = "Rename its schema ntscot."

    def __init__(self, url: str) -> None:
        self._options: dict[str, Any] = _CLIENT_OPTIONS | _parsed(url) | {"client_encoding": "utf8"}
        self.place = f"the Postgres database {self._options.get('dbname', '')}".strip()
        self._locking = threading.RLock()
        self._holders: dict[str, Connection] = {}
        with self.explaining_errors():
            with self._connect() as connection:
                self._set_up(connection)
            self._locker = self._connect()
        self._pool: ConnectionPool[Connection] = ConnectionPool(
            kwargs=self._options | {"autocommit": True},
            min_size=1,
            max_size=16,
            open=True,
            configure=_configure,
            check=self._check,
            timeout=_WAIT_SECONDS,
            reconnect_timeout=_WAIT_SECONDS / 2,
        )
        atexit.register(self._pool.close)

    @classmethod
    @cache
    def at(cls, url: str) -> Self:
        return cls(url)

    @contextmanager
    def transaction(self) -> Iterator[_Transaction]:
        with self.explaining_errors(), self._pool.connection() as one, one.transaction():
            yield _Transaction(one)

    @contextmanager
    def deleting(self) -> Iterator[_Transaction]:
        with self.transaction() as transaction:
            transaction.execute("LOCK TABLE uses, corpora, replies IN EXCLUSIVE MODE")
            yield transaction

    @contextmanager
    def checkpoints(self) -> Iterator[BaseCheckpointSaver[Any]]:
        with self.explaining_errors():
            yield PostgresSaver(self._pool)

    @contextmanager
    def explaining_errors(self) -> Iterator[None]:
        try:
            yield
        except (psycopg.Error, OSError) as error:
            is_passing = isinstance(error, psycopg.OperationalError) and (
                error.sqlstate is None or error.sqlstate.startswith(_PASSING)
            )
            detail = "it does not answer" if isinstance(error, PoolTimeout) else str(error)
            kind = StoreDownError if is_passing else StoreError
            raise kind(f"Cannot use {self.place}: {detail.splitlines()[0]}") from None

    def try_lock(self, run_id: str) -> bool:
        # A connection can take its own lock twice, so our other threads are kept out here.
        with self._locking:
            return run_id not in self._holders and self.try_lock_again(run_id)

    def try_lock_again(self, run_id: str) -> bool:
        with self.explaining_errors(), self._locking:
            if not _is_alive(self._locker):
                self._locker = self._connect()
            if is_taken := self._holders.get(run_id) is self._locker or _lock(self._locker, run_id):
                self._holders[run_id] = self._locker
            return is_taken

    def is_locked(self, run_id: str) -> bool:
        return run_id in self._holders or bool(self.rows(_IS_LOCKED, _number(run_id)))

    def unlock(self, run_id: str) -> None:
        with self._locking, suppress(psycopg.OperationalError):  # then it is free already
            self._holders.pop(run_id).execute("SELECT pg_advisory_unlock(%s)", [_number(run_id)])

    def has_lost_lock(self, run_id: str) -> bool:
        holder = self._holders.get(run_id)
        return holder is not None and not _is_alive(holder)

    def check(self) -> None:
        with self.explaining_errors(), self._pool.connection(timeout=_WAIT_SECONDS / 5):
            pass

    def close(self) -> None:
        """The connections stay, for the other stores of this process."""

    def _connect(self) -> Connection:
        connection = psycopg.connect(autocommit=True, **self._options)
        _configure(connection)
        return connection

    def _check(self, connection: Connection) -> None:
        if not _is_alive(connection):
            self._pool.check()  # or the pool would find the others one by one, ever more slowly
            raise psycopg.OperationalError

    def _set_up(self, connection: Connection) -> None:
        # Waiting inside the database would block the checkpointer's CREATE INDEX CONCURRENTLY.
        while not _lock(connection, " setup"):
            time.sleep(0.1)
        if not connection.execute("SELECT 1 FROM pg_namespace WHERE nspname = 'ntscot'").fetchall():
            connection.execute("CREATE SCHEMA ntscot")
        with connection.transaction():
            connection.execute("CREATE TABLE IF NOT EXISTS format (version INTEGER NOT NULL)")
            if stamps := connection.execute("SELECT version FROM format").fetchall():
                self.require_format(stamps[0][0])
            else:
                connection.execute(_SETUP)
                connection.execute("INSERT INTO format VALUES (%s)", [FORMAT_VERSION])
        PostgresSaver(connection).setup()


def _parsed(url: str) -> dict[str, Any]:
    # libpq's messages would repeat the URL, or a part of a password that it took for the host.
    with suppress(psycopg.Error):
        options = conninfo_to_dict(url)
        strays = "@" in "".join(str(options.get(name)) for name in ("host", "port", "dbname"))
        if url.startswith(("postgres://", "postgresql://")) and not strays:
            return cast(dict[str, Any], options)
    raise InputError(
        "The database's URL must look like postgresql://user:password@host/name, "
        "with any @, / or % in the password percent-encoded."
    )


def _configure(connection: Connection) -> None:
    connection.execute(_SESSION)


def _is_alive(connection: Connection) -> bool:
    with suppress(psycopg.OperationalError):
        connection.execute("")
    return not connection.closed


def _lock(connection: Connection, name: str) -> bool:
    taken = connection.execute("SELECT pg_try_advisory_lock(%s)", [_number(name)])
    return taken.fetchone() == (True,)


def _number(name: str) -> int:
    return int.from_bytes(hashlib.sha256(f"ntscot {name}".encode()).digest()[:8], signed=True)


def _with_placeholders(query: str) -> str:
    return query.replace("%", "%%").replace("?", "%s")
