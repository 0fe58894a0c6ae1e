"""Takes the rules of one board apart: into sums, groups that are all alike, connectivity, and what remains.

A sum over a large room is cheap as an equation and dear as a circuit, so whoever reasons about a board wants it apart.
"""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

import numpy as np

from reductions.rules import booleans
from reductions.rules.expressions import GLOBAL, Node, node
from reductions.rules.views import answer_plane, plane_as_number
from reductions.support.grid import Array, shifted

SHADED = answer_plane("shaded")
FREE = -1
"""The total of a group that may have any number of shaded cells."""


class GroupTotals(NamedTuple):
    """A demand that each group has so many shaded cells, unless its total is `FREE`."""

    rule: str
    groups: Array  # the number of each cell's group
    totals: Array  # by a group's number


class LocalCount(NamedTuple):
    """A demand that on some cells, so many of a few masks hold."""

    masks: list[Node]
    wanted: Node  # how many; it does not depend on the answer
    totals: Array  # the value of `wanted` on each cell
    where: Array  # the cells on which the demand is made


def _masks_added(count: Node, answer_is_mask: bool) -> list[Node] | None:
    """The masks whose sum a number is, or None if it is no such sum."""
    if count.operation != "add":
        return [count] if _is_mask(count, answer_is_mask) else None
    first, second = (_masks_added(part, answer_is_mask) for part in count.inputs)
    return first + second if first and second else None


def _is_mask(part: Node, answer_is_mask: bool) -> bool:
    """Whether a node is plainly never more than 1."""
    if part.operation in ("shift", "and"):
        return _is_mask(part.inputs[0], answer_is_mask)
    if part.operation == "constant":
        return bool(part.detail <= 1)
    if part.operation == "answer":
        return answer_is_mask
    return part.operation in ("not", "or", "less", "differ")


@cache
def _is_fixed(part: Node) -> bool:
    """Whether the board alone gives a node's value, whatever the answer."""
    return part.operation != "answer" and all(map(_is_fixed, part.inputs))


class SplitRules:
    """The rules of one board, sorted by their form. What does not depend on the answer is worked out at once.

    Args:
        statements: by a rule's name, the mask of the cells that break it.
        planes: the board's given arrays.
        shape: that of those arrays.

    Attributes:
        sums: the totals of shaded cells that fixed groups must have.
        alike: partitions in which each group is all shaded or all white, each as the number of each cell's group.
        connected: by rule, its `cut_off` or `loop` node.
        remaining: by rule, the mask of all its other violations.
        planes: the arrays that were worked out. `connected` and `remaining` read only these and the answer.
    """

    def __init__(self, statements: Mapping[str, Node], planes: Mapping[str, Array], shape: tuple[int, int]) -> None:
        self._board = planes
        self._shape = shape
        self._rewritten: dict[Node, Node] = {}
        self.planes: dict[str, Array] = {}
        self.sums: list[GroupTotals] = []
        self.alike: list[Array] = []
        self.remaining: dict[str, Node] = {}
        self.connected: dict[str, Node] = {}
        for rule, violations in statements.items():
            if violations.operation in GLOBAL:
                self.connected[rule] = node(violations.operation, *map(self._rewrite, violations.inputs))
            else:
                self._forbid(rule, violations, np.broadcast_to(True, shape))

    def _value(self, fixed: Node) -> Array:
        return booleans.evaluate([fixed], self._board, {}, self._shape)[0]

    def _forbid(self, rule: str, violations: Node, where: Array) -> None:
        """Note that a mask must not hold on these cells, in the most special form that fits."""
        if not where.any():
            return
        if _is_fixed(violations) and not self._value(violations)[where].any():
            return
        if violations.operation == "or":
            for part in violations.inputs:
                self._forbid(rule, part, where)
            return
        fixed = [part for part in violations.inputs if _is_fixed(part)]
        others = [part for part in violations.inputs if not _is_fixed(part)]
        if violations.operation == "and" and len(fixed) == 1:
            self._forbid(rule, others[0], where & self._value(fixed[0]))
            return
        if violations.operation == "differ" and len(fixed) == 1:
            sums = self._sums(rule, others[0], fixed[0], where)
            if sums:
                self.sums.append(sums)
                return
        groups = _mixed_groups(violations)
        if groups and where.all():
            self.alike.append(self._value(groups))
        elif not self._take_apart(rule, violations, where):
            self._add_remaining(rule, violations, where)

    def _add_remaining(self, rule: str, violations: Node, where: Array) -> None:
        violations = self._rewrite(violations)
        if not where.all():
            violations = node("and", violations, self._new_plane(where))
        if rule in self.remaining:
            violations = node("or", self.remaining[rule], violations)
        self.remaining[rule] = violations

    def _take_apart(self, rule: str, violations: Node, where: Array) -> bool:
        """Let a subclass take a mask in a form of its own, and say whether it did."""
        return False

    def _sums(self, rule: str, count: Node, wanted: Node, where: Array) -> GroupTotals | None:
        """`count == wanted` as totals, if it counts the shaded cells of fixed groups, with one total for each."""
        if count.operation != "total" or count.inputs[1] is not SHADED or not _is_fixed(count.inputs[0]):
            return None
        groups = self._value(count.inputs[0])
        numbers = self._value(wanted)[where]
        totals = np.full(int(groups.max()) + 1, FREE)
        totals[groups[where]] = numbers
        return GroupTotals(rule, groups, totals) if (totals[groups[where]] == numbers).all() else None

    def _rewrite(self, part: Node) -> Node:
        """The expression with each largest part that does not depend on the answer made a plane.

        Constants and `groups` nodes stay nodes.
        """
        if part not in self._rewritten:
            if _is_fixed(part) and part.operation not in ("groups", "constant"):
                self._rewritten[part] = self._new_plane(self._value(part))
            else:
                self._rewritten[part] = node(part.operation, *map(self._rewrite, part.inputs), detail=part.detail)
        return self._rewritten[part]

    def _new_plane(self, values: Array) -> Node:
        """Store an array in `planes`, and return the node that reads it."""
        name = f"fixed {len(self.planes)}"
        self.planes[name] = values
        return plane_as_number(name)


class SplitWithCounts(SplitRules):
    """A split that also collects `counts`: the clues that count a few masks, such as the cells round them.

    Where a cell has no clue, nothing is counted. `answer_is_mask` says that the answer is only ever 0 or 1.
    """

    def __init__(
        self, statements: Mapping[str, Node], planes: Mapping[str, Array], shape: tuple[int, int], answer_is_mask: bool
    ) -> None:
        self.counts: list[LocalCount] = []
        self._answer_is_mask = answer_is_mask
        super().__init__(statements, planes, shape)

    def _take_apart(self, rule: str, violations: Node, where: Array) -> bool:
        if violations.operation == "shift":
            down, right = violations.detail
            self._forbid(rule, violations.inputs[0], shifted(where, (-down, -right)))
            return True
        if violations.operation != "differ":
            return False
        count, wanted = sorted(violations.inputs, key=_is_fixed)
        if not _is_fixed(wanted):
            return False
        masks = _masks_added(count, self._answer_is_mask)
        if not masks:
            return False
        masks = list(map(self._rewrite, masks))
        same = next((other for other in self.counts if other.masks == masks and other.wanted is wanted), None)
        if same:
            same.where[where] = True
        else:
            self.counts.append(LocalCount(masks, wanted, self._value(wanted), where.copy()))
        return True


def _mixed_groups(violations: Node) -> Node | None:
    """The groups, if a mask says that a fixed group has both a shaded and an unshaded cell."""
    if violations.operation != "and" or any(part.operation != "largest" for part in violations.inputs):
        return None
    (groups, first), (same_groups, second) = (part.inputs for part in violations.inputs)
    is_mixed = {first, second} == {SHADED, node("not", SHADED)}
    return groups if is_mixed and groups is same_groups and _is_fixed(groups) else None
