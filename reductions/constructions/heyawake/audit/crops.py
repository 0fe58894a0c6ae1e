"""The two questions that are put to a part of a wire grid. Most parts look alike, so the answers are kept."""

from __future__ import annotations

import pickle
from collections import Counter
from collections.abc import Callable
from hashlib import sha256
from typing import NamedTuple

import numpy as np

from reductions.constructions.heyawake.audit.functions import Function
from reductions.puzzles.solve.connectivity import forbid_lone_cells, state_part
from reductions.puzzles.solve.open_window import OpenWindow
from reductions.rules.expressions import Node
from reductions.rules.gates import Circuit, constants
from reductions.rules.literals import Scene, as_choices
from reductions.support.grid import Array
from reductions.support.sat import FALSE, TRUE, Sat, Values

_MOST_ANSWERS = 50_000


class RoomEquation(NamedTuple):
    """In a room, the shaded cells less the claimed ones, and these weighted literals, make the total."""

    room: int
    literals: tuple[int, ...]
    weights: tuple[int, ...]
    total: int


class Crop(NamedTuple):
    """Its literals count from 2 in the order of `functions`. A wire is a function of itself."""

    functions: list[Function]
    claimed: Array
    settled: Array  # the cells of which the question need not be asked
    demands: list[int]
    on_board: Array
    planes: dict[str, Array]
    rooms: list[tuple[Array, list[RoomEquation]]]


_Rules = tuple[tuple[str, Node], ...]
_answers: dict[tuple[object, _Rules, bytes], tuple[Array, Array]] = {}


def answer(
    question: Callable[[Sat, Crop, _Rules], tuple[Array, Array]], crop: Crop, rules: _Rules
) -> tuple[Array, Array]:
    """The cells, and the demands, for which the answer is yes."""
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
    for literal, function in enumerate(functions, TRUE + 1):
        for row, value in np.ndenumerate(function.values):
            other_row = [-wire if bit else wire for wire, bit in zip(function.wires, row)]
            sat.clause([*other_row, literal if value else -literal])


def _never(sat: Sat, literals: Array, refine: Callable[[Values], bool] = lambda _: False) -> Array:
    """Which of some literals hold in no model."""
    never = np.ones(literals.shape, bool)
    while (asked := literals[never & (literals != FALSE)]).size:
        question = sat.fresh()
        sat.clause([-question, *asked])
        sat.prefer(asked)
        values = sat.solve([question])
        while values and refine(values):
            values = sat.solve([question])
        if not values:
            break
        never &= ~values(literals)
        sat.clause([-question])
    return never


def forced(sat: Sat, crop: Crop, rules: _Rules) -> tuple[Array, Array]:
    """If the settled cells are as claimed and no rule is broken, which cells are as claimed, and which demands hold?"""
    circuit = Circuit(sat)
    shaded = np.where(crop.settled, crop.claimed, circuit.free(~crop.settled))
    known = np.pad(np.ones(shaded.shape, bool), 1)
    planes = as_choices({name: np.pad(plane, 1, "edge") for name, plane in crop.planes.items()})
    planes = {
        name: {value: np.where(known, it, FALSE) for value, it in plane.items()} for name, plane in planes.items()
    }
    for plane in planes.values():  # beyond the crop, a mask may hold even if it holds nowhere within
        plane.setdefault(1, np.full(known.shape, FALSE))
    cells = {"shaded": circuit.mask(np.pad(shaded, 1, constant_values=FALSE))}
    window = OpenWindow(dict(rules), Scene(circuit, planes, cells, constants(np.pad(crop.on_board, 1)), known))
    for rooms, equations in crop.rooms:
        _state_equations(sat, equations, rooms[~crop.settled], shaded[~crop.settled], crop.claimed[~crop.settled])
    for mask in window.connected:
        forbid_lone_cells(circuit, mask, known)

    differs = circuit.mask(shaded).differs(circuit.mask(crop.claimed)).surely
    never = _never(sat, np.append(differs, [-demand for demand in crop.demands]).astype(np.int32), window.refine)
    return never[: differs.size].reshape(differs.shape), never[differs.size :]


def _state_equations(sat: Sat, equations: list[RoomEquation], rooms: Array, shaded: Array, claimed: Array) -> None:
    members: list[list[int]] = []
    totals = []
    for room, literals, weights, total in equations:
        terms = Counter(dict(zip(literals, weights)))
        terms.update(shaded[rooms == room].tolist())
        for literal in claimed[rooms == room].tolist():  # a negation is 1 less its variable
            terms[abs(literal)] -= 1 if literal > 0 else -1
            total += literal < 0
        total -= sum(weight for weight in terms.values() if weight < 0)
        members.append([it if weight > 0 else -it for it, weight in terms.items() for _ in range(abs(weight))])
        totals.append(total)
    groups = np.repeat(np.arange(len(members)), list(map(len, members)))
    sat.exactly(np.array(totals, int), groups, np.array([it for room in members for it in room], np.int32))


def joined(sat: Sat, crop: Crop, _: _Rules) -> tuple[Array, Array]:
    """If the demands hold, which cells of the claimed mask have a way through it to a settled cell?"""
    sat.extend([[demand] for demand in crop.demands])
    part = state_part(Circuit(sat), crop.claimed, ~crop.settled)
    return _never(sat, part), np.ones(len(crop.demands), bool)
