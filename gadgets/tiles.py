"""Tiles and tile sets. A tile is a picture with exactly one filling for each truth row of a relation on its ports."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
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

_TURNED_PLANES = {"across": "down", "down": "across"}
_MOST_DIGITS = 3  # of a number in a setting


def relation_code(ports: str, rows: Iterable[Iterable[int]]) -> int:
    """A relation on a square's sides as one integer: four bits of ports above sixteen of truth table.

    Bit i of a port state is the value on side `SIDES[i]`, and the table has a bit for each allowed state.
    """
    table = sum({1 << port_state(ports, row) for row in rows})
    return (port_state(ports, [1] * len(ports)) << 16) | table


def port_state(ports: str, row: Iterable[int]) -> int:
    """A truth row as one number, in which bit i is the value on side `SIDES[i]`.

    >>> bin(port_state("EW", (0, 1)))
    '0b1000'
    """
    return sum(value << SIDES.index(side) for side, value in zip(ports, row))


def end_code(side: str) -> int:
    """The code of a free end: the relation that lets one port take either value."""
    return relation_code(side, [(0,), (1,)])


class _ShownInJupyter:
    def _repr_svg_(self) -> str | None:
        # Only Jupyter calls this, and nothing else here needs the compiler.
        from reductions.formats.pictures.dispatch import notebook_svg

        return notebook_svg(self)


@dataclass(frozen=True)
class Tile(_ShownInJupyter):
    """A square gadget, or another piece of a board, such as a frame. `str` gives it as in a tile file.

    Attributes:
        puzzle: the name of its puzzle.
        name: such as `wire` or `or3`.
        ports: the sides that have a port, among N, E, S and W.
        rows: the allowed truth rows, each with a value for each of `ports`.
        picture: the lines of text that draw it, with the set's planes side by side.
        fillings: a picture for each of `rows`, or none if they have not been worked out.
        notes: any other KEY=VALUE of its first line in a tile file.
    """

    puzzle: str
    name: str
    ports: str
    rows: tuple[TruthRow, ...]
    picture: Picture
    fillings: tuple[Picture, ...] = ()
    notes: Mapping[str, str] = field(default_factory=dict, hash=False)

    @cached_property
    def code(self) -> int:
        """Its `relation_code`, by which a set and a plan know it."""
        return relation_code(self.ports, self.rows)

    @property
    def label(self) -> str:
        """Its name and its ports, such as `or3:NSW`."""
        return f"{self.name}:{self.ports}" if self.ports else self.name

    @property
    def planes(self) -> list[Picture]:
        """Its picture, parted into one for each plane."""
        return list(zip(*map(str.split, self.picture)))

    @property
    def role(self) -> str:
        """What it is for, such as `clause` or `splitter`, whichever of its ports are negated."""
        ports, rows = in_order_of_sides(self.ports, self.rows)
        return name_and_role(ports, frozenset(rows))[1]

    def value(self, row: int, side: str) -> int | None:
        """What its truth row of this index has on a side, or None if there is no port."""
        return self.rows[row][self.ports.index(side)] if side in self.ports else None

    def __str__(self) -> str:
        """As in a tile file."""
        rows = ",".join("".join(map(str, row)) for row in self.rows)
        fields = {"ports": self.ports, "rows": rows, **self.notes}
        head = " ".join([self.name, *(f"{key}={value}" for key, value in fields.items() if value)])
        return "\n".join([head, *side_by_side([self.picture, *self.fillings])])

    def __repr__(self) -> str:
        return f"<Tile {self.label} for {self.puzzle}>"


def in_order_of_sides(ports: str, rows: Iterable[TruthRow], negated: str = "") -> tuple[str, tuple[TruthRow, ...]]:
    """Sort a relation's ports into the order N, E, S, W, and negate some of them.

    >>> in_order_of_sides("WE", [(0, 0), (0, 1)], negated="W")
    ('EW', ((0, 1), (1, 1)))
    """
    order = "".join(sorted(ports, key=SIDES.index))
    return order, tuple(tuple(row[ports.index(side)] ^ (side in negated) for side in order) for row in rows)


def _moved_ports(tile: Tile, symmetry: str, negated: str) -> tuple[str, tuple[TruthRow, ...]]:
    """The ports and the truth rows of a tile's image."""
    _, sides = SYMMETRIES[symmetry]
    return in_order_of_sides(tile.ports.translate(str.maketrans(SIDES, sides)), tile.rows, negated)


@dataclass(frozen=True)
class TileSet(_ShownInJupyter):
    """Tiles that fit together. docs/formats.md explains the fields further, as the lines of a tile file.

    Attributes:
        name: one word.
        puzzle: the name of its puzzle.
        pitch: the distance in cells from one tile to the next.
        planes: those of the puzzle's planes that the tiles draw.
        overlap: 1 if neighbours share a line of cells, and else 0.
        symmetries: those whose images belong to the set, each with the ports that it negates, as in `mirror:EW`.
        variants: each set of dropped rules under which the tiles are exact.
        settings: any other lines of the header, such as what a tuned search knows of the seam.
        listed: the tiles that the file has, without their images.
        pieces: what is not a square tile, such as the frame, by name.
    """

    name: str
    puzzle: str
    pitch: int
    planes: tuple[str, ...]
    overlap: int = 0
    symmetries: tuple[str, ...] = ()
    variants: tuple[frozenset[str], ...] = (frozenset(),)
    settings: Mapping[str, str] = field(default_factory=dict, hash=False)
    listed: tuple[Tile, ...] = ()
    pieces: Mapping[str, Tile] = field(default_factory=dict, hash=False)

    @cached_property
    def tiles(self) -> dict[int, Tile]:
        """The listed tiles and their images, by relation code. A listed tile wins over an image of another."""
        found: dict[int, Tile] = {}
        for tile in self.listed:
            found.setdefault(tile.code, tile)
        moves = [
            (name, word.partition(":")[2]) for name in SYMMETRIES for word in self.symmetries if word.startswith(name)
        ]
        queue = list(found.values())
        for tile in queue:
            for name, negated in moves:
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
            is_doubled = len(words) > 2 * self.pitch
            if turns and is_doubled:
                for edges in words[::2], words[1::2, ::2]:
                    edges[:] = np.select([edges == "|", edges == "-"], ["-", "|"], edges)
            return picture_of(words)

        planes = dict(zip(self.planes, map(moved, tile.planes)))
        if turns:
            planes = {name: planes.get(_TURNED_PLANES.get(name, name), plane) for name, plane in planes.items()}
        picture = side_by_side(planes.values())
        name = name_and_role(tile.ports, frozenset(tile.rows))[0] or tile.name
        return replace(tile, name=name, picture=picture, fillings=tuple(map(moved, tile.fillings)))

    def __getitem__(self, label: str) -> Tile:
        """Look up a tile or a piece, in upper or lower case.

        Args:
            label: a name, as `or3`; a name and ports, as `or3:NEW`; or a relation, as `clause`.

        Returns:
            The first that matches.

        Raises:
            TileError: if none does.
        """
        for tile in *self.tiles.values(), *self.pieces.values():
            if label.lower() in (tile.name.lower(), tile.label.lower(), tile.notes.get("also")):
                return tile
        word, _, sides = label.lower().partition(":")
        if found := self._with_relation(word, sides):
            return found
        names = dict.fromkeys(tile.name for tile in (*self.listed, *self.pieces.values()))
        raise TileError(f"the set {self.name} has no tile {label!r}; it has {', '.join(names)}")

    def _with_relation(self, word: str, sides: str) -> Tile | None:
        """The tile for a named relation, on these sides in any order, or on any sides if none are given."""
        if relation := BY_WORD.get(word):
            for ports in relation.ports, *map("".join, permutations(SIDES, len(relation.ports))):
                tile = self.tiles.get(relation_code(ports, named_rows(relation)))
                has_the_sides = not sides or sorted(sides.upper()) == sorted(ports)
                if tile and tile.role == relation.role and has_the_sides:
                    return tile
        return None

    def numbers(self, key: str, count: int) -> list[tuple[int, ...]]:
        """Read a setting that holds groups of `count` numbers, such as `0,0 0,1`. Raises `TileError` if it does not."""

        def is_well_formed(group: list[str]) -> bool:
            return len(group) == count and all(number.isdigit() and len(number) <= _MOST_DIGITS for number in group)

        groups = [word.split(",") for word in self.settings.get(key, "").split()]
        if not groups or not all(map(is_well_formed, groups)):
            raise TileError(f"the header needs {key!r}, with groups of {count} numbers joined by commas")
        return [tuple(map(int, group)) for group in groups]

    def only(self, codes: Iterable[int]) -> TileSet:
        """The set cut down to the blank and the given relations, each in the one orientation."""
        return replace(self, symmetries=(), listed=tuple(self.tiles[code] for code in sorted({BLANK, *codes})))

    def __repr__(self) -> str:
        return f"<TileSet {self.name}: {len(self.listed)} tiles for {self.puzzle}, pitch {self.pitch}>"
