"""A window on every board at once: one square and the cells round it, with literals that choose what stands where.

    ? ? ? ? ? ? ?       C  the centre square, here of pitch 3
    ? e e e e e ?       e  cells of the squares that come earlier in reading order, here at reach 1
    ? e C C C l ?       l  cells of the later squares
    ? e C C C l ?       ?  the ring of unknown cells, which stands for all that lies beyond
    ? e C C C l ?
    ? l l l l l ?
    ? ? ? ? ? ? ?

The proof is sound if each window of each real board is a model of this formula. Further models can only add
counterexamples. So each clause here must be true of every board.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property
from itertools import pairwise, product
from typing import NamedTuple

import numpy as np

from gadgets.tiles import SIDES
from reductions.puzzles.board.answers import Answer
from reductions.puzzles.solve.default import free_answer
from reductions.rules.expressions import LEFT, UP
from reductions.rules.expressions import SIDES as STEPS
from reductions.rules.gates import Circuit
from reductions.rules.groups import Forest
from reductions.rules.literals import Scene
from reductions.support.grid import Array, Cell, shifted
from reductions.support.sat import FALSE, TRUE, Sat, Values
from reductions.tiles.proof.window.forest import trees_of
from reductions.tiles.proof.window.square_options import MAY_FOLLOW, PLACES, Option

CENTRE = (0, 0)
_RING = 1  # of unknown cells, which stand for all that lies beyond
_Edge = tuple[Cell, str]  # between two squares: the earlier one, and its side


class _Clip(NamedTuple):
    """What the window shows of a square: where that lies in the window, and in the square."""

    in_window: tuple[slice, ...]
    in_square: tuple[slice, ...]


class Window:
    """The SAT formula for all windows of one reach. Squares count from the centre, which is (0, 0).

    Their options fit together as on a board: in place, and port to port. The squares before the centre, in reading
    order, hold stored fillings whose values match, which is the induction's hypothesis.

    Attributes:
        answers: the kind of answer that the puzzle has.
        answer: the literals of the answer in the window, by plane.
        picture_size: the cells along a filling. What goes beyond the pitch is its *overlap* with the next squares.
        known: the mask of all cells but the ring.
        centre: the rows and the columns of the centre's cells.
        all_filled: the literal that the centre and the later squares hold stored fillings too, whose values match.
        overlaps_hold: the literal that the answer agrees with the earlier fillings on their overlaps too.
        chosen: for each square, the literal of each option. Just one is true.
        places: by axis, offset from the centre and place, the literal that those squares lie there.
        stored: all stored fillings, each as the index of its option and that of its truth row.
        misfits: for each square, the literals that the answer differs somewhere from the stored filling that it holds.
    """

    def __init__(self, sat: Sat, options: list[Option], answers: Answer, reach: int) -> None:
        self.sat = sat
        self.circuit = Circuit(sat)
        self.options = options
        self.answers = answers
        self.reach = reach
        self.pitch = len(options[0].on_board)
        self.picture_size = len(options[0].shown)
        width = reach + self.pitch + reach
        self.known = np.pad(np.ones((width, width), bool), _RING)
        self.centre = self.clip(CENTRE, self.pitch).in_window
        self.centre_corner = self.centre[0].start, self.centre[1].start
        self.all_filled = sat.fresh()
        self.overlaps_hold = sat.fresh()

        squares_reached = math.ceil(reach / self.pitch)
        self.offsets = range(-squares_reached, squares_reached + 1)
        self.squares: list[Cell] = list(product(self.offsets, self.offsets))
        self.chosen = {square: self._one_of(len(options)) for square in self.squares}
        self.places = [self._state_places(axis) for axis in (0, 1)]
        self._state_next_places()
        self._has_port = self._edge_literals()
        self._value = self._edge_literals()
        self.stored = [(index, row) for index, option in enumerate(options) for row in range(len(option.fillings))]
        self.answer = free_answer(self.circuit, answers, [self.known] * len(answers.sites))
        self._holds_filling = {square: sat.new(len(self.stored)) for square in self.squares}
        self.misfits = {square: self._state_square(square) for square in self.squares}

    def clip(self, square: Cell, size: int) -> _Clip:
        """What the window shows of the `size` by `size` cells that start at a square's top left corner."""
        in_window, in_square = [], []
        for offset in square:
            corner = _RING + self.reach + offset * self.pitch
            start = max(corner, _RING)
            stop = min(corner + size, len(self.known) - _RING)
            in_window.append(slice(start, stop))
            in_square.append(slice(start - corner, stop - corner))
        return _Clip(tuple(in_window), tuple(in_square))

    def value(self, square: Cell, side: str) -> int:
        """The literal of the port on one side of a square."""
        return self._value[_edge(square, side)]

    def levels(self, cells: Array) -> Array:
        """An answer in the order encoding: for each plane and each level, the cells whose value is above that level."""
        planes = self.answers.planes(cells)
        return np.array([plane > level for plane in planes.values() for level in range(self.answers.highest)])

    @property
    def answer_levels(self) -> Array:
        """The literals of the window's answer, in the order of `levels`."""
        return np.concatenate([plane.literals[0] for plane in self.answer.values()])

    def standing(self, values: Values) -> dict[Cell, Option]:
        """The option on each square, in a model."""
        return {square: self.options[values(chosen).argmax()] for square, chosen in self.chosen.items()}

    def scene(self) -> Scene:
        """The window as the rules read it."""
        planes = {}
        for name in self.options[0].planes:
            found = np.unique(np.concatenate([option.planes[name][option.on_board] for option in self.options]))
            planes[name] = {value: self._where_plane_is(name, value) for value in found.tolist()}
        forest = self._forest(planes) if "joined_right" in planes else None
        return Scene(self.circuit, planes, self.answer, self.on_board, self.known, forest)

    @cached_property
    def on_board(self) -> Array:
        """For each cell, the literal that it is on the board."""
        return self._picture(lambda option: option.on_board)

    @cached_property
    def enclosed(self) -> Array:
        """For each cell, the literal that the stored filling on its square is said to enclose it."""
        masks = np.array([self.options[index].enclosed[row] for index, row in self.stored])
        literals = np.full(self.known.shape, FALSE)
        for square, (in_window, in_square) in self._clips():
            literals[in_window] = self._any(self._holds_filling[square], masks[:, *in_square])
        return literals

    def _one_of(self, count: int) -> Array:
        """New literals, of which exactly one is true."""
        literals = self.sat.new(count)
        self.sat.exactly(np.ones(1, int), np.zeros(count, int), literals)
        return literals

    def _state_places(self, axis: int) -> dict[int, dict[int, int]]:
        """State that the rows of squares, or the columns, lie in a board's order, and that each option is in its place.

        Returns, for each row or column, the literal of each place that it may have.
        """
        places = {offset: dict(zip(PLACES, self._one_of(len(PLACES)).tolist())) for offset in self.offsets}
        for first, second in pairwise(places.values()):
            for place, followers in MAY_FOLLOW.items():
                self.sat.clause([-first[place], *(second[follower] for follower in followers)])
        for square, chosen in self.chosen.items():
            self.sat.add(-chosen, np.array([places[square[axis]][option.place[axis]] for option in self.options]))
        return places

    def _state_next_places(self) -> None:
        """State that a piece of the frame which needs a certain place to its east has it."""
        for (_, column), chosen in self.chosen.items():
            for option, literal in zip(self.options, chosen):
                if option.next_place is not None and column + 1 in self.offsets:
                    self.sat.clause([-literal, self.places[1][column + 1][option.next_place]])

    def _edge_literals(self) -> dict[_Edge, int]:
        """A new literal for each edge of each square. Neighbours share one, which is how their ports match."""
        edges = dict.fromkeys(_edge(square, side) for square in self.squares for side in SIDES)
        return {edge: self.sat.fresh() for edge in edges}

    def _state_square(self, square: Cell) -> Array:
        """Tie a square's ports and cells to its option. Returns the literals that a cell differs from its filling."""
        must_be_filled = TRUE if square < CENTRE else self.all_filled
        chosen = self.chosen[square]
        holds_filling = self._holds_filling[square]
        owners = np.array([index for index, _ in self.stored])
        # A square can hold only a filling of its option. If it must be filled, it holds one.
        self.sat.add(-holds_filling, chosen[owners])
        needs_filling = self.circuit.all_of(np.stack([chosen, np.full_like(chosen, must_be_filled)]))
        self.sat.support(needs_filling, owners, holds_filling)
        for side in SIDES:
            self._state_port(square, side)

        in_window, in_square = self.clip(square, self.picture_size)
        misfits = self._misfits(holds_filling, in_window, in_square)
        overlap = self.picture_size - self.pitch
        own_cells = np.pad(np.ones((self.pitch, self.pitch), bool), (0, overlap))[in_square]
        self.sat.add(-must_be_filled, -misfits[..., own_cells])
        if square < CENTRE:
            self.sat.add(-self.overlaps_hold, -misfits[..., ~own_cells])
        return misfits

    def _state_port(self, square: Cell, side: str) -> None:
        """State that an edge has a port just if the square's option has one there, with its filling's value."""
        has_port = self._has_port[_edge(square, side)]
        by_option = [has_port if side in option.ports else -has_port for option in self.options]
        self.sat.add(-self.chosen[square], np.array(by_option))

        port = self.value(square, side)
        has_value = {None: TRUE, 0: -port, 1: port}
        by_filling = [has_value[self.options[index].value(row, side)] for index, row in self.stored]
        self.sat.add(-self._holds_filling[square], np.array(by_filling))

    def _misfits(self, holds_filling: Array, in_window: tuple[slice, ...], in_square: tuple[slice, ...]) -> Array:
        """For each level of each cell of a square, the literals that the answer is above its filling, and below."""
        stored = np.array([self.levels(self.options[index].fillings[row][in_square]) for index, row in self.stored])
        says_nothing = np.array([~self.options[index].shown[in_square] for index, _ in self.stored])[:, None]
        answer = self.answer_levels[:, *in_window]
        may_be_true = self._any(holds_filling, stored | says_nothing)
        too_high = self.circuit.all_of(np.stack([answer, -may_be_true]))
        may_be_false = self._any(holds_filling, ~stored | says_nothing)
        too_low = self.circuit.all_of(np.stack([-answer, -may_be_false]))
        return np.stack([too_high, too_low])

    def _any(self, literals: Array, masks: Array, one_is_true: bool = False) -> Array:
        """Given a mask for each literal: at each place, the OR of the literals whose mask holds there.

        Pass `one_is_true` only if some literal is true in every model.
        """
        flat = masks.reshape(len(masks), -1)
        # Places at which the same masks hold share one gate.
        _, first, gate_at = np.unique(np.packbits(flat, axis=0), axis=1, return_index=True, return_inverse=True)
        is_input = flat[:, first]  # by literal and gate
        outputs = self.circuit.any_of(np.where(is_input, literals[:, None], FALSE))
        if one_is_true:
            # If a gate is false, a literal that is not its input is true. These clauses are redundant, but let a
            # solver see what all the options that are left have in common.
            others, gates = np.nonzero(~is_input)
            self.sat.support(-outputs, gates, literals[others])
        picked: Array = outputs[gate_at].reshape(masks.shape[1:])
        return picked

    def _picture(self, mask_of: Callable[[Option], Array]) -> Array:
        """For each cell, the literal that the option on its square has this mask there."""
        masks = np.array([mask_of(option) for option in self.options])
        literals = np.full(self.known.shape, FALSE)
        for square, (in_window, in_square) in self._clips():
            literals[in_window] = self._any(self.chosen[square], masks[:, *in_square], one_is_true=True)
        return literals

    def _clips(self) -> Iterator[tuple[Cell, _Clip]]:
        return ((square, self.clip(square, self.pitch)) for square in self.squares)

    def _where_plane_is(self, name: str, value: int) -> Array:
        return self._picture(lambda option: option.on_board & (option.planes[name] == value))

    def _forest(self, planes: Mapping[str, Mapping[int, Array]]) -> Forest:
        """The spanning trees of the regions: each option's own, hung together across the seams. See `forest.py`."""
        trees = {option: trees_of(option, self.options) for option in self.options}

        def parent_at(step: Cell) -> Array:
            return self._picture(lambda option: trees[option].parents[step])

        parents = {step: parent_at(step) for step in STEPS}
        from_centre = np.indices(self.known.shape) - _RING - self.reach
        # In a square's first row, a cell's parent is above it just if the cell there is joined to it. So too leftwards.
        for step, name, axis in (UP, "joined_below", 0), (LEFT, "joined_right", 1):
            at_seam = self.known & (from_centre[axis] % self.pitch == 0)
            joined = planes[name].get(True, np.full(self.known.shape, FALSE))
            across_seam = np.stack([shifted(joined, step, FALSE), np.where(at_seam, self.on_board, FALSE)])
            parents[step] = np.where(at_seam, self.circuit.all_of(across_seam), parents[step])
        return Forest(parents, self._picture(lambda option: trees[option].spills))


def _edge(square: Cell, side: str) -> _Edge:
    """The one name of an edge between two squares: it is the E or S side of the earlier."""
    row, column = square
    if side == "N":
        return (row - 1, column), "S"
    if side == "W":
        return (row, column - 1), "E"
    return square, side
