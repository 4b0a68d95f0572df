"""From what a user names to its files: folders, globs, standard input and archives."""

import bz2
import glob
import gzip
import io
import lzma
import os
import re
import sys
import tempfile
import zipfile
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, Any, NamedTuple

from ntscot.domain.errors import InputError
from ntscot.readers import limits
from ntscot.readers.sources import Source

STANDARD_INPUT = "-"
_HELD_BYTES = 32 * limits.MB
_DECOMPRESSORS: dict[bytes, Any] = {
    b"\x1f\x8b": gzip.open,
    **{b"BZh%d1" % level: bz2.open for level in range(1, 10)},
    b"\xfd7zXZ": lzma.open,
}
# What systems and programs leave beside people's files.
_LITTER = re.compile(r"^(?:\.|~\$|__MACOSX$|Thumbs\.db$|desktop\.ini$)", re.IGNORECASE)
_PAGE_ASSETS = re.compile(r"(.+)(?:_files|-Dateien|_fichiers|_archivos)")


class Input(NamedTuple):
    """A file that is not yet open. `path` is where it is on the disk, if anywhere."""

    name: str
    open: Callable[[], AbstractContextManager[IO[bytes]]]
    path: Path | None = None


@dataclass
class Allowance:
    """The bytes that may still be unpacked, so that many small archives cannot add up."""

    limit: int
    used: int = 0

    def take(self, size: int) -> None:
        self.used += size
        limits.require_size(self.used, self.limit)


def inputs_named(given: str | os.PathLike[str]) -> list[Input]:
    if (name := os.fspath(given)) == STANDARD_INPUT:
        return [Input("standard input", partial(_seekable, sys.stdin.buffer))]
    name = os.path.expanduser(name)  # noqa: PTH111 (Path raises on an unknown user)
    found = [name] if os.path.lexists(name) else sorted(glob.glob(name, recursive=True))  # noqa: PTH207
    if not found:
        raise InputError(f"{name}: No such file or folder.")
    files = dict.fromkeys(file for one in map(Path, found) for file in _files_in(one))
    if not files:
        raise InputError(f"{name}: there are no files in it.")
    return [Input(str(file), partial(_opened, file), file) for file in files]


@contextmanager
def source_of(given: Input, allowance: Allowance, is_packed: bool) -> Iterator[Source]:
    """Decompressed, if it was compressed."""
    with given.open() as stream:
        magic = stream.read(5)
        opener = next((f for start, f in _DECOMPRESSORS.items() if magic.startswith(start)), None)
        if not opener:
            size = stream.seek(0, os.SEEK_END)
            limits.require_size(size, limits.FILE_BYTES)
            yield Source(given.name, stream, size, is_packed)
            return
        stream.seek(0)
        with opener(stream) as unpacked:
            allowance.take(size := len(start := unpacked.read(_HELD_BYTES)))
            while chunk := unpacked.read(limits.MB):  # its header cannot be trusted
                size += len(chunk)
                allowance.take(len(chunk))
            is_held = size == len(start)
            yield Source(given.name, io.BytesIO(start) if is_held else unpacked, size, not is_held)


@contextmanager
def members_of(source: Source, allowance: Allowance) -> Iterator[list[Input]]:
    with zipfile.ZipFile(source.random_access) as archive:
        members = [member for member in archive.infolist() if not member.is_dir()]
        if len(members) > limits.ARCHIVE_FILES:
            raise InputError(f"it is over the limit of {limits.ARCHIVE_FILES:,} files")
        allowance.take(sum(member.file_size for member in members))
        if any(member.flag_bits & 1 for member in members):
            raise InputError("it has a password. Unpack it first")
        members.sort(key=lambda member: member.filename)
        yield without_litter(
            [Input(f"{source.name}/{one.filename}", partial(archive.open, one)) for one in members],
            below=source.name,
        )


def without_litter(inputs: list[Input], below: str = "") -> list[Input]:
    """Nor the scripts and pictures that a browser saves in a folder beside a page."""
    paths = [PurePosixPath(one.name.removeprefix(below)) for one in inputs]
    pages = {path.stem for path in paths if path.suffix.lower() in {".html", ".htm"}}

    def is_litter(part: str) -> bool:
        assets = _PAGE_ASSETS.fullmatch(part)
        return bool((_LITTER.match(part) and part != "..") or (assets and assets[1] in pages))

    pairs = zip(inputs, paths, strict=True)
    return [one for one, path in pairs if not any(map(is_litter, path.parts))]


def _files_in(path: Path) -> Iterator[Path]:
    if not path.is_dir():
        yield path
        return
    found: list[Input] = []
    # A folder that cannot be listed is then reported as a file that cannot be opened.
    unlisted: list[OSError] = []
    for folder, folders, names in os.walk(path, onerror=unlisted.append):
        folders[:] = [name for name in folders if not _LITTER.match(name)]
        links = [name for name in folders if Path(folder, name).is_symlink()]
        for file in (Path(folder, name) for name in (*names, *links)):
            if not (file.is_fifo() or file.is_socket() or file.is_char_device()):
                found.append(Input(file.relative_to(path).as_posix(), partial(_opened, file), file))
    yield from sorted(one.path for one in without_litter(found) if one.path)
    yield from (Path(error.filename) for error in unlisted)


@contextmanager
def _opened(path: Path) -> Iterator[IO[bytes]]:
    if path.is_dir() and path.is_symlink():
        raise InputError("it is a link to a folder. Name it as an input of its own")
    with path.open("rb") as file:
        if path.is_file():
            yield file
        else:
            with _seekable(file) as copy:
                yield copy


@contextmanager
def _seekable(stream: IO[bytes]) -> Iterator[IO[bytes]]:
    with tempfile.SpooledTemporaryFile(_HELD_BYTES) as copy:
        while chunk := stream.read(limits.MB):
            copy.write(chunk)
            limits.require_size(copy.tell(), limits.FILE_BYTES)
        copy.seek(0)
        yield copy
