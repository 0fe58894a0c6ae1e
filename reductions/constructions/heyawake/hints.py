"""What the compiler says of a wire grid. It guides the audit, which trusts none of it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from reductions.constructions.base import Probe
from reductions.constructions.specimens import Zone
from reductions.support.grid import Array

Windows = tuple[tuple[int, int], tuple[int, int]]
"""Downwards and across: the step from one window to the next, and a window's size."""


class SolderedGate(NamedTuple):
    """A gadget that enforces its zone's relation on some wires. If the zone has none, it ties the wires together."""

    zone: Zone
    wires: tuple[int, ...]  # by their place among the probes


class GridHints(NamedTuple):
    """Where a grid's wires and gadgets are said to be, how it is shaded, and in which windows to prove it."""

    probes: list[Probe]
    gates: list[SolderedGate]
    shading: Callable[[Sequence[int]], Array]  # the answer in which each probe has a value
    windows: Windows
