"""Connectivity, enforced lazily: each time a candidate falls apart, the rims of its pieces become clauses."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from reductions.rules.gates import Circuit
from reductions.support.grid import Array, count_around, label, neighbours
from reductions.support.sat import FALSE, TRUE, Sat, Values

_WHOLE_BOARD = 20_000  # up to this many cells, it pays to trim each rim against the whole board


def pieces(mask: Array, literals: Array) -> Iterator[tuple[Array, Array, int]]:
    """For each part of a mask but the largest: its literals, those of a rim that separates it, and one beyond."""
    labels, count = label(mask)
    if count < 2:
        return
    main = 1 + int(np.bincount(labels[mask])[1:].argmax())
    inside_main = np.flatnonzero(labels == main)
    anchor = inside_main[(literals.ravel()[inside_main] == TRUE).argmax()]
    whole = mask.size <= _WHOLE_BOARD
    for number, window in enumerate([np.s_[:, :]] * count if whole else _surroundings(labels), 1):
        if number == main:
            continue
        part, local = labels[window] == number, literals[window]
        rim = (count_around(part) > 0) & ~part & (local != FALSE)
        if whole:  # a rim cell that leads nowhere need not be named
            beyond, _ = label(~part & ~rim & (local != FALSE))
            rim &= count_around(beyond == beyond.flat[anchor]) > 0
        yield local[part], local[rim], int(literals.flat[anchor])


def _surroundings(labels: Array) -> list[tuple[slice, ...]]:
    """For each part, a box that holds it and its rim."""
    from scipy import ndimage

    return [tuple(slice(max(side.start - 1, 0), side.stop + 1) for side in box) for box in ndimage.find_objects(labels)]


def cut_apart(sat: Sat, mask: Array, literals: Array) -> bool:
    """Add clauses against a mask that is not connected, and say whether it was not."""
    apart = False
    for part, rim, anchor in pieces(mask, literals):
        (occupied,) = [TRUE] if (part == TRUE).any() else sat.new(1)
        sat.add(-part, occupied)
        sat.clause([-occupied, -anchor, *rim])
        apart = True
    return apart


def sealed_off(circuit: Circuit, literals: Array, known: Array, values: Values) -> Iterator[list[int]]:
    """For a mask in a window: a clause against each part that cannot reach the unknown, and is not alone."""
    mask = values(literals) & known
    parts, count = label(mask)
    at_rim = known & (count_around(~known) > 0)
    for number in sorted(set(range(1, count + 1)) - set(parts[at_rim].tolist())) if count > 1 else ():
        part = parts == number
        outside = literals[at_rim] if mask[at_rim].any() else literals[mask & ~part]
        fence = literals[(count_around(part) > 0) & ~part].tolist()
        yield [-circuit.some(literals[part]), -circuit.some(outside), *fence]


def state_part(circuit: Circuit, mask: Array, possible: Array) -> Array:
    """Literals for some cells of a mask which hold all their neighbours in it. So no path need be spelt out."""
    part = circuit.free(possible & (mask != FALSE))
    circuit.sat.add(-part, mask)
    for beside in neighbours(part, FALSE):
        circuit.sat.add(-beside, -mask, part)
    return part


def forbid_lone_cells(circuit: Circuit, literals: Array, known: Array) -> None:
    """The commonest cuts of `sealed_off`, in advance."""
    inner = np.where(known & (count_around(~known) == 0), literals, FALSE)
    upper = np.indices(known.shape)[0] < len(known) // 2
    elsewhere = np.where(upper, circuit.some(literals[~upper]), circuit.some(literals[upper]))
    circuit.sat.add(-inner, -elsewhere, *neighbours(literals, FALSE))
