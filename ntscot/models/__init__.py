"""Chat models and embeddings: getting them, running them and calling them."""
