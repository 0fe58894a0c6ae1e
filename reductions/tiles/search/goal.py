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


def wanted_tile(puzzle: str, relation: str, ports: str = "", negated: str = "", called: str | None = None) -> Tile:
    """A tile without a picture. `relation` is a name, or the allowed rows with a digit for each port: `01,10`."""
    ports = ports.upper()
    negated = negated.upper()
    if named := BY_WORD.get(relation.lower()):
        rows = named_rows(named)
        ports = ports or named.ports
        name = f"orgate-to{ports[1:2].lower()}" if named.role == "gate" else named.name
        if named.role != "gate":  # whose output is the second port that is named
            ports = "".join(sorted(ports, key=SIDES.find))
    elif re.fullmatch(r"[01]{1,4}([, ]+[01]{1,4})*", relation):
        name = "table"
        rows = [tuple(map(int, word)) for word in re.findall("[01]+", relation)]
        ports = ports or ("W", "EW", "NSW", "NESW")[len(rows[0]) - 1]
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
    """`tile` has the name, ports and rows that are wanted. Its picture is the pattern, if there is one."""

    stamper: Stamper
    tile: Tile

    @property
    def tiles(self) -> TileSet:
        return self.stamper.tiles

    def set_with(self, tile: Tile) -> TileSet:
        """The set with a tile in the place of any that had its relation."""
        return replace(self.tiles, listed=(*(other for other in self.tiles.listed if other.code != tile.code), tile))

    def drawn(self, picture: Picture) -> Tile:
        return replace(self.tile, picture=picture)

    def alike(self, side: str) -> list[Tile]:
        """The set's tiles that have a port on a side just if the wanted tile has. They show what the seam is."""
        found = [tile for tile in self.tiles.tiles.values() if (side in tile.ports) == (side in self.tile.ports)]
        if not found:
            raise InputError(f"the set {self.tiles.name} has no tile with a port {side}, so its seam is not known")
        return found

    @property
    def blank(self) -> Tile:
        return self.tiles.tiles[BLANK]


class TunedPattern(NamedTuple):
    """A tuned search's own way to write a pattern."""

    choices: str  # for a wildcard
    tile: Callable[[Goal, Picture], Tile | None]  # None if a quick test shows that it is wrong


class SearchMethod(NamedTuple):
    """A search gets a goal, a seed and a bound on its steps. It gives candidates, with fillings or without."""

    name: str
    search: Callable[[Goal, int, int], Iterator[Tile]]
    steps: int  # for each seed, unless the user says otherwise
    pattern: TunedPattern | None = None
