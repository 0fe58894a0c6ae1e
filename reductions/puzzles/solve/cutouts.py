"""Fillings of a board that is cut out of a larger one, of which nothing else is known."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from reductions.puzzles.board.planes import Numbers
from reductions.puzzles.board.puzzle import Puzzle
from reductions.puzzles.board.solution import Solution
from reductions.puzzles.solve.default import answer_cells, free_answer
from reductions.puzzles.solve.open_window import OpenWindow
from reductions.rules.expressions import in_order
from reductions.rules.gates import Circuit, Unary, constants
from reductions.rules.literals import Scene, as_choices
from reductions.rules.shapes import LARGEST_AREA
from reductions.support.errors import InputError
from reductions.support.grid import Array
from reductions.support.sat import FALSE, Sat

_LARGEST_CONSTANT = 100
_BEYOND_CLOSED = 2  # cells that are known to be off the board


class _Frame:
    """The board with a ring of unknown cells. On a closed side, cells that are off the board come first."""

    def __init__(self, shape: tuple[int, int], open_sides: str) -> None:
        self.widths = [[0 if side in open_sides else _BEYOND_CLOSED for side in pair] for pair in ("NS", "WE")]
        self.on_board = self.around(np.ones(shape, bool))
        self.known = np.pad(np.pad(np.ones(shape, bool), self.widths, constant_values=True), 1)

    def around(self, cells: Array, fill: int = 0) -> Array:
        return np.pad(cells, np.add(self.widths, 1), constant_values=fill)


def fillings(
    puzzle: Puzzle, open_sides: str, timeout: float | None = None, within: Array | None = None
) -> Iterator[Solution]:
    """Each filling that some surroundings might allow, as far as the rules can tell from the cut-out.

    With a mask `within`, only one of the fillings that are the same on its cells.
    """
    if puzzle.margin:
        raise InputError("a board with a plane on its vertices, or with lines on its border, cannot have an open side")
    frame = _Frame(puzzle.shape, open_sides)
    kind = puzzle.answer
    with Sat(timeout, light=True) as sat:
        circuit = Circuit(sat)
        chosen = free_answer(circuit, kind, map(frame.around, puzzle.open_places))
        window = OpenWindow(puzzle.rulebook.statements(puzzle.without), _scene(puzzle, frame, chosen, circuit))
        told_apart = np.ones_like(frame.known) if within is None else frame.around(within)
        shown = np.concatenate([plane.literals[..., told_apart].ravel() for plane in chosen.values()])
        for values in sat.models(shown, window.refine):
            yield Solution(puzzle, answer_cells(kind, chosen, values)[frame.on_board].reshape(puzzle.shape))


def _scene(puzzle: Puzzle, frame: _Frame, chosen: dict[str, Unary], circuit: Circuit) -> Scene:
    unknown = ~frame.known
    # The edges to the right and below belong to a cell, but on an open side they lead into the unknown.
    leads_out = {"right": np.roll(unknown, -1, axis=1), "below": np.roll(unknown, -1, axis=0)}
    leads_out = {name: mask & frame.on_board for name, mask in leads_out.items()}

    answer = {}
    for name, implied in puzzle.completed().items():
        loose = leads_out.get(name, np.zeros_like(unknown))
        answer[name] = (
            chosen[name] | circuit.mask(constants((frame.around(implied) > 0) & ~loose)) | circuit.unknown(loose)
        )

    given = puzzle.planes
    planes = {
        name: {value: frame.around(cells, FALSE) for value, cells in plane.items()}
        for name, plane in as_choices(given).items()
    }
    regions = None
    if "regions" in given:
        regions = np.where(
            frame.on_board,
            frame.around(given["regions"]),
            given["regions"].size + np.arange(unknown.size).reshape(unknown.shape),
        )
    cap = _cap(puzzle)
    for plane in map(puzzle.given.__getitem__, puzzle.layer_names):
        for name in plane.sites:
            planes[name] = dict.fromkeys(plane.values(cap), np.full(unknown.shape, FALSE)) | planes[name]
    caps = {name: cap for name, plane in puzzle.given.items() if isinstance(plane, Numbers)}
    return Scene(circuit, planes, answer, constants(frame.on_board), frame.known, regions=regions, caps=caps)


def _cap(puzzle: Puzzle) -> int:
    """An unknown clue of this size stands for all larger ones. Any cap is sound; above these numbers, it is sharp."""
    nodes = in_order(puzzle.rulebook.statements().values())
    constants = [node.detail for node in nodes if node.operation == "constant"]
    return 1 + max(LARGEST_AREA, puzzle.largest_number, min(max(constants, default=0), _LARGEST_CONSTANT))
