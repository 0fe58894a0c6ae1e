"""The query `apart`: what must be connected on a whole board, said square by square.

All squares hold stored fillings. docs/how-it-works.md has the induction that leads from here to the whole board.

Each condition is stated as a literal that can be true if it fails. No path is spelt out. That a cell has no path to
some target is shown by a *part*: some cells of the mask that hold all their neighbours in it, with that cell among
them and no target.
"""

from __future__ import annotations

from itertools import product

import numpy as np

from reductions.puzzles.solve.connectivity import choose_components
from reductions.rules.expressions import LEFT
from reductions.support.grid import Array, shifted
from reductions.support.sat import FALSE, TRUE
from reductions.tiles.proof.window.square_options import AFTER, BEFORE, INSIDE, Option
from reductions.tiles.proof.window.view import Window


def apart(window: Window, mask: Array, by_columns: bool = False) -> int:
    """The literal that a cell of the centre has no path through a mask to an earlier square.

    The order is reading order, or else down the columns. The first square that has cells of the mask has no earlier
    one to reach, and need only have them all joined.
    """
    sat, circuit = window.sat, window.circuit
    is_apart = sat.fresh()
    part = choose_components(circuit, mask, window.known)

    # The part has a cell of the centre.
    sat.clause([-is_apart, *part[window.centre].ravel()])

    # It has no cell of an earlier square: none above the centre, and none to its left.
    in_order = part.T if by_columns else part
    rows, columns = window.centre
    sat.add(-is_apart, -in_order[: rows.start])
    sat.add(-is_apart, -in_order[rows, : columns.start])

    # On the first square, that is a fault only if the part leaves out one of the centre's cells of the mask.
    left_out = circuit.all_of(np.stack([mask[window.centre], -part[window.centre]]))
    is_not_first = [-literal for literal in _first_square(window, mask, by_columns)]
    sat.clause([-is_apart, *is_not_first, *left_out.ravel()])
    return is_apart


def _first_square(window: Window, mask: Array, by_columns: bool) -> list[int]:
    """Literals that all hold on just one square of every board: the first place that can have cells of a mask."""
    occupied = window.circuit.some(mask[window.centre])
    for pair in product(range(BEFORE, AFTER + 1), repeat=2):
        place = pair[::-1] if by_columns else pair
        here = [window.places[axis][0][place[axis]] for axis in (0, 1)]
        # Many squares may share a place. The first of them follows the place before, along both axes.
        just_begun = [window.places[axis][-1][place[axis] - 1] for axis in (0, 1)]
        if window.sat.solve([window.all_filled, occupied, *here]):
            return here + just_begun
    return [FALSE]


def may_be_no_loop(window: Window) -> int:
    """The literal that the lines are not shown to be one loop.

    Closed lines that never touch are one loop if they have an inside, and both that and the outside are connected.
    """
    if not _always_encloses(window.options):
        return TRUE
    faults = [_wrongly_enclosed(window), apart(window, window.enclosed, by_columns=True), _hole(window)]
    return window.circuit.some(np.array(faults))


def _always_encloses(options: list[Option]) -> bool:
    """Whether every board has a cell inside its lines: in its frame, or else in whichever tile it has."""
    # A board that is one square wide lacks the pieces that need a further column of tiles.
    on_every_board = [option for option in options if not option.tile and option.next_place != INSIDE]
    in_frame = any(option.enclosed[0].any() for option in on_every_board)
    in_each_filling = all(cells.any() for option in options if option.tile for cells in option.enclosed)
    return in_frame or in_each_filling


def _wrongly_enclosed(window: Window) -> int:
    """The literal that the guess at the inside is wrong. From left to right, it must change just at each line."""
    circuit = window.circuit
    inside = circuit.mask(window.enclosed)
    inside_on_left = circuit.mask(shifted(window.enclosed, LEFT, FALSE))
    changes = inside.differs(inside_on_left)
    wrong = changes.differs(window.answer["left"]) & circuit.mask(window.on_board)
    return circuit.some(wrong.surely[window.centre])


def _hole(window: Window) -> int:
    """The literal that an outside cell of the centre has no path off the board, and none to a square further east."""
    sat = window.sat
    is_hole = sat.fresh()
    outside = np.where(window.known, -window.enclosed, FALSE)
    part = choose_components(window.circuit, outside, window.known)
    _, columns = window.centre
    sat.clause([-is_hole, *part[window.centre].ravel()])  # the part has a cell of the centre,
    sat.add(-is_hole, -part, window.on_board)  # none off the board,
    sat.add(-is_hole, -part[:, columns.stop :])  # and none further east
    return is_hole
