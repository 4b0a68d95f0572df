"""A timeline in each output format. Article text stays inert in all of them."""

from collections.abc import Callable
from pathlib import Path

from ntscot.domain.errors import InputError
from ntscot.domain.timeline import Timeline
from ntscot.render.files import write_whole
from ntscot.render.html import as_html, as_notebook_html
from ntscot.render.json import as_json
from ntscot.render.markdown import as_markdown
from ntscot.render.spreadsheet import as_csv
from ntscot.render.text import as_text
from ntscot.render.timelinejs import as_timelinejs

__all__ = ["FORMATS", "as_notebook_html", "format_of", "render", "save"]

FORMATS: dict[str, Callable[[Timeline], str]] = {
    "text": as_text,
    "json": as_json,
    "markdown": as_markdown,
    "csv": as_csv,
    "html": as_html,
    "timelinejs": as_timelinejs,
}
_EXTENSIONS = {
    "": "text",
    ".txt": "text",
    ".json": "json",
    ".md": "markdown",
    ".markdown": "markdown",
    ".csv": "csv",
    ".html": "html",
    ".htm": "html",
}


def format_of(path: Path) -> str:
    if name := _EXTENSIONS.get(path.suffix.lower()):
        return name
    known = ", ".join(filter(None, _EXTENSIONS))
    raise InputError(f"There is no {path.suffix} format. Use one of {known}, or name a format.")


def render(timeline: Timeline, format_name: str) -> str:
    if format_name not in FORMATS:
        raise InputError(f"There is no {format_name} format. Use one of {', '.join(FORMATS)}.")
    return FORMATS[format_name](timeline)


def save(timeline: Timeline, path: Path, format_name: str | None = None) -> None:
    write_whole(path, render(timeline, format_name or format_of(path)).encode())
