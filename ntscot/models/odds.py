"""How sure a model was of its yes or no. A small one nearly always says yes."""

from collections.abc import Mapping
from typing import Any

from pydantic import BaseModel, ValidationError

# Some servers give an impossible token a log-probability of -9999.
_SUREST = 20


class _Choice(BaseModel):
    token: str
    logprob: float

    @property
    def word(self) -> str:
        return self.token.strip('":} ').lower()


class _Token(_Choice):
    top_logprobs: list[_Choice]


class _Tokens(BaseModel):
    content: list[_Token]


def odds_of_yes(metadata: Mapping[str, Any]) -> float | None:
    """Log-odds at the reply's last yes or no, if the server gave OpenAI's `logprobs`."""
    try:
        tokens = _Tokens.model_validate(metadata.get("logprobs")).content
    except ValidationError:
        return None
    answer = next((token for token in reversed(tokens) if token.word in {"yes", "no"}), None)
    if not answer or len(answer.top_logprobs) < 2:
        return None
    choices = [answer, *answer.top_logprobs]
    # A word that is not listed is at most as likely as the last one that is.
    floor = min(choice.logprob for choice in choices)
    yes, no = (
        max((c.logprob for c in choices if c.word == w), default=floor) for w in ("yes", "no")
    )
    return max(-_SUREST, min(_SUREST, yes - no))
