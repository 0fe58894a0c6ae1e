"""How tangled a network is, which says how large its plan must be without drawing it.

A straight cut across a plan's shorter side can halve its relations, and passes one wire for each square. So if every
halving cuts c variables, the plan has c² squares or more (Thompson, 1979). An eigenvalue bounds c (Fiedler, 1973).
"""

from __future__ import annotations

import warnings
from typing import TYPE_CHECKING

import numpy as np

from reductions.formula.network import Network
from reductions.layout.embedding import incidences
from reductions.support import progress

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_ITERATIONS = 80  # of the eigensolver
_PRUNINGS = 10  # layers of loose ends that are taken off
_FEWEST_RELATIONS = 20  # in a core that is worth a bound


class NoRoomError(Exception):
    """The plan would take more squares than allowed: about `squares`, or more."""

    def __init__(self, squares: int) -> None:
        self.squares = squares


def least_cut(network: Network) -> float:
    """A lower bound on the bisection width of the network's core, from the Fiedler value of its Laplacian.

    No halving of the core's relations has fewer variables that occur on both sides.
    """
    from scipy.sparse.linalg import LinearOperator, lobpcg

    progress.report("estimating the size")
    reads = _core(network)
    size = reads.shape[0]
    if size < _FEWEST_RELATIONS:
        return 0
    # A variable joins each two of its d relations with the weight 4/d², so that cutting it costs at most 1.
    uses = np.maximum(reads.sum(axis=0), 1)
    weights = (4 / uses**2)[:, None]
    degrees = (reads @ (4 / uses))[:, None]

    def laplacian(vectors: np.ndarray) -> np.ndarray:
        columns = vectors.reshape(size, -1)
        return np.asarray(degrees * columns - reads @ (weights * (reads.T @ columns)))

    operator = LinearOperator(shape=(size, size), matvec=laplacian, matmat=laplacian, dtype=np.dtype(float))
    start = np.random.default_rng(0).standard_normal((size, 1))
    with warnings.catch_warnings(action="ignore"):  # about convergence, which the residual below allows for
        values, vector = lobpcg(operator, start, Y=np.ones((size, 1)), largest=False, maxiter=_ITERATIONS)
    residual = np.linalg.norm(laplacian(vector) - values[0] * vector)
    return max(float(values[0] - residual), 0) * size / 4


def _core(network: Network) -> csr_array:
    """The incidence matrix of relations by variables, for the largest component without its loose ends.

    Those ends, and small components, would weaken the bound.
    """
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import connected_components

    nodes, variables = np.array(incidences(network)).T
    reads = csr_array((np.ones(len(nodes)), (~nodes, variables)))
    for _ in range(_PRUNINGS):
        shared = reads.sum(axis=0) > 1
        reads = reads[np.flatnonzero(reads @ shared > 1)]
    relations, variables = reads.nonzero()
    if not len(relations):
        return reads
    total = sum(reads.shape)
    graph = csr_array((reads.data, (relations, variables + reads.shape[0])), shape=(total, total))
    labels = connected_components(graph, directed=False)[1][: reads.shape[0]]
    return reads[np.flatnonzero(labels == np.bincount(labels).argmax())]
