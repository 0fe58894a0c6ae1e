"""What is known at one point of an argument, and what each fact rests on."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from dataclasses import replace

from reductions.puzzles.reasoning.facts import Argument, Case, Deduction, Fact, Place


class Knowledge:
    def __init__(self, given: Iterable[Fact]) -> None:
        self.latest = {fact.place: fact for fact in given}
        self.made: list[Deduction | Case] = []
        self.at_spots: dict[int, list[Deduction]] = {}
        """What the reasoner found at each spot, when so many deductions had been `looked_at`."""
        self.looked_at = 0
        self._support = dict.fromkeys(self.latest.values(), frozenset[Deduction | Case]())

    @property
    def refuted(self) -> bool:
        return bool(self.made) and not self.made[-1].conclusions

    def decides(self, place: Place) -> bool:
        return place in self.latest and self.latest[place].decides

    def about(self, places: Iterable[Place]) -> tuple[Fact, ...]:
        return tuple(filter(None, map(self.latest.get, places)))

    def cheapest_first(self, facts: Iterable[Fact]) -> list[Fact]:
        return sorted(facts, key=lambda fact: len(self._support[fact]))

    def behind(self, facts: Iterable[Fact]) -> frozenset[Deduction | Case]:
        """The deductions on which some facts rest."""
        return frozenset().union(*(self._support[fact] for fact in facts))

    def add(self, deduction: Deduction | Case) -> None:
        self.made.append(deduction)
        self._support |= dict.fromkeys(deduction.conclusions, self.behind(deduction.premises) | {deduction})
        self.latest |= {fact.place: fact for fact in deduction.conclusions}

    def argument_for(self, places: Collection[Place]) -> Argument:
        """Just what the contradiction needs, or else what decides some places."""
        needed = set() if self.refuted else set(self.about(places))
        kept: list[Deduction | Case] = []
        for deduction in reversed(self.made):
            if not deduction.conclusions or not needed.isdisjoint(deduction.conclusions):
                # What is settled on the way helps to see why, but an idle pencil mark does not.
                conclusions = tuple(fact for fact in deduction.conclusions if fact.decides or fact in needed)
                kept.append(replace(deduction, conclusions=conclusions))
                needed.update(deduction.premises)
        return tuple(reversed(kept))
