"""Writes a tile set's proof as a paper. A proved set goes in, and LaTeX or PDF comes out.

Start at `prose.py`, which words the theorem and its proof. `theorem.py` says what can be claimed, and `typesetting.py`
prints the result.
"""
