"""Dates events from their text."""
