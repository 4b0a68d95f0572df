"""The rules of the grounding check, with an entailment model that accepts everything."""

import pytest
from conftest import article
from hypothesis import given
from hypothesis import strategies as st

from ntscot.corpus.analysis import analyze_corpus
from ntscot.domain.articles import as_corpus
from ntscot.domain.errors import InvalidReplyError
from ntscot.verification.grounding import check_grounding, find_supporting_sentences
from ntscot.verification.roles import has_same_order


def check_sentence(text, source="", title="", entailment_score=1):
    articles = as_corpus([article(source or "Unrelated words follow.", title=title)])
    (report,) = analyze_corpus(articles, "any", ["Orvale"]).reports.values()
    passage = [*filter(None, [report.headline]), *report.sentences]
    cited = find_supporting_sentences(text, passage)
    check_grounding(text, cited, lambda premise, claim: entailment_score)
    return [sentence.citation.field for sentence in cited]


@pytest.mark.parametrize(
    ("text", "source", "title", "expected_fields"),
    [
        ("Orvale closed its pit.", "In a blow to Tarn, Orvale closed its old pit.", "", ["text"]),
        ("A storm struck the Orvale pit.", "", "Storm strikes Orvale pit", ["title"]),
        ("Two Orvale managers were arrested.", "", "Two Orvale managers arrested", ["title"]),
        (
            "Inspectors closed the Orvale copper pit in Tarn.",
            "Inspectors closed the Orvale copper pit.",
            "Pit shuts in Tarn",
            ["text", "title"],
        ),
    ],
)
def test_supported_sentence_passes_with_its_citations(text, source, title, expected_fields):
    assert check_sentence(text, source, title) == expected_fields


@pytest.mark.parametrize(
    ("text", "source", "title", "expected_error"),
    [
        ("Brack sued Orvale.", "Orvale sued Brack.", "", "subject, verb"),
        ("Reed gained confidence.", "Miners gained confidence that Reed won.", "", "subject, verb"),
        ("Reed referred to prosecutors.", "", "Reed referred to prosecutors", "subject, verb"),
        ("Orvale bought a pit.", "A firm owned by Orvale bought a pit.", "", "subject, verb"),
        ("Orvale closed its pit amid angry protests.", "Orvale closed its pit.", "", "too many"),
        ("Orvale hid the cracks.", "Reed said Orvale hid the cracks.", "", "who says so"),
        ("Orvale hid dam cracks.", "", "Orvale hides dam cracks: union", "who says so"),
        ("Orvale began a cover-up.", "Orvale began a “cover-up” in Tarn.", "", "speaker"),
        ("Orvale closed its pit Monday.", "Orvale closed its pit Monday.", "", "weekday"),
        ("Orvale is closing its pit.", "Orvale is closing its pit.", "", "past tense"),
        ("Orvale closed its pits.", "Orvale closed one of its pits.", "", "keep “one of”"),
        (
            "Reed told police about the Orvale flood.",
            "Reed told police about the Orvale flood, according to court papers.",
            "",
            "who says so",
        ),
        (
            "Orvale attacked the flood inquiry, creating a distraction.",
            "Orvale attacked the flood inquiry that could create a distraction.",
            "",
            "creating",
        ),
        ("He closed the Orvale pit.", "He closed the Orvale pit.", "", "points back"),
    ],
)
def test_unsupported_sentence_is_rejected(text, source, title, expected_error):
    with pytest.raises(InvalidReplyError, match=expected_error):
        check_sentence(text, source, title)


def test_low_entailment_rejects_sentence_that_passes_rules():
    with pytest.raises(InvalidReplyError, match="does not say this"):
        check_sentence("Orvale closed its pit.", "Orvale closed its old pit.", entailment_score=0.9)


WORDS = "miner copper valley mayor river bridge cable ferry judge union".split()


@given(st.lists(st.sampled_from(WORDS), min_size=3, unique=True), st.permutations(WORDS))
def test_subsequence_keeps_order_and_its_reverse_does_not(selected, source_words):
    subsequence = [word for word in source_words if word in selected]
    assert has_same_order(" ".join(subsequence), " ".join(source_words))
    assert not has_same_order(" ".join(reversed(subsequence)), " ".join(source_words))
