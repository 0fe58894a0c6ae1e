"""A window on every board at once: one square and the cells round it, with literals that choose what stands where."""

from __future__ import annotations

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
_Edge = tuple[Cell, str]


class _Clip(NamedTuple):
    """What the window shows of a square: where that lies in the window, and in the square."""

    in_window: tuple[slice, ...]
    in_square: tuple[slice, ...]


class Window:
    """Squares count from the centre. Their options fit together as on a board: in place, and port to port.

    The squares before the centre, in reading order, hold stored fillings whose values match. So do all the others
    if `all_filled` is true. The overlap of an earlier filling is in force only if `overlaps_hold` is.
    """

    def __init__(self, sat: Sat, options: list[Option], answers: Answer, reach: int) -> None:
        self.sat = sat
        self.circuit = Circuit(sat)
        self.options = options
        self.answers = answers
        self.reach = reach
        self.pitch = len(options[0].on_board)
        self.picture_size = len(options[0].shown)
        self.known = np.pad(np.ones((self.pitch + 2 * reach,) * 2, bool), _RING)
        self.centre = self.clip(CENTRE, self.pitch).in_window
        self.all_filled = sat.fresh()
        self.overlaps_hold = sat.fresh()

        far = -(-reach // self.pitch)
        self.offsets = range(-far, far + 1)
        self.squares: list[Cell] = list(product(self.offsets, self.offsets))
        self.chosen = {square: self._one_of(len(options)) for square in self.squares}
        self.places = [self._state_places(axis) for axis in (0, 1)]
        self._state_next_places()
        self._has_port = self._edge_literals()
        self._value = self._edge_literals()
        self.states = [(index, row) for index, option in enumerate(options) for row in range(len(option.fillings))]
        self.answer = free_answer(self.circuit, answers, [self.known] * len(answers.sites))
        self._held = {square: sat.new(len(self.states)) for square in self.squares}
        self.misfits = {square: self._fill(square) for square in self.squares}

    def clip(self, square: Cell, size: int) -> _Clip:
        starts = [_RING + self.reach + offset * self.pitch for offset in square]
        spans = [slice(max(start, _RING), min(start + size, len(self.known) - _RING)) for start in starts]
        return _Clip(tuple(spans), tuple(slice(s.start - start, s.stop - start) for s, start in zip(spans, starts)))

    def value(self, square: Cell, side: str) -> int:
        """The literal of the port on one side of a square."""
        return self._value[_edge(square, side)]

    def levels(self, cells: Array) -> Array:
        """An answer as truth values, in the order of `answer_levels`."""
        planes = self.answers.planes(cells)
        return np.array([plane > level for plane in planes.values() for level in range(self.answers.highest)])

    @property
    def answer_levels(self) -> Array:
        return np.concatenate([plane.literals[0] for plane in self.answer.values()])

    def standing(self, values: Values) -> dict[Cell, Option]:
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
        return self._picture(lambda option: option.on_board)

    @cached_property
    def enclosed(self) -> Array:
        """For each cell, the literal that the stored filling on its square is said to enclose it."""
        masks = np.array([self.options[index].enclosed[row] for index, row in self.states])
        literals = np.full(self.known.shape, FALSE)
        for square, (in_window, in_square) in self._clips():
            literals[in_window] = self._any(self._held[square], masks[:, *in_square])
        return literals

    def _one_of(self, count: int) -> Array:
        literals = self.sat.new(count)
        self.sat.exactly(np.ones(1, int), np.zeros(count, int), literals)
        return literals

    def _state_places(self, axis: int) -> dict[int, dict[int, int]]:
        """For each row of squares, or each column, the literal of each place that it may have."""
        places = {offset: dict(zip(PLACES, self._one_of(len(PLACES)).tolist())) for offset in self.offsets}
        for first, second in pairwise(places.values()):
            for place, followers in MAY_FOLLOW.items():
                self.sat.clause([-first[place], *(second[follower] for follower in followers)])
        for square, chosen in self.chosen.items():
            self.sat.add(-chosen, np.array([places[square[axis]][option.place[axis]] for option in self.options]))
        return places

    def _state_next_places(self) -> None:
        for (_, column), chosen in self.chosen.items():
            for option, literal in zip(self.options, chosen):
                if option.next_place is not None and column + 1 in self.offsets:
                    self.sat.clause([-literal, self.places[1][column + 1][option.next_place]])

    def _edge_literals(self) -> dict[_Edge, int]:
        edges = dict.fromkeys(_edge(square, side) for square in self.squares for side in SIDES)
        return {edge: self.sat.fresh() for edge in edges}

    def _fill(self, square: Cell) -> Array:
        """Tie a square's ports and cells to its option. Returns the literals that a cell differs from its filling."""
        sat = self.sat
        chosen = self.chosen[square]
        filled = TRUE if square < CENTRE else self.all_filled
        owners = np.array([index for index, _ in self.states])
        states = self._held[square]
        sat.add(-states, chosen[owners])
        sat.support(self.circuit.all_of(np.stack([chosen, np.full_like(chosen, filled)])), owners, states)
        for side in SIDES:
            has_port = self._has_port[_edge(square, side)]
            sat.add(-chosen, np.array([has_port if side in option.ports else -has_port for option in self.options]))
            demands = {None: TRUE, 0: -self.value(square, side), 1: self.value(square, side)}
            sat.add(-states, np.array([demands[self.options[index].value(row, side)] for index, row in self.states]))

        in_window, in_square = self.clip(square, self.picture_size)
        stored = np.array([self.levels(self.options[index].fillings[row][in_square]) for index, row in self.states])
        silent = np.array([~self.options[index].shown[in_square] for index in owners])[:, None]
        answer = self.answer_levels[:, *in_window]
        too_high = self.circuit.all_of(np.stack([answer, -self._any(states, stored | silent)]))
        too_low = self.circuit.all_of(np.stack([-answer, -self._any(states, ~stored | silent)]))
        misfits = np.stack([too_high, too_low])

        own = np.pad(np.ones((self.pitch, self.pitch), bool), (0, self.picture_size - self.pitch))[in_square]
        sat.add(-filled, -misfits[..., own])
        if square < CENTRE:
            sat.add(-self.overlaps_hold, -misfits[..., ~own])
        return misfits

    def _any(self, literals: Array, table: Array, one_is_true: bool = False) -> Array:
        """For each entry of a table's rows, the OR of the literals whose row holds there."""
        flat = table.reshape(len(table), -1)
        _, first, index = np.unique(np.packbits(flat, axis=0), axis=1, return_index=True, return_inverse=True)
        members = flat[:, first]
        outputs = self.circuit.any_of(np.where(members, literals[:, None], FALSE))
        if one_is_true:  # so a solver sees what all the options that are left have in common
            rows, columns = np.nonzero(~members)
            self.sat.support(-outputs, columns, literals[rows])
        picked: Array = outputs[index].reshape(table.shape[1:])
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
        trees = {option: trees_of(option, self.options) for option in self.options}

        def parent_at(step: Cell) -> Array:
            return self._picture(lambda option: trees[option].parents[step])

        parents = {step: parent_at(step) for step in STEPS}
        from_centre = np.indices(self.known.shape) - _RING - self.reach
        for step, name, axis in (UP, "joined_below", 0), (LEFT, "joined_right", 1):
            at_seam = self.known & (from_centre[axis] % self.pitch == 0)
            joined = planes[name].get(True, np.full(self.known.shape, FALSE))
            across_seam = np.stack([shifted(joined, step, FALSE), np.where(at_seam, self.on_board, FALSE)])
            parents[step] = np.where(at_seam, self.circuit.all_of(across_seam), parents[step])
        return Forest(parents, self._picture(lambda option: trees[option].spills))


def _edge(square: Cell, side: str) -> _Edge:
    """The one name of an edge between two squares: it is the E or S side of the earlier."""
    row, column = square
    return {"N": ((row - 1, column), "S"), "W": ((row, column - 1), "E")}.get(side, (square, side))
