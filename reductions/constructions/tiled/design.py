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
from reductions.constructions.fields import Grid, require_input, tiles_in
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
    """What `Tiled.to_json` writes. `squares` has each square's index among the tiles, and the rest is the plan."""

    kind: Literal["tiles"]
    tiles: list[str]
    squares: Grid
    east: Grid
    south: Grid
    part: Grid


class SquareTiles(Design):
    """The design that lays a formula out as a plan, and stamps that with a set of square tiles."""

    def stamper(self, tiles: TileSet) -> Stamper:
        if FacesStamper.stamps(tiles):
            return FacesStamper(self.kind, tiles)
        return Stamper(self.kind, tiles)

    def prove(self, tiles: TileSet) -> Proof:
        from reductions.tiles.proof.window.proving import prove

        return prove(self.stamper(tiles))

    def prove_once(self, tiles: TileSet) -> Proof:
        from reductions.tiles.proof.window.proving import prove_once

        return prove_once(self.stamper(tiles))

    def build(self, request: BuildRequest) -> Iterator[Built]:
        formula = request.source.formula
        if isinstance(formula, DrawnFormula):
            return self._as_drawn(formula, request.sets)
        return self._laid_out(request, max(request.max_cells, DEFAULT_MAX_CELLS))

    def rivals(self, request: BuildRequest, cells: int) -> Iterator[Built]:
        def hoped_cells(tiles: TileSet) -> float:
            return hoped_squares(request.source, Offers.of(tiles.tiles)) * tiles.pitch**2

        hopeful = [tiles for tiles in request.sets if hoped_cells(tiles) < cells]
        if hopeful:
            with suppress(TooLargeError):
                yield from self._laid_out(request._replace(sets=hopeful), min(cells, request.max_cells))

    def _as_drawn(self, formula: DrawnFormula, sets: Sequence[TileSet]) -> Iterator[Built]:
        """Stamp a user's own plan, with the set that it names, or else with the smallest that has its tiles."""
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

    def _laid_out(self, request: BuildRequest, room: int) -> Iterator[Built]:
        """Lay the formula out on each set that has a chance to stay within `room` cells.

        The likeliest set goes first. Its plan shows which others have a chance, and its size cuts them short.
        """
        source = request.source
        offers = {tiles: Offers.of(tiles.tiles) for tiles in request.sets}
        if len(source.tidy.relations) > _SMALL:
            _require_room(request, offers)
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
                layout = lay_out(source, offers[tiles], request.effort, most_squares)
            except NoRoomError as error:
                refusals.append(max(error.squares * tiles.pitch**2, room))
                continue
            network, plan = layout
            tiled = Tiled(self.stamper(tiles), plan, plan.codes(network.relations))
            cells = math.prod(tiled.shape)
            if not best or cells < room:
                best = layout
                room = min(room, cells)
            yield network, tiled
        if not best:
            raise too_many_cells(f"more than {min(refusals):,} cells", request.max_cells)

    def restore(self, saved: dict[str, Any], variables: int) -> Tiled:
        parts = msgspec.convert(saved, _Saved)
        tiles = tiles_in(parts.tiles)
        require_input(find_puzzle(tiles.puzzle) is self.kind, f"its tiles are for {tiles.puzzle}")
        require_input(
            all(tile.fillings for tile in (*tiles.listed, *tiles.pieces.values())), "a tile lacks its fillings"
        )
        grids = parts.squares, parts.east, parts.south, parts.part
        squares, east, south, part = (integer_grid(rows, "squares").astype(np.int32) for rows in grids)
        require_input(squares.shape == east.shape == south.shape == part.shape, "the grids of the plan differ in size")
        require_input(
            squares.min() >= 0 and squares.max() < len(tiles.listed), "a square has a tile that does not exist"
        )
        require_input(np.abs([east, south]).max() <= variables, "the plan has a variable that does not exist")
        codes = np.array([tile.code for tile in tiles.listed])[squares]
        return Tiled(self.stamper(tiles), Plan(east, south, part), codes)

    def specimen(self, sets: Sequence[TileSet], word: str, without: frozenset[str]) -> tuple[str, Specimen]:
        tile = sets[0][word]
        require_input(
            tile not in sets[0].pieces.values(), f"the piece {tile.name} has no ports, and so no rows to explain"
        )
        return tile.label, specimen_of(self.stamper(sets[0]), tile, without)

    def specimens(self, sets: Sequence[TileSet], width: int) -> list[Specimen]:
        stamper = self.stamper(sets[0])
        return [specimen_of(stamper, tile, frozenset()) for tile in sets[0].tiles.values() if len(tile.ports) == width]


def _by_promise(source: Source, offers: dict[TileSet, Offers]) -> tuple[list[TileSet], list[TileSet]]:
    """Sort the sets into the likely ones, with the best first, and the unlikely ones.

    A set is unlikely if another has a smaller pitch, and tiles for all the needed relations that it has tiles for.
    """
    needs = {(kind, len(literals)) for kind, literals, _ in source.narrow.relations.values()}
    if any(lowering.gate_steps(source.narrow)):
        needs.add(("gate", 3))
    if source.rotation is None:
        needs |= {("cross", 4), ("xor", 3), ("one", 3)}
    native = {tiles: {need for need in needs if offered.has(*need)} for tiles, offered in offers.items()}

    def is_outdone(tiles: TileSet) -> bool:
        return any(other.pitch < tiles.pitch and native[other] >= native[tiles] for other in offers)

    def rank(tiles: TileSet) -> tuple[bool, int]:
        """A crossing that is needed counts first, and then the number of needed relations."""
        has_needed_crossing = offers[tiles].crossing and ("cross", 4) in needs
        return not has_needed_crossing, -len(native[tiles])

    unlikely = [tiles for tiles in offers if is_outdone(tiles)]
    likely = [tiles for tiles in offers if tiles not in unlikely]
    return sorted(likely, key=rank), unlikely


def _require_room(request: BuildRequest, offers: dict[TileSet, Offers]) -> None:
    """Refuse at once what no set can fit. The cheaper estimate goes first."""
    relations = len(request.source.tidy.relations) // 3  # a gate is three clauses
    least = relations * min(tiles.pitch for tiles in offers) ** 2
    if least <= request.max_cells:
        least = min(least_squares(request.source, offered) * tiles.pitch**2 for tiles, offered in offers.items())
    if least > request.max_cells:
        raise too_many_cells(f"more than {least:,} cells", request.max_cells)
