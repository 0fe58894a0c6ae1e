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
from reductions.support.sat import FALSE


class Demand(NamedTuple):
    """What one gadget must enforce, and no more."""

    zone: Zone
    literal: int  # holds for the values of the wires that the gadget must allow
    text: str  # the flaw to report if it is not enforced


class Claim(NamedTuple):
    """That a board's solutions are `cells`, under just those values of the wires for which all demands hold."""

    functions: Functions  # what the literals of the cells and the demands stand for
    cells: Array  # for each, the literal that it is black
    probes: list[Probe]  # for each wire, the cell that defines its value
    demands: list[Demand]
    windows: Windows  # in which to look for a proof


def claim_of(hints: GridHints, network: Replay) -> Claim:
    """Turn the compiler's hints into a claim whose truth would make the board's solutions the network's models.

    Raises `FlawError` if it would not. That each relation has a gadget is left to the caller to check.
    """
    probes = hints.probes
    gadgets = [SolderedGate(zone, tuple(dict.fromkeys(wires))) for zone, wires in hints.gates]  # no wire twice
    functions = Functions(len(probes))
    demands = [_demand(gadget, probes, network, functions) for gadget in gadgets]
    _require_one_wire_each(probes, gadgets, network.variables)

    cells = _wire_cells(hints, len(probes))
    for (zone, wires), fillings in zip(gadgets, _gadget_fillings(hints, gadgets, len(probes))):
        by_row_and_cell = fillings.reshape(2 ** len(wires), -1)
        tables, table_at = np.unique(by_row_and_cell, axis=1, return_inverse=True)
        literals = [functions.literal(_literals(wires), table.reshape((2,) * len(wires))) for table in tables.T]
        cells[zone.cells] = np.array(literals)[table_at].reshape(zone.height, zone.width)
    for wire, (row, column, literal) in enumerate(probes):
        is_its_wire = cells[row, column] == FIRST_WIRE + wire
        require(is_its_wire, f"cell ({row}, {column}) does not show variable {abs(literal)}")
    return Claim(functions, cells, probes, demands, hints.windows)


def _literals(wires: Sequence[int]) -> list[int]:
    return [FIRST_WIRE + wire for wire in wires]


def _demand(gadget: SolderedGate, probes: list[Probe], network: Replay, functions: Functions) -> Demand:
    """What a gadget must enforce: that its wires agree where they carry one variable, and keep its relation."""
    zone, wires = gadget
    place = f"the gadget at cell ({zone.top}, {zone.left})"
    kind, literals = network.relation(zone.relation, place) if zone.relation >= 0 else ("free", ())
    carried = [probes[wire].literal for wire in wires]
    require(set(map(abs, literals)) <= set(map(abs, carried)), f"{place} lacks a wire for {kind}{list(literals)}")
    allowed = np.zeros((2,) * len(wires), bool)
    for row in np.ndindex(allowed.shape):
        values = {abs(literal): value ^ (literal < 0) for literal, value in zip(carried, row)}
        wires_agree = truths(carried, values) == list(row)
        allowed[row] = wires_agree and holds(kind, truths(literals, values))
    text = f"{kind}{list(literals)}" if zone.relation >= 0 else f"that the wires {carried} agree"
    return Demand(zone, functions.literal(_literals(wires), allowed), f"{place} does not enforce {text}")


def _require_one_wire_each(probes: list[Probe], gadgets: list[SolderedGate], variables: int) -> None:
    """Each variable must have wires, which gadgets tie all together. Then the wires' values are just the variables'."""
    tied: UnionFind[int] = UnionFind()
    for _, wires in gadgets:
        for first, second in product(wires, wires):
            if abs(probes[first].literal) == abs(probes[second].literal):
                tied.union(first, second)
    roots = {tied[wire] for wire in range(len(probes))}
    groups = Counter(abs(probes[root].literal) for root in roots)
    for variable in sorted({*groups, *range(1, variables + 1)}):
        wanted = int(0 < variable <= variables)
        require(groups[variable] == wanted, f"variable {variable} has {groups[variable]} wires that nothing ties")


def _wire_cells(hints: GridHints, wires: int) -> Array:
    """Guess the literal of each cell that is constant or follows one wire.

    The board is shaded once for each binary digit of the wires' literals, with each wire set to its own digit. The
    shadings in which a cell changes then spell out the literal of the wire that it follows.
    """
    literals = FIRST_WIRE + np.arange(wires)
    at_rest = hints.shading([0] * wires).astype(bool)
    followed = np.zeros(at_rest.shape, np.int32)
    for bit in range(int(literals[-1]).bit_length()):
        digits = (literals >> bit) & 1
        followed[hints.shading(digits.tolist()) != at_rest] += 1 << bit
    # So far, this is the literal that a cell differs from its colour at rest. It is negated where that is black.
    followed[(followed < FIRST_WIRE) | (followed > literals[-1])] = FALSE
    return np.where(at_rest, np.int32(-1), np.int32(1)) * followed


def _gadget_fillings(hints: GridHints, gadgets: list[SolderedGate], wires: int) -> list[Array]:
    """Guess each gadget's cells under each truth row of its wires. The arrays have an axis for each wire first."""
    fillings = [np.zeros((2,) * len(own) + (zone.height, zone.width), bool) for zone, own in gadgets]
    for values in _covering(gadgets, wires):
        cells = hints.shading(values)
        for (zone, own), filling in zip(gadgets, fillings):
            filling[*(values[wire] for wire in own)] = cells[zone.cells]
    return fillings


def _covering(gadgets: list[SolderedGate], wires: int) -> Iterator[list[int]]:
    """A few assignments to all wires, found greedily, among which each gadget sees each of its truth rows."""
    unseen = [list(product((0, 1), repeat=len(gadget.wires))) for gadget in gadgets]
    while any(unseen):
        values: dict[int, int] = {}
        for (_, own), rows in zip(gadgets, unseen):
            fitting = (row for row in rows if all(values.get(wire, value) == value for wire, value in zip(own, row)))
            if (row := next(fitting, None)) is not None:
                values.update(zip(own, row))
                rows.remove(row)
        yield [values.get(wire, 0) for wire in range(wires)]
