"""What a search leaves out of its clauses, and checks on each candidate instead. A count has to make up for it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from reductions.grid import Array


class Graph(NamedTuple):
    """The nodes whose literals are true must be connected."""

    literals: Array
    edges: Array  # a row of two nodes for each

    @classmethod
    def of_cells(cls, cells: Array) -> Graph:
        nodes = np.arange(cells.size).reshape(cells.shape)
        across = np.stack([nodes[:, 1:].ravel(), nodes[:, :-1].ravel()], axis=1)
        down = np.stack([nodes[1:].ravel(), nodes[:-1].ravel()], axis=1)
        return cls(cells.ravel(), np.concatenate([across, down]))


class LeftOut(NamedTuple):
    connected: Sequence[Array | Graph] = ()  # an array has a literal for each cell of a grid
    oversized: Sequence[Array] = ()  # literals that say: here lies an area too large for the clauses

    def graphs(self) -> list[Graph]:
        return [it if isinstance(it, Graph) else Graph.of_cells(it) for it in self.connected]
