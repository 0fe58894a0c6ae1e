"""What a search looks for: a relation on some ports, for the seam of an existing set."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from gadgets.pictures import Picture
from gadgets.relations import BY_WORD, named_rows
from gadgets.tiles import BLANK, SIDES, Tile, TileSet, in_order_of_sides
from reductions.support.errors import InputError, quoted
from reductions.tiles.stamper import Stamper

_USUAL_PORTS = {1: "W", 2: "EW", 3: "NSW", 4: "NESW"}  # by their number


def wanted_tile(puzzle: str, relation: str, ports: str = "", negated: str = "", called: str | None = None) -> Tile:
    """Describe a tile to search for: it has a name, ports and truth rows, and no picture yet.

    Args:
        puzzle: the puzzle's name.
        relation: a name such as `or3`, or the allowed truth rows with a digit for each port, such as `01,10`.
        ports: the sides that have a port, or nothing for the usual ones. A gate's output is the second.
        negated: those of the ports that are negated.
        called: the tile's name, if it is not to be named after its relation.

    Returns:
        The tile, with its ports in the order N, E, S, W.

    Raises:
        InputError: if the relation, the ports or the name are malformed, or do not fit together.

    >>> tile = wanted_tile("akari", "or2", negated="W")
    >>> tile.label, tile.rows
    ('or2-w:EW', ((0, 0), (1, 0), (1, 1)))
    """
    ports = ports.upper()
    negated = negated.upper()
    if named := BY_WORD.get(relation.lower()):
        rows = named_rows(named)
        ports = ports or named.ports
        if named.role == "gate":
            output = ports[1:2]
            name = f"orgate-to{output.lower()}"
        else:
            name = named.name
            ports = "".join(sorted(ports, key=SIDES.find))
    elif re.fullmatch(r"[01]{1,4}([, ]+[01]{1,4})*", relation):
        name = "table"
        rows = [tuple(map(int, word)) for word in re.findall("[01]+", relation)]
        ports = ports or _USUAL_PORTS[len(rows[0])]
    else:
        raise InputError(f"{quoted(relation)} is neither rows such as 01,10 nor one of {', '.join(BY_WORD)}")
    if not set(negated) <= set(ports) <= set(SIDES) or len(set(ports)) < len(ports):
        raise InputError("the ports must be different letters among N, E, S and W, and the negated ones among them")
    if {len(row) for row in rows} != {len(ports)}:
        raise InputError(f"the relation {relation} does not have one value for each of the ports {ports}")
    if called is not None and not re.fullmatch(r"[\w.-]+", called, re.ASCII):
        raise InputError(f"a tile's name is one word of ASCII letters and digits, unlike {quoted(called)}")

    ports, moved = in_order_of_sides(ports, rows, negated)
    if negated:
        name += "-" + "".join(side for side in ports if side in negated).lower()
    return Tile(puzzle, called or name, ports, tuple(sorted(set(moved))), ())


@dataclass(frozen=True)
class Goal:
    """A tile that is wanted, and the set into which it must fit.

    Attributes:
        stamper: has the set and its puzzle.
        tile: has the wanted name, ports and truth rows. Its picture, if it has one, is a pattern with wildcards.
    """

    stamper: Stamper
    tile: Tile

    @property
    def tiles(self) -> TileSet:
        return self.stamper.tiles

    def set_with(self, tile: Tile) -> TileSet:
        """The set with a tile in the place of any that had its relation."""
        others = [other for other in self.tiles.listed if other.code != tile.code]
        return replace(self.tiles, listed=(*others, tile))

    def drawn(self, picture: Picture) -> Tile:
        """The wanted tile with this picture."""
        return replace(self.tile, picture=picture)

    def alike(self, side: str) -> list[Tile]:
        """The tiles that show the seam on a side: they have a port there just if the wanted tile has.

        Raises `InputError` if the set has none.
        """
        found = [tile for tile in self.tiles.tiles.values() if (side in tile.ports) == (side in self.tile.ports)]
        if not found:
            raise InputError(f"the set {self.tiles.name} has no tile with a port {side}, so its seam is not known")
        return found

    @property
    def blank(self) -> Tile:
        return self.tiles.tiles[BLANK]


class TunedPattern(NamedTuple):
    """How a tuned search reads a pattern with wildcards, where that is not simply a tile's picture."""

    choices: str  # the characters that a wildcard may become
    tile: Callable[[Goal, Picture], Tile | None]  # from a completed pattern; None if a quick test shows it wrong


class SearchMethod(NamedTuple):
    """A way to search for one tile.

    Attributes:
        name: as messages give it.
        search: gets a goal, a seed and a bound on its steps. It gives candidates, with fillings or without.
        steps: the bound for each seed, unless the user says otherwise.
        pattern: its own way to read a pattern, if it has one.
    """

    name: str
    search: Callable[[Goal, int, int], Iterator[Tile]]
    steps: int
    pattern: TunedPattern | None = None
