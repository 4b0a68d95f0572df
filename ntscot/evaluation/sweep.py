"""One setting, tried at each of several values."""

from dataclasses import dataclass

from ntscot.domain.errors import InputError
from ntscot.domain.settings import Method
from ntscot.domain.variants import VARIANTS

_USUAL_VALUES = {
    "alpha": "0,0.25,0.5,0.75,1",
    "chunk-size": "2,5,10,20,50,100,200",
    "variant": ",".join(VARIANTS),
    "mode": "extractive,focused",
    "wording": "condensed,generated",
    "depth": "1,2,3,5",
    "spare-days": "0,0.3,0.6,1",
}


@dataclass(frozen=True)
class Sweep:
    option: str
    values: tuple[str, ...]

    @property
    def setting(self) -> str:
        return self.option.replace("-", "_")


def require_effect(option: str, settings: Method) -> None:
    """Or a table would show a setting as making no difference where it was never used."""
    shortlists = settings.reading == "shortlist"
    is_used = {
        "chunk-size": settings.uses_model,
        "depth": settings.uses_model and shortlists,
        "spare-days": settings.uses_model and shortlists,
        "weights": shortlists or settings.scorer == "fitted",
    }
    if not is_used.get(option, True):
        raise InputError(f"--{option} has no effect in {settings.mode} mode.")


def parse_sweep(text: str) -> Sweep:
    """From NAME, or NAME=A,B,C."""
    name, has_values, listed = text.partition("=")
    option = name.strip().replace("_", "-")
    if option not in _USUAL_VALUES:
        raise InputError(f"Cannot sweep {name!r}. Choose from {', '.join(_USUAL_VALUES)}.")
    values = (
        value.strip() for value in (listed if has_values else _USUAL_VALUES[option]).split(",")
    )
    sweep = Sweep(option, tuple(dict.fromkeys(filter(None, values))))
    if not sweep.values:
        raise InputError(
            f"The sweep of {option} has no values. Write {option}=A,B or just {option}."
        )
    return sweep
