"""The gadget library: the shipped tile sets, and the format in which tiles are stored.

`load` gives a `TileSet` by its name in `SETS`, `parse` reads one from text, and `dump` writes one. Start at `tiles.py`.
Each paper has a package of its own, such as `gadgets.nurikabe`, which shows its gadgets.
"""

import lazy_loader

from gadgets.stamps import note_import as _note_import

_note_import(__file__)

# The names of __init__.pyi are imported on first use, so that a command can take Ctrl-C before numpy is loaded.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
