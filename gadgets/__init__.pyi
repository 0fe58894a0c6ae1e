from .library import SETS as SETS
from .library import load as load
from .tilefile import dump as dump
from .tilefile import parse as parse
from .tiles import Tile as Tile
from .tiles import TileError as TileError
from .tiles import TileSet as TileSet
