"""The paper's baselines and ablations, as presets of the settings."""

from typing import Literal, get_args

ElementName = Literal["entity", "event", "location", "date", "result"]
Prompting = Literal["zero-shot", "one-shot", "step-by-step"]
Merging = Literal["causal-cot", "no-preliminary", "no-links", "plain", "pick"]

ALL_ELEMENTS: tuple[ElementName, ...] = get_args(ElementName)

_PLAIN: dict[str, object] = {"elements": (), "merging": "plain"}

VARIANTS: dict[str, dict[str, object]] = {
    "nts-cot": {},
    "zero-shot": _PLAIN | {"prompting": "zero-shot"},
    "one-shot": _PLAIN | {"prompting": "one-shot"},
    "standard-cot": _PLAIN | {"prompting": "step-by-step"},
    "llm-tls": _PLAIN | {"prompting": "one-shot", "merging": "pick", "alpha": 0, "scorer": "eq2"},
    **{
        f"no-{name}": {"elements": tuple(other for other in ALL_ELEMENTS if other != name)}
        for name in ALL_ELEMENTS
    },
    "no-element-cot": {"elements": ()},
    "no-ps": {"merging": "no-preliminary"},
    "no-cra": {"merging": "no-links"},
    "no-causal-cot": {"merging": "plain"},
}
