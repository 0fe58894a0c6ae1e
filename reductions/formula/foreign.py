"""Takes in clauses from Python: plain lists, and the CNF objects of PySAT and CNFgen.

An object that might hold more than its iteration shows, such as weights, is refused.
"""

from __future__ import annotations

import operator
from collections.abc import Iterable, Iterator, Mapping, MappingView, Sequence, Set
from contextlib import suppress
from typing import Any

import numpy as np

from reductions.support.errors import InputError, WrongTypeError

_TEXTS = (str, bytes, bytearray)


def declared_variables(clauses: Any) -> int:
    """How many variables an object says that it has, or 0. Raises `InputError` if it is no plain CNF."""
    if getattr(clauses, "atmosts", None) or hasattr(clauses, "soft"):
        raise InputError("weighted and cardinality constraints are not supported; give a plain CNF")
    if hasattr(clauses, "edges"):
        raise WrongTypeError("a graph is no formula; name a problem on it, as in problem='colouring'")
    if isinstance(clauses, Iterable) and hasattr(clauses, "nv"):  # PySAT
        return int(clauses.nv)
    if isinstance(clauses, Iterable) and hasattr(clauses, "number_of_variables"):  # CNFgen
        return int(clauses.number_of_variables())
    if isinstance(clauses, Sequence | Set | Iterator | MappingView | np.ndarray) and not isinstance(clauses, _TEXTS):
        return 0
    wanted = "a list of clauses such as [[1, -2], [2, 3]], or a CNF of PySAT or CNFgen"
    raise WrongTypeError(f"a formula is {wanted}, not a {type(clauses).__name__}; `parse` reads an expression")


def declared_names(clauses: Any) -> dict[int, str]:
    """The names that CNFgen gives to variables, such as p_{1,2}. Those that only spell a number are left out."""
    labels = clauses.all_variable_labels() if hasattr(clauses, "all_variable_labels") else ()
    return {variable: label for variable, label in enumerate(labels, 1) if label and label != f"x{variable}"}


def literals_of_clause(clause: Any, number: int) -> tuple[int, ...]:
    """A caller's clause as a tuple of ints. `number` names it in the message if it is none.

    A mapping would pass for its keys, bytes for their codes, and True for 1, so these are refused.
    """
    with suppress(TypeError):
        literals = tuple(clause)
        if not isinstance(clause, (Mapping, *_TEXTS)) and bool not in map(type, literals):
            return tuple(map(operator.index, literals))
    raise InputError(f"clause {number} is not a list of integers")
