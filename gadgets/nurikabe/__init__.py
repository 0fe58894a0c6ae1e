"""Holzer, Klein and Kutrib, "On the NP-Completeness of the Nurikabe Pencil Puzzle and Variants Thereof".

Theorems 1 to 3: Nurikabe is NP-complete with clues 1 and 2 alone, also without the rules `connected` and `no-2x2`.
`paper.toml` has the paper's own gadgets, rebuilt from its prose.
The tiles are new. A 2 is a domino with a choice of direction, and a port is a 2 on the line that two tiles share.
Here are the clues of a wire, and its shading for 0, when its 2s point west, and for 1:

>>> print(wire())
wire ports=EW rows=00,11
.............  #############  #############
.1.1.1.1.1.1.  #.#.#.#.#.#.#  #.#.#.#.#.#.#
......1.1....  ######.#.####  ######.#.####
.1.1.1...1.1.  #.#.#.###.#.#  #.#.#.###.#.#
1.1...1.1...1  .#.###.#.###.  .#.###.#.###.
....2.....2..  ####.####..##  ###..#####.##
2.....2.....2  .#.#.#..###..  ..###..#.#.#.
..2.....2....  ##.#####..###  ##..####.####
1...1.1...1.1  .###.#.###.#.  .###.#.###.#.
.1.1....1..1.  #.#.####.##.#  #.#.####.##.#
....1.1...1..  ####.#.###.##  ####.#.###.##
.1.1.1.1.1.1.  #.#.#.#.#.#.#  #.#.#.#.#.#.#
.............  #############  #############
"""

from gadgets.library import gadget

wire = gadget("nurikabe12", "wire")
not_gate = gadget("nurikabe12", "not")
or_gate = gadget("nurikabe12", "orgate")
splitter = gadget("nurikabe12", "splitter")
clause = gadget("nurikabe12", "clause")
crossing = gadget("nurikabe18", "crossing")
