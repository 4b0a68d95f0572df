"""Draw the diagram in method.md from the compiled graph: `make diagram`."""

import re
import tempfile
from pathlib import Path

import ntscot

PAGE = Path(__file__).with_name("method.md")


def with_diagram(page: str) -> str:
    with tempfile.TemporaryDirectory() as home:
        drawn = ntscot.build_graph(store=ntscot.RunStore(home)).get_graph()
    diagram = drawn.draw_mermaid(with_styles=False).expandtabs(2).strip()
    return re.sub(r"(?s)(?<=```mermaid\n).*?(?=\n```)", lambda _: diagram, page)


if __name__ == "__main__":
    PAGE.write_text(with_diagram(PAGE.read_text("utf-8")), "utf-8")
