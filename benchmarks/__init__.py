"""Measurements of size, time and memory. docs/benchmarks.md holds the current tables."""
