"""Stored runs: working on them, reading their checkpoints, editing and forking them."""
