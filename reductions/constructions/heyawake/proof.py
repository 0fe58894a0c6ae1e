"""Proves the two Heyawake sets, whose pieces stand in a grid of wires and not side by side."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice, product

import numpy as np

from gadgets.heyawake.compact import CompactGrid, StackedPiece, UprightWire, negated_inputs
from gadgets.heyawake.paper_grid import PaperGrid
from gadgets.heyawake.pieces import state_below
from gadgets.relations import Row
from gadgets.tiles import Tile, TileSet
from reductions.constructions.heyawake import gadget_model as local
from reductions.puzzles.heyawake import Heyawake
from reductions.puzzles.solve.default import solutions
from reductions.support import progress
from reductions.support.errors import rules_text
from reductions.tiles.proof.evidence import Fault, Filling, FillingTable, Proof

_PAPER_CHECKED = "the clause with every input, plain and negated, and an unsatisfiable pair, as whole boards"
_PAPER_ARGUED = (
    "The pieces are not proved one by one. That they combine at any size is the paper's argument, with the unused "
    "wires and the crossing rooms pinned, and no two soldering points on neighbouring crossings."
)


def prove_wire_grid(pieces: TileSet) -> Proof:
    """The set's name says which grid it is stamped into, so that is what picks the proof."""
    if pieces.name != "paper":
        proof = Proof(pieces, local.CHECKED, local.ARGUED)
        _prove_stack(proof)
        proof.faults += [] if proof.faults else _compact_boards(pieces)
    else:
        proof = Proof(pieces, _PAPER_CHECKED, _PAPER_ARGUED)
        proof.faults += _paper_boards(proof)
    return proof


def _prove_stack(proof: Proof) -> None:
    """Each gadget under each state that can lie above it, until no new state turns up."""
    pieces = proof.tiles.pieces
    below_top = [piece for name, piece in pieces.items() if name not in ("top", "cut")]
    states: list[tuple[str, local.Chains]] = [("", ())]
    tables: dict[tuple[str, str], FillingTable] = {}
    for above, chains in states:
        for piece in below_top if above else [pieces["top"]]:
            if (piece.name, above) not in tables:
                proof.tables.append(tables.setdefault((piece.name, above), _table(piece, above)))
                proof.faults += list(proof.tables[-1].faults()) or _unstored(proof.tables[-1])
            for row, picture in tables[piece.name, above].fillings:
                below = local.chains_below(picture, chains, piece.name == "top", piece.name == "bottom")
                if below is None:
                    proof.faults.append(Fault("a filling closes a cycle of black cells", piece, picture, row))
                elif piece.name != "bottom" and (state := (state_below(piece, picture), below)) not in states:
                    states.append(state)


def _table(piece: Tile, above: str) -> FillingTable:
    rows = product((0, 1), repeat=len(piece.rows[0]))
    found = (Filling(row, picture) for row in rows for picture in local.fillings(piece, above, row))
    return FillingTable.of(piece, f"under {above or 'the edge'}", found)


def _unstored(table: FillingTable) -> Iterator[Fault]:
    piece = table.tile
    for row, picture in table.fillings:
        if picture != dict(zip(piece.rows, piece.fillings)).get(row or ()):
            yield Fault(f"a filling is not the stored one ({table.setting})", piece, picture, row)


def _compact_boards(pieces: TileSet) -> Iterator[Fault]:
    """The field of wires, which no gadget's table covers: crossings, soldering points, and a cut."""
    wires = tuple(UprightWire(column + 1, column) for column in range(4))
    gates = StackedPiece("or3", (0, 1, 2)), StackedPiece("differ", (3, 1))
    rows = [row for row in product((0, 1), repeat=4) if any(row[:3]) and row[1] != row[3]]
    for without in pieces.variants:
        yield from _board_faults(CompactGrid(pieces, wires, gates), without, rows)
    for piece in pieces.pieces.values():
        if any(negated := negated_inputs(piece)):
            grid = CompactGrid(pieces, wires[: len(negated)], (StackedPiece(piece.name, tuple(range(len(negated)))),))
            values = sorted(tuple(value ^ flip for value, flip in zip(row, negated)) for row in piece.rows)
            for without in pieces.variants:
                yield from _board_faults(grid, without, values)
    if frozenset({"connected"}) in pieces.variants:
        grid = CompactGrid(pieces, (*wires[:3], UprightWire(4, 1, 4)), (gates[0], StackedPiece("differ", (0, 3))))
        rows = [row for row in product((0, 1), repeat=4) if any(row[:3]) and row[0] != row[3]]
        yield from _board_faults(grid, frozenset({"connected"}), rows)


def _paper_boards(proof: Proof) -> Iterator[Fault]:
    for count, clauses in (4, ((1, 2, 3, 4),)), (4, ((-1, -2, -3, -4),)), (1, ((1,), (-1,))):
        rows = [
            row
            for row in product((0, 1), repeat=count)
            if all(any(row[abs(literal) - 1] == (literal > 0) for literal in clause) for clause in clauses)
        ]
        grid = PaperGrid(proof.tiles, count, clauses)
        faults = [fault for without in proof.tiles.variants for fault in _board_faults(grid, without, rows)]
        yield from faults
        if not faults:  # so each row has one solution, and nothing else has any
            name = "".join(f"({' '.join(map(str, clause))})" for clause in clauses)
            shown = Tile(proof.tiles.puzzle, name, "", tuple(rows) or ((0,) * count,), ())
            proof.tables.append(FillingTable(shown, "as a whole board", [Filling(row, ()) for row in rows]))


def _board_faults(grid: CompactGrid | PaperGrid, without: frozenset[str], rows: list[Row]) -> Iterator[Fault]:
    progress.report(f"proving {grid.pieces.name}: a whole board")
    found = list(islice(solutions(Heyawake(without=without, **grid.board())), len(rows) + 1))
    read = [tuple(grid.read(solution.cells)) for solution in found]
    if sorted(read) != rows or not all(np.array_equal(s.cells, grid.solution(r)) for s, r in zip(found, read)):
        size = f"{grid.shape[0]} by {grid.shape[1]}"
        yield Fault(
            f"the solutions of a test board of {size} are not its {len(rows)} stored ones {rules_text(without)}"
        )
