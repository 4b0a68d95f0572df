"""How much is read. docs/input.md states each limit."""

from ntscot.domain.errors import InputError

MB = 1_000_000
# Unpacked: of a file that is streamed, or of everything in an archive.
FILE_BYTES = 2000 * MB
XLSX_BYTES = 1000 * MB
# Of a file that its library has to hold whole.
DOCUMENT_BYTES = 200 * MB
PAGE_BYTES = 30 * MB
MARKDOWN_BYTES = 10 * MB
RECORD_CHARS = 10_000_000
RECORDS = 2_000_000
ARCHIVE_DEPTH = 3
ARCHIVE_FILES = 200_000
# A file that begins with this many records and no article is something else.
HOPELESS_RECORDS = 10_000
EMPTY_ROWS = 2_000_000


def require_size(size: int, limit: int) -> None:
    if size > limit:
        raise InputError(f"it is over the limit of {limit // MB:,} MB, unpacked")


def record_too_long() -> InputError:
    return InputError(f"a record is over the limit of {RECORD_CHARS:,} characters")
