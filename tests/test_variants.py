"""The paper's baselines and ablations, each by its name."""

import pytest
from conftest import ScriptedModel, article
from model_server import ModelServer
from test_routes import TWO, only_sentence, run
from test_server_model import summarize

from ntscot import InputError, Settings
from ntscot.domain.variants import ALL_ELEMENTS, VARIANTS

ELEMENT_COT = {"elements": 2, "write_summary": 2}
CAUSAL_COT = {"write_preliminary": 1, "write_links": 1, "write_edit": 1}
CALLS = {
    "nts-cot": ELEMENT_COT | CAUSAL_COT,
    "zero-shot": {"summary_zero-shot": 2, "merge_zero-shot": 1},
    "one-shot": {"summary_one-shot": 2, "merge_one-shot": 1},
    "standard-cot": {"summary_step-by-step": 2, "merge_step-by-step": 1},
    "llm-tls": {"summary_one-shot": 2},
    "no-element-cot": {"summary_zero-shot": 2} | CAUSAL_COT,
    "no-ps": ELEMENT_COT | {"write_links": 1, "write_edit": 1},
    "no-cra": ELEMENT_COT | {"write_preliminary": 1},
    "no-causal-cot": ELEMENT_COT | {"merge_zero-shot": 1},
} | {f"no-{name}": ELEMENT_COT | CAUSAL_COT for name in ALL_ELEMENTS}


@pytest.mark.parametrize("variant", VARIANTS)
def test_each_variant_makes_its_own_calls(variant):
    model = ScriptedModel()
    _, timeline = run(model, TWO, variant=variant)
    assert model.counts == CALLS[variant] | {"same_event": 1}
    assert (timeline.mode, timeline.set_aside) == ("paper", {})
    assert only_sentence(timeline).origin == "generated"


@pytest.mark.parametrize("name", ALL_ELEMENTS)
def test_an_element_that_is_left_out_is_in_neither_prompt_nor_schema(name):
    with ModelServer() as server:
        assert summarize(TWO[:1], server, "Orvale", variant=f"no-{name}").entries
    body = server.bodies[0]
    asked = body["response_format"]["json_schema"]["schema"]["properties"]
    assert set(asked) == set(ALL_ELEMENTS) - {name}
    assert f"({name})" not in str(body["messages"])
    assert f'"{name}"' not in str(body["messages"])


@pytest.mark.parametrize(
    ("variant", "turns"), [("zero-shot", 2), ("one-shot", 4), ("standard-cot", 2)]
)
def test_only_the_one_shot_baseline_has_an_example(variant, turns):
    with ModelServer() as server:
        summarize(TWO[:1], server, "Orvale", variant=variant)
    assert [len(body["messages"]) for body in server.bodies] == [turns]


def test_llm_tls_takes_the_largest_cluster_and_its_most_central_summary():
    closing = ["its Tarn pit amid wild scenes", "its Tarn copper pit", "its old copper pit"]
    articles = [article(f"Orvale closed {what} on Monday.") for what in closing]
    recalled = "Orvale bought quarry {} today. Orvale's shares rose on 20 January."
    articles += [article(recalled.format(n), f"2025-02-{n:02}") for n in range(1, 28, 3)]
    articles += [article("Orvale floated its shares on 20 January.", "2025-01-25")]

    def entry(variant):
        (found,) = run(ScriptedModel(), articles, variant=variant, dates=1)[1].entries
        return str(found.date), found.sentences[0].text

    assert entry("llm-tls") == ("2025-03-03", "Orvale closed its Tarn copper pit.")
    assert entry("one-shot")[0] == "2025-01-20"


def test_a_variant_yields_to_what_is_given():
    settings = Settings().changed(variant="llm-tls").changed(mode="focused", alpha=0.3)
    assert (settings.reading, settings.wording, settings.alpha) == ("shortlist", "generated", 0.3)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"variant": "two-shot"}, "^variant: must be one of nts-cot, zero-shot[^;]*$"),
        ({"variant": "zero-shot", "wording": "condensed"}, "needs generated wording"),
        ({"variant": "no-date", "mode": "extractive"}, "extractive mode only quotes"),
    ],
)
def test_an_impossible_variant_is_refused(options, message):
    with pytest.raises(InputError, match=message):
        Settings().changed(**options)
