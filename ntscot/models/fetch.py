"""Get a model's files from the hub once, and never touch the network for it again."""

import hashlib
import logging
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from ntscot.domain.errors import ModelError

_QUANTISATIONS = ("q4_k_m", "q4_0", "q8_0")
_TOKENIZER_FILES = ["config.json", "tokenizer.json", "tokenizer_config.json", "chat_template.jinja"]
_WEIGHTS = "model*.safetensors"
_ENCODER_FILES = ["*.json", "*.txt", "*.model", "*.safetensors"]

log = logging.getLogger(__name__)


def gguf_file(name: str) -> Path:
    """`name` is a GGUF file, `owner/repository`, or `owner/repository/file.gguf`."""
    if (local := Path(name)).is_file():
        return local
    if name.count("/") < 1 + name.endswith(".gguf") or name.startswith(("/", ".", "~")):
        raise ModelError(
            f"No model {name!r}. Name a GGUF file, a hub repository (owner/name) or a LangChain "
            "provider (provider:name), or pass --base-url for a server."
        )
    owner, repository, *filename = name.split("/", 2)
    target = _cached(name, ".gguf")
    with _preparing(name, target) as folder:
        if folder:
            _prepare_gguf(f"{owner}/{repository}", filename, folder).replace(target)
    return target


def encoder_folder(name: str) -> Path:
    if (local := Path(name).expanduser()).is_dir():
        return local
    target = _cached(name, "")
    with _preparing(name, target) as folder:
        if folder:
            _announce(name, _ENCODER_FILES, folder)
            _download(name, _ENCODER_FILES, folder)
            folder.replace(target)
    return target


def encoder_gguf(name: str) -> Path:
    source, target = encoder_folder(name), _cached(name, "-encoder.gguf")
    with _preparing(name, target) as folder:
        if folder:
            from ntscot.models.convert import convert_encoder

            folder.mkdir(exist_ok=True)
            convert_encoder(source, folder / "converted.gguf")
            (folder / "converted.gguf").replace(target)
    return target


def last_changed(model: str | None) -> int | None:
    """A local file or folder can take new weights under its old name."""
    local = os.path.expanduser(model or "")  # noqa: PTH111 (Path raises on an unknown user)
    if not os.path.exists(local):  # noqa: PTH110 (and on a long name)
        return None
    paths = (Path(local), *Path(local).rglob("*"))
    return max(path.stat().st_mtime_ns for path in paths if path.exists())


def cache_folder() -> Path:
    return Path(os.environ.get("NTSCOT_CACHE") or user_cache_path("ntscot")).expanduser().absolute()


def _cached(name: str, suffix: str) -> Path:
    digest = hashlib.sha256(name.encode()).hexdigest()[:8]
    return cache_folder() / f"{name.rpartition('/')[2]}-{digest}{suffix}"


@contextmanager
def _preparing(name: str, target: Path) -> Iterator[Path | None]:
    """A folder to work in, or None if `target` is ready.

    The target appears by one rename, so an interrupted attempt leaves nothing that looks finished,
    and the next one keeps the files that were fully downloaded.
    """
    if target.exists():
        yield None
        return
    folder = Path(f"{target}.partial")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{target}.lock"):
            yield None if target.exists() else folder
            shutil.rmtree(folder, ignore_errors=True)
    except ModelError:
        raise
    except Exception as error:  # the hub client's network errors share no base class
        reason = str(error).strip().partition("\n")[0] or type(error).__name__
        raise ModelError(f"Could not fetch {name} into {target.parent}: {reason}") from error


def _prepare_gguf(repository: str, filename: list[str], folder: Path) -> Path:
    from huggingface_hub import list_repo_files

    from ntscot.models.convert import convert, require_convertible

    ready = filename or [file for file in list_repo_files(repository) if file.endswith(".gguf")]
    if ready:
        usual = (file for kind in _QUANTISATIONS for file in ready if kind in file.lower())
        chosen = next(usual, ready[0])
        _announce(repository, [chosen], folder)
        _download(repository, [chosen], folder)
        return folder / chosen
    _announce(repository, [*_TOKENIZER_FILES, _WEIGHTS], folder)
    _download(repository, _TOKENIZER_FILES, folder)
    require_convertible(repository, folder)
    _download(repository, [_WEIGHTS], folder)
    log.warning("Converting %s to 4 bits (once).", repository)
    convert(folder, folder / "converted.gguf")
    return folder / "converted.gguf"


def _announce(repository: str, patterns: list[str], folder: Path) -> None:
    from huggingface_hub import snapshot_download
    from huggingface_hub.utils.tqdm import disable_progress_bars

    with disable_progress_bars():
        files = snapshot_download(repository, allow_patterns=patterns, dry_run=True)
    size = f"{sum(file.file_size or 0 for file in files) / 1e6:,.0f} MB"
    log.warning("Downloading %s (%s, once) to %s", repository, size, folder.parent)


def _download(repository: str, patterns: list[str], folder: Path) -> None:
    from huggingface_hub import snapshot_download

    snapshot_download(repository, allow_patterns=patterns, local_dir=folder)
