"""What a proof of a tile set consists of."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice, product
from typing import NamedTuple

from gadgets.tiles import Picture, Tile, TileSet
from reductions.errors import plural
from reductions.proof.local.base import Filling

MOST_FILLINGS = 200  # a faulty tile may have millions
Row = tuple[int, ...]


class Fault(NamedTuple):
    """Why a set is refused. `filling` is the stray one, or the stored one that the rules do not allow."""

    cause: str
    tile: Tile | None = None
    filling: Picture | None = None
    row: Row | None = None

    def __str__(self) -> str:
        return f"tile {self.tile.label}: {self.cause}" if self.tile else self.cause


class Table(NamedTuple):
    """A tile's fillings in one setting, such as a variant of the rules."""

    tile: Tile
    setting: str
    fillings: list[Filling]

    @classmethod
    def of(cls, tile: Tile, setting: str, fillings: Iterable[Filling]) -> Table:
        return cls(tile, setting, list(islice(fillings, MOST_FILLINGS)))

    @property
    def counts(self) -> dict[Row, int]:
        found = Counter(filling.row for filling in self.fillings)
        return {row: found[row] for row in product((0, 1), repeat=len(self.tile.rows[0]))}

    def faults(self) -> Iterator[Fault]:
        """Each port state that has other than one filling if it is a row, and none if it is not."""
        tile, stored = self.tile, dict(zip(self.tile.rows, self.tile.fillings))
        if stray := next((filling for filling in self.fillings if filling.row is None), None):
            yield Fault(f"a filling leaves a port in neither of its two states ({self.setting})", tile, stray.picture)
        cut_short = len(self.fillings) == MOST_FILLINGS
        for row, count in self.counts.items():
            wanted = int(row in tile.rows)
            if count > wanted or (count < wanted and not cut_short):
                pictures = [f.picture for f in self.fillings if f.row == row and f.picture != stored.get(row)]
                state = f"port state {''.join(map(str, row))}" if row else "it"
                cause = f"{state} has {'at least ' * cut_short}{plural(count, 'filling')} and should have {wanted}"
                yield Fault(f"{cause} ({self.setting})", tile, pictures[-1] if pictures else stored.get(row), row)


@dataclass
class Proof:
    """True if no fault was found. `tiles` is the set with any missing fillings put in."""

    tiles: TileSet
    checked: str
    argued: str
    tables: list[Table] = field(default_factory=list)
    faults: list[Fault] = field(default_factory=list)

    def __bool__(self) -> bool:
        return not self.faults


def rules_text(without: frozenset[str]) -> str:
    return f"without {' and '.join(sorted(without))}" if without else "with all rules"
