"""The way in for problems: `pose` makes the formula from a problem's name and the user's input."""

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
    """The class of the problem with this name, in any case and either spelling. Raises `InputError` if none."""
    require_type(name, str, "the problem")
    spelt = name.lower().replace("_", "-").replace(" ", "-").replace("coloring", "colouring")
    if spelt not in PROBLEMS:
        raise InputError(f"there is no problem {quoted(name)}; there are {listed(list(PROBLEMS))}")
    return PROBLEMS[spelt]


def pose(
    problem: str, instance: Any = None, *, k: int | None = None, given: Given = None, lenient: bool = False
) -> ProblemFormula:
    """Encode a problem as a formula.

    Args:
        problem: colouring, independent-set, vertex-cover, hamiltonian-cycle, queens or sudoku.
        instance: a networkx graph or a list of edges, a Sudoku's rows with 0 for an empty cell, or either as text.
            The queens take none.
        k: the number of colours (by default 3) or queens, or the size of the set.
        given: part of the answer, such as {"WA": "red"} or "WA=red".
        lenient: only warn of a graph that is directed, has parallel edges, or does not fit its header.

    Returns:
        A formula with one model for each solution of the problem.

    Raises:
        InputError: if the problem is unknown, or an argument is missing, too large or does not fit it.

    >>> print(pose("vertex-cover", "a-b b-c c-d", k=2))
    one(¬a, ¬b) ∧ (b ∨ c) ∧ one(¬c, ¬d)
    """
    kind = problem_type(problem)
    parsed = _instance(kind, instance, lenient)
    if k is not None:
        require_type(k, Integral, "k")
        if not kind.k_means:
            raise InputError(f"{kind.name} takes no k")
    if kind.k_means:
        size = kind.default_k if k is None else k
        if size is None:
            raise InputError(f"{kind.name} needs k, {kind.k_means}", advice=": give -k N")
        parsed = parsed._replace(k=int(size))
    without_given = kind(parsed)  # it knows the names that `given` uses
    return encode(kind(_with_given(without_given, given)))


def _instance(kind: type[Problem], data: Any, lenient: bool) -> Instance:
    """Read a graph or a grid in any form that `pose` takes."""
    if kind.reads == "nothing":
        if data is not None:
            raise InputError(f"{kind.name} takes only k, and no input")
        return Instance()
    if data is None:
        raise InputError(f"{kind.name} needs a {kind.reads}")
    if isinstance(data, os.PathLike):
        raise WrongTypeError(f"expected a {kind.reads}; `read` takes a file")
    if isinstance(data, str):
        data = Document(data, f"the {kind.reads}")
    if kind.reads == "grid":
        return parse_grid(*data) if isinstance(data, Document) else parse_grid(_grid_text(data), "the grid")
    if isinstance(data, Document):
        graph = parse_graph(data.text, data.source, lenient)
    else:
        graph = from_networkx(_as_networkx(data), "the graph", lenient)
    return Instance(vertices=graph.vertices, edges=graph.edges)


def _as_networkx(data: Any) -> Any:
    if isinstance(data, nx.Graph):
        return data
    is_edge_list = isinstance(data, list | tuple) and all(isinstance(edge, tuple) and len(edge) == 2 for edge in data)
    if not is_edge_list:
        cause = f"a graph is one of networkx, or a list of pairs such as [(1, 2)], not a {type(data).__name__}"
        raise WrongTypeError(cause)
    return nx.Graph(list(data))


def _grid_text(rows: Any) -> str:
    """Write a list of rows as text, for `parse_grid`."""
    is_list = isinstance(rows, list | tuple | np.ndarray)
    if not is_list or not all(isinstance(row, list | tuple | str | np.ndarray) for row in rows):
        raise WrongTypeError("a grid is a list of rows, with 0 for an empty cell")
    for row in rows:
        for cell in row:
            if len(str(cell or 0)) != 1:
                raise InputError(f"expected a digit, or 0 for an empty cell, found {quoted(str(cell))}", "the grid")
    return "\n".join("".join(str(cell or 0) for cell in row) for row in rows)


def _with_given(problem: Problem, given: Given) -> Instance:
    """The problem's instance, with these choices fixed beside those that it has."""
    source = "what is given"
    if given is not None and not isinstance(given, str | Mapping):
        raise WrongTypeError(f"{source} must be a dict such as {{'a': 'red'}}, not a {type(given).__name__}")
    fixed = dict(problem.given)
    pairs = pairs_in(given, source, "NAME=VALUE") if isinstance(given, str) else (given or {}).items()
    for name, word in pairs:
        item, value = problem.choice(name, word, source)
        if fixed.setdefault(item, value) != value:
            raise InputError(f"{problem.items[item]} is {problem.values[fixed[item]]} already", source)
    return problem.instance._replace(given=tuple(fixed.items()))
