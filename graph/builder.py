"""A StateGraph whose nodes are our steps."""

from itertools import pairwise
from typing import Any, get_type_hints

from langgraph.graph import StateGraph
from langgraph.types import Checkpointer
from pydantic import BaseModel

from ntscot.graph.compiled import TimelineGraph
from ntscot.graph.node import Node, Step
from ntscot.graph.state import Shelf, state_schema
from ntscot.nodes.services import Services


class Builder(StateGraph[Any, Any, Any, Any]):
    def __init__(
        self,
        services: Services,
        request: type[BaseModel],
        output: type[BaseModel],
        whole_checkpoints: bool = False,
    ) -> None:
        self._services, self._shelf = services, Shelf(services.store, whole_checkpoints)
        schema = state_schema(self._shelf, request, output)
        super().__init__(schema, input_schema=request, output_schema=output)

    def add_steps(self, *steps: Step) -> None:
        for step in steps:
            takes = next(iter(get_type_hints(step).values()))
            node = Node(step.__name__, step, self._services, self._shelf)
            self.add_node(node.name, node, input_schema=takes)

    def line(self, *names: str) -> None:
        for source, target in pairwise(names):
            self.add_edge(source, target)

    def finished(self, name: str, checkpointer: Checkpointer) -> TimelineGraph:
        return TimelineGraph.of(self.compile(checkpointer, name=name), self._shelf)
