"""What is done with a set of square tiles, whatever the formula.

`stamper.py` pastes tiles into a board, and their fillings into a solution. `proof/` takes a set and shows that all its
boards are one to one, or gives a counterexample. `search/` takes a puzzle's rules and gives tiles, as yet unproved.
"""
