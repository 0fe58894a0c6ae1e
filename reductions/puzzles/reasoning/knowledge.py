"""What is known at one point of an argument, and what each fact rests on."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from dataclasses import replace

from reductions.puzzles.reasoning.facts import Argument, Case, Deduction, Fact, Place


class Knowledge:
    """The state of one line of argument. Each supposition gets one of its own.

    Attributes:
        latest: for each place, the narrowest fact so far.
        made: the deductions so far, in order.
        at_spots: for each of the reasoner's spots, by index, the deductions that can be made there next.
        looked_at: how many deductions had been made when `at_spots` was last brought up to date.
    """

    def __init__(self, given: Iterable[Fact]) -> None:
        self.latest = {fact.place: fact for fact in given}
        self.made: list[Deduction | Case] = []
        self.at_spots: dict[int, list[Deduction]] = {}
        self.looked_at = 0
        # For each fact, all the deductions on which it rests. A given fact rests on none.
        self._support = dict.fromkeys(self.latest.values(), frozenset[Deduction | Case]())

    @property
    def refuted(self) -> bool:
        """Whether the last deduction was a contradiction."""
        return bool(self.made) and not self.made[-1].conclusions

    def decides(self, place: Place) -> bool:
        """Whether a place is known to have one value."""
        return place in self.latest and self.latest[place].decides

    def about(self, places: Iterable[Place]) -> tuple[Fact, ...]:
        """The latest fact on each of some places that has one."""
        return tuple(filter(None, map(self.latest.get, places)))

    def cheapest_first(self, facts: Iterable[Fact]) -> list[Fact]:
        """The facts, sorted by how many deductions they rest on."""
        return sorted(facts, key=lambda fact: len(self._support[fact]))

    def behind(self, facts: Iterable[Fact]) -> frozenset[Deduction | Case]:
        """The deductions on which some facts rest."""
        return frozenset().union(*(self._support[fact] for fact in facts))

    def add(self, deduction: Deduction | Case) -> None:
        """Make a deduction, and learn its conclusions."""
        self.made.append(deduction)
        self._support |= dict.fromkeys(deduction.conclusions, self.behind(deduction.premises) | {deduction})
        self.latest |= {fact.place: fact for fact in deduction.conclusions}

    def argument_for(self, places: Collection[Place]) -> Argument:
        """Just the deductions that lead to the contradiction, or if there is none, to the facts on some places."""
        needed = set() if self.refuted else set(self.about(places))
        kept: list[Deduction | Case] = []
        for deduction in reversed(self.made):
            is_contradiction = not deduction.conclusions
            if is_contradiction or not needed.isdisjoint(deduction.conclusions):
                # What is settled on the way helps to see why, but an idle pencil mark does not.
                conclusions = tuple(fact for fact in deduction.conclusions if fact.decides or fact in needed)
                kept.append(replace(deduction, conclusions=conclusions))
                needed.update(deduction.premises)
        return tuple(reversed(kept))
