"""Each notebook is executed whole, with the smallest model in place of the default."""

import nbformat
import pytest
from conftest import ROOT
from nbclient import NotebookClient

from ntscot.domain.settings import DEFAULT_MODEL

pytestmark = pytest.mark.real_model

SMALLEST_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
FOLDER = ROOT / "notebooks"
EXPECTED = {
    "1-timeline.ipynb": ["nt-chart", "in focused mode", "“yesterday”, published 5 March 2025"],
    "2-debugging.ipynb": [
        "REPLY|",
        "(edited by a person)",
        "does not mention Somebody",
        "articles=40",
    ],
    "3-agent.ipynb": ["Tool Message", "[1] ", "input_tokens", "nt-quote"],
}


@pytest.mark.parametrize("name", sorted(path.name for path in FOLDER.glob("*.ipynb")))
def test_the_notebook_runs_and_shows_what_it_promises(name):
    text = (FOLDER / name).read_text("utf-8")
    assert DEFAULT_MODEL in text
    notebook = nbformat.reads(text.replace(DEFAULT_MODEL, SMALLEST_MODEL), as_version=4)
    NotebookClient(notebook, timeout=600, resources={"metadata": {"path": FOLDER}}).execute()
    shown = str([cell.get("outputs") for cell in notebook.cells])
    assert [words for words in EXPECTED[name] if words not in shown] == []
