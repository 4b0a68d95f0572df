"""A user's prompts, from a TOML file."""

import io
import tomllib
from pathlib import Path
from typing import Any

from ntscot.domain.errors import InputError
from ntscot.domain.settings import Method
from ntscot.readers.sources import Source


def read_prompts(path: Path) -> dict[str, Any]:
    try:
        data = path.read_bytes()
        texts = tomllib.loads(Source(str(path), io.BytesIO(data), len(data)).whole_text())
        if not texts:
            raise InputError("it has no prompts")
        return dict(Method().changed(prompts=texts).prompts)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: {error}") from None
