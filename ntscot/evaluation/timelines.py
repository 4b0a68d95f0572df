"""Timelines as the benchmarks store them: one a line, as [[date, [sentence, ...]], ...]."""

import json
from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from pathlib import Path

from pydantic import TypeAdapter

from ntscot.domain.dates.published import parse_day
from ntscot.domain.errors import InputError, NtscotError

DatedSentences = Mapping[date, Sequence[str]]

_ENTRIES = TypeAdapter(list[tuple[str, list[str]]])


def read_timelines(path: Path) -> list[DatedSentences]:
    """A repeated date keeps its last entry."""
    timelines: list[DatedSentences] = []
    for number, line in enumerate(read_text(path).split("\n"), 1):
        if not line.strip():
            continue
        try:
            entries = _ENTRIES.validate_python(json.loads(line))
            timelines.append({parse_day(day): sentences for day, sentences in entries})
        except InputError as error:
            raise InputError(f"{path}:{number}: {error}; write dates as 2020-04-03.") from None
        except ValueError, RecursionError:
            expected = '[["2020-04-03", ["A sentence.", ...]], ...]'
            raise InputError(f"{path}:{number}: a line must be one timeline: {expected}") from None
    return timelines


def write_timelines(path: Path, timelines: Iterable[DatedSentences]) -> None:
    lines = (
        json.dumps([[f"{day}T00:00:00", timeline[day]] for day in sorted(timeline)]) + "\n"
        for timeline in timelines
    )
    try:
        path.write_text("".join(lines), encoding="utf-8")
    except OSError as error:
        raise NtscotError(f"Cannot write {path}: {error.strerror}") from None


def read_text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}") from None
    except UnicodeError:
        raise InputError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
