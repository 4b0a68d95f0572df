"""What became of every record in the input."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from ntscot.domain.articles import Article

Fate = Literal["read", "duplicate", "undated", "empty", "unreadable"]


class Outcome(NamedTuple):
    """`place` is a line, a row or an item. With none, this is about a whole file."""

    file: str
    place: str
    fate: Fate
    reason: str = ""
    article: Article | None = None

    @property
    def where(self) -> str:
        return f"{self.file}:{self.place}" if self.place else self.file


@dataclass
class FileAccount:
    """`columns` has, for each field, the columns that supplied it."""

    name: str
    format: str
    columns: dict[str, list[str]] = field(default_factory=dict)


@dataclass(frozen=True)
class Account:
    files: list[FileAccount]
    outcomes: list[Outcome]

    @property
    def articles(self) -> list[Article]:
        """Duplicates too, unless their ids are the same as well. The method counts them once."""
        return list({one.article.id: one.article for one in self.outcomes if one.article}.values())

    @property
    def skipped(self) -> list[Outcome]:
        return [one for one in self.outcomes if not one.article]

    @property
    def counts(self) -> Counter[Fate]:
        return Counter(one.fate for one in self.outcomes)
