"""Tiles and tile sets: a tile is a picture with exactly one filling for each row of a relation on its ports."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gadgets.naming import relation_name
from gadgets.showing import Shown

Array = NDArray[Any]
Picture = tuple[str, ...]
SIDES = "NESW"
OPPOSITE = dict(zip(SIDES, "SWNE"))
NO_CLUE = -1
BLANK = 1
"""The code of the relation on no ports."""


class TileError(ValueError):
    """A tile file is malformed, or a set lacks what is asked of it."""


def relation_code(ports: str, rows: Iterable[Iterable[int]]) -> int:
    """A relation on a square's sides as one integer: four bits of ports above sixteen of truth table.

    Bit i of a port state is the value on side `SIDES[i]`, and the table has a bit for each allowed state.
    """
    table = sum({1 << port_state(ports, row) for row in rows})
    return port_state(ports, [1] * len(ports)) << 16 | table


def port_state(ports: str, row: Iterable[int]) -> int:
    return sum(value << SIDES.index(side) for side, value in zip(ports, row))


def end_code(side: str) -> int:
    """The relation that lets one port take either value."""
    return relation_code(side, [(0,), (1,)])


def characters(picture: Picture) -> Array:
    return np.frombuffer("".join(picture).encode("ascii"), np.uint8).reshape(len(picture), -1)


def picture_of(chars: Array) -> Picture:
    return tuple(row.tobytes().decode("ascii") for row in chars.astype(np.uint8))


@dataclass(frozen=True)
class Tile(Shown):
    """`rows` are the allowed port values, in the order of `ports`; `fillings` has one picture for each row."""

    puzzle: str
    name: str
    ports: str
    rows: tuple[tuple[int, ...], ...]
    picture: Picture
    fillings: tuple[Picture, ...] = ()
    notes: Mapping[str, str] = field(default_factory=dict, hash=False)
    original: str = field(default="", compare=False)  # the name of the listed tile, if this is an image of one

    @cached_property
    def code(self) -> int:
        return relation_code(self.ports, self.rows)

    @property
    def label(self) -> str:
        return f"{self.name}:{self.ports}" if self.ports else self.name

    def value(self, row: int, side: str) -> int | None:
        """What one of its rows has on a side, or None if there is no port."""
        return self.rows[row][self.ports.index(side)] if side in self.ports else None

    def moved(self, move: Callable[[Array], Array], sides: str, flipped: str = "") -> Tile:
        """The image under a symmetry that takes N, E, S, W to `sides` and complements the ports in `flipped`.

        That changes the relation, so the image is named after its own.
        """
        ports = [sides[SIDES.index(side)] for side in self.ports]
        order = sorted(range(len(ports)), key=lambda i: SIDES.index(ports[i]))
        rows = tuple(tuple(row[i] ^ (self.ports[i] in flipped) for i in order) for row in self.rows)
        picture, *fillings = (picture_of(move(characters(p))) for p in (self.picture, *self.fillings))
        image = replace(self, ports="".join(ports[i] for i in order), rows=rows, picture=picture, fillings=(*fillings,))
        name = relation_name(image.ports, frozenset(rows)) or self.name
        return replace(image, name=name, original=self.original or self.name)

    def __repr__(self) -> str:
        return f"<Tile {self.label} for {self.puzzle}>"


@dataclass(frozen=True)
class TileSet(Shown):
    """Tiles that fit together. `pieces` are parts of the frame, and `settings` describe the seam."""

    name: str
    puzzle: str
    pitch: int
    contract: str
    symmetries: tuple[str, ...]
    variants: tuple[frozenset[str], ...]  # each is a set of dropped rules under which the tiles are exact
    settings: Mapping[str, str] = field(hash=False)
    listed: tuple[Tile, ...]
    pieces: Mapping[str, Tile] = field(default_factory=dict, hash=False)

    @cached_property
    def tiles(self) -> dict[int, Tile]:
        """Every orientation, by relation code. A listed tile wins over an image of another."""
        found: dict[int, Tile] = {}
        queue = list(self.listed)
        for tile in queue:
            if tile.code not in found:
                found[tile.code] = tile
                queue += self._images(tile)
        return found

    def _images(self, tile: Tile) -> Iterator[Tile]:
        if "transpose" in self.symmetries:
            yield tile.moved(np.transpose, "WSEN")
        if "rotate" in self.symmetries:
            yield tile.moved(lambda chars: np.rot90(chars, -1), "ESWN")
        if "mirror" in self.symmetries:
            # A value is a direction, east or south, so a mirror complements the ports that point east or west.
            yield tile.moved(np.fliplr, "NWSE", "NS" if self.settings.get("port") == "along" else "EW")

    def __getitem__(self, label: str) -> Tile:
        """A tile by its label, such as `or3:NEW`, or by its name alone. An image also answers to its original's."""
        tiles = [*self.tiles.values(), *self.pieces.values()]
        known = [(tile.name, tile) for tile in tiles] + [(tile.original, tile) for tile in tiles if tile.original]
        for name, tile in known:
            if label.lower() in (name.lower(), f"{name}:{tile.ports}".lower()):
                return tile
        names = dict.fromkeys(tile.name for tile in (*self.listed, *self.pieces.values()))
        raise TileError(f"the set {self.name} has no tile {label!r}; it has {', '.join(names)}")

    def only(self, codes: Iterable[int]) -> TileSet:
        """The set cut down to the blank and the given relations, each in the one orientation."""
        return replace(self, symmetries=(), listed=tuple(self.tiles[code] for code in sorted({BLANK, *codes})))

    def __repr__(self) -> str:
        return f"<TileSet {self.name}: {len(self.listed)} tiles for {self.puzzle}, pitch {self.pitch}>"
