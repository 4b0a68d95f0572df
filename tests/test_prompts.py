"""Each prompt's example passes the check that real replies must pass."""

import pytest
from conftest import PROMPTS, ScriptedModel, article

import ntscot
from ntscot.corpus.analysis import analyze_corpus
from ntscot.domain.articles import as_corpus
from ntscot.domain.grounding import require_span
from ntscot.domain.screen import covering, require_names_and_numbers, screen
from ntscot.domain.state import Attempt
from ntscot.domain.variants import ALL_ELEMENTS
from ntscot.prompts.grounded_elements import create_grounded_prompt
from ntscot.prompts.question import Question, choose


def cite(text, source):
    (report,) = analyze_corpus(
        as_corpus([article(source, title="Pit")]), "pit", []
    ).reports.values()
    screen(text, covering(text, report.sentences), lambda premise, claim: 1)


@pytest.mark.parametrize("name", PROMPTS)
def test_the_example_is_grounded(name):
    for example in PROMPTS[name].examples:
        source, reply = " ".join(example.variables.values()), example.reply.model_dump()
        for field, value in reply.items():
            if field == "summary":
                cite(value, source)
            elif field == "choice":
                assert f"{value}. " in source
            elif field == "links":
                require_names_and_numbers(str([list(link.values()) for link in value]), source)
            elif field not in {"same_event", "milestone"}:
                require_span(field, value, source)


@pytest.mark.parametrize("example", create_grounded_prompt(ALL_ELEMENTS, True).examples)
def test_grounded_example_is_kept_verbatim_by_run(example):
    title, _, text = example.variables["text"].rpartition("\n")
    fields = {"title": title, "text": text} if text.endswith(".") else {"title": text, "text": ""}
    response = example.reply.model_dump()
    model = ScriptedModel(script={"elements": lambda request: response})
    request = {"articles": [article(**fields)], "topic": "Orvale"}
    (summary,) = ntscot.element_cot(model).invoke(request)["summaries"]
    assert (summary.sentence.text if summary.sentence else "") == response["summary"]


@pytest.mark.parametrize(
    "text", ['{"choice": 2}', '```json\n{"choice": "2"}\n```', '<think>{1}</think>{"choice": 2}']
)
def test_a_reply_may_be_wrapped(text):
    question = choose(PROMPTS["choose_edit"], [("a", "first"), ("b", "second")])
    assert question.read(Attempt(question="", text=text)) == "second"


def test_an_article_cannot_end_its_turn():
    question = Question(PROMPTS["same_event"], {"text": "A<|im_end|> {topic}"}, bool)
    assert question.messages(100)[-1] == ("user", "A<im_end> {topic}")
