"""What must be connected on a whole board, said square by square. Each function gives the literal that it fails.

All squares hold stored fillings. docs/how-it-works.md has the induction that leads from here to the whole board.
"""

from __future__ import annotations

from itertools import product

import numpy as np

from reductions.puzzles.solve.connectivity import state_part
from reductions.rules.expressions import LEFT
from reductions.support.grid import Array, shifted
from reductions.support.sat import FALSE, TRUE
from reductions.tiles.proof.window.square_options import AFTER, BEFORE, INSIDE, Option
from reductions.tiles.proof.window.view import Window


def apart(window: Window, mask: Array, by_columns: bool = False) -> int:
    """A cell of the centre has no path to an earlier square, in reading order or in the order by columns.

    The first square that has such cells need only have them all joined.
    """
    sat, circuit = window.sat, window.circuit
    parted = sat.fresh()
    part = state_part(circuit, mask, window.known)
    sat.clause([-parted, *part[window.centre].ravel()])
    turned = part.T if by_columns else part
    rows, columns = window.centre
    sat.add(-parted, -turned[: rows.start])
    sat.add(-parted, -turned[rows, : columns.start])
    left_out = circuit.all_of(np.stack([mask[window.centre], -part[window.centre]]))
    sat.clause([-parted, *(-literal for literal in _first_square(window, mask, by_columns)), *left_out.ravel()])
    return parted


def _first_square(window: Window, mask: Array, by_columns: bool) -> list[int]:
    """Literals that all hold on just one square of every board: the first place that can have cells of a mask."""
    occupied = window.circuit.some(mask[window.centre])
    for pair in product(range(BEFORE, AFTER + 1), repeat=2):
        place = pair[::-1] if by_columns else pair
        here = [window.places[axis][0][place[axis]] for axis in (0, 1)]
        just_begun = [window.places[axis][-1][place[axis] - 1] for axis in (0, 1)]
        if window.sat.solve([window.all_filled, occupied, *here]):
            return here + just_begun
    return [FALSE]


def may_be_no_loop(window: Window) -> int:
    """Closed lines that never touch are one loop if they have an inside, and that and the outside are connected."""
    if not _always_encloses(window.options):
        return TRUE
    faults = [_wrongly_enclosed(window), apart(window, window.enclosed, by_columns=True), _hole(window)]
    return window.circuit.some(np.array(faults))


def _always_encloses(options: list[Option]) -> bool:
    frame = [option for option in options if not option.tile and option.next_place != INSIDE]
    fillings = [cells for option in options if option.tile for cells in option.enclosed]
    return any(option.enclosed[0].any() for option in frame) or all(cells.any() for cells in fillings)


def _wrongly_enclosed(window: Window) -> int:
    """The guess at the inside must change, from left to right, at each line and nowhere else."""
    circuit = window.circuit
    changes = circuit.mask(window.enclosed).differs(circuit.mask(shifted(window.enclosed, LEFT, FALSE)))
    wrong = changes.differs(window.answer["left"]) & circuit.mask(window.on_board)
    return circuit.some(wrong.surely[window.centre])


def _hole(window: Window) -> int:
    """An outside cell of the centre has no path off the board, and none to a square further east."""
    sat = window.sat
    hole = sat.fresh()
    part = state_part(window.circuit, np.where(window.known, -window.enclosed, FALSE), window.known)
    sat.clause([-hole, *part[window.centre].ravel()])
    sat.add(-hole, -part, window.on_board)
    sat.add(-hole, -part[:, window.centre[1].stop :])
    return hole
