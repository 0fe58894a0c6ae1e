"""The sets that `reduce gadgets discover` found from their puzzles' rules alone.

Each puzzle's story credits whoever showed it NP-complete, where we know of a proof. The tiles are new.
In this Akari wire, each 1 on the seam has its bulb, `@`, on one side or on the other:

>>> print(akari_wire())
wire ports=EW rows=00,11
######  ######  ######
######  ######  ######
1....1  1@...1  1...@1
##.1##  ##@1##  ##@1##
######  ######  ######
######  ######  ######
"""

from gadgets.library import gadget

akari_wire = gadget("akari", "wire")
akari_not_gate = gadget("akari", "not")
akari_or_gate = gadget("akari", "orgate")
akari_splitter = gadget("akari", "splitter")
akari_clause = gadget("akari", "clause")

minesweeper_wire = gadget("minesweeper", "wire")
minesweeper_not_gate = gadget("minesweeper", "not")
minesweeper_or_gate = gadget("minesweeper", "orgate")
minesweeper_splitter = gadget("minesweeper", "splitter")
minesweeper_clause = gadget("minesweeper", "clause")
