"""Says which rules a failing clause breaks on the board."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from reductions.formats.pictures.owners import Owner, Owners
from reductions.puzzles.board.puzzle import Violation
from reductions.support.grid import label

Box = tuple[int, int, int, int]
"""Left, top, width and height."""


def rules_by_clause(
    owners: Owners, failing: Sequence[int], violations: Sequence[Violation]
) -> dict[int, dict[str, Box]]:
    """Each rule by name, with the box round its cells there.

    A patch of violating cells goes to each failing gadget that it touches, or else to the nearest.
    """
    found: dict[int, dict[str, Box]] = {index: {} for index in failing}
    hosts = [owners.hosts.get(Owner(clause=index), Owner(clause=index)) for index in failing]
    for violation in violations if failing else ():
        patches, count = label(violation.mask)
        patch = patches[violation.mask] - 1
        cells = np.argwhere(violation.mask)
        gaps = np.full((len(hosts), count), np.inf)
        for gap, host in zip(gaps, hosts):
            zones = np.array([zone[:4] for zone in owners.zones[host] if not zone.variable])[:, None]
            outside = np.maximum(zones[..., :2] - cells, cells + 1 - zones[..., :2] - zones[..., 2:]).clip(0)
            np.minimum.at(gap, patch, outside.max(axis=2).min(axis=0))
        for index, own in zip(failing, (gaps == gaps.min(axis=0))[:, patch]):
            if own.any():
                (top, left), (height, width) = (
                    cells[own].min(axis=0).tolist(),
                    (np.ptp(cells[own], axis=0) + 1).tolist(),
                )
                found[index][violation.rule] = left, top, width, height
    return found
