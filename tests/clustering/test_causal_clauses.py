import pytest

from ntscot.clustering.causal_clauses import append_clause, find_causal_clause

BASE = "Orvale closed its Tarn pit."


@pytest.mark.parametrize(
    ("donor", "expected"),
    [
        (
            "Orvale shut the pit because of a flood.",
            "Orvale closed its Tarn pit because of a flood.",
        ),
        (
            "Orvale shut the pit, two days after a flood.",
            "Orvale closed its Tarn pit two days after a flood.",
        ),
        (
            "Orvale shut the pit, leaving 1,200 miners jobless.",
            "Orvale closed its Tarn pit, leaving 1,200 miners jobless.",
        ),
    ],
)
def test_plain_cause_or_result_is_appended(donor, expected):
    assert append_clause(BASE, find_causal_clause(BASE, donor).words) == expected


@pytest.mark.parametrize(
    ("base", "donor"),
    [
        (BASE, "Orvale shut the pit because of a flood, the union said."),
        (BASE, "Orvale shut the pit after he complained."),
        (BASE, "Orvale shut the pit only weeks after a flood."),
        (BASE, "Orvale shut the pit that flooded because of a storm."),
        (BASE, "Orvale may shut the pit because of a flood."),
        ("Reed said Orvale closed its pit.", "Orvale shut the pit because of a flood."),
        ("Orvale closed its pit after a fire.", "Orvale shut the pit because of a flood."),
    ],
)
def test_hedged_or_ambiguous_clause_is_not_used(base, donor):
    assert find_causal_clause(base, donor) is None
