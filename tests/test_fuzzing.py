"""Seeded fuzzing of the parsers that are ours. NTSCOT_FUZZ multiplies the number of tries."""

import io
import json
import os
import random
import re
from contextlib import nullcontext, suppress
from datetime import date

import pytest
from exports import EXPORTS, FACTIVA, NEXIS_UNI, RECORD, TAGGED_FACTIVA
from hypothesis import given, settings
from hypothesis import strategies as st

from ntscot import Article, InputError, resolve_dates
from ntscot.domain.dates.published import parse_day
from ntscot.domain.language import plain_sentence_spans
from ntscot.domain.truncation import whole_sentences
from ntscot.readers import read_inputs
from ntscot.readers.inputs import Input
from ntscot.readers.records import ReadingOptions

TIMES = int(os.environ.get("NTSCOT_FUZZ", 1))
thorough = settings(max_examples=200 * TIMES)
TEXTS = {
    name: text
    for name, make in EXPORTS.items()
    if not name.endswith(("x", "pdf", "parquet")) and isinstance(text := make(), str)
}
TEXTS |= {"uni.txt": NEXIS_UNI, "factiva.txt": FACTIVA, "tagged.txt": TAGGED_FACTIVA}
TEXTS["table.csv"] = 'Clippings\ndate;title;text\n03/04/2025;"A ""b""";"One.\nTwo."\n25/04/2025;C;D'
DEBRIS = [*'"{}[],:;\n\t<>\\|\0é', "\n\n", "null", "1e999", "\\ud83d", "99/99/9999", "---", "Body"]
DATE_WORDS = """
yesterday today tomorrow last next this ago days weeks years two Monday Friday night March Feb. May
1 4th 29 31 0 00 2025 0001 9999 99999999999999999999 - / . , : T Z + on in the of to and ( ) ² ٣ 年
""".split()
phrases = st.lists(st.sampled_from([*DATE_WORDS, *" " * 30]), max_size=14).map("".join)


def account_of(name, data):
    return read_inputs([Input(name, lambda: nullcontext(io.BytesIO(data)))], ReadingOptions())


def mutated(text, chance):
    parts = re.findall(r"\w+|\W", text)
    for _ in range(chance.randint(1, 6)):
        start = chance.randrange(len(parts) + 1)
        end = start + chance.choice([0, 1, 1, 5, 40])
        parts[start:end] = chance.choice([[], [chance.choice(DEBRIS)], parts[start:end] * 2])
    return "".join(parts)


@pytest.mark.parametrize("name", TEXTS)
def test_a_damaged_file_is_accounted_for_and_never_by_a_fault_of_ours(name):
    chance = random.Random(name)
    for _ in range(30 * TIMES):
        text = mutated(TEXTS[name], chance)
        account = account_of(name, text.encode())
        assert account.outcomes, text
        if not name.endswith((".rtf", ".mhtml", ".atom", ".xml")):  # their libraries raise on some
            assert not any("cannot be read as" in one.reason for one in account.outcomes), text
        for one in account.articles:
            assert Article.model_validate_json(one.model_dump_json()) == one, text


values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5) | phrases,
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from([*RECORD, "articles", "source", "blocks", "body"]), inner)
    ),
    max_leaves=8,
)


@thorough
@given(st.lists(values, max_size=3), st.sampled_from([None, 2]), st.sampled_from(["\n", "", ",\n"]))
def test_good_records_survive_among_any_others(others, indent, between):
    records = [
        RECORD | {"id": "first"},
        *({"x": one, "text": one} for one in others),
        RECORD | {"id": "last"},
    ]
    text = between.join(json.dumps(one, indent=indent) for one in records)
    ids = [one.id for one in account_of("a.json", text.encode()).articles]
    assert (ids[0], ids[-1]) == ("first", "last")


@thorough
@given(phrases | st.text(max_size=20), st.sampled_from([None, "day-first", "month-first"]))
def test_a_publication_date_is_a_day_or_a_message(text, order):
    with suppress(InputError):
        assert type(parse_day(text, order)) is date


@thorough
@given(
    st.lists(phrases, max_size=4).map(" ".join), st.dates() | st.sampled_from([date.min, date.max])
)
def test_the_resolver_points_at_its_own_text_on_any_day(text, published):
    for mention in resolve_dates(text, published):
        assert text[mention.start : mention.end] == mention.text != ""


@thorough
@given(
    st.lists(st.sampled_from(["A bb", ".", " ", "…", "[+5 chars]", "\n\n", "。", "Read more"])).map(
        "".join
    )
)
def test_trimming_and_splitting_keep_the_text_s_positions(text):
    assert text.startswith(kept := whole_sentences(text)) and whole_sentences(kept) == kept
    sentences = "".join(text[start:end] for start, end in plain_sentence_spans(text))
    assert "".join(sentences.split()) == "".join(text.split())
