"""Solvers for single puzzles. Each states its rules a second time, and is tested against the first."""
