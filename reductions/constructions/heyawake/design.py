"""Lowers a formula to clauses, and wires them up. A set's name says which of the two grids it is stamped into."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from itertools import product
from typing import Annotated, Any

import msgspec

from gadgets.heyawake.compact import CompactGrid, StackedPiece, UprightWire, bands_of, negated_inputs, require_gate
from gadgets.heyawake.paper_grid import PaperGrid
from gadgets.heyawake.pieces import RoomCanvas, port_rows, shaded
from gadgets.pictures import Picture
from gadgets.tiles import Tile, TileSet
from reductions.constructions.base import BuildRequest, Built, Construction, Design
from reductions.constructions.fields import (
    NOT_EMPTY,
    Index,
    Integer,
    Literals,
    Natural,
    Positive,
    require_input,
    require_variables,
    tiles_in,
)
from reductions.constructions.heyawake.construction import CompactWireGrid, PaperWireGrid
from reductions.constructions.specimens import Specimen
from reductions.formula import lowering
from reductions.formula.network import Network
from reductions.layout.wiregrid import GateOutline, compact_wirings, paper_order
from reductions.puzzles.board.solution import Board
from reductions.tiles.proof.evidence import Proof


class _SavedCompact(msgspec.Struct, tag_field="kind", tag=CompactWireGrid.kind):
    tiles: list[str]
    wires: Annotated[list[tuple[Integer, Natural, Natural]], NOT_EMPTY]
    gates: list[tuple[str, tuple[Natural, ...], Index]]


class _SavedPaper(msgspec.Struct, tag_field="kind", tag=PaperWireGrid.kind):
    tiles: list[str]
    variables: Positive
    clauses: Annotated[tuple[Annotated[Literals, msgspec.Meta(min_length=1, max_length=4)], ...], NOT_EMPTY]
    relations: tuple[Natural, ...]


class WireGrids(Design):
    """Heyawake's own design: each variable is an upright wire, and each clause a gadget that reads some of them."""

    def build(self, request: BuildRequest) -> Iterator[Built]:
        for pieces in request.sets:
            tidy = request.source.tidy
            if pieces.name == PaperWireGrid.kind:
                yield _paper(tidy, pieces)
            else:
                yield _compact(tidy, pieces, request.without)

    def restore(self, saved: dict[str, Any], variables: int) -> Construction:
        parts = msgspec.convert(saved, _SavedCompact | _SavedPaper)
        if isinstance(parts, _SavedCompact):
            wires = tuple(map(UprightWire._make, parts.wires))
            require_variables((wire.literal for wire in wires), variables, "a wire")
            gates = tuple(map(StackedPiece._make, parts.gates))
            return CompactWireGrid(CompactGrid(tiles_in(parts.tiles), wires, gates))
        require_variables([parts.variables], variables, "the grid")
        require_variables((literal for clause in parts.clauses for literal in clause), parts.variables, "a clause")
        require_input(
            len(parts.relations) == len(parts.clauses), "the clauses of the grid and their numbers differ in count"
        )
        return PaperWireGrid(PaperGrid(tiles_in(parts.tiles), parts.variables, parts.clauses), parts.relations)

    def prove(self, tiles: TileSet) -> Proof:
        from reductions.constructions.heyawake.proof import prove_wire_grid

        return prove_wire_grid(tiles)

    def specimen(self, sets: Sequence[TileSet], word: str, without: frozenset[str]) -> tuple[str, Specimen]:
        piece = sets[0][word]
        if sets[0].name == PaperWireGrid.kind and piece.name == "or4":
            return piece.label, PaperWireGrid.specimen(sets[0], [False] * 4, without)
        require_input(port_rows(piece), f"the piece {piece.name} reads no wire, so it has no rows to explain")
        return piece.label, CompactWireGrid.specimen(sets[0], piece, without)

    def specimens(self, sets: Sequence[TileSet], width: int) -> list[Specimen]:
        gates = [piece for piece in sets[0].pieces.values() if len(port_rows(piece)) == width]
        return [CompactWireGrid.specimen(sets[0], piece, frozenset()) for piece in gates]

    def piece(self, tiles: TileSet, piece: Tile, filling: Picture | None) -> Board:
        rooms = RoomCanvas(len(piece.picture), len(piece.picture[0]))
        rooms.stamp(piece, 0, 0)
        return Board(self.kind(without=(), **rooms.layers()), shaded(filling) if filling else None)


def _clauses_only(tidy: Network, width: int) -> Network:
    """Lower a network to clauses of at most `width` literals."""
    network = tidy.copy()
    lowering.split_wide(network, 3, kinds=("xor", "one"))
    lowering.split_wide(network, width)
    lowering.compose(network, lambda kind, size: False)
    return network


def _paper(tidy: Network, pieces: TileSet) -> Built:
    network = _clauses_only(tidy, 4)
    lowering.ensure_clause(network)
    numbers, clauses = zip(*paper_order(network))
    return network, PaperWireGrid(PaperGrid(pieces, network.variables, clauses), numbers)


def _compact(tidy: Network, pieces: TileSet, without: frozenset[str]) -> Built:
    """Wire a network up in the compact grid. Of the wirings that the layout offers, the smallest is taken."""

    def outline(name: str) -> GateOutline:
        gate = require_gate(pieces, name)
        return GateOutline(name, negated_inputs(gate), bands_of(gate))

    network = _clauses_only(tidy, 3)
    if not network.variables:
        lowering.ensure_clause(network)
    # A cut lets a path of black cells turn back, which may close a cycle: sound only if cycles are allowed.
    may_cut = "connected" in without
    clauses = [outline(name) for name, piece in pieces.pieces.items() if _is_clause(piece)]
    grids = [
        CompactGrid(pieces, tuple(map(UprightWire._make, wires)), tuple(map(StackedPiece._make, gates)))
        for wires, gates in compact_wirings(network, clauses, outline("differ"), may_cut)
    ]
    require_input(grids, f"the set {pieces.name} lacks a piece for a clause of three literals")
    return network, CompactWireGrid(min(grids, key=lambda grid: math.prod(grid.shape)))


def _is_clause(piece: Tile) -> bool:
    """Whether a piece allows every truth row but the one of all 0."""
    inputs = len(port_rows(piece))
    return inputs > 0 and set(piece.rows) == set(filter(any, product((0, 1), repeat=inputs)))
