"""The window proof: the base and the step of an induction over the squares of a board, as SAT queries.

A `Stamper` comes in, and a `Proof` goes out. docs/how-it-works.md has the induction. Start at `proving.py`, which has
the whole argument. `square_options.py` lists what can stand on a square, `view.py` states all windows as one formula,
and `queries.py` asks it the three questions, the third by way of `joining.py`. `forest.py` lets the rules count in
regions, and `cone_of_influence.py` keeps the formula small.
"""
