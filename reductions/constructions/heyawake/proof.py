"""Proves the two Heyawake sets, whose pieces stand in a grid of wires and not side by side.

The compact grid's gadgets stand in one stack. Each is solved under all that can lie above it (`_prove_stack`), and the
wires are tested on small boards (`_compact_boards`). The paper's grid is only tested on whole boards (`_paper_boards`).
What is left to argument is said in the `Proof`.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice, product

import numpy as np

from gadgets.heyawake.compact import GATE_WIDTH, CompactGrid, StackedPiece, UprightWire, negated_inputs
from gadgets.heyawake.paper_grid import PaperGrid
from gadgets.heyawake.pieces import BLACK, port_rows, state_below
from gadgets.pictures import picture_of
from gadgets.relations import TruthRow
from gadgets.tiles import Tile, TileSet
from reductions.constructions.heyawake.black_chains import Chains, chains_below
from reductions.puzzles.heyawake import Heyawake
from reductions.puzzles.solve.default import best_search, solutions
from reductions.support import progress
from reductions.support.errors import rules_text
from reductions.support.sat import Sat
from reductions.tiles.proof.evidence import Fault, FaultError, Filling, FillingTable, Proof

_MOST_SOLUTIONS = 5000  # of a board with two pieces; a faulty one may have millions
_COMPACT_CHECKED = (
    "each gadget under every state that the one above can leave; no filling closes a cycle of black cells; "
    "the wires, on small whole boards"
)
_COMPACT_ARGUED = (
    "Rule 4 makes each wire one of two chequerboards, and a soldering point passes its value to a gadget as a "
    "count. Gadgets consult nothing below them, so uniqueness follows from the top down. The wires' black cells "
    "form paths that meet the gadgets at most once, so the white cells stay connected."
)
_PAPER_CHECKED = "the clause with every input, plain and negated, and an unsatisfiable pair, as whole boards"
_PAPER_ARGUED = (
    "The pieces are not proved one by one. That they combine at any size is the paper's argument, with the unused "
    "wires and the crossing rooms pinned, and no two soldering points on neighbouring crossings."
)


def prove_wire_grid(pieces: TileSet) -> Proof:
    """Check a set of pieces from Heyawake's rules. Its name says which grid it is for, and so which proof it gets."""
    if pieces.name == "paper":
        proof = Proof(pieces, _PAPER_CHECKED, _PAPER_ARGUED)
        proof.faults += _paper_boards(proof)
        return proof
    proof = Proof(pieces, _COMPACT_CHECKED, _COMPACT_ARGUED)
    try:
        _prove_stack(proof)
    except FaultError as error:
        proof.faults += error.args
    if not proof.faults:
        proof.faults += _compact_boards(pieces)
    return proof


def _prove_stack(proof: Proof) -> None:
    """Check each gadget under each state that can lie above it, until no new state turns up.

    A state says how each column of a filling ends, and which of its last black cells are chained together.
    """
    pieces = proof.tiles.pieces
    below_top = [piece for name, piece in pieces.items() if name not in ("top", "cut")]
    states: list[tuple[str, Chains, Tile | None]] = [("", (), None)]  # each with a piece that leaves it
    tables: dict[tuple[str, str], FillingTable] = {}
    judged: set[tuple[str, str]] = set()
    for ends, chains, upper in states:  # a breadth-first search: the list grows as it is read
        next_pieces = below_top if upper else [pieces["top"]]
        for piece in next_pieces:
            case = piece.name, ends
            if case not in tables:
                tables = _tables_under(proof.tiles, upper, piece) | tables
            table = tables[case]
            if case not in judged:
                judged.add(case)
                proof.tables.append(table)
                proof.faults += list(table.faults()) or _unstored(table)
            for row, picture in table.fillings:
                below = chains_below(picture, chains, piece.name == "top", piece.name == "bottom")
                if below is None:
                    proof.faults.append(Fault("a filling closes a cycle of black cells", piece, picture, row))
                elif piece.name != "bottom" and picture in piece.fillings:
                    state = state_below(piece, picture), below
                    if all(state != known[:2] for known in states):
                        states.append((*state, piece))


def _tables_under(pieces: TileSet, upper: Tile | None, piece: Tile) -> dict[tuple[str, str], FillingTable]:
    """A piece's fillings under each state that another piece leaves, by the piece's name and that state."""
    states = [state_below(upper, filling) for filling in upper.fillings] if upper else [""]
    found = set(_fillings_in_stack(pieces, upper, piece))
    return {
        (piece.name, state): FillingTable.of(
            piece, f"under {state or 'the edge'}", sorted(filling for above, filling in found if above == state)
        )
        for state in states
    }


def _fillings_in_stack(pieces: TileSet, upper: Tile | None, piece: Tile) -> Iterator[tuple[str, Filling]]:
    """Each filling that the rules allow a piece below another, with the state that the other leaves.

    The solver lists the solutions of a board on which each of the two has wires of its own. That board is cut off
    below the piece, so that nothing further down can help to settle it.
    """
    gates: list[StackedPiece] = []
    wire_count = 0
    for gate in upper, piece:
        if gate and port_rows(gate):
            inputs = range(wire_count, wire_count + len(port_rows(gate)))
            gates.append(StackedPiece(gate.name, tuple(inputs)))
            wire_count = inputs.stop
    wires = tuple(UprightWire(column + 1, column) for column in range(max(wire_count, 1)))
    grid = CompactGrid(pieces, wires, tuple(gates))
    gates_above = 1 if upper and port_rows(upper) else 0
    top = grid.tops[gates_above] if upper else 0
    bottom = top + len(piece.picture)
    board = Heyawake(without=["connected"], **{name: layer[:bottom] for name, layer in grid.board().items()})

    with Sat(light=True) as sat:
        found = list(islice(best_search(board, sat), _MOST_SOLUTIONS))
    if len(found) == _MOST_SOLUTIONS:
        raise FaultError(Fault("it has far more fillings than rows", piece))
    for cells in found:
        values = grid.read(cells)
        # The cut frees the ends of the wires. That whole wires have only two patterns is checked on whole boards.
        if not np.array_equal(cells[:, :-GATE_WIDTH], grid.solution(values)[:bottom, :-GATE_WIDTH]):
            continue
        stack = picture_of(np.where(cells[:, -GATE_WIDTH:], BLACK, "."))
        above = state_below(upper, stack[top - len(upper.picture) : top]) if upper else ""
        own_values = values[wire_count - len(port_rows(piece)) : wire_count]
        row = tuple(value ^ negated for value, negated in zip(own_values, negated_inputs(piece)))
        yield above, Filling(row, stack[top:])


def _unstored(table: FillingTable) -> Iterator[Fault]:
    """A fault for each filling of a table that is not the one stored for its truth row."""
    piece = table.tile
    stored = dict(zip(piece.rows, piece.fillings))
    for row, picture in table.fillings:
        if picture != stored.get(row or ()):
            yield Fault(f"a filling is not the stored one ({table.setting})", piece, picture, row)


def _compact_boards(pieces: TileSet) -> Iterator[Fault]:
    """Test on whole boards what no gadget's table covers: the field of wires."""
    wires = tuple(UprightWire(column + 1, column) for column in range(4))
    clause = StackedPiece("or3", (0, 1, 2))

    # Crossings and soldering points.
    gates = clause, StackedPiece("differ", (3, 1))
    rows = [row for row in product((0, 1), repeat=4) if any(row[:3]) and row[1] != row[3]]
    for without in pieces.variants:
        yield from _board_faults(CompactGrid(pieces, wires, gates), without, rows)

    # Each piece that negates an input.
    for piece in pieces.pieces.values():
        negated = negated_inputs(piece)
        if any(negated):
            grid = CompactGrid(pieces, wires[: len(negated)], (StackedPiece(piece.name, tuple(range(len(negated)))),))
            rows = sorted(tuple(value ^ flip for value, flip in zip(row, negated)) for row in piece.rows)
            for without in pieces.variants:
                yield from _board_faults(grid, without, rows)

    # A cut, below which a fourth wire takes over the second one's column.
    unconnected = frozenset({"connected"})
    if unconnected in pieces.variants:
        below_cut = UprightWire(literal=4, column=1, start=4)
        grid = CompactGrid(pieces, (*wires[:3], below_cut), (clause, StackedPiece("differ", (0, 3))))
        rows = [row for row in product((0, 1), repeat=4) if any(row[:3]) and row[0] != row[3]]
        yield from _board_faults(grid, unconnected, rows)


def _paper_boards(proof: Proof) -> Iterator[Fault]:
    """Test the paper's grid on three formulas. Each that passes adds a table to the proof."""
    plain = ((1, 2, 3, 4),)
    negated = ((-1, -2, -3, -4),)
    unsatisfiable = ((1,), (-1,))
    for count, clauses in (4, plain), (4, negated), (1, unsatisfiable):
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


def _board_faults(grid: CompactGrid | PaperGrid, without: frozenset[str], rows: list[TruthRow]) -> Iterator[Fault]:
    """A fault unless a board's solutions are just the grid's stored ones for these truth rows, which are sorted."""
    progress.report(f"proving {grid.pieces.name}: a whole board")
    found = list(islice(solutions(Heyawake(without=without, **grid.board())), len(rows) + 1))
    read = [tuple(grid.read(solution.cells)) for solution in found]
    is_stored = (np.array_equal(solution.cells, grid.solution(row)) for solution, row in zip(found, read))
    if sorted(read) != rows or not all(is_stored):
        board = f"a test board of {grid.shape[0]} by {grid.shape[1]}"
        yield Fault(f"the solutions of {board} are not its {len(rows)} stored ones {rules_text(without)}")
