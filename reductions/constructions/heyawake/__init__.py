"""Heyawake on a grid of wires, in the compact design and in the paper's. See docs/heyawake.md.

A formula and a set of pieces come in, and a wire grid goes out. Start at `design.py`. The grids themselves are drawn
by `gadgets.heyawake`. `proof.py` checks a set of pieces, and `audit/` proves one board.
"""
