"""Dated news timelines in which every sentence cites its source."""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ntscot.api import asummarize as asummarize
    from ntscot.api import debug as debug
    from ntscot.api import delete as delete
    from ntscot.api import estimate as estimate
    from ntscot.api import open_run as open_run
    from ntscot.api import resume as resume
    from ntscot.api import summarize as summarize
    from ntscot.api import update as update
    from ntscot.domain.articles import Article as Article
    from ntscot.domain.dates import DateMention as DateMention
    from ntscot.domain.dates import resolve_dates as resolve_dates
    from ntscot.domain.errors import InputError as InputError
    from ntscot.domain.errors import ModelError as ModelError
    from ntscot.domain.errors import NtscotError as NtscotError
    from ntscot.domain.review import ReviewNeeded as ReviewNeeded
    from ntscot.domain.settings import Settings as Settings
    from ntscot.domain.timeline import Timeline as Timeline
    from ntscot.graph.wiring import build_graph as build_graph
    from ntscot.graph.wiring import causal_cot as causal_cot
    from ntscot.graph.wiring import element_cot as element_cot
    from ntscot.models.chat import chat_model as chat_model
    from ntscot.readers import read_articles as read_articles
    from ntscot.runs.debugger import Debugger as Debugger
    from ntscot.server.app import create_app as create_app
    from ntscot.store import RunStore as RunStore
    from ntscot.tool import as_tool as as_tool

# The hub client reads this when it is first imported.
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
# OpenMP reads this when it is loaded. With its default, idle llama.cpp threads spin so long that
# two runs on the same cores all but stop each other. One run alone is no slower with this.
os.environ.setdefault("GOMP_SPINCOUNT", "1000")

# Imported on first use, so that `ntscot --help` does not wait for LangGraph.
_MODULES = {
    "Article": "domain.articles",
    "DateMention": "domain.dates",
    "Debugger": "runs.debugger",
    "InputError": "domain.errors",
    "ModelError": "domain.errors",
    "NtscotError": "domain.errors",
    "ReviewNeeded": "domain.review",
    "RunStore": "store",
    "Settings": "domain.settings",
    "Timeline": "domain.timeline",
    "as_tool": "tool",
    "asummarize": "api",
    "build_graph": "graph.wiring",
    "causal_cot": "graph.wiring",
    "chat_model": "models.chat",
    "create_app": "server.app",
    "debug": "api",
    "delete": "api",
    "element_cot": "graph.wiring",
    "estimate": "api",
    "open_run": "api",
    "read_articles": "readers",
    "resolve_dates": "domain.dates",
    "resume": "api",
    "summarize": "api",
    "update": "api",
}
__all__ = [name for name in _MODULES if name != "create_app"]  # that one needs an extra


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'ntscot' has no attribute {name!r}")
    return getattr(import_module(f"ntscot.{_MODULES[name]}"), name)
