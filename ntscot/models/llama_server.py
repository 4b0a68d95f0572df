"""Start llama.cpp's server inside this process."""

import os
import secrets
from pathlib import Path
from typing import Any

from ntscot.domain.errors import ModelError


def start_server(path: Path, flash_attention: bool = False, **options: object) -> tuple[Any, str]:
    """The server and its key. `options` are fields of llama.cpp's common parameters."""
    with path.open("rb") as file:
        if file.read(4) != b"GGUF":
            raise ModelError(f"{path} is not a GGUF model file.")
    import xllamacpp

    # The server always opens a port, so keep it on loopback and behind a key.
    key = secrets.token_urlsafe()
    params = xllamacpp.CommonParams()
    params.hostnames = ["127.0.0.1"]
    params.api_keys = [key]
    params.ui = False
    params.verbosity = 0
    params.model.path = str(path)
    params.cache_ram_mib = 0
    params.cpuparams.n_threads = params.cpuparams_batch.n_threads = _cores()
    # With one slot and no flash attention a reply does not depend on the requests before it,
    # so a resumed run gives the same timeline. Several slots would each compute the prefix.
    params.n_parallel = 1
    kinds = xllamacpp.llama_flash_attn_type
    params.flash_attn_type = (
        kinds.LLAMA_FLASH_ATTN_TYPE_ENABLED
        if flash_attention
        else kinds.LLAMA_FLASH_ATTN_TYPE_DISABLED
    )
    for name, value in options.items():
        setattr(params, name, value)
    try:
        return xllamacpp.Server(params), key
    except RuntimeError as error:
        raise ModelError(f"llama.cpp could not load {path}: {error}") from error


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
