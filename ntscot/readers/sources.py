"""One file's bytes or text, wherever it came from."""

import io
import os
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePosixPath
from typing import IO, TextIO

import chardet

from ntscot.domain.errors import InputError
from ntscot.readers import limits

_SAMPLE_BYTES = 32 * limits.MB
# Those that Windows and macOS save in. With rarer ones, the odd accent in English is misread.
_ENCODINGS = """
ascii utf-8 utf-8-sig utf-16 utf-16-le utf-16-be utf-32 mac-roman cp1250 cp1251 cp1252 cp1253
cp1255 cp1256 cp932 cp949 gb18030 big5hkscs
""".split()


@dataclass
class Source:
    """`name` is for people, and is never opened. `stream` can seek, but slowly if `is_packed`."""

    name: str
    stream: IO[bytes]
    size: int
    is_packed: bool = False

    @property
    def path(self) -> PurePosixPath:
        path = PurePosixPath(self.name.replace(os.sep, "/"))
        return path.with_suffix("") if path.suffix.lower() in {".gz", ".bz2", ".xz"} else path

    @property
    def suffix(self) -> str:
        return self.path.suffix.lower()

    def head(self, size: int) -> bytes:
        self.stream.seek(0)
        return self.stream.read(size)

    def whole(self, limit: int = limits.DOCUMENT_BYTES) -> bytes:
        limits.require_size(self.size, limit)
        return self.head(self.size)

    @cached_property
    def random_access(self) -> IO[bytes]:
        return io.BytesIO(self.whole()) if self.is_packed else self.stream

    def require_unpacked_within(self, limit: int) -> None:
        """For the formats that are ZIP archives inside."""
        with zipfile.ZipFile(self.random_access) as archive:
            limits.require_size(sum(member.file_size for member in archive.infolist()), limit)

    @cached_property
    def encoding(self) -> str:
        sample = self.head(_SAMPLE_BYTES)
        found = chardet.detect(sample, include_encodings=_ENCODINGS, max_bytes=_SAMPLE_BYTES)
        if not (encoding := found["encoding"]):
            raise InputError("it is not text")
        return "utf-8" if encoding == "ascii" else encoding

    @contextmanager
    def text(self) -> Iterator[TextIO]:
        encoding = self.encoding
        self.stream.seek(0)
        file = io.TextIOWrapper(self.stream, encoding)
        try:
            yield file
        except UnicodeDecodeError:
            problem = f"it starts in {encoding} and goes on in another encoding. Save it as UTF-8"
            raise InputError(problem) from None
        finally:
            file.detach()

    def whole_text(self, limit: int = limits.DOCUMENT_BYTES) -> str:
        limits.require_size(self.size, limit)
        with self.text() as file:
            return file.read()
