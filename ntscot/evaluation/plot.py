"""A sweep's scores as a picture, like the paper's Figure 3."""

import importlib.util
import io
from collections.abc import Mapping
from pathlib import Path

from ntscot.domain.errors import InputError, NtscotError
from ntscot.evaluation.report import HEADINGS, ScoresByTopic, overall
from ntscot.render.files import check_writable, write_whole

_FORMATS = ("png", "svg", "pdf")
_NAMES = {"chunk-size": "largest chunk (M_B)"}
_CURVES = {"alpha", "chunk-size", "depth", "spare-days"}


def require_plottable(path: Path) -> None:
    if path.suffix[1:].lower() not in _FORMATS:
        raise InputError(f"A plot's name must end in .{', .'.join(_FORMATS)}: {path}")
    if not importlib.util.find_spec("matplotlib"):
        raise InputError("Plots need matplotlib: install ntscot with its `plots` extra.")
    try:
        check_writable(path)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}") from None


def plot(option: str, results: Mapping[str, ScoresByTopic], path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(
        figsize=(9, 2.6 if option in _CURVES else 1.2 + len(results) / 4), layout="tight"
    )
    panels = figure.subplots(1, len(HEADINGS), sharey=option not in _CURVES)
    for axes, (metric, heading) in zip(panels, HEADINGS.items(), strict=True):
        scores = [overall(topics)[metric] for topics in results.values()]
        axes.set_title(heading)
        if option in _CURVES:
            axes.plot(list(results), scores, marker="o")
            axes.set(xlabel=_NAMES.get(option, option), ylim=(0, 1.25 * max(scores) or 1))
        else:
            axes.barh(list(results), scores)
            axes.yaxis.set_inverted(True)
    picture = io.BytesIO()
    figure.savefig(picture, format=path.suffix[1:].lower())
    try:
        write_whole(path, picture.getvalue())
    except OSError as error:
        raise NtscotError(f"Cannot write {path}: {error.strerror}") from None
