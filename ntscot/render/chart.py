"""The geometry of the coverage chart.

Across, positions are percentages; down, they are pixels. So the chart stretches and its lettering
does not shrink. Only the ticks and the pins depend on the width.
"""

import math
from collections import Counter
from itertools import accumulate
from typing import NamedTuple

from ntscot.domain.dates.patterns import MONTH_NAMES
from ntscot.domain.english.repair import spell
from ntscot.domain.timeline import Timeline
from ntscot.render.common import counted
from ntscot.render.periods import Period, finest, to_date

_BAR_PERIODS = {
    Period(days=1): "day",
    Period(days=7): "week",
    Period(months=1): "month",
    Period(months=3): "quarter",
    Period(months=12): "year",
    Period(months=120): "decade",
    Period(months=1200): "century",
}
_TICK_PERIODS = [
    *(Period(days=days) for days in (1, 2, 7, 14)),
    *(Period(months=months) for months in (1, 2, 3, 6)),
    *(Period(months=12 * years) for years in (1, 2, 5, 10, 20, 50, 100, 200, 500, 2000)),
]
_MOST_BARS = 100
_FEWEST_DAYS = 7
# The axis stretches by this share of its length, or by this many days, to reach an entry.
_REACH_SHARE, _REACH_DAYS = 0.3, 31
# Percentages: the part set aside for entries beyond reach, and where they stand in it.
_ANNEX, _ANNEX_PIN = 14.0, 1.0
# Pixels.
_PLOT_HEIGHT, _PIN_PITCH, _TICK_PITCH = 120, 25, 46


class Bar(NamedTuple):
    x: float
    width: float
    height: float
    label: str


class Level(NamedTuple):
    reports: int
    height: float


class Tick(NamedTuple):
    x: float
    label: str
    year: str = ""


class Pin(NamedTuple):
    """An entry's number, at `x` and `y`, tied to its day at `day_x`."""

    x: float
    y: int
    day_x: float


class Chart:
    """The axis spans the coverage. An entry far outside it stands beyond a break in the axis."""

    plot_height = _PLOT_HEIGHT

    def __init__(self, timeline: Timeline) -> None:
        self._days = [entry.date.toordinal() for entry in timeline.entries]
        coverage = {day.toordinal(): count for day, count in timeline.coverage.items() if count}
        first, last = _span(list(coverage) or self._days, self._days)
        self._period = finest(list(_BAR_PERIODS), first, last, _MOST_BARS)
        steps = self._period.covering(first, last)
        self._start, self._end = self._period.start(steps.start), self._period.start(steps.stop)
        self._earlier = [day for day in self._days if day < self._start]
        self._later = [day for day in self._days if day >= self._end]
        self._counts: Counter[int] = Counter()
        for day, count in sorted(coverage.items()):
            self._counts[self._period.index(day)] += count
        self._top = _round_up(max(self._counts.values(), default=1))
        self.unit = _BAR_PERIODS[self._period]
        self.left = _ANNEX if self._earlier else 0.0
        self.right = 100 - _ANNEX if self._later else 100.0

    @property
    def bars(self) -> list[Bar]:
        bars = []
        for index, count in self._counts.items():
            start, end = self._period.start(index), self._period.start(index + 1)
            width = self._x(end) - self._x(start)
            when = "on" if self.unit == "day" else f"in the {self.unit} from"
            label = f"{counted(count, 'report')} {when} {spell(to_date(start))}"
            height = max(_PLOT_HEIGHT * count / self._top, 1.5)
            bars.append(Bar(self._x(start) + width * 0.09, width * 0.82, height, label))
        return bars

    @property
    def levels(self) -> list[Level]:
        counts = [self._top] if self._top % 2 else [self._top // 2, self._top]
        return [Level(count, _PLOT_HEIGHT * count / self._top) for count in counts]

    @property
    def annexes(self) -> list[Tick]:
        sides = [(_ANNEX_PIN, self._earlier, "Earlier"), (100 - _ANNEX_PIN, self._later, "Later")]
        annexes = []
        for x, days, word in sides:
            if years := {to_date(day).year for day in days}:
                shared = {to_date(self._start).year, to_date(self._end - 1).year} & years
                annexes.append(Tick(x, word if shared or len(years) > 1 else str(min(years))))
        return annexes

    def ticks(self, width: int) -> list[Tick]:
        room = width * (self.right - self.left) / 100 / _TICK_PITCH
        period = finest(_TICK_PERIODS, self._start, self._end - 1, room + 1)
        ticks, year = [], None
        for index in period.covering(self._start, self._end - 1):
            if (day := period.start(index)) < self._start:
                continue
            date = to_date(day)
            month = MONTH_NAMES[date.month - 1][:3]
            x = self._x(day + 0.5)
            if period.months >= 12:
                ticks.append(Tick(x, str(date.year)))
            else:
                label = f"{date.day} {month}" if period.days else month
                ticks.append(Tick(x, label, "" if date.year == year else str(date.year)))
            year = date.year
        return ticks

    def pins(self, width: int) -> list[Pin]:
        """In as few rows as will hold them, each pushed aside just enough to clear the others."""
        wanted = [self._day_x(day) for day in self._days]
        pitch = 100 * _PIN_PITCH / width
        rows = math.ceil(len(wanted) * pitch / 100)
        spread = _spread(wanted, pitch / rows) if wanted else []
        return [
            Pin(x, _PIN_PITCH // 2 + _PIN_PITCH * (number % rows), day_x)
            for number, (x, day_x) in enumerate(zip(spread, wanted, strict=True))
        ]

    def _day_x(self, day: int) -> float:
        if day < self._start:
            return _ANNEX_PIN
        return 100 - _ANNEX_PIN if day >= self._end else self._x(day + 0.5)

    def _x(self, day: float) -> float:
        share = (day - self._start) / (self._end - self._start)
        return self.left + share * (self.right - self.left)


def _span(covered: list[int], chosen: list[int]) -> tuple[int, int]:
    first, last = min(covered), max(covered)
    reach = max((last - first) * _REACH_SHARE, _REACH_DAYS)
    days = [first, last, *(day for day in chosen if first - reach <= day <= last + reach)]
    padding = max(_FEWEST_DAYS - (max(days) - min(days)), 0) // 2
    return min(days) - padding, max(days) + padding


def _round_up(count: int) -> int:
    """The nearest number at or above `count` that is round, and whose half is round too."""
    scale: int = 10 ** (len(str(count)) - 1)
    rounds = (scale * tenths // 10 for tenths in (10, 12, 16, 20, 30, 40, 50, 60, 80, 100))
    return next(number for number in rounds if number >= count)


def _spread(wanted: list[float], gap: float) -> list[float]:
    """Positions from 0 to 100, `gap` apart: the mean of pushing rightwards and leftwards."""
    slack = 100 - gap * (len(wanted) - 1)
    packed = [min(max(x - gap * n, 0), slack) for n, x in enumerate(wanted)]
    rightwards = accumulate(packed, max)
    leftwards = reversed(list(accumulate(reversed(packed), min)))
    pairs = enumerate(zip(rightwards, leftwards, strict=True))
    return [(right + left) / 2 + gap * n for n, (right, left) in pairs]
