"""A benchmark on disk: a folder for each topic, with its references, keywords and articles."""

import gzip
import json
import logging
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from pydantic import ValidationError

from ntscot.domain.articles import Article, as_corpus
from ntscot.domain.errors import InputError, explain
from ntscot.domain.settings import Method
from ntscot.evaluation.timelines import DatedSentences, read_text, read_timelines
from ntscot.readers import read_articles

ENTITIES_MARGIN = 7

_REFERENCES = "timelines.jsonl"
_ARTICLE_FILES = [
    f"articles{kind}.jsonl{packing}" for kind in ("", ".preprocessed") for packing in (".gz", "")
]

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Topic:
    folder: Path
    references: list[DatedSentences]

    @property
    def name(self) -> str:
        return self.folder.name

    @property
    def usual_margin(self) -> int:
        """No file says which benchmark a topic is from, but only Entities capitalises names."""
        is_entity = "entities" in self.folder.parent.name.lower() or self.name[0].isupper()
        return ENTITIES_MARGIN if is_entity else 0

    def file_in(self, folder: Path) -> Path:
        return folder / f"{self.name}.jsonl"

    def saved_timelines(self, folder: Path) -> list[DatedSentences]:
        path = self.file_in(folder)
        if not path.exists():
            raise InputError(f"There is no {path}. To score only some topics, pass --topics.")
        timelines = read_timelines(path)
        if len(timelines) != len(self.references):
            raise InputError(
                f"{path} needs one timeline for each reference: "
                f"{len(self.references)}, not {len(timelines)}."
            )
        return timelines

    def keywords(self) -> tuple[str, ...]:
        path = self.folder / "keywords.json"
        text = read_text(path)
        try:
            return Method(keywords=json.loads(text)).keywords
        except ValueError, RecursionError:
            raise InputError(f'{path} must be a list of keywords: ["ferry", "strike"]') from None

    def article_file(self) -> Path:
        for name in _ARTICLE_FILES:
            if (self.folder / name).is_file():
                return self.folder / name
        raise InputError(f"{self.folder} has none of {', '.join(_ARTICLE_FILES)}.")

    def articles(self) -> list[Article]:
        path = self.article_file()
        if ".preprocessed" not in path.suffixes:
            return read_articles(path)
        try:
            articles = as_corpus(_without_annotations(path))
        except (OSError, EOFError, zlib.error) as error:
            raise InputError(f"Cannot read {path}: {error}") from None
        if not articles:
            raise InputError(f"{path}: no article could be read.")
        return articles


def read_dataset(path: Path, names: Sequence[str] = ()) -> list[Topic]:
    """`path` is a folder of topics, or one topic's folder. `names` chooses among them."""
    path = path.resolve()
    found = list(path.glob(_REFERENCES)) or sorted(path.glob(f"*/{_REFERENCES}"))
    folders = {file.parent.name: file.parent for file in found}
    if not folders:
        deeper = sorted({str(file.parent.parent) for file in path.glob(f"*/*/{_REFERENCES}")})
        hint = f" Try {' or '.join(deeper)}." if deeper else ""
        raise InputError(f"Neither {path} nor a folder in it has a {_REFERENCES}.{hint}")
    if unknown := [name for name in names if name not in folders]:
        raise InputError(f"There is no topic {unknown[0]}. The topics are {', '.join(folders)}.")
    if not names:
        for folder in sorted({file.parent for file in path.glob("*/articles*")}):
            if folder.name not in folders:
                log.warning("Skipped %s: it has no %s", folder, _REFERENCES)
    return [_topic(folder) for name, folder in folders.items() if name in names or not names]


def _topic(folder: Path) -> Topic:
    references = read_timelines(folder / _REFERENCES)
    if not references or not all(references):
        raise InputError(f"{folder / _REFERENCES} is empty, or has a timeline with no date.")
    return Topic(folder, references)


def _without_annotations(path: Path) -> Iterator[Article]:
    """A line at a time: the parse of each sentence makes these files too large to hold."""
    with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as lines:
        for number, line in enumerate(lines, 1):
            if not line.strip():
                continue
            try:
                record = json.loads(line)
                fields = {name: record.get(name) for name in ("id", "time", "title", "text")}
                yield Article.model_validate(fields)
            except ValidationError as error:
                log.warning("Skipped %s:%d: %s", path, number, explain(error))
            except ValueError, AttributeError, RecursionError:
                raise InputError(f"{path}:{number}: not a JSON object on one line.") from None
