"""A plan stamped with square tiles."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

import numpy as np

import gadgets
from gadgets.tiles import SIDES, Tile, TileSet
from reductions.constructions.base import Construction, Gadget
from reductions.constructions.specimens import Zone, specimen_of
from reductions.constructions.tiled.tile_tracing import trace_tiles
from reductions.constructions.tracing import OwnerNumbers, Trace
from reductions.formula.network import Relation
from reductions.layout.offers import Offers
from reductions.layout.plan import Plan
from reductions.puzzles.board.puzzle import Puzzle
from reductions.support.grid import Array
from reductions.tiles.stamper import Stamper

if TYPE_CHECKING:
    from reductions.constructions.replay import Replay


@dataclass(frozen=True, eq=False)
class Tiled(Construction):
    """A board of square tiles: a plan, the tile that stands on each of its squares, and the stamper of their set."""

    kind = "tiles"
    argued = "The one induction over the squares in reading order, which carries the tiles' proof to every board."
    has_bands = False
    wiring = (
        "The graph is redrawn on a grid. A variable becomes a tree of wire. A ¬ turns a value round, as does a bubble."
    )

    stamper: Stamper
    plan: Plan
    codes: Array  # the relation code of each square, which names its tile

    @property
    def tiles(self) -> TileSet:
        return self.stamper.tiles

    @property
    def shape(self) -> tuple[int, int]:
        return self.stamper.shape(*self.plan.shape)

    def layers(self) -> dict[str, Array]:
        return self.stamper.layers(self.codes)

    def fill(self, values: Sequence[int]) -> Array:
        return self.stamper.solution(self.codes, self.plan.states(np.array(values)))

    @cached_property
    def _probes(self) -> Array:
        """Where each variable is read: one of its east or south ports, as a line of literal, side, row and column."""
        literals = np.stack([self.plan.east, self.plan.south])  # in the order of SIDES
        variables, first = np.unique(np.abs(literals), return_index=True)
        first = first[variables > 0]
        sides, rows, columns = np.unravel_index(first, literals.shape)
        return np.stack([literals.flat[first], sides + SIDES.index("E"), rows, columns], axis=1)

    def read(self, cells: Array) -> dict[int, int]:
        values: dict[int, int] = {}
        codes = self.codes[self._probes[:, 2], self._probes[:, 3]]
        for code in np.unique(codes).tolist():
            literals, sides, rows, columns = self._probes[codes == code].T
            states = self.stamper.read(cells, self.tiles.tiles[code], rows, columns)
            on_port = (states >> sides) & 1
            of_variable = np.where(literals < 0, 1 - on_port, on_port)
            values.update(zip(np.abs(literals).tolist(), of_variable.tolist()))
        return values

    def gadgets(self, relations: Mapping[int, Relation]) -> Iterator[Gadget]:
        ports = self.plan.ports()
        pitch = self.tiles.pitch
        for row, column in np.argwhere(ports.any(axis=0)).tolist():
            tile = self.tiles.tiles[self.codes[row, column]]
            part = int(self.plan.part[row, column])
            served = part if part >= 0 and relations[part].kind != "free" else -1
            zone = Zone(*self.stamper.corner(row, column), pitch, pitch, relation=served)
            literals = list(filter(None, ports[:, row, column].tolist()))
            yield Gadget(zone, tile.role, literals, tile.code, partial(specimen_of, self.stamper, tile), (row, column))

    def zones(self, relations: Mapping[int, Relation]) -> Iterator[Zone]:
        for zone, _, literals, *_ in self.gadgets(relations):
            if zone.relation >= 0:
                yield zone
            else:
                for variable in sorted(set(map(abs, literals))):
                    yield zone._replace(variable=variable)

    def trace(self, numbering: OwnerNumbers) -> Trace:
        return trace_tiles(self.stamper, self.plan, self.codes, numbering)

    def audit(self, puzzle: Puzzle, network: Replay) -> Iterator[str]:
        from reductions.constructions.tiled.audit import audit

        return audit(self.stamper, self.plan, self.codes, puzzle, network)

    def stats(self) -> dict[str, Any]:
        plan = self.plan
        sizes = {"pitch": self.tiles.pitch, "squares": plan.part.size, "plan": list(plan.shape)}
        roles: Counter[str] = Counter()
        for code, count in zip(*np.unique(self.codes, return_counts=True)):
            roles[self.tiles.tiles[code].role] += int(count)
        return {"tiles": self.tiles.name, **sizes, "roles": dict(sorted(roles.items())), "crossings": plan.crossings}

    def unused_tiles(self) -> list[Tile]:
        """Those of a user's own tiles that stand nowhere, unless every set needs them."""

        def codes_of(tile: Tile) -> set[int]:
            """The codes of a listed tile, and of its images under the set's symmetries."""
            return set(replace(self.tiles, listed=(tile,)).tiles)

        def is_optional(tile: Tile) -> bool:
            others = Offers.of(self.tiles.tiles.keys() - codes_of(tile))
            return tile.role not in ("blank", "constant") and not others.lacking()

        sets = map(gadgets.load, gadgets.SETS.get(self.tiles.puzzle, ()))
        shipped = {(tile.code, tile.picture) for tiles in sets for tile in tiles.tiles.values()}
        own = [tile for tile in self.tiles.listed if (tile.code, tile.picture) not in shipped and is_optional(tile)]
        placed = set(np.unique(self.codes).tolist())
        return [tile for tile in own if placed.isdisjoint(codes_of(tile))]

    def to_json(self) -> dict[str, Any]:
        used = self.tiles.only(np.unique(self.codes).tolist())
        squares = np.searchsorted([tile.code for tile in used.listed], self.codes)
        plan = {"east": self.plan.east, "south": self.plan.south, "part": self.plan.part}
        return {"tiles": gadgets.dump(used).splitlines(), "squares": squares, **plan}
