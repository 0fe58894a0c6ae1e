"""Boards of square tiles, which any puzzle can have: a plan is laid out, and stamped.

A formula and some tile sets come in, and a `Tiled` construction goes out. Start at `design.py`, which chooses the set
and has the plan laid out. `audit.py` checks a finished board.
"""
