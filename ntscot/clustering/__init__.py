"""Extends an entry's cluster to the reports of its event that no model has read."""
