"""What went wrong with a call to a model, in words for the user and without any key."""

import os
import random
import re
import time
from contextlib import suppress
from email.utils import parsedate_to_datetime

from ntscot.domain.errors import ModelError

API_KEY_VARIABLE = "NTSCOT_MODEL_API_KEY"
_OVERFLOW = re.compile(r"context[ _](?:length|size|window)|prompt is too long|max_model_len", re.I)
_SECRET_NAME = re.compile(r"_(?:KEY|TOKEN|SECRET|PASSWORD)$")
_SHORTEST_SECRET = 8
_LONGEST_DETAIL = 400
_PASSING = {408, 409, 429}
# In seconds.
_FIRST_PAUSE, _LONGEST_PAUSE, _LONGEST_RETRY_AFTER = 0.5, 8, 120
# What the client raises on a page of HTML, or on JSON of another shape.
_UNREADABLE = (AttributeError, LookupError, TypeError, ValueError)


class PromptTooLongError(ModelError):
    """The request does not fit the model's context."""


def is_garbage(error: Exception) -> bool:
    """A server said that all was well, and sent something other than a chat completion."""
    is_explained = getattr(error, "status_code", 200) >= 300 or _OVERFLOW.search(str(error))
    return isinstance(error, _UNREADABLE) and not is_explained


def pause_after(error: Exception, earlier_tries: int) -> float | None:
    """The seconds to wait before another try, or None if the fault will not pass."""
    import openai

    if isinstance(error, openai.APIStatusError):
        if error.status_code not in _PASSING and error.status_code < 500:
            return None
        if (asked := _retry_after(error.response.headers.get("retry-after", ""))) > 0:
            return asked if asked <= _LONGEST_RETRY_AFTER else None
    elif not (isinstance(error, openai.APIConnectionError) or is_garbage(error)):
        return None
    # A little apart, so that the calls in flight do not all return at once.
    return min(_FIRST_PAUSE * 2.0**earlier_tries, _LONGEST_PAUSE) * random.uniform(1, 1.25)


def _retry_after(header: str) -> float:
    with suppress(ValueError):
        return float(header)
    with suppress(ValueError, ArithmeticError):
        return parsedate_to_datetime(header).timestamp() - time.time()
    return 0


def model_error(error: Exception, name: str, base_url: str | None) -> ModelError:
    said = _without_secrets(str(error)).encode(errors="replace").decode()
    detail = " ".join(said.split()) or type(error).__name__
    kind = PromptTooLongError if _OVERFLOW.search(detail) else ModelError
    where = f" at {base_url}" if base_url else ""
    hint = _hint(error, kind) if base_url else ""
    return kind(f"Could not use the model {name}{where}: {detail[:_LONGEST_DETAIL]}{hint}")


def _hint(error: Exception, kind: type[ModelError]) -> str:
    status = getattr(error, "status_code", None)
    if status in {401, 403}:
        return f" Check {API_KEY_VARIABLE}."
    if status == 404:
        return " Check the model's name, and that the URL ends in /v1."
    if status == 429:
        return " Try a lower --concurrency."
    if kind is PromptTooLongError:
        return " Give the server a longer context, or lower --reply-tokens."
    if "timed out" in str(error):
        return " If the server is only slow, raise --timeout."
    return ""


def _without_secrets(text: str) -> str:
    for name, value in os.environ.items():
        is_secret = _SECRET_NAME.search(name) and len(value) >= _SHORTEST_SECRET
        if value.strip() and (is_secret or name == API_KEY_VARIABLE):
            text = text.replace(value.strip(), "***")
    return text
