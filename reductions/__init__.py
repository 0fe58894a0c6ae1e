"""A compiler from SAT formulas to pencil puzzles whose solutions correspond one to one to the models.

>>> import reductions
>>> reduction = reductions.reduce(reductions.parse("(a | ~b) & (b | c)"), to="kakuro")
>>> print(reductions.verify(reduction))
equal: 4 models, 4 solutions, matched one to one
"""

import lazy_loader

from gadgets.stamps import note_import as _note_import

_note_import(__file__)

# The names of __init__.pyi are imported on first use, so that a small job does not pay for a large one's libraries.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
