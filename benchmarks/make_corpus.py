"""Make a corpus of any size from real articles.

    python benchmarks/make_corpus.py OUTPUT.jsonl INPUT... --articles 10000 [--apart 28]

If the inputs have too few, they are repeated, each time some days later, so that no repeat is
merged as a wire copy, and with a nonsense word in each line, so that no sentence is cached. If
they have too many, an even sample is taken.
"""

import argparse
import re
from collections.abc import Iterator
from datetime import timedelta
from pathlib import Path

from ntscot import Article, read_articles

_FIRST_THE = re.compile(r"^.*?\b(?:[Tt]he|a|of|to) ", re.MULTILINE)


def resized(articles: list[Article], count: int, days_apart: int = 28) -> Iterator[Article]:
    for n in range(count):
        repeat, position = divmod(n * len(articles) // min(count, len(articles)), len(articles))
        article = articles[position]
        later = article.published + timedelta(days_apart * repeat)
        mark = "".join(chr(ord("q") + int(digit)) for digit in str(repeat))
        text = _FIRST_THE.sub(rf"\g<0>q{mark}ish ", article.text) if repeat else article.text
        changes = {"id": f"{article.id}-{repeat}", "published": later, "text": text}
        yield article.model_copy(update=changes)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path)
    parser.add_argument("inputs", type=Path, nargs="+")
    parser.add_argument("--articles", type=int, required=True)
    parser.add_argument("--apart", type=int, default=28, help="days between repeats")
    arguments = parser.parse_args()
    articles = resized(read_articles(*arguments.inputs), arguments.articles, arguments.apart)
    with arguments.output.open("w", encoding="utf-8") as file:
        file.writelines(f"{article.model_dump_json()}\n" for article in articles)


if __name__ == "__main__":
    main()
