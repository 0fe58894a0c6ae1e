"""Tiles and tile sets: a tile is a picture with exactly one filling for each row of a relation on its ports."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import permutations

import numpy as np

from gadgets.pictures import Array, Picture, TileError, picture_of, side_by_side, words_of
from gadgets.relations import BY_WORD, TruthRow, name_and_role, named_rows

SIDES = "NESW"
OPPOSITE = dict(zip(SIDES, "SWNE"))
NO_CLUE = -1
BLANK = 1
"""The code of the relation on no ports."""

SYMMETRIES: dict[str, tuple[Callable[[Array], Array], str]] = {
    "transpose": (np.transpose, "WSEN"),
    "rotate": (partial(np.rot90, k=-1), "ESWN"),
    "mirror": (np.fliplr, "NWSE"),
}
"""What each does to a picture, and where it takes N, E, S and W."""

_TURNED = {"across": "down", "down": "across", "|": "-", "-": "|"}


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


class _ShownInJupyter:
    def _repr_svg_(self) -> str | None:
        # Only Jupyter calls this, and nothing else here needs the compiler.
        from reductions.formats.pictures.dispatch import notebook_svg

        return notebook_svg(self)


@dataclass(frozen=True)
class Tile(_ShownInJupyter):
    """`rows` are the allowed port values, in the order of `ports`; `fillings` has one picture for each row."""

    puzzle: str
    name: str
    ports: str
    rows: tuple[TruthRow, ...]
    picture: Picture  # of each of the set's planes, side by side
    fillings: tuple[Picture, ...] = ()
    notes: Mapping[str, str] = field(default_factory=dict, hash=False)

    @cached_property
    def code(self) -> int:
        return relation_code(self.ports, self.rows)

    @property
    def label(self) -> str:
        return f"{self.name}:{self.ports}" if self.ports else self.name

    @property
    def planes(self) -> list[Picture]:
        return list(zip(*map(str.split, self.picture)))

    @property
    def role(self) -> str:
        """What it is for, whichever of its ports are negated."""
        ports, rows = in_order_of_sides(self.ports, self.rows)
        return name_and_role(ports, frozenset(rows))[1]

    def value(self, row: int, side: str) -> int | None:
        """What one of its rows has on a side, or None if there is no port."""
        return self.rows[row][self.ports.index(side)] if side in self.ports else None

    def __str__(self) -> str:
        """As in a tile file."""
        fields = {"ports": self.ports, "rows": ",".join("".join(map(str, row)) for row in self.rows), **self.notes}
        head = " ".join([self.name, *(f"{key}={value}" for key, value in fields.items() if value)])
        return "\n".join([head, *side_by_side([self.picture, *self.fillings])])

    def __repr__(self) -> str:
        return f"<Tile {self.label} for {self.puzzle}>"


def in_order_of_sides(ports: str, rows: Iterable[TruthRow], negated: str = "") -> tuple[str, tuple[TruthRow, ...]]:
    """The same relation with its ports in the order N, E, S, W, and some of them negated."""
    order = "".join(sorted(ports, key=SIDES.index))
    return order, tuple(tuple(row[ports.index(side)] ^ (side in negated) for side in order) for row in rows)


def _moved_ports(tile: Tile, symmetry: str, negated: str) -> tuple[str, tuple[TruthRow, ...]]:
    """The ports and the rows of a tile's image."""
    _, sides = SYMMETRIES[symmetry]
    return in_order_of_sides(tile.ports.translate(str.maketrans(SIDES, sides)), tile.rows, negated)


@dataclass(frozen=True)
class TileSet(_ShownInJupyter):
    """Tiles that fit together. docs/formats.md explains the fields, as the lines of a tile file."""

    name: str
    puzzle: str
    pitch: int
    planes: tuple[str, ...]
    overlap: int = 0
    symmetries: tuple[str, ...] = ()
    variants: tuple[frozenset[str], ...] = (frozenset(),)  # each is a set of dropped rules under which tiles are exact
    settings: Mapping[str, str] = field(default_factory=dict, hash=False)  # what a tuned search knows of the seam
    listed: tuple[Tile, ...] = ()
    pieces: Mapping[str, Tile] = field(default_factory=dict, hash=False)

    @cached_property
    def tiles(self) -> dict[int, Tile]:
        """Every orientation, by relation code. A listed tile wins over an image of another."""
        found: dict[int, Tile] = {}
        for tile in self.listed:
            found.setdefault(tile.code, tile)
        queue = list(found.values())
        for tile in queue:
            for name in SYMMETRIES:
                for negated in (it.partition(":")[2] for it in self.symmetries if it.startswith(name)):
                    code = relation_code(*_moved_ports(tile, name, negated))
                    if code not in found:
                        found[code] = self.turned(tile, name, negated)
                        queue.append(found[code])
        return found

    def turned(self, tile: Tile, symmetry: str, negated: str = "") -> Tile:
        """A tile's image under one of the `SYMMETRIES`, named after its new relation.

        `negated` has the sides of the image on which the symmetry swaps the two values of a port.
        """
        move, sides = SYMMETRIES[symmetry]
        turns = sides[0] != "N"  # so that rows become columns
        ports, rows = _moved_ports(tile, symmetry, negated)
        tile = replace(tile, ports=ports, rows=rows)

        def moved(picture: Picture) -> Picture:
            words = move(words_of(picture)).copy()
            if turns and len(words) > 2 * self.pitch:
                for edges in words[::2], words[1::2, ::2]:
                    edges[:] = np.select([edges == "|", edges == "-"], ["-", "|"], edges)
            return picture_of(words)

        planes = dict(zip(self.planes, map(moved, tile.planes)))
        picture = side_by_side(planes.get(_TURNED.get(name, name) if turns else name, planes[name]) for name in planes)
        name = name_and_role(tile.ports, frozenset(tile.rows))[0] or tile.name
        return replace(tile, name=name, picture=picture, fillings=tuple(map(moved, tile.fillings)))

    def __getitem__(self, label: str) -> Tile:
        """A tile by its name, as `or3`; by that and its ports, as `or3:NEW`; or by its relation, as `clause`."""
        for tile in *self.tiles.values(), *self.pieces.values():
            if label.lower() in (tile.name.lower(), tile.label.lower(), tile.notes.get("also")):
                return tile
        for tile in self._with_relation(*label.lower().partition(":")[::2]):
            return tile
        names = dict.fromkeys(tile.name for tile in (*self.listed, *self.pieces.values()))
        raise TileError(f"the set {self.name} has no tile {label!r}; it has {', '.join(names)}")

    def _with_relation(self, word: str, sides: str) -> Iterator[Tile]:
        if relation := BY_WORD.get(word):
            for ports in relation.ports, *map("".join, permutations(SIDES, len(relation.ports))):
                tile = self.tiles.get(relation_code(ports, named_rows(relation)))
                if tile and tile.role == relation.role and sorted(sides.upper() or ports) == sorted(ports):
                    yield tile

    def numbers(self, key: str, count: int) -> list[tuple[int, ...]]:
        """A setting that holds groups of `count` numbers, such as `0,0 0,1`."""
        groups = [word.split(",") for word in self.settings.get(key, "").split()]
        if not groups or any(len(g) != count or not all(n.isdigit() and len(n) < 4 for n in g) for g in groups):
            raise TileError(f"the header needs {key!r}, with groups of {count} numbers joined by commas")
        return [tuple(map(int, group)) for group in groups]

    def only(self, codes: Iterable[int]) -> TileSet:
        """The set cut down to the blank and the given relations, each in the one orientation."""
        return replace(self, symmetries=(), listed=tuple(self.tiles[code] for code in sorted({BLANK, *codes})))

    def __repr__(self) -> str:
        return f"<TileSet {self.name}: {len(self.listed)} tiles for {self.puzzle}, pitch {self.pitch}>"
