import csv
import json
import subprocess
import sys

import pytest
from conftest import SAMPLE, TOPIC, ScriptedModel, WordEmbeddings, article, cli

import ntscot

RUN = ["run", str(SAMPLE), "--topic", TOPIC, "--mode", "extractive"]


def test_results_go_to_standard_output_and_progress_to_standard_error():
    result = cli(
        *RUN, "--dates", "2", "--from", "2025-04-01", "--format", "json", "--run-id", "one"
    )
    timeline = json.loads(result.stdout)
    assert (timeline["run_id"], timeline["topic"], timeline["mode"]) == ("one", TOPIC, "extractive")
    assert [entry["date"] >= "2025-04-01" for entry in timeline["entries"]] == [True, True]
    assert "Run one" in result.stderr


def test_a_finished_run_is_listed_and_printed_again(tmp_path):
    first = cli(*RUN, "--run-id", "one")
    assert "2025-06-19  Mayor Ilka Dorrance resigned" in first.stdout
    assert cli("runs").stdout.splitlines()[1].split()[3:5] == ["finished", "extractive"]
    assert cli("resume", "one").stdout == first.stdout
    assert cli("resume", "one", "-o", str(tmp_path / "t.md")).stdout == ""
    assert "- **2025-06-19** Mayor" in (tmp_path / "t.md").read_text()
    assert "exists already" in cli(*RUN, "--run-id", "one").stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["run", "missing.csv", "--topic", "x"], "missing.csv: No such file"),
        (["run", str(SAMPLE), "--topic", " "], "topic"),
        ([*RUN, "--from", "2025-06-01", "--to", "2025-01-01"], "is after"),
        ([*RUN, "--wording", "generated"], "only quotes"),
        ([*RUN, "-o", "no/such/folder.md"], "there is no folder"),
        ([*RUN, "-o", "timeline.pdf"], "no .pdf format"),
        ([*RUN[:4], "--base-url", "http://localhost/v1"], "--model"),
        ([*RUN[:4], "--model", "absent.gguf"], "No model"),
        ([*RUN[:4], "--model", str(SAMPLE)], "not a GGUF"),
        ([*RUN[:4], "--model", "anthropic:any"], "langchain-anthropic"),
        (["resume", "nothing"], "no run nothing"),
    ],
)
def test_bad_input_gets_a_clear_error(arguments, message):
    result = cli(*arguments)
    assert (result.exit_code, result.stdout) == (1, "")
    assert message in result.stderr


def test_a_format_is_the_same_in_a_file_and_on_standard_output(tmp_path):
    page = tmp_path / "t.html"
    cli(*RUN, "--dates", "3", "--run-id", "one", "-o", str(page))
    assert cli("resume", "one", "--format", "html").stdout_bytes == page.read_bytes()
    cli("resume", "one", "--format", "csv", "-o", str(page))
    assert len(list(csv.DictReader(page.read_text("utf-8-sig").splitlines(True)))) == 3


def test_the_reason_for_an_empty_table_goes_to_standard_error():
    result = cli(*RUN, "--keyword", "zeppelin", "--format", "csv")
    assert (result.exit_code, len(result.stdout.splitlines())) == (0, 1)
    assert "No article is about this topic" in result.stderr


def test_an_input_is_never_overwritten(tmp_path):
    path = tmp_path / "news.jsonl"
    path.write_bytes(SAMPLE.read_bytes())
    assert cli("run", str(path), *RUN[2:], "-o", str(path)).exit_code == 1
    assert path.read_bytes() == SAMPLE.read_bytes()


def test_help_imports_nothing_heavy():
    code = "import sys, ntscot.cli.main; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"langgraph", "pydantic", "torch", "chromadb", "jinja2"} & set(modules)


def test_article_text_stays_inert():
    hostile = article(
        "Orvale sold its [pit](x.example) to *Brack* today.",
        title="<script>\x1b[2J",
        url="javascript:alert(1)",
    )
    timeline = ntscot.summarize([hostile], "Orvale", mode="extractive")
    markdown = timeline.render("markdown")
    assert r"\[pit\](x.example) to \*Brack\*" in markdown
    assert "<script>" not in markdown and "javascript:" not in markdown
    assert "\x1b" not in markdown + timeline.render("text")


@pytest.mark.parametrize("name", ["text", "markdown"])
def test_generated_sentences_are_marked(sample, name):
    models = {"llm": ScriptedModel(), "embeddings": WordEmbeddings()}
    timeline = ntscot.summarize(sample, TOPIC, wording="generated", dates=3, **models)
    assert timeline.render(name).count("(model-written") == 3
