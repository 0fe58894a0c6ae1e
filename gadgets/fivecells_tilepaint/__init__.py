"""Iwamoto and Ide, "Five Cells and Tilepaint are NP-Complete".

Theorem 1: both puzzles are NP-complete. The Five Cells tiles are new. A port is 1 when the two middle edges of its
side have no wall, so that the two tiles swap a cell. Here is the middle of the wire, for 0 and for 1:

>>> for rows in zip(*(filling[6:15] for filling in wire().fillings)):
...     print(*rows, sep="  ")
|.+-+.+---+.|...+-+.|  |.+-+.+---+.|...+-+.|
|3|3.1.2.3|2|2.2|3|3|  |3|3.1.2.3|2|2.2|3|3|
+-+-------+.+---+.+-+  +-+-+-----+.+---+.+-+
|..2.2.2.3|3|3.2...3|  ...2|2.2.3|3|3.2|.|3.
+---------+-+-------+  --+.|.+---+-+-+.|.+--
|3.2.2.2..|3|3.2....|  .3|2|2|2...3|3|2|....
+-+-------+.+---+.+-+  +-+.|.|...+-+.|.+-+-+
|3|3...2.2|2.2.2|3|3|  |3|3|.|2.2|2.2|2.3|3|
|.+-+---+.+---+.+-+.|  |.+-+-+-+-+.+-+-+-+.|

Tilepaint has no tiles. In their place stand the paper's row for a triple, and our column for a clause. That has a
tile for each literal, and slack tiles of 1 and 2 cells, which make up the sum of 4 unless all three are false:

>>> Equation.of(0, "or", (1, -2, 3))
Equation(relation=0, literals=(1, -2, 3), weights=(1, 2), total=4)
"""

from gadgets.fivecells_tilepaint.equations import Equation, EquationGrid, TripleGrid, triple_row
from gadgets.library import gadget

__all__ = ["Equation", "EquationGrid", "TripleGrid", "triple_row"]

wire = gadget("fivecells", "wire")
not_gate = gadget("fivecells", "not")
or_gate = gadget("fivecells", "orgate")
splitter = gadget("fivecells", "splitter")
clause = gadget("fivecells", "clause")
crossing = gadget("fivecells", "crossing")
