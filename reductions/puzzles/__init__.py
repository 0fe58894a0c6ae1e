"""The puzzles, and all that can be done with a board from its rules alone.

Each puzzle is one module, and `catalogue.py` finds it by name. Start at `norinori.py`, a short one. `board/` holds a
board's data, and `codecs/` spells it for puzz.link. `solve/` takes a board and gives its solutions, and `reasoning/`
gives deductions in words.

Nothing here sees a formula, a plan or a tile. That is why comparing solutions with models is a real check.
"""
