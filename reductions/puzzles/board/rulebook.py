"""A puzzle's rules, as the graphs that their statements recorded."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from typing import NamedTuple

from reductions.rules.expressions import Node
from reductions.support.errors import InputError, quoted


class Rule(NamedTuple):
    """A recorded rule. But for its two graphs, the fields are the arguments of `@rule`."""

    name: str
    text: str
    node: Node  # marks the cells that violate it
    unspread: Node  # the same, but a vertex that violates it is marked itself
    optional: bool
    otherwise: str
    needs: str  # an optional plane, without which it is not in force


class Rulebook(NamedTuple):
    """All rules of a puzzle, whether or not a board has them in force. `title` names the puzzle in messages."""

    title: str
    rules: tuple[Rule, ...]

    @property
    def optional(self) -> list[str]:
        """The names of the rules that can be dropped."""
        return [rule.name for rule in self.rules if rule.optional]

    def in_force(self, without: Collection[str] = (), layers: Collection[str] = ()) -> list[Rule]:
        """The rules of a board that drops those in `without`, and has the layers of these names."""
        return [rule for rule in self.rules if rule.name not in without and (not rule.needs or rule.needs in layers)]

    def statements(self, without: Collection[str] = (), layers: Collection[str] = ()) -> dict[str, Node]:
        """By the name of each rule in force, the graph that marks the cells which break it."""
        return {rule.name: rule.node for rule in self.in_force(without, layers)}

    def dropped(self, without: Iterable[str]) -> frozenset[str]:
        """The names of rules to drop, in small letters. Raises `InputError` for one that is not optional."""
        if isinstance(without, str):
            without = [without]
        names = frozenset(name.lower() for name in without)
        if unknown := names - set(self.optional):
            droppable = f"only {' and '.join(self.optional)}" if self.optional else "no rule"
            needed = quoted(min(unknown))
            raise InputError(f"{self.title} cannot be played without {needed}; {droppable} can be dropped")
        return names
