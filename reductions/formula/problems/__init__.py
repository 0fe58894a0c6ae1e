"""Problems that students know, such as graph colouring. An instance goes in, and a formula comes out.

The formula has one model for each solution of the problem. `posing.py` is the way in, and `encoding.py` the way there
and back. Each problem has a module with its constraints, its own check and its look.
"""

NAMES = ("colouring", "independent-set", "vertex-cover", "hamiltonian-cycle", "queens", "sudoku")
