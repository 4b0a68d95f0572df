"""Cut a topic down to a few short articles, so that paper mode can run on a laptop.

python benchmarks/make_sample.py t17/h1n1 sample/h1n1 --articles 15 --per-day 3

It takes the openings of the articles most about the topic, a few from each of its busiest days. The
references play no part, and are copied whole, so scores on a sample compare only with each other.
"""

import argparse
import json
import shutil
from collections import defaultdict
from itertools import chain, islice
from pathlib import Path

from ntscot.corpus.analysis import analyze_corpus
from ntscot.domain.report import Report
from ntscot.evaluation.dataset import read_dataset

SENTENCES = 2


def opening(report: Report) -> str:
    whole = (s.raw for s in report.sentences if not s.is_furniture and s.raw.endswith("."))
    return "\n".join(islice(whole, SENTENCES))


def main() -> None:
    parser = argparse.ArgumentParser(description="Cut a topic down to a few short articles.")
    parser.add_argument("topic", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("--articles", type=int, default=15)
    parser.add_argument("--per-day", type=int, default=3)
    arguments = parser.parse_args()
    (topic,) = read_dataset(arguments.topic)
    by_day = defaultdict(list)
    reports = analyze_corpus(topic.articles(), topic.name, topic.keywords()).independent
    for report in sorted(reports, key=lambda report: -report.focus):
        if report.keywords.named_in(opening(report)) and not report.is_comment:
            by_day[report.article.published].append(report)
    busiest = sorted(by_day.values(), key=len, reverse=True)
    chosen = islice(chain(*(day[: arguments.per_day] for day in busiest)), arguments.articles)
    arguments.out.mkdir(parents=True, exist_ok=True)
    with (arguments.out / "articles.jsonl").open("w", encoding="utf-8") as file:
        for report in chosen:
            record = report.article.model_dump(mode="json") | {"text": opening(report)}
            print(json.dumps(record), file=file)
    for name in ("keywords.json", "timelines.jsonl"):
        shutil.copyfile(topic.folder / name, arguments.out / name)


if __name__ == "__main__":
    main()
