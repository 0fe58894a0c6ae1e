"""The ways from a formula to a board, and back from a solution to a model.

A formula and some tile sets come in, and a `Construction` goes out, which `Reduction` wraps for users. Start at
`base.py`, whose classes are all that the rest of the compiler asks. `tiled/`, `heyawake/` and `tilepaint/` each have a
design, its constructions and their audit, and `registry.py` says which builds which puzzle. Every audit begins with
`replay.py`.
"""
