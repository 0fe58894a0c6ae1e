"""Lists the fillings of a board that is cut out of a larger one, of which nothing else is known.

On an *open* side the larger board goes on, and on a *closed* side it ends. The reasoning is that of `open_window`.
"""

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

_LARGEST_CONSTANT = 100  # a larger number in a rule does not raise the cap any further
_BEYOND_CLOSED = 2  # cells that are known to be off the board


class _CutoutPadding:
    """Sets a cut-out in a larger array: cells that are off the board on each closed side, and then an unknown ring.

    Attributes:
        on_board: the cut-out's own cells.
        known: all but the ring.
    """

    def __init__(self, shape: tuple[int, int], open_sides: str) -> None:
        self.widths = [[0 if side in open_sides else _BEYOND_CLOSED for side in pair] for pair in ("NS", "WE")]
        self.on_board = self.pad(np.ones(shape, bool))
        within_ring = np.pad(np.ones(shape, bool), self.widths, constant_values=True)
        self.known = np.pad(within_ring, 1)

    def pad(self, cells: Array, fill: int = 0) -> Array:
        return np.pad(cells, np.add(self.widths, 1), constant_values=fill)


def fillings(
    puzzle: Puzzle, open_sides: str, timeout: float | None = None, within: Array | None = None
) -> Iterator[Solution]:
    """List each filling that some surroundings might allow, as far as the rules can tell from the cut-out.

    Args:
        puzzle: the cut-out.
        open_sides: those of N, E, S and W beyond which the board goes on.
        timeout: in seconds, or None for no limit.
        within: a mask. Of the fillings that are the same on its cells, only one is listed.

    Yields:
        Every filling that is part of a solution of some larger board, and perhaps some that are not.

    Raises:
        InputError: if this kind of board cannot have an open side.
        UndecidedError: if the time runs out.
    """
    if puzzle.margin:
        raise InputError("a board with a plane on its vertices, or with lines on its border, cannot have an open side")
    padding = _CutoutPadding(puzzle.shape, open_sides)
    kind = puzzle.answer
    with Sat(timeout, light=True) as sat:
        circuit = Circuit(sat)
        chosen = free_answer(circuit, kind, map(padding.pad, puzzle.open_places))
        window = OpenWindow(puzzle.rulebook.statements(puzzle.without), _scene(puzzle, padding, chosen, circuit))
        told_apart = np.ones_like(padding.known) if within is None else padding.pad(within)
        projection = np.concatenate([plane.literals[..., told_apart].ravel() for plane in chosen.values()])
        for values in sat.models(projection, window.refine):
            cells = answer_cells(kind, chosen, values)
            yield Solution(puzzle, cells[padding.on_board].reshape(puzzle.shape))


def _scene(puzzle: Puzzle, padding: _CutoutPadding, chosen: dict[str, Unary], circuit: Circuit) -> Scene:
    """The padded cut-out as the rules read it: its answer, its clues and its regions."""
    unknown = ~padding.known
    # The edges to the right and below belong to a cell, but on an open side they lead into the unknown.
    leads_out = {
        "right": np.roll(unknown, -1, axis=1) & padding.on_board,
        "below": np.roll(unknown, -1, axis=0) & padding.on_board,
    }
    answer = {}
    for name, implied in puzzle.completed().items():
        loose = leads_out.get(name, np.zeros_like(unknown))
        fixed = circuit.mask(constants((padding.pad(implied) > 0) & ~loose))
        answer[name] = chosen[name] | fixed | circuit.unknown(loose)

    given = puzzle.planes
    planes = {
        name: {value: padding.pad(cells, FALSE) for value, cells in plane.items()}
        for name, plane in as_choices(given).items()
    }
    regions = None
    if "regions" in given:  # each cell of the padding is a region of its own
        unused_numbers = given["regions"].size + np.arange(unknown.size).reshape(unknown.shape)
        regions = np.where(padding.on_board, padding.pad(given["regions"]), unused_numbers)

    # A scene lists every value that a plane can have, even one that occurs only in the unknown.
    cap = _cap(puzzle)
    for layer in puzzle.layer_names:
        plane = puzzle.given[layer]
        for name in plane.sites:
            nowhere = np.full(unknown.shape, FALSE)
            planes[name] = dict.fromkeys(plane.values(cap), nowhere) | planes[name]
    caps = {name: cap for name, plane in puzzle.given.items() if isinstance(plane, Numbers)}
    return Scene(circuit, planes, answer, constants(padding.on_board), padding.known, regions=regions, caps=caps)


def _cap(puzzle: Puzzle) -> int:
    """The value of an unknown clue that stands for all larger ones too.

    Any cap is sound. It is sharp if it lies above the board's numbers, the rules' constants and the largest area.
    """
    nodes = in_order(puzzle.rulebook.statements().values())
    largest_constant = max((node.detail for node in nodes if node.operation == "constant"), default=0)
    return 1 + max(LARGEST_AREA, puzzle.largest_number, min(largest_constant, _LARGEST_CONSTANT))
