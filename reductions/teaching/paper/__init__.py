"""Writes a tile set's proof as a paper. A proved set goes in, and LaTeX or PDF comes out.

`claims.py` says what can be claimed, `text.py` words the theorem and its proof, and `typesetting.py` prints that.
"""
