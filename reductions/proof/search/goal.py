"""What a search looks for: a relation on some ports, for the seam of an existing set."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import product

from gadgets.tiles import BLANK, SIDES, Picture, Tile, TileSet
from reductions.errors import InputError, quoted
from reductions.proof.evidence import Row
from reductions.proof.local import local_model
from reductions.proof.tiles import prove_tile, with_fillings

# For each name: the ports that it has unless others are asked for, and when it holds.
RELATIONS: dict[str, tuple[str, Callable[[Row], bool]]] = {
    "end": ("W", lambda row: len(set(row)) == 1),
    "true": ("W", all),
    "wire": ("EW", lambda row: len(set(row)) == 1),
    "turn": ("SW", lambda row: len(set(row)) == 1),
    "not": ("EW", lambda row: sum(row) == 1),
    "or2": ("EW", any),
    "split": ("NSW", lambda row: len(set(row)) == 1),
    "or3": ("NSW", any),
    "one3": ("NSW", lambda row: sum(row) == 1),
    "xor3": ("NSW", lambda row: sum(row) % 2 == 0),
    "cross": ("NESW", lambda row: row[:2] == row[2:]),
}
_ALIASES = {"splitter": "split", "clause": "or3", "crossing": "cross"}


@dataclass(frozen=True)
class Goal:
    """`tile` has the name, ports and rows that are wanted. Its picture is the pattern, if there is one."""

    tiles: TileSet
    tile: Tile

    @classmethod
    def of(
        cls,
        tiles: TileSet,
        relation: str,
        ports: str = "",
        negated: str = "",
        pattern: Picture = (),
        called: str | None = None,
    ) -> Goal:
        """`relation` is a name, or the allowed rows with one digit for each of `ports`, as in `001,010,100`."""
        name, ports, negated = _ALIASES.get(relation.lower(), relation.lower()), ports.upper(), negated.upper()
        if name in RELATIONS:
            usual, test = RELATIONS[name]
            rows = [row for row in product((0, 1), repeat=len(usual)) if test(row)]
            ports = "".join(sorted(ports or usual, key=SIDES.find))
        elif re.fullmatch(r"[01]{1,4}([, ]+[01]{1,4})*", relation):
            name, rows = "table", [tuple(map(int, word)) for word in re.findall("[01]+", relation)]
            ports = ports or ("W", "EW", "NSW", "NESW")[len(rows[0]) - 1]
        else:
            raise InputError(f"{quoted(relation)} is neither rows such as 01,10 nor one of {', '.join(RELATIONS)}")
        if not set(negated) <= set(ports) <= set(SIDES) or len(set(ports)) < len(ports):
            raise InputError("the ports must be different letters among N, E, S and W, and the negated ones among them")
        if {len(row) for row in rows} != {len(ports)}:
            raise InputError(f"the relation {relation} does not have one value for each of the ports {ports}")
        order = sorted(ports, key=SIDES.find)
        rows = sorted({tuple(row[ports.index(side)] ^ (side in negated) for side in order) for row in rows})
        name += f"-{''.join(side for side in order if side in negated).lower()}" * bool(negated)
        if called is not None and not re.fullmatch(r"[\w.-]+", called, re.ASCII):
            raise InputError(f"a tile's name is one word of ASCII letters and digits, unlike {quoted(called)}")
        return cls(tiles, Tile(tiles.puzzle, called or name, "".join(order), tuple(rows), pattern))

    def set_with(self, tile: Tile) -> TileSet:
        """The set with a tile in the place of any that had its relation."""
        return replace(self.tiles, listed=(*(other for other in self.tiles.listed if other.code != tile.code), tile))

    def proved(self, picture: Picture) -> Tile | None:
        """The tile with this picture and its fillings, if it meets the contract."""
        tile = replace(self.tile, picture=picture)
        tables, faults = prove_tile(local_model(self.set_with(tile)), tile)
        return None if faults else with_fillings(tile, tables[0])

    def alike(self, side: str) -> list[Tile]:
        """The set's tiles that have a port on a side just if the wanted tile has. They show what the seam is."""
        found = [tile for tile in self.tiles.tiles.values() if (side in tile.ports) == (side in self.tile.ports)]
        if not found:
            raise InputError(f"the set {self.tiles.name} has no tile with a port {side}, so its seam is not known")
        return found

    @property
    def blank(self) -> Tile:
        return self.tiles.tiles[BLANK]
