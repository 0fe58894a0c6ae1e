"""Sums and maxima over groups of cells, on literals: for fixed groups, for lines, and for regions given as trees."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import cached_property, reduce
from typing import NamedTuple

import numpy as np

from reductions.rules.expressions import RIGHT, SIDES, Offset
from reductions.rules.gates import Unary, constants, largest
from reductions.support.grid import Array, patches, shifted
from reductions.support.sat import FALSE, TRUE

Combine = Callable[[Unary, Unary], Unary]
"""A sum or a maximum. Neither is less than its parts, and all ways of stating groups count on that."""


class Division:
    """How a `groups` node is stated on literals. Each subclass has a way to combine a number over the groups.

    This class itself knows only the joins, which is enough for rules that read no more than walls.

    Args:
        right: the cells that are joined to their neighbour on the right.
        below: the cells that are joined to their neighbour below.
        unknown_cells: true beyond the known part of a window; all false on a whole board.
    """

    def __init__(self, right: Unary, below: Unary, unknown_cells: Array) -> None:
        self.circuit = right.circuit
        self.right = right
        self.below = below
        self.unknown_cells = unknown_cells

    def gathered(self, number: Unary, combine: Combine, cap: int) -> Unary:
        """For each cell, the number combined over its group, and counted up to `cap`."""
        raise NotImplementedError

    def size(self, ones: Unary, cap: int) -> Unary:
        """The size of each cell's group, counted up to `cap`. `ones` is 1 on every cell."""
        return self.gathered(ones, lambda first, second: first.plus(second, cap), cap)

    def joined(self, step: Offset) -> Unary:
        """Whether the edge to the right, or below, is joined."""
        return self.right if step == RIGHT else self.below

    def together(self, step: Offset) -> Unary:
        """Whether the neighbour to the right, or below, is in the same group."""
        return self.joined(step)


class FixedGroups(Division):
    """Groups that are known in advance, on a whole board."""

    @cached_property
    def labels(self) -> Array:
        """The number of each cell's group."""
        return patches(self.right.surely[:, :-1] == TRUE, self.below.surely[:-1] == TRUE)

    def together(self, step: Offset) -> Unary:
        return self.circuit.mask(constants(shifted(self.labels, step, -1) == self.labels))

    def gathered(self, number: Unary, combine: Combine, cap: int) -> Unary:
        """Combine the members of all groups in pairs, round by round, which makes a balanced tree for each."""
        rows, columns = np.nonzero((number.literals != FALSE).any(axis=(0, 1)))
        order = np.argsort(self.labels[rows, columns], kind="stable")
        groups = self.labels[rows[order], columns[order]]
        parts = number[rows[order], columns[order]]
        while (groups[1:] == groups[:-1]).any():
            rank = np.arange(len(groups)) - np.searchsorted(groups, groups)  # of each part within its group
            firsts = np.flatnonzero(rank % 2 == 0)
            has_second = np.pad(groups, (0, 1), constant_values=-1)[firsts + 1] == groups[firsts]
            seconds = parts[(firsts + has_second,)] & self.circuit.mask(constants(has_second))
            parts = combine(parts[(firsts,)], seconds)
            groups = groups[firsts]
        results = np.full((1, len(parts), int(self.labels.max()) + 1), FALSE, np.int32)
        results[..., groups] = parts.literals
        return Unary(self.circuit, results[..., self.labels])


class OpenRegions(FixedGroups):
    """Regions of a cut-out. One that reaches the unknown cells may hold more there, and may join another such."""

    def __init__(self, right: Unary, below: Unary, unknown_cells: Array, labels: Array) -> None:
        super().__init__(right, below, unknown_cells)
        self.labels = labels
        self.rim = unknown_cells | _beside(unknown_cells)

    def together(self, step: Offset) -> Unary:
        goes_on = np.isin(self.labels, self.labels[self.rim])
        return super().together(step) | self.circuit.unknown(goes_on & shifted(goes_on, step))

    def gathered(self, number: Unary, combine: Combine, cap: int) -> Unary:
        return super().gathered(combine(number, self.circuit.unknown(self.rim, cap)), combine, cap)


class LineGroups(Division):
    """Groups that lie along rows, or along columns. The result builds up towards a line's end, and is handed back."""

    def __init__(self, right: Unary, below: Unary, unknown_cells: Array, upright: bool) -> None:
        super().__init__(right, below, unknown_cells)
        self.axis = -2 if upright else -1
        self.links = below if upright else right

    def _slices(self, number: Unary) -> list[Unary]:
        """The number column by column, or row by row if the groups are upright."""
        return [Unary(self.circuit, literals) for literals in np.moveaxis(number.literals, self.axis, 0)]

    def gathered(self, number: Unary, combine: Combine, cap: int) -> Unary:
        links = self._slices(self.links)
        results = self._slices(number | self.circuit.unknown(self.unknown_cells, cap))
        for index in range(1, len(results)):
            results[index] = combine(results[index], results[index - 1] & links[index - 1])
        for index in reversed(range(len(results) - 1)):
            results[index] |= results[index + 1] & links[index]
        levels = max(map(len, results))
        slices = np.broadcast_arrays(*(result.levels(levels).literals for result in results))
        return Unary(self.circuit, np.stack(slices, axis=self.axis))


class Forest(NamedTuple):
    """A spanning tree of each region, under every choice of the literals. It must never have a cycle."""

    parents: Mapping[Offset, Array]  # for each side, the literals that a cell's parent lies there
    spills: Array  # the literals that a cell's tree crosses a seam, and so might touch itself without being joined


class TreeGroups(Division):
    """Regions in a window. The result builds up towards a tree's root, and is handed back.

    Both are stated as equations between neighbours, which on a forest have exactly one solution.
    """

    def __init__(self, right: Unary, below: Unary, unknown_cells: Array, forest: Forest) -> None:
        super().__init__(right, below, unknown_cells)
        self.forest = forest

    def together(self, step: Offset) -> Unary:
        spills = self.circuit.mask(self.forest.spills) | self.circuit.unknown(self.unknown_cells)
        either_way = self.circuit.unknown(np.ones_like(self.unknown_cells))
        return self.joined(step) | (spills & _at(spills, step) & either_way)

    def gathered(self, number: Unary, combine: Combine, cap: int) -> Unary:
        known = ~self.unknown_cells
        rim = known & _beside(self.unknown_cells)
        own = combine(number, self.circuit.unknown(rim, cap))  # a region that reaches the rim may hold more
        to_parents = {step: self.circuit.mask(literals) for step, literals in self.forest.parents.items()}

        subtree = self.circuit.unknown(known, cap)
        children = [_at(subtree & to_parent, (-down, -right)) for (down, right), to_parent in to_parents.items()]
        self._equate(subtree, reduce(combine, children, own))

        whole = self.circuit.unknown(known, cap)
        from_parents = [_at(whole, step) & to_parent for step, to_parent in to_parents.items()]
        self._equate(whole, largest([subtree, *from_parents]))
        return whole | self.circuit.unknown(self.unknown_cells, cap)

    def _equate(self, guess: Unary, value: Unary) -> None:
        """Add the clauses that make a number of free literals equal a value, on the known cells."""
        known = ~self.unknown_cells
        guessed = guess.literals[..., known]
        found = value.levels(len(guess)).literals[..., known]
        self.circuit.sat.add(-guessed, found)
        self.circuit.sat.add(guessed, -found)


def _at(number: Unary, step: Offset) -> Unary:
    """What lies a step away from each cell; 0 beyond the array."""
    return number.changed(lambda literals: shifted(literals, step, FALSE))


def _beside(mask: Array) -> Array:
    """The cells that have a neighbour in a mask."""
    beside: Array = np.any([shifted(mask, step) for step in SIDES], axis=0)
    return beside
