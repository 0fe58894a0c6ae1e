"""Solvers that are tuned to one puzzle each. They state its rules a second time, and are tested against the first.

Start at the `solve` of any `*_solver` module; `tilepaint_solver` is the shortest. A board's arrays and a `Sat` come in,
and the cells of each solution go out. A puzzle's `tuned_solver` method calls it.
"""
