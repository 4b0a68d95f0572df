"""Checks the model's sentences against their sources, and collects each entry's evidence."""
