"""A puzzle's rules, as the graphs that their statements recorded."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from typing import NamedTuple

from reductions.rules.expressions import Node
from reductions.support.errors import InputError, quoted


class Rule(NamedTuple):
    name: str
    text: str
    node: Node  # marks the cells that violate it
    unspread: Node  # the same, but a vertex that violates it is marked itself
    optional: bool
    otherwise: str
    needs: str  # an optional plane, without which it is not in force


class Rulebook(NamedTuple):
    title: str
    rules: tuple[Rule, ...]

    @property
    def optional(self) -> list[str]:
        return [rule.name for rule in self.rules if rule.optional]

    def in_force(self, without: Collection[str] = (), layers: Collection[str] = ()) -> list[Rule]:
        return [rule for rule in self.rules if rule.name not in without and (not rule.needs or rule.needs in layers)]

    def statements(self, without: Collection[str] = (), layers: Collection[str] = ()) -> dict[str, Node]:
        return {rule.name: rule.node for rule in self.in_force(without, layers)}

    def dropped(self, without: Iterable[str]) -> frozenset[str]:
        """The names of dropped rules, once it is clear that the puzzle can do without them."""
        names = frozenset(name.lower() for name in ([without] if isinstance(without, str) else without))
        if unknown := names - set(self.optional):
            can = f"only {' and '.join(self.optional)}" if self.optional else "no rule"
            raise InputError(f"{self.title} cannot be played without {quoted(min(unknown))}; {can} can be dropped")
        return names
