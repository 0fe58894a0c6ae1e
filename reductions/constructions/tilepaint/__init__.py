"""Tilepaint, whose rows and columns are linear equations. See docs/fivecells-tilepaint.md.

A formula comes in, and a board goes out, with no tile set and no plan. Start at `design.py`. The boards themselves are
drawn by `gadgets.fivecells_tilepaint`. `audit.py` reads the network back off a finished one.
"""
