"""One self-contained web page, or the same as a fragment for a notebook."""

import base64
import hashlib
from functools import cache
from importlib.resources import files
from typing import TYPE_CHECKING

from ntscot.domain.english.repair import spell
from ntscot.domain.timeline import Timeline
from ntscot.render.chart import Chart
from ntscot.render.common import ORIGINS, counted, marked, printable, sources_by_id, web_link
from ntscot.render.highlight import highlight

if TYPE_CHECKING:
    from jinja2 import Environment

# The rest of the styles are all under .ntscot, so that they cannot touch a notebook.
_PAGE_STYLE = """
html { color-scheme: light dark; -webkit-text-size-adjust: 100%; }
body { margin: 0; }
body > .ntscot { min-height: 100vh; }
@page { margin: 16mm; }
@media print { html { color-scheme: light; } body > .ntscot { min-height: 0; } }
"""


def as_html(timeline: Timeline) -> str:
    style = _style() + _PAGE_STYLE
    digest = base64.b64encode(hashlib.sha256(style.encode()).digest()).decode()
    return _fill("page.html.jinja", timeline, style=style, style_digest=digest, anchor="")


def as_notebook_html(timeline: Timeline) -> str:
    # One notebook can show several timelines, and each chart must link to its own entries.
    anchor = f"ntscot-{hashlib.sha256(repr(timeline).encode()).hexdigest()[:8]}-"
    return _fill("notebook.html.jinja", timeline, style=_style(), anchor=anchor)


def _fill(template: str, timeline: Timeline, **values: str) -> str:
    page = _environment().get_template(template)
    chart = Chart(timeline) if timeline.entries or any(timeline.coverage.values()) else None
    return printable(
        page.render(timeline=timeline, sources=sources_by_id(timeline), chart=chart, **values)
    )


def _style() -> str:
    return files("ntscot.render").joinpath("timeline.css").read_text("utf-8")


@cache
def _environment() -> Environment:
    # Imported here, so that the other formats do not wait for it.
    from jinja2 import Environment, PackageLoader, StrictUndefined

    environment = Environment(
        loader=PackageLoader("ntscot.render", "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.globals["origins"] = ORIGINS
    environment.filters.update(
        counted=counted,
        highlight=highlight,
        long_date=spell,
        marked=marked,
        percent="{:.2f}%".format,
        web_link=web_link,
    )
    return environment
