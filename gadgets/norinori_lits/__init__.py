"""Biro and Schmidt, "Computational complexity and bounds for Norinori and LITS".

Theorems 1 and 2: both puzzles are NP-complete, and counting their solutions is #P-complete. The tiles are new. A port
is a region that reaches across the seam, through a gap in the wall. Section 4 asks how few regions a board with one
solution can have; `sparse.py` has our answers. Here are the regions of a Norinori wire, and its shading for 0 and 1:

>>> print(norinori_wire())
wire ports=EW rows=00,11
+---+---+---+-+  +---+---+---+-+  +---+---+---+-+
|...|...|...|.|  |#.#|...|#.#|.|  |#.#|...|#.#|.|
+-+-+...+---+.|  +-+-+...+---+.|  +-+-+...+---+.|
|.|...........|  |.|....#.....#|  |.|..#........|
|.+---+---+.+-+  |.+---+---+.+-+  |.+---+---+.+-+
......|...|.|..  ......|#..|.|#.  .....#|..#|#|..
+-+...|...+-+.|  +-+...|...+-+.|  +-+...|...+-+.|
|.|...|...|...|  |#|...|...|#..|  |#|...|...|...|
|.|...|...+---+  |.|...|...+---+  |.|...|...+---+
|.|...|...|...|  |#|...|#..|#..|  |#|..#|..#|#..|
+-+---+---+-+.|  +-+---+---+-+.|  +-+---+---+-+.|
|...........|.|  |......#....|#|  |....#......|#|
|...........+-+  |...........+-+  |...........+-+
|.............|  |............#|  |............#|
+-------------+  +-------------+  +-------------+
"""

from gadgets.library import gadget

norinori_wire = gadget("norinori", "wire")
norinori_not_gate = gadget("norinori", "not")
norinori_or_gate = gadget("norinori", "orgate-ton-w")  # its input W is negated
norinori_splitter = gadget("norinori", "splitter")
norinori_clause = gadget("norinori", "clause")

lits_wire = gadget("lits10", "wire")
lits_not_gate = gadget("lits10", "not")
lits_or_gate = gadget("lits10", "orgate")
lits_splitter = gadget("lits10", "splitter")
lits_clause = gadget("lits10", "clause")
