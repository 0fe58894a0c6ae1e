"""The gadget library: checked tile sets, and the code that stamps them into boards."""

import lazy_loader

from gadgets.stamps import note_import as _note_import

_note_import(__file__)

# The names of __init__.pyi are imported on first use, so that a command can take Ctrl-C before numpy is loaded.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
