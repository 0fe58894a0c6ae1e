"""What a wire grid is claimed to be: each cell as a function of the wires, and each gadget as a demand on them.

The cells come from the compiler, and are only a guess that `windows.py` has to confirm. The demands come from the
network.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np
from networkx.utils import UnionFind

from reductions.constructions.base import Probe
from reductions.constructions.flaws import require
from reductions.constructions.heyawake.audit.functions import FIRST_WIRE, Functions
from reductions.constructions.heyawake.hints import GridHints, SolderedGate, Windows
from reductions.constructions.replay import Replay
from reductions.constructions.specimens import Zone
from reductions.formula.model import holds, truths
from reductions.support.grid import Array
from reductions.support.sat import FALSE, TRUE


class Demand(NamedTuple):
    zone: Zone
    literal: int  # holds for the values of the wires that the gadget must allow
    text: str


class Claim(NamedTuple):
    functions: Functions
    cells: Array  # a literal for each
    probes: list[Probe]
    demands: list[Demand]
    windows: Windows


def claim_of(grid: GridHints, network: Replay) -> Claim:
    """If it is true, the board's solutions are the network's models. Raises `FlawError` if they would not be."""
    probes = grid.probes
    gadgets = [SolderedGate(zone, tuple(dict.fromkeys(wires))) for zone, wires in grid.gates]
    functions = Functions(len(probes))
    demands = [_demand(gadget, probes, network, functions) for gadget in gadgets]
    _require_one_wire_each(probes, gadgets, network.variables)
    cells = _wire_cells(grid, len(probes))
    for (zone, wires), fillings in zip(gadgets, _gadget_fillings(grid, gadgets, len(probes))):
        tables, index = np.unique(fillings.reshape(2 ** len(wires), -1), axis=1, return_inverse=True)
        literals = [functions.literal(_literals(wires), table.reshape((2,) * len(wires))) for table in tables.T]
        cells[zone.cells] = np.array(literals)[index].reshape(zone.height, zone.width)
    for wire, (row, column, literal) in enumerate(probes):
        require(
            cells[row, column] == FIRST_WIRE + wire, f"cell ({row}, {column}) does not show variable {abs(literal)}"
        )
    return Claim(functions, cells, probes, demands, grid.windows)


def _literals(wires: Sequence[int]) -> list[int]:
    return [FIRST_WIRE + wire for wire in wires]


def _demand(gadget: SolderedGate, probes: list[Probe], network: Replay, functions: Functions) -> Demand:
    """The gadget's wires agree where they carry one variable, and they keep its relation."""
    zone, wires = gadget
    place = f"the gadget at cell ({zone.top}, {zone.left})"
    kind, literals = network.relation(zone.relation, place) if zone.relation >= 0 else ("free", ())
    carried = [probes[wire].literal for wire in wires]
    require(set(map(abs, literals)) <= set(map(abs, carried)), f"{place} lacks a wire for {kind}{list(literals)}")
    allowed = np.zeros((2,) * len(wires), bool)
    for row in np.ndindex(allowed.shape):
        values = {abs(literal): value ^ (literal < 0) for literal, value in zip(carried, row)}
        allowed[row] = truths(carried, values) == list(row) and holds(kind, truths(literals, values))
    text = f"{kind}{list(literals)}" if zone.relation >= 0 else f"that the wires {carried} agree"
    return Demand(zone, functions.literal(_literals(wires), allowed), f"{place} does not enforce {text}")


def _require_one_wire_each(probes: list[Probe], gadgets: list[SolderedGate], variables: int) -> None:
    tied: UnionFind[int] = UnionFind()
    for _, wires in gadgets:
        for first, second in product(wires, wires):
            if abs(probes[first].literal) == abs(probes[second].literal):
                tied.union(first, second)
    groups = Counter(abs(probes[root].literal) for root in {tied[wire] for wire in range(len(probes))})
    for variable in sorted({*groups, *range(1, variables + 1)}):
        wanted = int(0 < variable <= variables)
        require(groups[variable] == wanted, f"variable {variable} has {groups[variable]} wires that nothing ties")


def _wire_cells(grid: GridHints, wires: int) -> Array:
    """The literal of each cell that follows one wire. Its number shows when each wire takes a bit of its own."""
    numbers = FIRST_WIRE + np.arange(wires)
    at_rest = grid.shading([0] * wires).astype(bool)
    followed = np.zeros(at_rest.shape, np.int32)
    for bit in range(int(numbers[-1]).bit_length()):
        followed[grid.shading((numbers >> bit & 1).tolist()) != at_rest] += 1 << bit
    followed[(followed < FIRST_WIRE) | (followed > numbers[-1])] = FALSE
    return np.where(at_rest, np.int32(FALSE), np.int32(TRUE)) * followed


def _gadget_fillings(grid: GridHints, gadgets: list[SolderedGate], wires: int) -> list[Array]:
    """For each gadget, its cells under each row of values."""
    fillings = [np.zeros((2,) * len(own) + (zone.height, zone.width), bool) for zone, own in gadgets]
    for values in _covering(gadgets, wires):
        cells = grid.shading(values)
        for (zone, own), filling in zip(gadgets, fillings):
            filling[*(values[wire] for wire in own)] = cells[zone.cells]
    return fillings


def _covering(gadgets: list[SolderedGate], wires: int) -> Iterator[list[int]]:
    """A few assignments in which each gadget sees all rows."""
    unseen = [list(product((0, 1), repeat=len(gadget.wires))) for gadget in gadgets]
    while any(unseen):
        values: dict[int, int] = {}
        for (_, own), rows in zip(gadgets, unseen):
            fitting = (row for row in rows if all(values.get(wire, value) == value for wire, value in zip(own, row)))
            if (row := next(fitting, None)) is not None:
                values.update(zip(own, row))
                rows.remove(row)
        yield [values.get(wire, 0) for wire in range(wires)]
