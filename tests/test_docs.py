import re
import runpy

import pytest
from conftest import ROOT, ScriptedModel, WordEmbeddings

from ntscot import Settings

EXAMPLES = [
    pytest.param(code, id=page)
    for page in ("python.md", "debugging.md", "composing.md")
    for code in re.findall(r"```python\n(.*?)```", (ROOT / "docs" / page).read_text(), re.DOTALL)
]


@pytest.mark.parametrize("code", EXAMPLES)
def test_each_python_example_prints_a_date_of_the_story(code, monkeypatch, capsys):
    monkeypatch.chdir(ROOT)
    monkeypatch.setattr("ntscot.models.chat.ChatModel._connect", lambda self: ScriptedModel())
    monkeypatch.setattr("ntscot.nodes.services.SentenceEmbeddings", lambda *_: WordEmbeddings())
    exec(code, {})
    assert "2025" in capsys.readouterr().out


def test_the_diagram_is_that_of_the_compiled_graph():
    script = runpy.run_path(ROOT / "docs" / "draw_graph.py")
    page = script["PAGE"].read_text()
    assert "rank_dates -.-> review_dates" in page
    assert script["with_diagram"](page.replace("graph TD", "stale")) == page, "run `make diagram`"


def test_every_setting_is_documented():
    page = (ROOT / "docs" / "settings.md").read_text()
    assert [name for name in Settings.model_fields if f"`{name}`" not in page] == []
