"""Cutting the calendar into days, weeks, months or years. Days are ordinals, so none overflows."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import dataclass

_LAST_DAY = dt.date.max.toordinal()


@dataclass(frozen=True)
class Period:
    """A length of either `days` or `months`. Weeks start on Monday."""

    days: int = 0
    months: int = 0

    def index(self, day: int) -> int:
        if self.days:
            return (day - 1) // self.days
        date = to_date(day)
        return (date.year * 12 + date.month - 1) // self.months

    def start(self, index: int) -> int:
        if self.days:
            return index * self.days + 1
        year, month = divmod(index * self.months, 12)
        if year > dt.MAXYEAR:
            return _LAST_DAY + 1
        return dt.date(year, month + 1, 1).toordinal() if year >= dt.MINYEAR else 1

    def covering(self, first: int, last: int) -> range:
        return range(self.index(first), self.index(last) + 1)


def finest(periods: Sequence[Period], first: int, last: int, most: float) -> Period:
    """The first period that covers the days in `most` steps or fewer, or else the last."""
    return next((p for p in periods if len(p.covering(first, last)) <= most), periods[-1])


def to_date(day: int) -> dt.date:
    return dt.date.fromordinal(min(max(day, 1), _LAST_DAY))
