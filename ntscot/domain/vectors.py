"""Unit-length embeddings, from any function that embeds texts."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

type EmbedTexts = Callable[[list[str]], list[list[float]]]


def embed_normalized(embed_texts: EmbedTexts, texts: list[str]) -> NDArray[np.float64]:
    """Return a row for each text, so that a dot product is a cosine similarity."""
    vectors = np.array(embed_texts(texts), dtype=np.float64)
    return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-9))
