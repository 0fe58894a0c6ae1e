"""Lays a formula out on each tile set that has a chance, and restores a saved plan."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any, Literal

import msgspec
import numpy as np

from gadgets.tiles import TileSet
from reductions.constructions.base import BuildRequest, Built, Design
from reductions.constructions.fields import Grid, require, tiles_in
from reductions.constructions.specimens import Specimen, specimen_of
from reductions.constructions.tiled.construction import Tiled
from reductions.constructions.tiled.migration import FacesStamper
from reductions.formula import lowering
from reductions.formula.drawn import DrawnFormula
from reductions.layout.as_drawn import as_drawn
from reductions.layout.engine import lay_out
from reductions.layout.estimates import crossings_may_pay, hoped_squares, least_squares, may_fit
from reductions.layout.forecast import NoRoomError
from reductions.layout.offers import Offers
from reductions.layout.plan import Layout, Plan
from reductions.layout.source import Source
from reductions.puzzles.catalogue import find_puzzle
from reductions.support.errors import InputError, TooLargeError, too_many_cells
from reductions.support.grid import integer_grid
from reductions.support.limits import DEFAULT_MAX_CELLS
from reductions.tiles.proof.evidence import Proof
from reductions.tiles.stamper import Stamper

_SMALL = 100  # relations; so few are laid out even when over the limit, so that the refusal gives the exact size


class _Saved(msgspec.Struct):
    kind: Literal["tiles"]
    tiles: list[str]
    squares: Grid
    east: Grid
    south: Grid
    part: Grid


class SquareTiles(Design):
    def stamper(self, tiles: TileSet) -> Stamper:
        return (FacesStamper if FacesStamper.stamps(tiles) else Stamper)(self.kind, tiles)

    def prove(self, tiles: TileSet) -> Proof:
        from reductions.tiles.proof.window.proving import prove

        return prove(self.stamper(tiles))

    def prove_once(self, tiles: TileSet) -> Proof:
        from reductions.tiles.proof.window.proving import prove_once

        return prove_once(self.stamper(tiles))

    def build(self, order: BuildRequest) -> Iterator[Built]:
        formula = order.source.formula
        if isinstance(formula, DrawnFormula):
            return self._as_drawn(formula, order.sets)
        return self._laid_out(order, max(order.max_cells, DEFAULT_MAX_CELLS))

    def rivals(self, order: BuildRequest, cells: int) -> Iterator[Built]:
        hopeful = [it for it in order.sets if hoped_squares(order.source, Offers.of(it.tiles)) * it.pitch**2 < cells]
        with suppress(TooLargeError):
            if hopeful:
                yield from self._laid_out(order._replace(sets=hopeful), min(cells, order.max_cells))

    def _as_drawn(self, formula: DrawnFormula, sets: Sequence[TileSet]) -> Iterator[Built]:
        """With the set that the drawing names, or else with the smallest that has its tiles."""
        refusals = []
        for tiles in sorted(sets, key=lambda tiles: (tiles.name != formula.drawing.tiles, tiles.pitch)):
            try:
                network, plan = as_drawn(formula, Offers.of(tiles.tiles), tiles.name)
            except InputError as error:
                refusals.append(error)
                continue
            yield network, Tiled(self.stamper(tiles), plan, plan.codes(network.relations))
            return
        raise max(refusals, key=lambda error: (error.line, error.column))  # that of the set which got furthest

    def _laid_out(self, order: BuildRequest, room: int) -> Iterator[Built]:
        """The likeliest set goes first. Its plan shows which others have a chance, and its size cuts them short."""
        source = order.source
        offers = {tiles: Offers.of(tiles.tiles) for tiles in order.sets}
        if len(source.tidy.relations) > _SMALL:
            _require_room(order, offers)
        likely, unlikely = _by_promise(source, offers)
        refusals = []
        best: Layout | None = None
        for tiles in (*likely, *unlikely):
            most_squares = room // tiles.pitch**2
            if tiles in unlikely and not crossings_may_pay(source, offers[tiles], most_squares):
                continue
            if tiles in likely and best and not may_fit(source, offers[tiles], most_squares, best):
                continue
            try:
                layout = lay_out(source, offers[tiles], order.effort, most_squares)
            except NoRoomError as error:
                refusals.append(max(error.squares * tiles.pitch**2, room))
                continue
            network, plan = layout
            tiled = Tiled(self.stamper(tiles), plan, plan.codes(network.relations))
            if not best or math.prod(tiled.shape) < room:
                best, room = layout, min(room, math.prod(tiled.shape))
            yield network, tiled
        if not best:
            raise too_many_cells(f"more than {min(refusals):,} cells", order.max_cells)

    def restore(self, saved: dict[str, Any], variables: int) -> Tiled:
        parts = msgspec.convert(saved, _Saved)
        tiles = tiles_in(parts.tiles)
        require(find_puzzle(tiles.puzzle) is self.kind, f"its tiles are for {tiles.puzzle}")
        require(all(tile.fillings for tile in (*tiles.listed, *tiles.pieces.values())), "a tile lacks its fillings")
        grids = parts.squares, parts.east, parts.south, parts.part
        squares, east, south, part = (integer_grid(rows, "squares").astype(np.int32) for rows in grids)
        require(squares.shape == east.shape == south.shape == part.shape, "the grids of the plan differ in size")
        require(squares.min() >= 0 and squares.max() < len(tiles.listed), "a square has a tile that does not exist")
        require(np.abs([east, south]).max() <= variables, "the plan has a variable that does not exist")
        codes = np.array([tile.code for tile in tiles.listed])[squares]
        return Tiled(self.stamper(tiles), Plan(east, south, part), codes)

    def specimen(self, sets: Sequence[TileSet], word: str, without: frozenset[str]) -> tuple[str, Specimen]:
        tile = sets[0][word]
        require(tile not in sets[0].pieces.values(), f"the piece {tile.name} has no ports, and so no rows to explain")
        return tile.label, specimen_of(self.stamper(sets[0]), tile, without)

    def specimens(self, sets: Sequence[TileSet], width: int) -> list[Specimen]:
        stamper = self.stamper(sets[0])
        return [specimen_of(stamper, it, frozenset()) for it in sets[0].tiles.values() if len(it.ports) == width]


def _by_promise(source: Source, offers: dict[TileSet, Offers]) -> tuple[list[TileSet], list[TileSet]]:
    """First the sets that have most of the relations that the formula needs.

    Apart from those come the sets with a larger pitch than another, and with no such relation that it lacks.
    """
    needs = {(kind, len(literals)) for kind, literals, _ in source.narrow.relations.values()}
    if any(lowering.gate_steps(source.narrow)):
        needs.add(("gate", 3))
    if source.rotation is None:
        needs |= {("cross", 4), ("xor", 3), ("one", 3)}
    native = {tiles: {need for need in needs if offered.has(*need)} for tiles, offered in offers.items()}
    unlikely = [it for it in offers if any(other.pitch < it.pitch and native[other] >= native[it] for other in offers)]
    likely = [tiles for tiles in offers if tiles not in unlikely]
    return sorted(
        likely, key=lambda tiles: (not (offers[tiles].crossing and ("cross", 4) in needs), -len(native[tiles]))
    ), unlikely


def _require_room(order: BuildRequest, offers: dict[TileSet, Offers]) -> None:
    """Refuse at once what no set can fit. The cheaper estimate goes first."""
    relations = len(order.source.tidy.relations) // 3  # a gate is three clauses
    least = relations * min(tiles.pitch for tiles in offers) ** 2
    if least <= order.max_cells:
        least = min(least_squares(order.source, offered) * tiles.pitch**2 for tiles, offered in offers.items())
    if least > order.max_cells:
        raise too_many_cells(f"more than {least:,} cells", order.max_cells)
