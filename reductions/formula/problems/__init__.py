"""Problems that students know, such as graph colouring. An instance goes in, and a formula comes out.

The formula has one model for each solution of the problem. Start at `posing.py`, the way in. `problem.py` has the base
class, and each problem has a module with its constraints, its own check and its look. `encoding.py` turns the
constraints into clauses, and a model back into an answer.
"""

NAMES = ("colouring", "independent-set", "vertex-cover", "hamiltonian-cycle", "queens", "sudoku")
