"""What is known around a date expression, and what is made of it."""

from dataclasses import dataclass, field
from datetime import date
from functools import cached_property

from ntscot.domain.dates.direction import Direction, direction_of
from ntscot.domain.english.sentences import Span


@dataclass(frozen=True, slots=True)
class DateMention:
    """A day, and the words `text[start:end]` that name it."""

    date: date
    start: int
    end: int
    text: str
    in_dateline: bool = False
    names_month: bool = False
    year_is_guessed: bool = False
    counts_from_previous: bool = False

    @property
    def span(self) -> Span:
        return self.start, self.end


@dataclass(frozen=True, slots=True)
class Reading:
    """The day that an expression names, or the days, if it is a range or a list."""

    days: list[date]
    names_month: bool = False
    year_is_guessed: bool = False
    counts_from_previous: bool = False


@dataclass(frozen=True, slots=True)
class Anchor:
    """The last mention, in this sentence or the one before, and the words on each side of it."""

    mention: DateMention
    before: str
    since: str


@dataclass
class Story:
    """What the text has settled so far."""

    today: date
    weekdays: dict[int, date] = field(default_factory=dict)
    years: dict[tuple[int, int], int] = field(default_factory=dict)
    is_day_first: bool | None = None


@dataclass
class Context:
    """`before` and `after` are the rest of the expression's sentence."""

    story: Story
    anchor: Anchor | None
    before: str
    after: str

    @property
    def today(self) -> date:
        return self.story.today

    @cached_property
    def just_before(self) -> str:
        """Enough for a pattern that ends in `$`, which is tried from every character."""
        return self.before[-40:]

    @cached_property
    def direction(self) -> Direction:
        return direction_of(self.before, self.after)
