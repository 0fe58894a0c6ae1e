"""Searches that know the seam of one puzzle's tiles. Each takes a `Goal`, and gives candidates for the proof to judge.

Start at the `METHOD` of a module `*_search.py`. Nurikabe's is guided by counterexamples. The other three are local
searches, with the cost of `annealing.py`.
"""
