"""The two questions that a solver is asked about one window of a wire grid: `forced` and `joined`.

A *crop* is all that a window shows, cut out and renumbered. Most crops are equal to others, so the answers are kept.
"""

from __future__ import annotations

import pickle
from collections import Counter
from collections.abc import Callable
from hashlib import sha256
from typing import NamedTuple

import numpy as np

from reductions.constructions.heyawake.audit.functions import Function
from reductions.puzzles.solve.connectivity import choose_components, forbid_lone_cells
from reductions.puzzles.solve.open_window import OpenWindow
from reductions.rules.expressions import Node
from reductions.rules.gates import Circuit, constants
from reductions.rules.literals import Scene, as_choices
from reductions.support.grid import Array
from reductions.support.sat import FALSE, TRUE, Sat, Values

_MOST_ANSWERS = 50_000


class RoomEquation(NamedTuple):
    """A room's number, in a form that needs only the room's unsettled cells.

    Over those cells: shaded ones - claimed ones + the sum of each literal times its weight = total. The weighted
    literals are the part of the claim that varies, over the whole room.
    """

    room: int
    literals: tuple[int, ...]
    weights: tuple[int, ...]
    total: int


CropRooms = tuple[Array, list[RoomEquation]]
"""For one rule that counts in rooms: the room of each cell of a crop, and the equations that may be used there."""


class Crop(NamedTuple):
    """One window's part of a board and of the claim about it.

    Attributes:
        functions: what its literals stand for, from 2 up. A wire is a function of itself.
        claimed: the literal that is claimed for each cell.
        settled: the cells for which the answer is known to be yes.
        demands: the literals of the demands that the question is about.
        on_board: the cells that are not beyond the board's edge.
        planes: all that the local rules read, apart from the answer.
        rooms: the sums that it can make use of.
    """

    functions: list[Function]
    claimed: Array
    settled: Array
    demands: list[int]
    on_board: Array
    planes: dict[str, Array]
    rooms: list[CropRooms]


_Rules = tuple[tuple[str, Node], ...]
_Question = Callable[[Sat, Crop, _Rules], tuple[Array, Array]]
_answers: dict[tuple[_Question, _Rules, bytes], tuple[Array, Array]] = {}


def answer(question: _Question, crop: Crop, rules: _Rules) -> tuple[Array, Array]:
    """Ask `forced` or `joined` of a crop, or recall the answer: masks of the cells and the demands that get a yes."""
    key = question, rules, sha256(pickle.dumps(crop)).digest()
    if key not in _answers:
        if len(_answers) > _MOST_ANSWERS:
            _answers.clear()
        with Sat(light=True) as sat:
            sat.new(len(crop.functions))
            _state_functions(sat, crop.functions)
            _answers[key] = question(sat, crop, rules)
    return _answers[key]


def _state_functions(sat: Sat, functions: list[Function]) -> None:
    """Define each function's literal, by a clause for each row of its truth table."""
    for literal, function in enumerate(functions, TRUE + 1):
        for row, value in np.ndenumerate(function.values):
            other_row = [-wire if bit else wire for wire, bit in zip(function.wires, row)]
            sat.clause([*other_row, literal if value else -literal])


def _never(sat: Sat, literals: Array, refine: Callable[[Values], bool] = lambda _: False) -> Array:
    """Find which of some literals hold in no model, as a backbone is found: ask for any of them, until there is none.

    `refine` may rule a model out by adding clauses, and says whether it has.
    """
    never = np.ones(literals.shape, bool)
    while True:
        candidates = literals[never & (literals != FALSE)]
        if not candidates.size:
            return never
        one_holds = sat.fresh()
        sat.clause([-one_holds, *candidates])
        sat.prefer(candidates)
        values = sat.solve([one_holds])
        while values and refine(values):
            values = sat.solve([one_holds])
        if not values:
            return never
        never &= ~values(literals)
        sat.clause([-one_holds])


def forced(sat: Sat, crop: Crop, rules: _Rules) -> tuple[Array, Array]:
    """If the settled cells are as claimed and no rule is broken, which cells are as claimed, and which demands hold?"""
    circuit = Circuit(sat)
    unsettled = ~crop.settled
    shaded = np.where(crop.settled, crop.claimed, circuit.free(unsettled))

    # The rules, with a ring of unknown cells round the crop.
    known = np.pad(np.ones(shaded.shape, bool), 1)
    cells = {"shaded": circuit.mask(np.pad(shaded, 1, constant_values=FALSE))}
    on_board = constants(np.pad(crop.on_board, 1))
    window = OpenWindow(dict(rules), Scene(circuit, _ringed_planes(crop, known), cells, on_board, known))
    for rooms, equations in crop.rooms:
        _state_equations(sat, equations, rooms[unsettled], shaded[unsettled], crop.claimed[unsettled])
    for mask in window.connected:
        forbid_lone_cells(circuit, mask, known)

    differs = circuit.mask(shaded).differs(circuit.mask(crop.claimed)).surely
    failures = np.append(differs, [-demand for demand in crop.demands]).astype(np.int32)
    never = _never(sat, failures, window.refine)
    return never[: differs.size].reshape(differs.shape), never[differs.size :]


def _ringed_planes(crop: Crop, known: Array) -> dict[str, dict[int, Array]]:
    """A crop's planes as a scene holds them, with false literals in the unknown ring."""
    planes = as_choices({name: np.pad(plane, 1, "edge") for name, plane in crop.planes.items()})
    for name, plane in planes.items():
        planes[name] = {value: np.where(known, literals, FALSE) for value, literals in plane.items()}
        # Beyond the crop, a mask may hold even if it holds nowhere within.
        planes[name].setdefault(1, np.full(known.shape, FALSE))
    return planes


def _state_equations(sat: Sat, equations: list[RoomEquation], rooms: Array, shaded: Array, claimed: Array) -> None:
    """State each equation as a cardinality constraint. The arrays have an entry for each unsettled cell."""
    members: list[list[int]] = []
    totals = []
    for room, literals, weights, total in equations:
        terms = Counter(dict(zip(literals, weights)))  # the weight of each variable
        terms.update(shaded[rooms == room].tolist())
        for literal in claimed[rooms == room].tolist():
            if literal > 0:
                terms[literal] -= 1
            else:  # a negation is 1 less its variable
                terms[-literal] += 1
                total += 1

        # A variable counts as often as its weight says. A negative weight is a positive one of the negation.
        counted: list[int] = []
        for variable, weight in terms.items():
            if weight > 0:
                counted += [variable] * weight
            else:
                counted += [-variable] * abs(weight)
                total += abs(weight)
        members.append(counted)
        totals.append(total)
    groups = np.repeat(np.arange(len(members)), list(map(len, members)))
    all_members = np.array([literal for counted in members for literal in counted], np.int32)
    sat.exactly(np.array(totals, int), groups, all_members)


def joined(sat: Sat, crop: Crop, _: _Rules) -> tuple[Array, Array]:
    """If the demands hold, which cells of the claimed mask have a way through it to a settled cell?"""
    sat.extend([[demand] for demand in crop.demands])
    # A cell has no such way just if it can lie in a part of the mask that has no settled cell.
    part = choose_components(Circuit(sat), crop.claimed, ~crop.settled)
    return _never(sat, part), np.ones(len(crop.demands), bool)
