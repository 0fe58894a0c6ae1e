"""The records that a proof of a tile set returns: the verdict, each tile's table of fillings, and the faults."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import islice, product
from typing import NamedTuple

import numpy as np

from gadgets.pictures import Picture
from gadgets.relations import TruthRow
from gadgets.tiles import Tile, TileSet
from reductions.puzzles.board.puzzle import Puzzle
from reductions.puzzles.board.solution import Solution
from reductions.support.errors import plural
from reductions.tiles.stamper import Stamper

MOST_FILLINGS = 200  # a faulty tile may have millions


class Filling(NamedTuple):
    """One way to complete a tile, with the truth row that its ports then show."""

    row: TruthRow | None  # the port values; None if some port is in neither of its two states
    picture: Picture


class Exhibit(NamedTuple):
    """Shows a fault on a real board: the square with this corner and size, and `margin` cells round it."""

    board: Puzzle | Solution
    corner: tuple[int, int]
    size: int
    margin: int
    labels: tuple[tuple[str, ...], ...]  # of the square and of its eight neighbours


class Fault(NamedTuple):
    """Why a set is refused.

    Attributes:
        cause: the reason, in words.
        tile: the tile at fault, if it is a single one.
        filling: the stray, or the stored filling that the rules do not allow.
        row: the truth row at fault, if that is known.
        exhibit: a board on which the fault shows, if there is one.
    """

    cause: str
    tile: Tile | None = None
    filling: Picture | None = None
    row: TruthRow | None = None
    exhibit: Exhibit | None = None

    def __str__(self) -> str:
        return f"tile {self.tile.label}: {self.cause}" if self.tile else self.cause


class FaultError(Exception):
    """Ends a proof. Its arguments are the faults."""


class FillingTable(NamedTuple):
    """A tile's fillings in one setting, such as a variant of the rules."""

    tile: Tile
    setting: str
    fillings: list[Filling]

    @classmethod
    def of(cls, tile: Tile, setting: str, fillings: Iterable[Filling]) -> FillingTable:
        """The table of some fillings, cut short at `MOST_FILLINGS`."""
        return cls(tile, setting, list(islice(fillings, MOST_FILLINGS)))

    @property
    def counts(self) -> dict[TruthRow, int]:
        """How many fillings each truth row has, whether the tile allows it or not."""
        found = Counter(filling.row for filling in self.fillings)
        return {row: found[row] for row in product((0, 1), repeat=len(self.tile.rows[0]))}

    def faults(self) -> Iterator[Fault]:
        """A fault for each truth row with the wrong number of fillings: one if the tile allows it, and else none."""
        tile = self.tile
        stored = dict(zip(tile.rows, tile.fillings))
        if stray := next((filling for filling in self.fillings if filling.row is None), None):
            yield Fault(f"a filling leaves a port in neither of its two states ({self.setting})", tile, stray.picture)
        cut_short = len(self.fillings) == MOST_FILLINGS
        for row, count in self.counts.items():
            wanted = int(row in tile.rows)
            if count > wanted or (count < wanted and not cut_short):
                pictures = [filling.picture for filling in self.fillings if filling.row == row]
                strays = [picture for picture in pictures if picture != stored.get(row)]
                state = f"port state {row_text(row)}" if row else "a board of blanks"
                found = f"at least {plural(count, 'filling')}" if cut_short else plural(count, "filling")
                cause = f"{state} has {found} and should have {wanted} ({self.setting})"
                yield Fault(cause, tile, strays[-1] if strays else stored.get(row), row)

    def filled(self) -> Tile:
        """The tile with this table's fillings as its stored ones. The table must have no fault."""
        found = dict(self.fillings)
        return replace(self.tile, fillings=tuple(found[row] for row in self.tile.rows))

    def stored_faults(self, stamper: Stamper) -> Iterator[Fault]:
        """A fault for each stored filling that is not this table's. The table itself must have no fault."""
        found = self.filled()
        for index, (row, stored) in enumerate(zip(self.tile.rows, self.tile.fillings)):
            if not np.array_equal(stamper.shown(self.tile, index), stamper.shown(found, index)):
                cause = f"the stored filling for row {row_text(row)} is not the one that the rules give"
                yield Fault(cause, self.tile, stored, row)


@dataclass
class Proof:
    """The outcome of proving a tile set. It is true if the set is proved.

    Attributes:
        tiles: the set, with the fillings that were missing if they could be worked out.
        checked: what the machine checks, in words.
        argued: a step that is this set's own argument, and not the induction that all share.
        tables: the fillings that each tile is shown to have.
        faults: why the set is refused.
        undecided: why no proof was tried.
        is_recalled: whether it is an earlier run's verdict, from the cache.
    """

    tiles: TileSet
    checked: str
    argued: str = ""
    tables: list[FillingTable] = field(default_factory=list)
    faults: list[Fault] = field(default_factory=list)
    undecided: str = ""
    is_recalled: bool = False

    def __bool__(self) -> bool:
        return not self.faults and not self.undecided

    @property
    def complaint(self) -> str:
        """The error message for a set that is not proved."""
        cause = f"is faulty: {self.faults[0]}" if self.faults else f"cannot be used: {self.undecided}"
        return f"the tile set {self.tiles.name} {cause}"


def row_text(row: TruthRow) -> str:
    """A truth row as messages write it.

    >>> row_text((0, 1, 1))
    '011'
    """
    return "".join(map(str, row))
