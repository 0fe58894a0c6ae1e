"""What a local model answers, and the small helpers that the models share."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Iterator
from typing import ClassVar, NamedTuple

from gadgets.stamping import Stamper
from gadgets.tiles import Picture, Tile
from reductions.puzzles.grid import Cell, around

OPPOSITE = dict(zip("NESW", "SWNE"))


class Filling(NamedTuple):
    row: tuple[int, ...] | None  # the port values; None if some port is in neither of its two states
    picture: Picture


class LocalModel(ABC):
    checked: ClassVar[str]  # what the machine checks beyond the truth tables
    argued: ClassVar[str]  # the step from there to whole boards

    def __init__(self, stamper: Stamper) -> None:
        self.stamper, self.set, self.pitch = stamper, stamper.set, stamper.pitch

    @abstractmethod
    def fillings(self, tile: Tile, without: frozenset[str]) -> Iterator[Filling]:
        """Every filling of a tile under the port states that the contract lets its neighbours present."""

    @abstractmethod
    def seam_faults(self, tile: Tile) -> Iterator[str]:
        """Each way in which something other than a port's value could pass between this tile and a neighbour."""

    def invariant_faults(self, tile: Tile, filling: Filling) -> Iterator[str]:
        """Each way in which a filling fails the local condition from which the global rule follows."""
        return iter(())

    def frame_faults(self) -> Iterator[str]:
        return iter(())

    def facing(self, tile: Tile, side: str) -> list[Tile]:
        """The tiles that may stand on one side of a tile."""
        return [other for other in self.set.tiles.values() if (OPPOSITE[side] in other.ports) == (side in tile.ports)]


def line(picture: Picture, side: str, depth: int = 0) -> str:
    """The row or column so deep inside a side, in reading order."""
    index = depth if side in "NW" else -1 - depth
    return picture[index] if side in "NS" else "".join(row[index] for row in picture)


def drawn(height: int, width: int, char: Callable[[Cell], str]) -> Picture:
    return tuple("".join(char((r, c)) for c in range(width)) for r in range(height))


def shading(height: int, width: int, shaded: Collection[Cell]) -> Picture:
    return drawn(height, width, lambda cell: ".#"[cell in shaded])


def cells_with(picture: Picture, chars: str) -> set[Cell]:
    return {(r, c) for r, row in enumerate(picture) for c, char in enumerate(row) if char in chars}


def parts(cells: Iterable[Cell]) -> list[set[Cell]]:
    left, found = set(cells), []
    while left:
        part = [left.pop()]
        for cell in part:
            beside = left.intersection(around(cell))
            left -= beside
            part += beside
        found.append(set(part))
    return found
