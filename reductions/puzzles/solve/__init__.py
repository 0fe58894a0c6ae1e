"""Solves boards from their rules. A `Puzzle` comes in, and its solutions go out, one at a time.

Start at `default`, which turns any puzzle's rules into clauses, with the help of `arc_consistency` and `connectivity`.
Some puzzles have a solver of their own in `tuned`. `open_window` and `cutouts` deal with a part of a larger board.

Nothing here sees a tile, a plan or a formula, so a solver is an independent check on the compiler.
"""
