"""Scoring timelines against the references of the T17, Crisis and Entities benchmarks."""
