"""Our own code beside what could replace it: python -m benchmarks.alternatives"""

from __future__ import annotations

import argparse
import tracemalloc
from collections.abc import Callable
from itertools import islice
from timeit import repeat
from unittest.mock import patch

import networkx as nx
import numpy as np
from scipy import ndimage

import reductions
from benchmarks.measure import ROOT, head, python, row
from reductions.formula.network import Network
from reductions.layout import embedding
from reductions.support import grid


def _mesh(clauses: int) -> reductions.Formula:
    return reductions.read(ROOT / f"formulas/mesh/mesh-{clauses}.cnf")


def _time(job: Callable[[], object]) -> str:
    return f"{min(repeat(job, number=1, repeat=3)):.2f} s"


def _time_and_memory(job: Callable[[], object]) -> str:
    tracemalloc.start()
    job()
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return f"{_time(job)}, {peak >> 20} MB"


def regions(clauses: int) -> None:
    """ndimage knows no walls, so it gets a picture of twice the size."""
    layer = reductions.reduce(_mesh(clauses), "lits", effort=0).puzzle.layers["regions"]
    right, below = layer[:, 1:] == layer[:, :-1], layer[1:] == layer[:-1]

    def by_scipy() -> grid.Array:
        picture = np.zeros(2 * np.array(layer.shape) - 1, bool)
        picture[::2, ::2], picture[::2, 1::2], picture[1::2, ::2] = True, right, below
        labels, _ = ndimage.label(picture)
        return labels[::2, ::2] - 1

    assert np.array_equal(by_scipy(), grid.patches(right, below))
    ours = _time_and_memory(lambda: grid.patches(right, below))
    row([f"regions of {layer.size:,} cells, or by scipy", ours, _time_and_memory(by_scipy)])
    imports = (python("-c", f"import {modules}", repeat=3) for modules in ("numpy", "numpy, scipy.ndimage"))
    row(["starting Python with what that imports", *imports])


def faces(clauses: int) -> None:
    rotation = embedding.embed(embedding.incidences(Network.of(_mesh(clauses))))
    assert rotation

    def by_networkx() -> list[list[int]]:
        embedded: nx.PlanarEmbedding[int] = nx.PlanarEmbedding()
        embedded.set_data(rotation)
        seen: set[tuple[int, int]] = set()
        return [embedded.traverse_face(tail, head, seen) for tail, head in embedded.edges if (tail, head) not in seen]

    assert len(by_networkx()) == len(embedding.faces(rotation))
    row([f"faces of mesh-{clauses}, or by networkx", _time(lambda: embedding.faces(rotation)), _time(by_networkx)])


def tilepaint(clauses: int) -> None:
    puzzle = reductions.reduce(_mesh(clauses), "tilepaint").puzzle

    def solve() -> object:
        return list(islice(reductions.solutions(puzzle), 100))

    tuned = _time(solve)
    with patch.object(type(puzzle), "tuned_solver", return_value=None):
        row([f"100 solutions of mesh-{clauses} as Tilepaint, or by the default solver", tuned, _time(solve)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="only on a small mesh")
    is_quick = parser.parse_args().quick
    head("Job", "Ours", "The other")
    for part, clauses in (regions, 1000), (faces, 10_000), (tilepaint, 100):
        part(10 if is_quick else clauses)


if __name__ == "__main__":
    main()
