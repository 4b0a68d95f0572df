"""Who may call the server, and how much they may ask of it."""

import os
from typing import Self

from pydantic import BaseModel, ConfigDict, Field, SecretStr, field_validator, model_validator

KEY_VARIABLE = "NTSCOT_API_KEY"


class ServerSettings(BaseModel):
    """docs/serving.md describes each one."""

    model_config = ConfigDict(frozen=True, extra="forbid", validate_default=True)

    api_key: SecretStr = Field(default_factory=lambda: SecretStr(os.environ.get(KEY_VARIABLE, "")))
    own_auth: bool = False
    allowed_hosts: tuple[str, ...] = ()
    max_body_mb: int = Field(default=100, ge=1)
    max_articles: int = Field(default=50_000, ge=1)
    max_runs: int = Field(default=100, ge=1, le=500)
    workers: int = Field(default=4, ge=1, le=64)
    keep_days: float | None = Field(default=None, gt=0, le=36_500)

    @property
    def key(self) -> str:
        return self.api_key.get_secret_value().strip()

    @property
    def is_private(self) -> bool:
        """Whether a caller must prove who it is."""
        return bool(self.key) or self.own_auth

    @field_validator("allowed_hosts")
    @classmethod
    def _are_bare_names(cls, names: tuple[str, ...]) -> tuple[str, ...]:
        if any(mark in name for name in names for mark in ":/*"):
            raise ValueError("give a name such as news.example.org, with no scheme, port or *")
        return tuple(name.lower() for name in names)

    @model_validator(mode="after")
    def _other_hosts_have_a_key(self) -> Self:
        if self.allowed_hosts and not self.is_private:
            raise ValueError(f"A server with a name of its own needs a key: set {KEY_VARIABLE}.")
        return self
