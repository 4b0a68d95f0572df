"""Matches a corpus to a topic: which articles are relevant, and by which keywords."""
