"""Searches for tiles. In go a puzzle's rules and the wanted relations, and out come tiles, or a whole tile set.

Start at `whole_set.py` (`reduce gadgets discover`), `completion.py` (the same with `--from`) or `one_tile.py`
(`reduce gadgets find`). The general search is the loop of `counterexamples.py`, in the words of `search_space.py`.
Four puzzles have a search of their own in `tuned/`. Nothing is proved here: the caller passes in a judge for each find.
"""
