"""Writing an output file so that a failure leaves the old one whole."""

import contextlib
import errno
import os
import secrets
import stat
from pathlib import Path

_MOST_LINKS = 40


def check_writable(path: Path) -> None:
    """Raises the OSError that `write_whole` can be foreseen to meet."""
    if _descriptor(path) is not None:
        return
    old = _status(path)
    if old and not os.access(path, os.W_OK):
        raise PermissionError(errno.EACCES, "the file is read-only", str(path))
    if not old or stat.S_ISREG(old.st_mode):
        folder = path.resolve().parent
        if not folder.is_dir():
            raise FileNotFoundError(errno.ENOENT, f"there is no folder {folder}", str(path))
        if not os.access(folder, os.W_OK):
            raise PermissionError(errno.EACCES, f"the folder {folder} is read-only", str(path))


def write_whole(path: Path, content: bytes) -> None:
    check_writable(path)
    old = _status(path)
    if (descriptor := _descriptor(path)) is not None:
        # Opening /dev/stdout afresh would truncate a file that the shell is appending to.
        with os.fdopen(descriptor, "wb", closefd=False) as stream:
            stream.write(content)
    elif old and not stat.S_ISREG(old.st_mode):
        path.write_bytes(content)
    else:
        _replace(path.resolve(), content, old)


def _replace(target: Path, content: bytes, old: os.stat_result | None) -> None:
    draft = target.with_name(f".ntscot-{secrets.token_hex(8)}.tmp")
    try:
        draft.touch(0o600 if old else 0o666, exist_ok=False)
        with draft.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        if old:
            _inherit(draft, old)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def _inherit(draft: Path, old: os.stat_result) -> None:
    # Only root may give a file away, and some file systems have no owners or modes.
    if hasattr(os, "chown"):
        with contextlib.suppress(OSError):
            os.chown(draft, -1, old.st_gid)
            os.chown(draft, old.st_uid, -1)
    with contextlib.suppress(OSError):
        draft.chmod(stat.S_IMODE(old.st_mode))


def _status(path: Path) -> os.stat_result | None:
    try:
        return path.stat()
    except FileNotFoundError:
        return None


def _descriptor(path: Path) -> int | None:
    """The open file that a name such as /dev/stdout or /dev/fd/3 stands for."""
    for _ in range(_MOST_LINKS):
        if path.name.isdecimal() and path.parent.resolve() == Path("/dev/fd").resolve():
            return int(path.name)
        if not path.is_symlink():
            break
        path = path.parent / path.readlink()
    return None
