"""The run store: articles, runs and model replies, in one database with the checkpoints."""

import copy
import hashlib
import json
import os
import re
import time
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self
from weakref import WeakValueDictionary

from platformdirs import user_data_path

from ntscot.domain.articles import Article, Articles, as_corpus
from ntscot.domain.errors import InputError, RunBusyError, StoreDownError, requiring_extra
from ntscot.domain.run import Deletion, Run
from ntscot.domain.state import Attempt
from ntscot.store.chroma import Chroma
from ntscot.store.database import Database, digest
from ntscot.store.sqlite import SqliteDatabase

_ARTICLES_AT_ONCE = 2000
_RUN_ID = re.compile(r"[A-Za-z0-9][\w.-]{0,63}", re.ASCII)
# Others take a lock for a moment, to see whether its run is alive.
_LOCK_WAIT_SECONDS = 1
# Runs share these tables' rows. `uses` says which runs need a row, by the value of this column.
_SHARED = {"corpora": "id", "replies": "key", "prompts": "key", "results": "key", "states": "hash"}
_NEEDED_BY_NO_OTHER = """
SELECT key FROM uses AS own WHERE run = ?
AND NOT EXISTS (SELECT 1 FROM uses WHERE key = own.key AND run != own.run)
"""
_SHARERS = """
WITH own AS (SELECT key FROM uses WHERE run = ?)
SELECT DISTINCT run FROM uses WHERE run != ? AND key IN (
    SELECT key FROM own UNION SELECT id FROM corpora
    WHERE article IN (SELECT article FROM corpora WHERE id IN (SELECT key FROM own))
)
"""
_UNLISTED = "SELECT hash FROM articles EXCEPT SELECT article FROM corpora"


class RunStore:
    """Safe to share between threads and processes and, in Postgres, between machines.

    The environment's URLs count only where no `home` is given.
    """

    def __init__(
        self,
        home: str | os.PathLike[str] | None = None,
        *,
        database_url: str | None = None,
        chroma_url: str | None = None,
    ) -> None:
        defaults = {} if home else dict(os.environ)
        folder = home or defaults.get("NTSCOT_HOME") or user_data_path("ntscot")
        self.home = Path(folder).expanduser().absolute()
        self.chroma = Chroma(chroma_url or defaults.get("NTSCOT_CHROMA_URL"))
        self.database = _opened(self.home, database_url or defaults.get("NTSCOT_DATABASE_URL"))
        self._user: str | None = None
        # A corpus that its caller still holds is not loaded a second time.
        self._in_memory: WeakValueDictionary[str, Article] = WeakValueDictionary()

    def used_by(self, run_id: str) -> Self:
        """The same store, which notes what the run needs so that it can be deleted with it."""
        view = copy.copy(self)
        view._user = run_id
        return view

    def claim(self, keys: Iterable[str]) -> None:
        """Before reading or writing, so that neither a deletion nor a crash can come between."""
        if self._user:
            self.database.insert_new("uses", ((self._user, key) for key in keys))

    def close(self) -> None:
        self.database.close()

    def save_corpus(self, articles: Articles) -> str:
        """Store articles, and return the id by which a graph's input can name them."""
        if not (articles := as_corpus(articles)):
            raise InputError("There are no articles.")
        hashes = self._save_articles(articles)
        corpus = digest("".join(hashes))
        # One that no run has asked for is kept until it is deleted by its own id.
        self.used_by(self._user or corpus).claim([corpus])
        self.database.insert_new("corpora", ((corpus, *member) for member in enumerate(hashes)))
        # Until now, a deletion could take them for articles that nobody needs.
        stored = "SELECT count(*) FROM corpora JOIN articles ON hash = article WHERE id = ?"
        if self.database.column(stored, corpus) != [len(hashes)]:
            self._save_articles(articles)
        return corpus

    def _save_articles(self, articles: Sequence[Article]) -> list[str]:
        hashes = []
        # In batches, so that other runs do not wait for a large corpus.
        for start in range(0, len(articles), _ARTICLES_AT_ONCE):
            rows = []
            for article in articles[start : start + _ARTICLES_AT_ONCE]:
                # pydantic's own dump would leave a second copy of the text in memory.
                text = json.dumps(vars(article), default=str)
                hashes.append(digest(text))
                rows.append((hashes[-1], text))
                self._in_memory[hashes[-1]] = article
            self.database.insert_new("articles", rows)
        return hashes

    def size(self, corpus: str) -> int:
        return int(*self.database.column("SELECT count(*) FROM corpora WHERE id = ?", corpus))

    def articles(self, corpus: str, every: int = 1) -> list[Article]:
        query = "SELECT article FROM corpora WHERE id = ? AND position % ? = 0 ORDER BY position"
        if not (hashes := self.database.column(query, corpus, every)):
            raise InputError(f"There is no corpus {corpus!r} in {self.database.place}.")
        found = {key: article for key in hashes if (article := self._in_memory.get(key))}
        query, absent = "SELECT hash, json FROM articles WHERE hash IN", {*hashes} - {*found}
        for key, text in self.database.rows_among(query, list(absent)):
            found[key] = self._in_memory[key] = Article.model_validate(json.loads(text))
        return [found[key] for key in hashes]

    def save_state(self, value: bytes) -> str:
        """Keep a part of a graph's state that is too large for its checkpoints."""
        key = hashlib.sha256(value).hexdigest()
        self.claim([key])
        self.database.insert_new("states", [(key, zlib.compress(value, 1))])
        return key

    def state(self, key: str) -> bytes:
        if found := self.database.column("SELECT zlib_json FROM states WHERE hash = ?", key):
            return zlib.decompress(found[0])
        place = self.database.place
        raise InputError(f"This checkpoint was deleted, or made with another store than {place}.")

    def reply(self, key: str, scope: str) -> Attempt | None:
        """The scope's own comes first, so that another run's cannot change a run on resuming."""
        query = "SELECT json FROM replies WHERE key = ? AND run IN ('', ?) ORDER BY run DESC"
        return next(map(Attempt.model_validate_json, self.database.column(query, key, scope)), None)

    def save_reply(self, attempt: Attempt, request: object, only_for: str = "") -> None:
        """One that arrives after its run was cancelled and deleted is dropped."""
        key, packed = attempt.question, zlib.compress(json.dumps(request).encode(), 1)
        if_claimed = "WHERE EXISTS (SELECT 1 FROM uses WHERE key = ?) ON CONFLICT DO NOTHING"
        with self.database.transaction() as transaction:
            reply = key, only_for, attempt.model_dump_json(), key
            transaction.execute(f"INSERT INTO replies SELECT ?, ?, ? {if_claimed}", reply)
            transaction.execute(f"INSERT INTO prompts SELECT ?, ? {if_claimed}", (key, packed, key))

    def request(self, key: str) -> dict[str, Any]:
        """What was sent to get a stored reply."""
        found = self.database.column("SELECT zlib_json FROM prompts WHERE key = ?", key)
        return json.loads(zlib.decompress(found[0])) if found else {}

    def save_run(self, run: Run) -> None:
        self.used_by(run.id).confirm_lock()
        query = "INSERT INTO runs VALUES (?, ?) ON CONFLICT (id) DO UPDATE SET json = excluded.json"
        self.database.write(query, run.id, run.model_dump_json())

    def run(self, run_id: str) -> Run | None:
        rows = self.database.column("SELECT json FROM runs WHERE id = ?", run_id)
        return next(map(Run.model_validate_json, rows), None)

    def runs(self) -> list[Run]:
        """Newest first."""
        runs = map(Run.model_validate_json, self.database.column("SELECT json FROM runs"))
        return sorted(map(self.with_live_status, runs), key=lambda run: run.created, reverse=True)

    def with_live_status(self, run: Run) -> Run:
        if run.status == "finished":
            return run
        if self.database.is_locked(run.id):
            run.status = "queued" if run.status == "queued" else "running"
            return run
        run = self.run(run.id) or run  # it may just have ended
        run.status = "interrupted" if run.status == "queued" else run.status
        return run

    def users(self) -> list[str]:
        """The stored runs, and also the bare graphs' runs and the corpora saved for no run."""
        return self.database.column("SELECT id FROM runs UNION SELECT run FROM uses")

    def is_used_by(self, run_id: str) -> bool:
        return bool(self.database.column("SELECT 1 FROM uses WHERE run = ? LIMIT 1", run_id))

    def share_own_replies(self, run_id: str, fork_id: str) -> None:
        """Or a fork would ask a server again for every reply that its original set aside."""
        query = "INSERT INTO replies SELECT key, ?, json FROM replies WHERE run = ?"
        self.database.write(f"{query} ON CONFLICT DO NOTHING", fork_id, run_id)

    def delete_vectors(self, run_id: str) -> None:
        if self.chroma.url:
            self.chroma.delete(run_id, self.database.column(_NEEDED_BY_NO_OTHER, run_id))

    def delete(self, run_id: str) -> Deletion:
        """A run's record, and whatever no other run needs. Its checkpoints are the caller's job."""
        shared_with, named = self.database.column(_SHARERS, run_id, run_id), [run_id]
        with self.database.deleting() as transaction:
            replies = transaction.execute("DELETE FROM replies WHERE run = ?", named).rowcount
            for table, column in _SHARED.items():
                query = f"DELETE FROM {table} WHERE {column} IN ({_NEEDED_BY_NO_OTHER})"
                count = transaction.execute(query, named).rowcount
                replies += count if table == "replies" else 0
            query = f"DELETE FROM articles WHERE hash IN ({_UNLISTED})"
            articles = transaction.execute(query).rowcount
            for table, column in ("uses", "run"), ("served", "run"), ("runs", "id"):
                transaction.execute(f"DELETE FROM {table} WHERE {column} = ?", named)
        return Deletion(articles=articles, replies=replies, shared_with=shared_with)

    @contextmanager
    def working_on(self, run_id: str) -> Iterator[None]:
        """Hold a run's lock. The system frees it if the process is killed."""
        if not _RUN_ID.fullmatch(run_id):
            raise InputError("A run id is up to 64 letters, digits, dots, dashes and underscores.")
        _wait_for(run_id, self.database.try_lock)
        try:
            yield
        finally:
            self.database.unlock(run_id)

    def confirm_lock(self) -> None:
        """Once the database has restarted, another process may be working on this store's run."""
        if self._user and self.database.has_lost_lock(self._user):
            raise StoreDownError(f"The connection to {self.database.place} was lost.")

    def regain_lock(self, run_id: str) -> bool:
        """Whether it had been lost."""
        if was_lost := self.database.has_lost_lock(run_id):
            _wait_for(run_id, self.database.try_lock_again)
        return was_lost


def _opened(home: Path, url: str | None) -> Database:
    if not url:
        return SqliteDatabase(home)
    with requiring_extra("postgres", "A Postgres URL"):
        from ntscot.store.postgres import PostgresDatabase
    return PostgresDatabase.at(url)


def _wait_for(run_id: str, try_lock: Callable[[str], bool]) -> None:
    deadline = time.monotonic() + _LOCK_WAIT_SECONDS
    while not try_lock(run_id):
        if time.monotonic() > deadline:
            raise RunBusyError(f"Run {run_id} is already running.")
        time.sleep(0.02)
