"""Says which rules a failing clause breaks on the board."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from reductions.constructions.specimens import Zone
from reductions.formats.pictures.owners import Owner, Owners
from reductions.puzzles.board.puzzle import Violation
from reductions.support.grid import Array, label

Box = tuple[int, int, int, int]
"""Left, top, width and height."""


def rules_by_clause(
    owners: Owners, failing: Sequence[int], violations: Sequence[Violation]
) -> dict[int, dict[str, Box]]:
    """For each failing clause, the rules that it breaks, by name, each with the box round its cells there.

    A connected patch of violating cells goes to each failing gadget that it touches, or else to the nearest.
    """
    found: dict[int, dict[str, Box]] = {index: {} for index in failing}
    if not failing:
        return found
    hosts = [owners.hosts.get(Owner(clause=index), Owner(clause=index)) for index in failing]
    for violation in violations:
        patches, count = label(violation.mask)
        cells = np.argwhere(violation.mask)
        patch_of_cell = patches[violation.mask] - 1
        distances = np.full((len(hosts), count), np.inf)  # from each gadget to each patch
        for to_patches, host in zip(distances, hosts):
            np.minimum.at(to_patches, patch_of_cell, _distances(cells, owners.zones[host]))
        is_nearest = distances == distances.min(axis=0)
        for index, is_own in zip(failing, is_nearest[:, patch_of_cell]):
            if is_own.any():
                top, left = cells[is_own].min(axis=0).tolist()
                height, width = (np.ptp(cells[is_own], axis=0) + 1).tolist()
                found[index][violation.rule] = left, top, width, height
    return found


def _distances(cells: Array, zones: Sequence[Zone]) -> Array:
    """The Chebyshev distance from each cell to the nearest of the zones that carry no variable."""
    boxes = np.array([zone[:4] for zone in zones if not zone.variable])[:, None]
    corners, sizes = boxes[..., :2], boxes[..., 2:]
    outside = np.maximum(corners - cells, cells + 1 - corners - sizes).clip(0)  # by zone, cell and axis
    nearest: Array = outside.max(axis=2).min(axis=0)
    return nearest
