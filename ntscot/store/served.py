"""The runs that a server has started, and the notes that servers leave each other about them."""

import time
from collections.abc import Sequence

from ntscot.store.database import Database


class ServedRuns:
    """Only these can be reached over HTTP. The command line's runs have ids that can be guessed."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def enter(self, run_id: str) -> None:
        """As work on the run begins or resumes. It clears any request to cancel."""
        self._database.write(
            "INSERT INTO served VALUES (?, ?, 0, '{}') "
            "ON CONFLICT (run) DO UPDATE SET worked_on = excluded.worked_on, cancel = 0",
            run_id,
            round(time.time()),
        )

    def tell(self, run_id: str, news: str) -> None:
        query = "UPDATE served SET news = ?, worked_on = ? WHERE run = ?"
        self._database.write(query, news, round(time.time()), run_id)

    def news(self, run_id: str) -> str | None:
        found = self._database.column("SELECT news FROM served WHERE run = ?", run_id)
        return next(iter(found), None)

    def ask_to_cancel(self, run_id: str) -> None:
        self._database.write("UPDATE served SET cancel = 1 WHERE run = ?", run_id)

    def to_cancel(self, run_ids: Sequence[str]) -> list[str]:
        query = "SELECT run FROM served WHERE cancel = 1 AND run IN"
        return [run_id for (run_id,) in self._database.rows_among(query, run_ids)]

    def idle_for(self, seconds: float) -> list[str]:
        query = "SELECT run FROM served WHERE worked_on < ?"
        return self._database.column(query, int(time.time() - seconds))
