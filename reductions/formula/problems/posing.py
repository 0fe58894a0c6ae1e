"""From a problem's name and the user's input to its formula."""

from __future__ import annotations

import os
from collections.abc import Mapping
from numbers import Integral
from typing import Any, NamedTuple

import networkx as nx
import numpy as np

from reductions.formula.pairs import Given, pairs_in
from reductions.formula.problems.colouring import Colouring
from reductions.formula.problems.encoding import ProblemFormula, encode
from reductions.formula.problems.graph_files import from_networkx, parse_graph
from reductions.formula.problems.grid_text import parse_grid
from reductions.formula.problems.hamiltonian import HamiltonianCycle
from reductions.formula.problems.problem import Instance, Problem
from reductions.formula.problems.queens import Queens
from reductions.formula.problems.sudoku import Sudoku
from reductions.formula.problems.vertex_sets import IndependentSet, VertexCover
from reductions.support.errors import InputError, WrongTypeError, listed, quoted, require_type

PROBLEMS: dict[str, type[Problem]] = {
    kind.name: kind for kind in (Colouring, IndependentSet, VertexCover, HamiltonianCycle, Queens, Sudoku)
}


class Document(NamedTuple):
    """A text, with the name by which its messages call it."""

    text: str
    source: str


def problem_type(name: str) -> type[Problem]:
    require_type(name, str, "the problem")
    spelt = name.lower().replace("_", "-").replace(" ", "-").replace("coloring", "colouring")
    if spelt not in PROBLEMS:
        raise InputError(f"there is no problem {quoted(name)}; there are {listed(list(PROBLEMS))}")
    return PROBLEMS[spelt]


def pose(
    problem: str, instance: Any = None, *, k: int | None = None, given: Given = None, lenient: bool = False
) -> ProblemFormula:
    """The formula of a problem, with one model for each of its solutions.

    `instance` is a networkx graph or a list of edges, a Sudoku's rows with 0 for an empty cell, or either as text.
    `k` is the number of colours or queens, or the size of the set. `given` fixes part of the answer.
    Raises `InputError` if one of these does not fit the problem.

    >>> print(pose("vertex-cover", "a-b b-c c-d", k=2))
    one(¬a, ¬b) ∧ (b ∨ c) ∧ one(¬c, ¬d)
    """
    kind = problem_type(problem)
    read = _instance(kind, instance, lenient)
    if k is not None:
        require_type(k, Integral, "k")
        if not kind.k_means:
            raise InputError(f"{kind.name} takes no k")
    if kind.k_means:
        if (size := kind.default_k if k is None else k) is None:
            raise InputError(f"{kind.name} needs k, {kind.k_means}", advice=": give -k N")
        read = read._replace(k=int(size))
    return encode(kind(_with_given(kind(read), given)))


def _instance(kind: type[Problem], given: Any, lenient: bool) -> Instance:
    if (given is None) != (kind.reads == "nothing"):
        raise InputError(
            f"{kind.name} needs a {kind.reads}" if given is None else f"{kind.name} takes only k, and no input"
        )
    if given is None:
        return Instance()
    if isinstance(given, os.PathLike):
        raise WrongTypeError(f"expected a {kind.reads}; `read` takes a file")
    if isinstance(given, str):
        given = Document(given, f"the {kind.reads}")
    if kind.reads == "grid":
        return parse_grid(*given) if isinstance(given, Document) else parse_grid(_grid_text(given), "the grid")
    graph = (
        parse_graph(*given, lenient)
        if isinstance(given, Document)
        else from_networkx(_graph(given), "the graph", lenient)
    )
    return Instance(0, *graph)


def _graph(given: Any) -> Any:
    if isinstance(given, nx.Graph):
        return given
    is_edge_list = isinstance(given, list | tuple) and all(isinstance(it, tuple) and len(it) == 2 for it in given)
    if not is_edge_list:
        raise WrongTypeError(
            f"a graph is one of networkx, or a list of pairs such as [(1, 2)], not a {type(given).__name__}"
        )
    return nx.Graph(list(given))


def _grid_text(rows: Any) -> str:
    if not isinstance(rows, list | tuple | np.ndarray) or not all(
        isinstance(it, list | tuple | str | np.ndarray) for it in rows
    ):
        raise WrongTypeError("a grid is a list of rows, with 0 for an empty cell")
    for cell in (cell for row in rows for cell in row if len(str(cell or 0)) != 1):
        raise InputError(f"expected a digit, or 0 for an empty cell, found {quoted(str(cell))}", "the grid")
    return "\n".join("".join(str(cell or 0) for cell in row) for row in rows)


def _with_given(problem: Problem, given: Given) -> Instance:
    source = "what is given"
    if given is not None and not isinstance(given, str | Mapping):
        raise WrongTypeError(f"{source} must be a dict such as {{'a': 'red'}}, not a {type(given).__name__}")
    fixed = dict(problem.given)
    for name, word in pairs_in(given, source, "NAME=VALUE") if isinstance(given, str) else (given or {}).items():
        item, value = problem.choice(name, word, source)
        if fixed.setdefault(item, value) != value:
            raise InputError(f"{problem.items[item]} is {problem.values[fixed[item]]} already", source)
    return problem.instance._replace(given=tuple(fixed.items()))
