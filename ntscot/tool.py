"""ntscot as a tool for an agent."""

from datetime import date
from typing import Any

from langchain_core.embeddings import Embeddings
from langchain_core.runnables import RunnableConfig
from langchain_core.tools import StructuredTool, ToolException
from langgraph.constants import TAG_NOSTREAM
from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator

from ntscot.domain.articles import Articles
from ntscot.domain.errors import InputError, explain
from ntscot.domain.settings import Phrase, Settings
from ntscot.domain.timeline import Timeline
from ntscot.graph.wiring import build_graph
from ntscot.models.chat import LanguageModel
from ntscot.render.brief import as_brief
from ntscot.store import RunStore

# An agent must not be able to run up any cost that it likes.
MOST_DATES = 50

Result = tuple[str, Timeline]

# The model's JSON replies are no part of the agent's conversation.
_UNSTREAMED: RunnableConfig = {"tags": [TAG_NOSTREAM]}


class TimelineQuery(BaseModel):
    model_config = ConfigDict(extra="forbid")

    topic: Phrase = Field(description="A name or a few words, as the news would put them")
    start: date | None = Field(default=None, description="The first day, as YYYY-MM-DD")
    end: date | None = Field(default=None, description="The last day, as YYYY-MM-DD")
    dates: int | None = Field(default=None, ge=1, le=MOST_DATES, description="How many dates")

    @field_validator("start", "end", "dates", mode="before")
    @classmethod
    def _blank_is_none(cls, value: object) -> object:
        return None if value == "" else value


def as_tool(
    articles: Articles | str,
    *,
    llm: LanguageModel | None = None,
    embeddings: Embeddings | str | None = None,
    settings: Settings | None = None,
    store: RunStore | None = None,
    name: str = "news_timeline",
    description: str | None = None,
    **options: Any,
) -> StructuredTool:
    """A tool over these articles, or over a stored corpus by its id. `options` are settings.

    The agent reads a compact cited timeline, and the message's artifact is the whole `Timeline`.
    """
    if isinstance(embeddings, str):
        options["embeddings"], embeddings = embeddings, None
    settings, store = (settings or Settings()).changed(**options), store or RunStore()
    corpus = articles if isinstance(articles, str) else store.save_corpus(articles)
    days = [article.published for article in store.articles(corpus)]
    # Only a review needs the agent's checkpointer.
    graph = build_graph(llm, embeddings, settings, None if settings.review else False, store)

    def request(topic: str, query: dict[str, Any]) -> dict[str, Any]:
        try:
            asked = settings.changed(**query)
        except InputError as error:
            raise ToolException(f"Invalid arguments: {error}") from None
        # The tool's own first and last days are limits, and not defaults.
        start = max(filter(None, (settings.start, asked.start)), default=None)
        end = min(filter(None, (settings.end, asked.end)), default=None)
        return query | {"topic": topic, "corpus_id": corpus, "start": start, "end": end}

    def run(topic: str, **query: Any) -> Result:
        return _result(graph.invoke(request(topic, query), _UNSTREAMED))

    async def arun(topic: str, **query: Any) -> Result:
        return _result(await graph.ainvoke(request(topic, query), _UNSTREAMED))

    return StructuredTool.from_function(
        run,
        arun,
        name=name,
        description=description
        or f"A dated timeline of a topic, from {len(days):,} news articles published between "
        f"{min(days)} and {max(days)}. Each line cites its sources by number.",
        args_schema=TimelineQuery,
        response_format="content_and_artifact",
        handle_tool_error=True,
        handle_validation_error=_refusal,
    )


def _result(output: dict[str, Any]) -> Result:
    if not (timeline := output.get("timeline")):
        raise InputError("A tool can pause for review only in an agent that has a checkpointer.")
    return as_brief(timeline), timeline


def _refusal(error: object) -> str:
    return f"Invalid arguments: {explain(error) if isinstance(error, ValidationError) else error}"
