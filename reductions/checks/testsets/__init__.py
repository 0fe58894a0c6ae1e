"""Boards with known answers, for testing other people's solvers and checkers.

A puzzle and the wanted numbers of solutions come in. Out goes a folder of boards, answers and near misses, with a
manifest. Start at `generate`: it draws formulas with `planted` or `threshold`, compiles them, and has `entries` make
each board's files. `few_regions` stands apart, and makes single boards with no formula.
"""
