"""What a search leaves out of its clauses, and checks on each candidate instead. A count has to make up for it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from reductions.support.grid import Array


class MustConnect(NamedTuple):
    """A graph in which the nodes whose literals are true must be connected."""

    literals: Array
    edges: Array  # a row of two nodes for each

    @classmethod
    def of_cells(cls, cells: Array) -> MustConnect:
        """The graph of a grid of literals, in which each cell is joined to its neighbours."""
        nodes = np.arange(cells.size).reshape(cells.shape)
        across = np.stack([nodes[:, 1:].ravel(), nodes[:, :-1].ravel()], axis=1)
        down = np.stack([nodes[1:].ravel(), nodes[:-1].ravel()], axis=1)
        return cls(cells.ravel(), np.concatenate([across, down]))


class LeftOut(NamedTuple):
    """The rules that a search checks on its candidates, and has no clauses for."""

    connected: Sequence[Array | MustConnect] = ()  # an array has a literal for each cell of a grid
    oversized: Sequence[Array] = ()  # literals that say: here lies an area too large for the clauses

    def graphs(self) -> list[MustConnect]:
        """All that must be connected, with each grid as its graph."""
        return [part if isinstance(part, MustConnect) else MustConnect.of_cells(part) for part in self.connected]
