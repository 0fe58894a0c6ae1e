from .library import SETS as SETS
from .library import load as load
from .migration import parse as parse
from .pictures import TileError as TileError
from .tilefile import dump as dump
from .tiles import Tile as Tile
from .tiles import TileSet as TileSet
