"""Arrays of SAT literals that compute like numpy's, by adding gates to a solver.

`Circuit` makes the Tseitin encoding of AND and OR for all cells at once. `Unary` builds numbers on it, in the order
encoding: a literal for "more than 0", one for "more than 1", and so on.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from reductions.support.grid import Array
from reductions.support.sat import FALSE, TRUE, Sat
from reductions.support.sat.and_gates import AndGates, tseitin_clauses

_NO_LITERAL = 2**31 - 1  # above every literal
_FEW_GATES = 40  # up to so many at once are made without numpy


class Circuit(AndGates):
    """AND gates on whole arrays of literals. Their clauses reach the solver at once.

    What is unknown, as beyond the edge of a window, is a free literal: a model may give it any value. In a
    `three_valued` circuit it is Kleene's third truth value, in a dual-rail encoding (see `Unary`), so that what
    comes out as sure holds for all of those values.
    """

    def __init__(self, sat: Sat, three_valued: bool = False) -> None:
        super().__init__(sat)
        self.three_valued = three_valued
        self._pairs: dict[Any, int] = {}  # the gates with two inputs, by `_pair_key`, which numpy can work out in bulk

    def all_of(self, stack: Array) -> Array:
        """The AND along the first axis of an array of literals."""
        if len(stack) == 2:
            return self._both(*stack)
        # The lowest and the highest input that is not TRUE tell whether there is none, just one, or several.
        is_true = stack == TRUE
        lowest = np.where(is_true, _NO_LITERAL, stack).min(axis=0, initial=_NO_LITERAL)
        highest = np.where(is_true, -_NO_LITERAL, stack).max(axis=0, initial=-_NO_LITERAL)
        outputs = np.where(lowest > highest, TRUE, lowest)
        has_several = lowest < highest
        is_false = (stack == FALSE).any(axis=0) | (has_several & (lowest == -highest))
        outputs[is_false] = FALSE
        needs_gate = ~is_false & has_several
        if needs_gate.any():
            outputs[needs_gate] = self._wide_outputs(stack[:, needs_gate].T.tolist())
        return outputs

    def _both(self, first: Array, second: Array) -> Array:
        """The AND of two arrays. Constants, and a variable that meets itself, need no gate."""
        outputs = np.where(first == TRUE, second, first)
        outputs[(second == FALSE) | (first == -second)] = FALSE
        needs_gate = (np.abs(first) != TRUE) & (np.abs(second) != TRUE) & (np.abs(first) != np.abs(second))
        if needs_gate.any():
            outputs[needs_gate] = self._pair_outputs(first[needs_gate], second[needs_gate])
        return outputs

    def _pair_outputs(self, first: Array, second: Array) -> ArrayLike:
        """The output of a gate for each pair of inputs. Most gates have two, so these are made in bulk."""
        if len(first) <= _FEW_GATES:
            pairs = zip(first.tolist(), second.tolist())
            return self._few_pair_outputs(list(map(sorted, pairs)))
        keys = _pair_key(np.minimum(first, second).astype(np.int64), np.maximum(first, second)).tolist()
        if new := [key for key in dict.fromkeys(keys) if key not in self._pairs]:
            outputs = self.sat.new(len(new))
            self._pairs.update(zip(new, outputs.tolist()))
            low, high = _pair_of(np.array(new))
            self.sat.add_block(np.stack([outputs, -low, -high], axis=1))
            self.sat.add_block(np.stack([np.tile(-outputs, 2), np.append(low, high)], axis=1))
        return list(map(self._pairs.__getitem__, keys))

    def _few_pair_outputs(self, pairs: list[list[int]]) -> list[int]:
        """`_pair_outputs` for a few sorted pairs, where numpy's calls would cost more than the work."""
        outputs, new = [], []
        for low, high in pairs:
            if (key := _pair_key(low, high)) not in self._pairs:
                self._pairs[key] = self.sat.fresh()
                new.append((self._pairs[key], low, high))
            outputs.append(self._pairs[key])
        if new:
            clauses = [[output, -low, -high] for output, low, high in new]
            clauses += [[-output, low] for output, low, _ in new]
            clauses += [[-output, high] for output, _, high in new]
            self.sat.extend(clauses)
        return outputs

    def any_of(self, stack: Array) -> Array:
        """The OR along the first axis of an array of literals."""
        return -self.all_of(-stack)

    def some(self, literals: Array) -> int:
        """One literal for the OR of a whole array."""
        return int(self.any_of(literals.reshape(-1, 1))[0])

    def _wide_outputs(self, rows: Iterable[Iterable[int]]) -> list[int]:
        """The output of a gate for each row of inputs. A row may turn out to be a pair."""
        outputs = []
        for row in rows:
            inputs = frozenset(row) - {TRUE}
            outputs.append(self._pair(inputs) if len(inputs) == 2 else self.gate(inputs))
        self.flush()
        return outputs

    def _pair(self, inputs: frozenset[int]) -> int:
        """The output of one gate with two inputs. Its clauses wait for `flush`."""
        key = _pair_key(*sorted(inputs))
        if key not in self._pairs:
            self._pairs[key] = self.sat.fresh()
            self.clauses += tseitin_clauses(self._pairs[key], inputs)
        return self._pairs[key]

    def netlist(self) -> dict[int, frozenset[int]]:
        pairs = np.transpose(_pair_of(np.array(list(self._pairs), np.int64))).tolist()
        return dict(zip(self._pairs.values(), map(frozenset, pairs))) | super().netlist()

    def free(self, where: Array) -> Array:
        """A new literal where a mask holds, and false elsewhere."""
        return self.sat.cells(np.zeros(where.shape, bool), ~where)

    def unary(self, literals: Array) -> Unary:
        """The number whose levels lie along the first axis."""
        return Unary(self, literals[None])

    def mask(self, literals: Array) -> Unary:
        """The mask that has one literal for each cell."""
        return self.unary(literals[None])

    def unknown(self, where: Array, most: int = 1) -> Unary:
        """Any number up to `most` where a mask holds, and 0 elsewhere."""
        levels = np.broadcast_to(where & (most > 0), (max(most, 1), *where.shape))
        if self.three_valued:
            return Unary(self, np.stack([constants(np.zeros_like(levels)), constants(levels)]))
        return self.unary(self.free(levels))


def _pair_key(low: Any, high: Any) -> Any:
    """Two 32-bit literals packed into one integer. They may be arrays, if `low` has 64 bits."""
    return (low << 32) + high


def _pair_of(keys: Array) -> tuple[Array, Array]:
    """The inverse of `_pair_key`."""
    high = keys.astype(np.int32)
    return ((keys - high) >> 32).astype(np.int32), high


def constants(mask: Array) -> Array:
    """A known mask as literals: `TRUE` where it holds, and `FALSE` elsewhere."""
    return np.where(mask, np.int32(TRUE), np.int32(FALSE))


class Unary:
    """A number for each cell, in the order encoding: level k says that it is more than k. A mask has one level.

    `literals` has the axes rail, level, and those of the cells. With two rails, the first says what holds surely
    and the second what holds possibly; with one, those are the same. `len` counts the levels.
    """

    def __init__(self, circuit: Circuit, literals: Array) -> None:
        self.circuit = circuit
        self.literals = literals

    def __len__(self) -> int:
        return int(self.literals.shape[1])

    @property
    def surely(self) -> Array:
        """The literals for 'surely more than 0'."""
        literals: Array = self.literals[0, 0]
        return literals

    @property
    def possibly(self) -> Array:
        """The literals for 'possibly more than 0'."""
        literals: Array = self.literals[-1, 0]
        return literals

    def changed(self, change: Callable[[Array], Array]) -> Unary:
        """The same number with its cells moved or picked."""
        return Unary(self.circuit, change(self.literals))

    def __getitem__(self, cells: tuple[Any, ...]) -> Unary:
        return Unary(self.circuit, self.literals[..., *cells])

    def levels(self, count: int) -> Unary:
        """The number with just so many levels. Fewer than it has cap it, and further ones are false."""
        if count <= len(self):
            return Unary(self.circuit, self.literals[:, :count])
        return self._raised([], [FALSE] * (count - len(self)))

    def _raised(self, below: Sequence[int], above: Sequence[int]) -> Unary:
        """The number with levels of constants put before and after its own."""
        rails, count, *cells = self.literals.shape
        literals = np.empty((rails, len(below) + count + len(above), *cells), np.int32)
        np.moveaxis(literals, 1, -1)[...] = [*below, *[FALSE] * count, *above]
        literals[:, len(below) : len(below) + count] = self.literals
        return Unary(self.circuit, literals)

    def level(self, index: int) -> Unary:
        """The mask that says: the number is more than `index`."""
        return Unary(self.circuit, self.literals[:, index : index + 1])

    def trimmed(self) -> Unary:
        """The number without the top levels that no cell can reach."""
        count = len(self)
        while count > 1 and (self.literals[:, count - 1] == FALSE).all():
            count -= 1
        return self.levels(count)

    def __invert__(self) -> Unary:
        """Each level negated. The rails swap: what is not possibly so is surely not so."""
        return Unary(self.circuit, -self.literals[::-1])

    def __and__(self, mask: Unary) -> Unary:
        """The number where a mask holds, and 0 elsewhere."""
        return every([self, mask])

    def __or__(self, other: Unary) -> Unary:
        return largest([self, other])

    def plus(self, other: Unary, cap: int) -> Unary:
        """The sum, capped at `cap`. It is a unary adder, as in a node of a totalizer."""
        short, long = sorted([self.trimmed(), other.trimmed()], key=len)
        count = min(len(short) + len(long), cap)
        ways = [long.levels(count)]
        for level in range(min(len(short), count)):
            # Where the shorter one has this level, the sum is at least the longer one raised past it.
            raised = long._raised([*[FALSE] * level, TRUE], []).levels(count)
            ways.append(raised & short.level(level))
        return largest(ways).trimmed()

    def less(self, other: Unary) -> Unary:
        """The mask that says: this number is less than the other, which is to lack one of its levels."""
        lacks = ~self.levels(len(other)) & other
        levels_first = lacks.literals.swapaxes(0, 1)
        return Unary(self.circuit, self.circuit.any_of(levels_first)[:, None])

    def differs(self, other: Unary) -> Unary:
        return self.less(other) | other.less(self)


def _stacked(numbers: Sequence[Unary]) -> Array:
    return np.stack(np.broadcast_arrays(*(number.literals for number in numbers)))


def every(masks: Sequence[Unary]) -> Unary:
    """The AND of masks, of which one may be a number."""
    circuit = masks[0].circuit
    return Unary(circuit, circuit.all_of(_stacked(masks)))


def largest(numbers: Iterable[Unary]) -> Unary:
    """The maximum, which for masks is their OR."""
    numbers = list(numbers)
    count = max(map(len, numbers))
    return ~every([~number.levels(count) for number in numbers])
