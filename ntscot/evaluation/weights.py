"""Weights of the user's own fitting, for all topics or for each."""

from pathlib import Path

from pydantic import ValidationError

from ntscot.domain.errors import InputError, explain
from ntscot.domain.ranking.features import Weights
from ntscot.evaluation.timelines import read_text


def read_weights(path: Path, topic: str = "") -> Weights:
    """A folder has a file for each topic, fitted without that topic."""
    file = path / f"{topic}.json" if path.is_dir() else path
    try:
        return Weights.model_validate_json(read_text(file))
    except ValidationError as error:
        raise InputError(f"{file} does not hold ranking weights: {explain(error)}") from None
