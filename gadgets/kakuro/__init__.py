"""Ruepp and Holzer, "The Computational Complexity of the Kakuro Puzzle, Revisited".

Theorem 1: Kakuro is NP-complete even if all runs are short. `paper.toml` has the paper's own gadgets, rebuilt from
its prose. The tiles are new, and their runs have at most 4 cells, or in `kakuro3` at most 3. A port is two runs that
cross the seam. A tile shows its blocks, its sums across and its sums down, each on the first cell of its run,
and then the digits for 0 and for 1:

>>> print(wire())
wire ports=EW rows=00,11
###..  ..,..,..,.9,..  ..,..,..,.3,22  ###27  ###18
#....  ..,15,..,..,..  ..,16,.5,..,..  #5316  #7125
...#.  ..,..,..,..,12  14,..,..,..,..  542#1  514#2
..##.  ..,..,..,..,24  ..,..,..,..,..  97##8  98##7
#####  ..,..,..,..,..  ..,..,..,..,..  #####  #####
"""

from gadgets.library import gadget

wire = gadget("kakuro4", "wire")
not_gate = gadget("kakuro4", "not")
or_gate = gadget("kakuro4", "orgate")
splitter = gadget("kakuro4", "splitter")
clause = gadget("kakuro4", "clause")
