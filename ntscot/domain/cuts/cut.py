"""One stretch of a sentence that may be left out."""

from dataclasses import dataclass
from typing import Literal

Part = Literal["detail", "epithet", "aside", "setting", "cause", "result"]


@dataclass(frozen=True, slots=True)
class Cut:
    """`joint` takes the place of the removed words. `describes` is the name that they are about."""

    start: int
    end: int
    part: Part
    joint: str = ""
    describes: str = ""
    removed: str = ""
