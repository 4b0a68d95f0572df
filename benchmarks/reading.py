"""How fast each format is read, and in how much memory.

    python benchmarks/reading.py ARTICLES [--articles 10000] [--pages 500]

The articles are written again in each format, and a new process times `read_articles` on them,
the import of that format's library included.
"""

import argparse
import csv
import json
import resource
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from html import escape
from multiprocessing import get_context
from pathlib import Path

from make_corpus import resized

import ntscot

sys.path.append(str(Path(__file__).parent.parent / "tests"))

Rows = list[dict[str, str]]


def as_csv(rows: Rows, path: Path) -> None:
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)


def as_xlsx(rows: Rows, path: Path) -> None:
    from exports import xlsx
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE

    cells = ([ILLEGAL_CHARACTERS_RE.sub("", cell) for cell in row.values()] for row in rows)
    path.write_bytes(xlsx([list(rows[0]), *cells]))


def as_parquet(rows: Rows, path: Path) -> None:
    import pyarrow.parquet

    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(rows), path)


def filled(template: str, row: dict[str, str]) -> str:
    return template.format(**{name: escape(value) for name, value in row.items()})


def as_feed(rows: Rows, path: Path) -> None:
    item = "<item><title>{title}</title><pubDate>{published}</pubDate><description>{text}"
    items = "".join(filled(item, row) + "</description></item>" for row in rows)
    path.write_text(f"<rss><channel>{items}</channel></rss>", "utf-8")


def as_nexis(rows: Rows, path: Path) -> None:
    from exports import docx

    layout = "{title}\nOutlet\n{published}\nBody\n{text}\nEnd of Document"
    text = "\n".join(layout.format(**row | {"text": " ".join(row["text"].split())}) for row in rows)
    path.write_bytes(docx("".join(char for char in text if char >= " " or char == "\n")))


def as_folder(template: str, suffix: str) -> Callable[[Rows, Path], None]:
    def write(rows: Rows, path: Path) -> None:
        path.mkdir()
        for number, row in enumerate(rows):
            path.joinpath(f"{number}{suffix}").write_text(filled(template, row), "utf-8")

    return write


WRITERS: dict[str, Callable[[Rows, Path], object]] = {
    "lines.jsonl": lambda rows, path: path.write_text("\n".join(map(json.dumps, rows))),
    "envelope.json": lambda rows, path: path.write_text(json.dumps({"articles": rows})),
    "table.csv": as_csv,
    "table.xlsx": as_xlsx,
    "table.parquet": as_parquet,
    "feed.rss": as_feed,
    "nexis.docx": as_nexis,
    "texts": as_folder("{title}\n{published}\n\n{text}", ".txt"),
    "pages": as_folder(
        '<html><head><meta name="date" content="{published}"></head><body><nav>Home</nav>'
        "<article><h1>{title}</h1><p>{text}</p></article></body></html>",
        ".html",
    ),
}


def write(source: Path, count: int, path: Path) -> None:
    articles = resized(ntscot.read_articles(source), count)
    WRITERS[path.name]([article.model_dump(mode="json") for article in articles], path)


def measure(path: Path) -> None:
    began = time.perf_counter()
    count = len(ntscot.read_articles(path))
    seconds = time.perf_counter() - began
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 976.6
    print(
        f"{path.name:14}{count:8,} articles{seconds:7.1f} s{count / seconds:8,.0f}/s{peak:7,.0f} MB"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path)
    parser.add_argument("--articles", type=int, default=10_000)
    parser.add_argument("--pages", type=int, default=500)
    parser.add_argument("--only", nargs="+", choices=WRITERS, default=list(WRITERS))
    arguments = parser.parse_args()
    for name in arguments.only:
        count = arguments.pages if name == "pages" else arguments.articles
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, name)
            for job in (write, arguments.source, count, path), (measure, path):
                with ProcessPoolExecutor(1, get_context("spawn")) as process:
                    process.submit(*job).result()


if __name__ == "__main__":
    main()
