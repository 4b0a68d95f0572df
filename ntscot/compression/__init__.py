"""Turns a condensation of a source sentence into a cited summary."""
