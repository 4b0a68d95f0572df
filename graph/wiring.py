"""The nodes and their transitions: all of NTS-CoT, and each of its two chains alone."""

from langchain_core.embeddings import Embeddings
from langgraph.graph import END, START
from langgraph.types import Checkpointer

from ntscot.domain.parts import CausalOutput, CausalRequest, ElementOutput
from ntscot.domain.request import CorpusRequest, TimelineRequest
from ntscot.domain.settings import Settings
from ntscot.graph import routes
from ntscot.graph.builder import Builder
from ntscot.graph.compiled import TimelineGraph
from ntscot.graph.state import TimelineOutput
from ntscot.models.chat import LanguageModel
from ntscot.nodes.alone import collect_links, collect_summaries, ingest_articles, ingest_summaries
from ntscot.nodes.assemble import assemble
from ntscot.nodes.build_date_graph import build_date_graph
from ntscot.nodes.causal_links import causal_links
from ntscot.nodes.check_elements import check_elements
from ntscot.nodes.check_summary import check_summary
from ntscot.nodes.chunk import chunk
from ntscot.nodes.extract_elements import extract_elements
from ntscot.nodes.ingest import ingest
from ntscot.nodes.judge_same_event import judge_same_event
from ntscot.nodes.post_edit import post_edit
from ntscot.nodes.preliminary_summary import preliminary_summary
from ntscot.nodes.rank_dates import rank_dates
from ntscot.nodes.retrieve import retrieve
from ntscot.nodes.review_dates import review_dates
from ntscot.nodes.select_passages import select_passages
from ntscot.nodes.services import Services
from ntscot.nodes.summarize import summarize
from ntscot.nodes.verify import verify
from ntscot.nodes.weigh_events import weigh_events
from ntscot.store import RunStore


def build_graph(
    llm: LanguageModel | None = None,
    embeddings: Embeddings | None = None,
    settings: Settings | None = None,
    checkpointer: Checkpointer = None,
    store: RunStore | None = None,
    *,
    whole_checkpoints: bool = False,
) -> TimelineGraph:
    """NTS-CoT as a Runnable from `{"articles": [...], "topic": "..."}` to `{"timeline": ...}`."""
    return wire(_services(llm, settings, store, embeddings), checkpointer, whole_checkpoints)


def wire(
    services: Services, checkpointer: Checkpointer, whole_checkpoints: bool = False
) -> TimelineGraph:
    graph = Builder(services, TimelineRequest, TimelineOutput, whole_checkpoints)
    graph.add_steps(ingest, select_passages, weigh_events)
    graph.line(START, "ingest", "select_passages")
    graph.add_conditional_edges("select_passages", routes.after_select_passages)
    graph.line("weigh_events", "extract_elements")
    _add_element_cot(graph, then="retrieve")
    graph.add_steps(retrieve, judge_same_event, build_date_graph, rank_dates, review_dates)
    graph.line("retrieve", "judge_same_event", "build_date_graph", "rank_dates")
    graph.add_conditional_edges("rank_dates", routes.after_rank_dates)
    graph.add_conditional_edges("review_dates", routes.after_review_dates)
    _add_causal_cot(graph)
    graph.add_conditional_edges("verify", routes.after_verify)
    graph.add_steps(assemble)
    graph.line("assemble", END)
    return graph.finished("ntscot", checkpointer)


def element_cot(
    llm: LanguageModel | None = None,
    settings: Settings | None = None,
    checkpointer: Checkpointer = None,
    store: RunStore | None = None,
) -> TimelineGraph:
    """A Runnable from articles and a topic to each article's elements and cited summary."""
    graph = Builder(_services(llm, settings, store), CorpusRequest, ElementOutput)
    graph.add_steps(ingest_articles)
    graph.line(START, "ingest_articles", "extract_elements")
    _add_element_cot(graph, then="collect_summaries")
    graph.add_steps(collect_summaries)
    graph.line("collect_summaries", END)
    return graph.finished("element_cot", checkpointer)


def causal_cot(
    llm: LanguageModel | None = None,
    settings: Settings | None = None,
    checkpointer: Checkpointer = None,
    store: RunStore | None = None,
) -> TimelineGraph:
    """A Runnable from reports, or from `element_cot`'s output, to one sentence for each day."""
    graph = Builder(_services(llm, settings, store), CausalRequest, CausalOutput)
    graph.add_steps(ingest_summaries)
    graph.line(START, "ingest_summaries", "chunk")
    _add_causal_cot(graph)
    graph.add_steps(collect_links)
    graph.add_conditional_edges(
        "verify", routes.after_verify, {"post_edit": "post_edit", "assemble": "collect_links"}
    )
    graph.line("collect_links", END)
    return graph.finished("causal_cot", checkpointer)


def _add_element_cot(graph: Builder, then: str) -> None:
    graph.add_steps(extract_elements, check_elements, summarize, check_summary)
    graph.line("extract_elements", "check_elements")
    graph.add_conditional_edges("check_elements", routes.after_check_elements)
    graph.line("summarize", "check_summary")
    graph.add_conditional_edges(
        "check_summary", routes.after_check_summary, {"summarize": "summarize", "retrieve": then}
    )


def _add_causal_cot(graph: Builder) -> None:
    graph.add_steps(chunk, preliminary_summary, causal_links, post_edit, verify)
    graph.line("chunk", "preliminary_summary", "causal_links", "post_edit")
    graph.add_conditional_edges("post_edit", routes.after_post_edit)


def _services(
    llm: LanguageModel | None,
    settings: Settings | None,
    store: RunStore | None,
    embeddings: Embeddings | None = None,
) -> Services:
    return Services(settings or Settings(), store or RunStore(), llm, embeddings)
