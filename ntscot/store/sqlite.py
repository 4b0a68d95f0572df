"""The default database: one SQLite file, and a lock file for each run that is being worked on."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from filelock import BaseFileLock, FileLock, Timeout

from ntscot.domain.errors import StoreError
from ntscot.store.database import FORMAT_VERSION, SCHEMA, Database

if TYPE_CHECKING:
    from langgraph.checkpoint.base import BaseCheckpointSaver

_SETUP = "PRAGMA auto_vacuum = FULL; PRAGMA journal_mode = WAL;" + SCHEMA.format(
    compact="WITHOUT ROWID", run_id="TEXT COLLATE NOCASE", bytes="BLOB"
)


class SqliteDatabase(Database):
    to_start_anew = "Move that folder away, or set NTSCOT_HOME."

    def __init__(self, home: Path) -> None:
        self.place, self._home = str(home), home
        self._using = threading.Lock()
        self._locks: dict[str, BaseFileLock] = {}
        with self.explaining_errors():
            home.mkdir(mode=0o700, parents=True, exist_ok=True)
            (home / "locks").mkdir(exist_ok=True)
            with FileLock(home / "locks" / "store"), closing(self._connect()) as connection:
                (version,) = connection.execute("PRAGMA user_version").fetchone()
                self.require_format(version or FORMAT_VERSION)
                connection.executescript(_SETUP)
                if not version:
                    connection.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
            self._connection = self._connect()

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        with self.explaining_errors(), self._using, self._connection:
            yield self._connection

    @contextmanager
    def deleting(self) -> Iterator[sqlite3.Connection]:
        with self.transaction() as transaction:
            transaction.execute("BEGIN IMMEDIATE")
            yield transaction
        self.write("PRAGMA wal_checkpoint(TRUNCATE)")  # the log would still hold the text

    @contextmanager
    def checkpoints(self) -> Iterator[BaseCheckpointSaver[Any]]:
        from langgraph.checkpoint.sqlite import SqliteSaver

        with self.explaining_errors(), closing(self._connect()) as connection:
            yield SqliteSaver(connection)

    @contextmanager
    def explaining_errors(self) -> Iterator[None]:
        try:
            yield
        except (OSError, sqlite3.Error) as error:
            raise StoreError(f"Cannot use the run store in {self.place}: {error}") from error

    def try_lock(self, run_id: str) -> bool:
        lock = FileLock(self._home / "locks" / f"run-{run_id.lower()}", thread_local=False)
        with self.explaining_errors(), suppress(Timeout):
            self._locks[run_id] = lock.acquire(timeout=0).lock
            return True
        return False

    def unlock(self, run_id: str) -> None:
        lock = self._locks.pop(run_id)
        # The file's name is all that would be left of a deleted run.
        with suppress(OSError, StoreError):
            if not self.rows("SELECT 1 FROM runs WHERE id = ?", run_id):
                Path(lock.lock_file).unlink()
        lock.release()

    def is_locked(self, run_id: str) -> bool:
        # One at a time, or one would take another's probe for the run.
        probing = FileLock(self._home / "locks" / "store")
        with self.explaining_errors(), probing.acquire(poll_interval=0.002):
            if is_free := self.try_lock(run_id):
                self.unlock(run_id)
        return not is_free

    def close(self) -> None:
        self._connection.close()

    def _connect(self) -> sqlite3.Connection:
        path = self._home / "store.sqlite"
        connection = sqlite3.connect(path, timeout=120, check_same_thread=False)
        connection.execute("PRAGMA synchronous = NORMAL")
        connection.execute("PRAGMA secure_delete = ON")
        return connection
