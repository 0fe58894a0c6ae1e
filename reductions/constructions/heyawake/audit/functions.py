"""Literals that stand for truth tables over a few wires. With them, the rules run on all assignments at once."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce
from typing import NamedTuple

import numpy as np

from reductions.constructions.flaws import require
from reductions.rules.gates import Circuit
from reductions.support.grid import Array
from reductions.support.sat import FALSE, TRUE

FIRST_WIRE = 2  # the literal of wire 0
_MOST_WIRES = 16


class Function(NamedTuple):
    """A Boolean function of some wires, as a truth table."""

    wires: tuple[int, ...]  # as literals, in order
    table: bytes  # one for each truth row; the last wire changes fastest

    @property
    def values(self) -> Array:
        """The table as an array, with an axis for each wire."""
        return np.frombuffer(self.table, bool).reshape((2,) * len(self.wires))


class Functions(Circuit):
    """A circuit that works out the truth table of each gate, in place of giving clauses to a solver.

    Equal functions have one literal, so one that never holds is FALSE.

    >>> functions = Functions(wires=2)
    >>> a, b = FIRST_WIRE, FIRST_WIRE + 1
    >>> functions.both(functions.both(a, b), -a) == FALSE
    True
    """

    def __init__(self, wires: int) -> None:
        self.three_valued = False
        never, always = Function((), b"\0"), Function((), b"\1")
        self._functions = [never, always]  # by literal; 0 is none, and only fills the place
        self._functions += [Function((literal,), b"\0\1") for literal in range(FIRST_WIRE, FIRST_WIRE + wires)]
        self._literals = {function: literal for literal, function in enumerate(self._functions)}
        self._literals[never] = FALSE
        self._pairs = {}

    def __getitem__(self, literal: int) -> Function:
        """The function of a literal, apart from its sign."""
        return self._functions[abs(literal)]

    def __len__(self) -> int:
        return len(self._functions)

    def literal(self, wires: Sequence[int], values: Array) -> int:
        """The literal of a table, which has an axis for each of some different wires.

        The table is first put in a normal form: its wires are in order, it depends on each of them, and it is false
        when all are 0.
        """
        matters = [axis for axis in np.argsort(wires).tolist() if np.diff(values, axis=axis).any()]
        in_order = np.moveaxis(values, matters, range(len(matters)))
        table = in_order.reshape(2 ** len(matters), -1)[:, 0]
        negated = bool(table[0])
        function = Function(tuple(wires[axis] for axis in matters), (table != negated).tobytes())
        if function not in self._literals:
            self._literals[function] = len(self._functions)
            self._functions.append(function)
        return -self._literals[function] if negated else self._literals[function]

    def tables(self, literals: Sequence[int]) -> tuple[list[int], list[Array]]:
        """The wires that some literals read, and a table for each that can be broadcast over these."""
        wires = sorted({wire for literal in literals for wire in self[literal].wires})
        require(len(wires) <= _MOST_WIRES, f"a rule ties more than {_MOST_WIRES} wires together at one place")
        shapes = [[2 if wire in self[literal].wires else 1 for wire in wires] for literal in literals]
        return wires, [self[literal].values.reshape(shape) ^ (literal < 0) for literal, shape in zip(literals, shapes)]

    def both(self, first: int, second: int) -> int:
        """The literal of the AND of two literals."""
        if (first, second) not in self._pairs:
            wires, tables = self.tables([first, second])
            self._pairs[first, second] = self.literal(wires, np.asarray(tables[0] & tables[1]))
        return self._pairs[first, second]

    def free(self, where: Array) -> Array:
        """Refuse to make a free variable, as everything must be a function of the wires."""
        require(not where.any(), "the rules leave something unknown on a whole board")
        return np.broadcast_to(np.int32(FALSE), where.shape)

    def all_of(self, stack: Array) -> Array:
        return reduce(self._both, stack) if len(stack) else np.full(stack.shape[1:], TRUE, np.int32)

    def _pair_outputs(self, first: Array, second: Array) -> Array:
        """The AND of each pair of literals. A pair is viewed as one number, to find the distinct ones quickly."""
        pairs = np.stack([first, second], axis=1).astype(np.int32)
        distinct, index = np.unique(pairs.view(np.int64), return_inverse=True)
        literals = [self.both(*pair) for pair in distinct.view(np.int32).reshape(-1, 2).tolist()]
        return np.array(literals, np.int32)[index.ravel()]
