"""Measure the date resolver beside dateparser's search_dates.

python benchmarks/dates.py FOLDER

FOLDER holds cases.jsonl and timebank.jsonl. A case is right if the set of days found is the set
given. TimeBank's gold values are those that begin with a whole day, YYYY-MM-DD. By mention, a day
found is right if its words overlap a gold expression of that day, and each of those counts once.
By article, the set of days found is compared with the gold set. Both are micro-averaged.
dateparser is slow, so its set-ups are tried on every eighth article and the best is run on all.
"""

import argparse
import json
import re
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import date, datetime
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from dateparser.search import search_dates

from ntscot import resolve_dates

WHOLE_DAY = re.compile(r"\d{4}-\d\d-\d\d")
TRIAL_STEP = 8


class Day(NamedTuple):
    value: str
    start: int
    end: int


Finder = Callable[[str, date], list[Day]]


@dataclass(frozen=True)
class Article:
    text: str
    published: date
    gold: list[Day]


def read_rows(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def read_timebank(path: Path) -> Iterator[Article]:
    for row in read_rows(path):
        gold = [
            Day(day[0], timex["start"], timex["end"])
            for timex in row["timexes"]
            if (day := WHOLE_DAY.match(timex["value"]))
        ]
        yield Article(row["text"], date.fromisoformat(row["dct"]), gold)


def with_ntscot(text: str, published: date) -> list[Day]:
    return [Day(str(mention.date), *mention.span) for mention in resolve_dates(text, published)]


def with_dateparser(text: str, published: date, **settings: object) -> list[Day]:
    settings["RELATIVE_BASE"] = datetime(published.year, published.month, published.day)
    days, end = [], 0
    for words, moment in search_dates(text, languages=["en"], settings=settings) or []:
        # It gives no positions, and it respaces the words that it found.
        characters = r"\W*".join(map(re.escape, re.findall(r"\w", words)))
        pattern = re.compile(rf"(?<!\w){characters}(?!\w)")
        found = pattern.search(text, end) or pattern.search(text)
        start, end = found.span() if found else (end, end)
        days.append(Day(str(moment.date()), start, end))
    return days


def dateparser_set_ups() -> dict[str, Finder]:
    # Without REQUIRE_PARTS, "March 1989" is given a day. With it, weekdays are lost.
    return {
        f"PREFER_DATES_FROM={preference}, REQUIRE_PARTS={parts}": partial(
            with_dateparser, PREFER_DATES_FROM=preference, REQUIRE_PARTS=parts
        )
        for preference in ("past", "current_period", "future")
        for parts in ([], ["day"])
    }


def by_mention(found: list[Day], gold: list[Day]) -> tuple[int, int, int]:
    unmatched = list(gold)
    for day in found:
        for other in unmatched:
            if other.value == day.value and other.start < day.end and day.start < other.end:
                unmatched.remove(other)
                break
    return len(gold) - len(unmatched), len(found), len(gold)


def by_article(found: list[Day], gold: list[Day]) -> tuple[int, int, int]:
    days, gold_days = {day.value for day in found}, {day.value for day in gold}
    return len(days & gold_days), len(days), len(gold_days)


def scores(counts: list[tuple[int, int, int]]) -> tuple[float, float, float]:
    right, found, gold = map(sum, zip(*counts, strict=True))
    return right / max(found, 1), right / gold, 2 * right / (found + gold)


def cases_right(find: Finder, cases: list[dict[str, Any]]) -> int:
    return sum(
        {day.value for day in find(case["text"], date.fromisoformat(case["published"]))}
        == set(case["dates"])
        for case in cases
    )


def report_timebank(find: Finder, articles: list[Article]) -> None:
    # The cases have warmed it up. Processor time does not depend on what else is running.
    started = time.process_time()
    pairs = [(find(article.text, article.published), article.gold) for article in articles]
    print(f"  {len(articles) / (time.process_time() - started):.1f} articles/s")
    for measure in (by_mention, by_article):
        counts = [measure(*pair) for pair in pairs]
        # Counting from 0. The resolver's rules were written without reading the odd articles.
        for name, part in (("all", counts), ("even", counts[::2]), ("odd", counts[1::2])):
            figures = "P {:.3f} R {:.3f} F1 {:.3f}".format(*scores(part))
            print(f"  TimeBank {measure.__name__.replace('_', ' ')}, {name}: {figures}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    cases = read_rows(folder / "cases.jsonl")
    articles = list(read_timebank(folder / "timebank.jsonl"))
    print(f"ntscot\n  {cases_right(with_ntscot, cases)} of {len(cases)} cases")
    report_timebank(with_ntscot, articles)
    set_ups, trial = dateparser_set_ups(), {}
    print("dateparser")
    for name, find in set_ups.items():
        sample = articles[::TRIAL_STEP]
        *_, trial[name] = scores([by_mention(find(a.text, a.published), a.gold) for a in sample])
        right = cases_right(find, cases)
        print(f"  {name}: {right} of {len(cases)} cases, trial F1 {trial[name]:.3f}", flush=True)
    best = max(trial, key=trial.__getitem__)
    print(f"dateparser, {best}")
    report_timebank(set_ups[best], articles)


if __name__ == "__main__":
    main()
