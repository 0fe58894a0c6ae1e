"""Holzer and Ruepp, "The Troubles of Interior Design: A Complexity Analysis of the Game Heyawake".

Theorems 1 and 2: Heyawake is NP-complete, with or without the rule that the white cells are connected. Its boards
are grids of wires, which pass over each other, and a soldering point takes the place of a splitter. `paper_grid.py`
is the paper's grid, rebuilt from its prose. `compact.py` is new, and so are the square tiles of `numbered.txt`, whose
rooms all have a 0 or a 1. A piece of a grid has a letter for each room, and lists their numbers:

>>> print(soldering_point())
solder rows=0,1 numbers=a1,b0,c1,d0,e2,f0,g1,h0,i1
abbc  #..#  #..#
deef  .#..  ..#.
deef  ..#.  .#..
ghhi  #..#  #..#
"""

from gadgets.library import gadget

wires_crossing = gadget("paper", "cell")
soldering_point = gadget("paper", "solder")
clause = gadget("paper", "or4")

numbered_wire = gadget("numbered", "wire")
numbered_exactly_one = gadget("numbered", "one3")

compact_not_gate = gadget("compact", "differ")
compact_clause = gadget("compact", "or3")
