"""Enforces "these cells are connected" by lazy clause generation, on a whole board or in a window.

The rule is not stated in advance. Each time a candidate falls apart, a *cut* is added for each part that is cut off.
The part's *rim* is the cells beside it, and the *anchor* is a cell of the largest part:

    . r . . .      If a cell p of the part is in the mask, and so is the anchor a,
    r p r a a      then so is some cell r of the rim.
    . r . a a
"""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from reductions.rules.gates import Circuit
from reductions.support.grid import Array, count_around, label, neighbours
from reductions.support.sat import FALSE, TRUE, Sat, Values

_WHOLE_BOARD = 20_000  # up to this many cells, it pays to trim each rim against the whole board


def pieces(mask: Array, literals: Array) -> Iterator[tuple[Array, Array, int]]:
    """What a cut needs, for each part of a mask but the largest: the literals of the part, its rim and the anchor.

    `literals` says for each cell that it is in the mask, and `mask` has their values in a candidate.
    """
    labels, count = label(mask)
    if count < 2:
        return
    main = 1 + int(np.bincount(labels[mask])[1:].argmax())
    inside_main = np.flatnonzero(labels == main)
    anchor = inside_main[(literals.ravel()[inside_main] == TRUE).argmax()]  # a sure cell, if there is one
    trims_rims = mask.size <= _WHOLE_BOARD
    whole_board = np.s_[:, :]
    for number, box in enumerate([whole_board] * count if trims_rims else _surroundings(labels), 1):
        if number == main:
            continue
        part = labels[box] == number
        local = literals[box]
        rim = (count_around(part) > 0) & ~part & (local != FALSE)
        if trims_rims:  # a rim cell from which no path leads on to the anchor need not be named
            beyond, _ = label(~part & ~rim & (local != FALSE))
            rim &= count_around(beyond == beyond.flat[anchor]) > 0
        yield local[part], local[rim], int(literals.flat[anchor])


def _surroundings(labels: Array) -> list[tuple[slice, ...]]:
    """For each part, a box that holds it and its rim."""
    from scipy import ndimage

    return [tuple(slice(max(side.start - 1, 0), side.stop + 1) for side in box) for box in ndimage.find_objects(labels)]


def add_connectivity_cuts(sat: Sat, mask: Array, literals: Array) -> bool:
    """Add a cut for each part of a candidate's mask but the largest. Returns whether there was any."""
    apart = False
    for part, rim, anchor in pieces(mask, literals):
        occupied = TRUE if (part == TRUE).any() else sat.fresh()  # some cell of the part is in the mask
        sat.add(-part, occupied)
        sat.clause([-occupied, -anchor, *rim])
        apart = True
    return apart


def window_cuts(circuit: Circuit, literals: Array, known: Array, values: Values) -> Iterator[list[int]]:
    """The cuts against a candidate in a window, whose cells are those of `known`.

    A part that touches the unknown may be joined out there, and a part that is alone may be all that there is.
    Each other part gets a cut.
    """
    mask = values(literals) & known
    parts, count = label(mask)
    if count < 2:
        return
    at_edge = known & (count_around(~known) > 0)
    enclosed = set(range(1, count + 1)) - set(parts[at_edge].tolist())
    for number in sorted(enclosed):
        part = parts == number
        elsewhere = literals[at_edge] if mask[at_edge].any() else literals[mask & ~part]
        rim = literals[(count_around(part) > 0) & ~part].tolist()
        yield [-circuit.some(literals[part]), -circuit.some(elsewhere), *rim]


def choose_components(circuit: Circuit, mask: Array, possible: Array) -> Array:
    """New literals that choose whole connected parts of a mask of literals, on the cells of `possible`.

    A chosen cell is in the mask, and its neighbours in the mask are chosen too. So a caller can ask for a part that
    is cut off from something, without spelling out any path.
    """
    part = circuit.free(possible & (mask != FALSE))
    circuit.sat.add(-part, mask)
    for beside in neighbours(part, FALSE):
        circuit.sat.add(-beside, -mask, part)
    return part


def forbid_lone_cells(circuit: Circuit, literals: Array, known: Array) -> None:
    """Add the commonest cuts of `window_cuts` in advance: those against a part of a single cell.

    Such a cell is cut off if the other half of the window, upper or lower, has a cell in the mask too.
    """
    inner = np.where(known & (count_around(~known) == 0), literals, FALSE)
    upper = np.indices(known.shape)[0] < len(known) // 2
    elsewhere = np.where(upper, circuit.some(literals[~upper]), circuit.some(literals[upper]))
    circuit.sat.add(-inner, -elsewhere, *neighbours(literals, FALSE))
