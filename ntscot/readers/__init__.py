"""Reading articles from the files that people have."""

from ntscot.readers.reading import read_articles, read_inputs

__all__ = ["read_articles", "read_inputs"]
