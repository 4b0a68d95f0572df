"""Measure the three faithfulness checks on labelled sentences.

python benchmarks/faithfulness.py FOLDER [--entailment NAME]

FOLDER holds bad-cuts.jsonl, entries.jsonl, entries-single-source.jsonl, entries-smollm3.jsonl and
qags.jsonl.
"""

import argparse
import json
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from functools import partial
from itertools import groupby, permutations
from pathlib import Path

from ntscot.corpus.analysis import analyze_corpus
from ntscot.domain.articles import as_corpus
from ntscot.domain.condensing import is_safe_condensation
from ntscot.domain.errors import InvalidReplyError
from ntscot.domain.report import SourceSentence
from ntscot.domain.screen import Entailment, covering, screen
from ntscot.domain.settings import Settings
from ntscot.models.entailment import entailment
from ntscot.verification.grounding import check_grounding, find_supporting_sentences
from ntscot.verification.normalization import normalize_sentence

# For the files that give no date.
SOME_DAY = "2020-06-17"


@dataclass(frozen=True)
class Case:
    sentence: str
    sources: list[SourceSentence]
    is_supported: bool

    @property
    def days(self) -> set[date]:
        named = {mention.date for source in self.sources for mention in source.mentions}
        return named | {self.sources[0].article.published}


def read_cases(path: Path) -> Iterator[Case]:
    for row in map(json.loads, path.read_text(encoding="utf-8").splitlines()):
        if "article" in row:
            votes = row["yes_votes"]
            if 0 < votes < 3:  # the three judges disagreed
                continue
            texts, is_supported = [row["article"]], votes == 3
        else:
            texts, is_supported = (
                row.get("evidence") or row.get("extracts") or [row["source"]],
                row.get("supported", False),
            )
        records = [{"published": row.get("date", SOME_DAY), "title": "-", "text": t} for t in texts]
        reports = analyze_corpus(as_corpus(records), "any", []).reports.values()
        sentence = row.get("sentence") or row["claim"]
        yield Case(sentence, [s for r in reports for s in r.sentences], is_supported)


def passes_as_condensed(case: Case, text: str | None = None) -> bool:
    """With any of the sources as the first, and as the entry for any day that they name."""
    orders = permutations(case.sources, min(len(case.sources), 2))
    return any(
        is_safe_condensation(text or case.sentence, order, day)
        for order in orders
        for day in case.days
    )


def passes_the_screen(case: Case, model: Entailment) -> bool:
    try:
        screen(case.sentence, covering(case.sentence, case.sources), model)
    except InvalidReplyError:
        return False
    return True


def passes_grounding(case: Case, model: Entailment) -> bool:
    """Return whether the sentences of any one article support the case's sentence."""
    for _, group in groupby(case.sources, key=lambda source: source.article.id):
        cited = find_supporting_sentences(case.sentence, list(group))
        if not cited:
            continue
        text = normalize_sentence(case.sentence, cited, cited[0].article.published)
        with suppress(InvalidReplyError):
            check_grounding(text, cited, model)
            return True
    return False


def report(check: str, cases: list[Case], passes: Callable[[Case], bool]) -> None:
    shares = [
        f"{sum(map(passes, group))} of {len(group)} {label}"
        for label, wanted in (("unsupported", False), ("supported", True))
        if (group := [case for case in cases if case.is_supported == wanted])
    ]
    print(f"  {check} passes {' and '.join(shares)}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--entailment", default=Settings().entailment)
    arguments = parser.parse_args()
    model = partial(entailment, arguments.entailment)
    for name in ("bad-cuts", "entries", "entries-single-source", "entries-smollm3", "qags"):
        cases = list(read_cases(arguments.folder / f"{name}.jsonl"))
        print(name)
        if name != "qags":
            report("is_safe_condensation", cases, passes_as_condensed)
            # A check that refused everything would do as well above.
            quoted = sum(
                passes_as_condensed(case, case.sources[0].repaired(max(case.days)))
                for case in cases
            )
            print(f"  is_safe_condensation passes {quoted} of {len(cases)} first sources, quoted")
        report("check_grounding", cases, lambda case: passes_grounding(case, model))
        report("the whole screen", cases, lambda case: passes_the_screen(case, model))


if __name__ == "__main__":
    main()
