"""The graph that langgraph.json names. `langgraph dev` brings its own checkpointer."""

import ntscot

# The server forbids its event loop to read a file, as a large field in the run store would need.
graph = ntscot.build_graph(whole_checkpoints=True)
