"""Searches greedily for a short argument. Each next deduction is of the simplest kind that there is:

1. One spot: a single instance of a rule forces a value, or cannot be kept. Of several such deductions, those that
   rest on the fewest earlier ones are preferred.
2. A few instances round one place, taken together, decide it.
3. A case: suppose a value that no solution has, and argue on to a contradiction, as with a failed literal.

The solutions are listed first. They show which places are forced, and which suppositions will fail.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from itertools import chain

from reductions.puzzles.reasoning.cores import Oracle
from reductions.puzzles.reasoning.facts import Argument, Case, Deduction, Fact, Place, RuleInstance
from reductions.puzzles.reasoning.knowledge import Knowledge
from reductions.puzzles.reasoning.rule_instances import RuleInstances
from reductions.support.gc_pause import gc_paused
from reductions.support.grid import Cell

MOST_INSTANCES = 4  # in one deduction; what takes more is split into cases
Spot = tuple[RuleInstance, ...]
"""Instances that are looked at together. That is one alone, or for digits all that read the same cells."""
Values = dict[Place, int]
"""An answer: a value for each open place."""


class Reasoner:
    """Argues about one board; `argue` is the way in. It lists the board's solutions, so those must be few.

    Attributes:
        instances: the local ones, and as many others as it takes to rule out every answer that is no solution.
    """

    def __init__(self, source: RuleInstances) -> None:
        self.source = source
        self.instances = list(source.local)
        while source.leaves_some_out:  # each answer that is no solution brings instances against itself
            _, missing = self._listed
            if not missing:
                break
            self.instances += missing
            del self._listed
        # Earlier results, by where they were sought and the facts that were known there.
        self._found: dict[tuple[int, tuple[Fact, ...]], list[Deduction]] = {}
        self._found_near: dict[tuple[Place, Spot, tuple[Fact, ...]], Deduction | None] = {}

    @cached_property
    def _listed(self) -> tuple[list[Values], list[RuleInstance]]:
        """All solutions and no instances; or, if an answer that is no solution turns up, just instances against it."""
        oracle = Oracle(self.source, self.instances, self.source.places)
        solutions = []
        while (values := oracle.example(self.instances)) is not None:
            if self.source.leaves_some_out and (missing := self.source.left_out(values)):
                return [], missing
            solutions.append(values)
            oracle.exclude(values)
        return solutions, []

    @property
    def solutions(self) -> list[Values]:
        return self._listed[0]

    @cached_property
    def _reads(self) -> dict[RuleInstance, list[Place]]:
        """The places on which each instance depends."""
        return {instance: self.source.places_in(self.source.cone(instance.literals)) for instance in self.instances}

    @cached_property
    def _at(self) -> dict[Place, list[RuleInstance]]:
        """The instances that read each place."""
        at: dict[Place, list[RuleInstance]] = {place: [] for place in self.source.places}
        for instance, places in self._reads.items():
            for place in places:
                at[place].append(instance)
        return at

    @cached_property
    def _marking(self) -> dict[tuple[str, Cell], list[RuleInstance]]:
        """The instances of each rule that mark each cell."""
        marking = defaultdict(list)
        for instance in self.instances:
            for cell in instance.cells:
                marking[instance.rule, cell].append(instance)
        return marking

    @cached_property
    def _oracles(self) -> list[tuple[Spot, Oracle]]:
        """Each spot, with an oracle for it alone. Elsewhere a spot is known by its index here."""
        return [(spot, Oracle(self.source, spot)) for spot in dict.fromkeys(map(self._spot_of, self.instances))]

    @cached_property
    def _spots_at(self) -> dict[Place, list[int]]:
        """The spots that read each place."""
        spots = defaultdict(list)
        for index, (_, oracle) in enumerate(self._oracles):
            for place in oracle.places:
                spots[place].append(index)
        return spots

    @cached_property
    def _whole(self) -> Oracle:
        """The oracle for all instances."""
        return Oracle(self.source, self.instances, self.source.places)

    def _spot_of(self, instance: RuleInstance) -> Spot:
        """An instance alone; or for digits, with all those that read no other places than it does, the widest first."""
        if self.source.highest == 1 or not self._reads[instance]:
            return (instance,)
        places = self._reads[instance]
        near = {other for place in places for other in self._at[place]}
        within = [other for other in near if set(self._reads[other]) <= set(places)]
        return tuple(sorted(within, key=lambda other: (-len(self._reads[other]), other)))

    def solutions_with(self, facts: Sequence[Fact]) -> list[Values]:
        """The solutions of which some facts are true."""
        return [values for values in self.solutions if all(values[fact.place] in fact.values for fact in facts)]

    @gc_paused()
    def argue(self, given: Sequence[Fact], wanted: Collection[Place]) -> Argument:
        """Find an argument from some facts to all that they force.

        Args:
            given: the facts to start from.
            wanted: the places whose values are of interest.

        Returns:
            An argument for the value of each wanted place on which all solutions with these facts agree.
            If there is no such solution, an argument that ends in a contradiction.
        """
        left = self.solutions_with(given)
        forced = [place for place in wanted if len({values[place] for values in left}) == 1]
        knowledge = Knowledge(given)
        while not knowledge.refuted:
            if left and all(map(knowledge.decides, forced)):
                break
            knowledge.add(self._next(knowledge, left))
        return knowledge.argument_for(forced)

    def _next(self, knowledge: Knowledge, left: Sequence[Values]) -> Deduction | Case:
        """The simplest deduction that can be made now. `left` has the solutions that agree with what is known."""
        deduction = self._at_one_spot(knowledge)
        is_contradiction = deduction is not None and not deduction.conclusions
        if not left and not is_contradiction:
            deduction = self._cut_off(knowledge) or deduction
        deduction = deduction or self._combined(knowledge)
        if deduction is None:
            return self._case(knowledge, left)
        return self._unless_vacuous(deduction, knowledge)

    def _cut_off(self, knowledge: Knowledge) -> Deduction | None:
        """The contradiction that the known values already cut a part off, if they do.

        The instances have only some of the ways to be cut off, and would lead round one that is plain to see.
        """
        if not self.source.connected:
            return None
        known = {place: fact.values[0] for place, fact in knowledge.latest.items() if fact.decides}
        for instance in sorted(self.source.sealed_off(known), key=lambda cut: len(cut.cells)):
            oracle = Oracle(self.source, [instance])
            facts = knowledge.about(oracle.places)
            if not oracle.allows([instance, *facts]):
                return _contradiction(oracle, knowledge.cheapest_first(facts), (instance,))
        return None

    def _unless_vacuous(self, deduction: Deduction, knowledge: Knowledge) -> Deduction:
        """A deduction; or if the rules that it cites cannot be kept at its cells anyway, that contradiction."""
        if any(instance.rule in self.source.connected for instance in deduction.instances):
            cut_off = self._cut_off(knowledge) or deduction
            # A loop's dead end is a cut too, but is plainer told as it was found.
            is_plainer = not deduction.conclusions and len(deduction.premises) < len(cut_off.premises)
            return deduction if is_plainer else cut_off

        # The text names only a rule and its cells, so a reader thinks of all the instances that mark just those.
        cited = {(instance.rule, cell) for instance in deduction.instances for cell in instance.cells}
        touching = dict.fromkeys(instance for mark in sorted(cited) for instance in self._marking[mark])
        named = tuple(other for other in touching if all((other.rule, cell) in cited for cell in other.cells))
        facts = knowledge.about(sorted({place for instance in named for place in self._reads[instance]}))
        if not deduction.conclusions or len(named) == 1 or self._whole.allows([*named, *facts]):
            return deduction
        return _contradiction(self._whole, knowledge.cheapest_first(facts), named)

    def _at_one_spot(self, knowledge: Knowledge) -> Deduction | None:
        """The best deduction that takes a single spot, if there is any.

        That is a contradiction if there is one, and else the cheapest of those that leave the fewest values.
        """
        new = [fact.place for deduction in knowledge.made[knowledge.looked_at :] for fact in deduction.conclusions]
        changed = {index for place in new for index in self._spots_at[place]}
        is_first_look = not knowledge.at_spots
        stale = range(len(self._oracles)) if is_first_look else sorted(changed)
        for index in stale:
            spot, oracle = self._oracles[index]
            facts = knowledge.about(oracle.places)
            found = self._found.get((index, facts))
            if found is None:
                found = list(self._deductions(spot, oracle, knowledge.cheapest_first(facts)))
                self._found[index, facts] = found
            knowledge.at_spots[index] = found
        knowledge.looked_at = len(knowledge.made)

        def cost(deduction: Deduction) -> tuple[int, int]:
            values_left = max((len(fact.values) for fact in deduction.conclusions), default=0)
            return values_left, len(knowledge.behind(deduction.premises))

        return min(chain.from_iterable(knowledge.at_spots.values()), key=cost, default=None)

    def _deductions(self, spot: Spot, oracle: Oracle, facts: Sequence[Fact]) -> Iterator[Deduction]:
        """All that follows at one spot. Conclusions with the same reasons, and as many values, share a deduction."""
        decided = {place for place, values in facts if len(values) == 1}
        narrowed = oracle.narrowed(spot, facts, [place for place in oracle.places if place not in decided])
        if narrowed is None:
            yield _contradiction(oracle, facts, spot)
            return
        by_core: dict[tuple[tuple[Fact, ...], Spot, int], list[Fact]] = defaultdict(list)
        for conclusion in narrowed:
            denial = [self.source.opposite(conclusion)]
            needed, instances = _core(oracle, self._nearest_first(facts, conclusion.place), spot, denial)
            premises = tuple(fact for fact in facts if fact in needed)  # in one order, so that equal sets meet
            by_core[premises, instances, len(conclusion.values)].append(conclusion)
        for (premises, instances, _), conclusions in by_core.items():
            yield Deduction(premises, instances, tuple(conclusions))

    def _nearest_first(self, facts: Sequence[Fact], place: Place) -> Sequence[Fact]:
        """Sort facts by their distance from a place, as a reader looks for the reason beside the conclusion.

        Digits keep their order: in a run, no cell is nearer than another.
        """
        if self.source.highest > 1:
            return facts
        return sorted(facts, key=lambda fact: abs(fact.place[1] - place[1]) + abs(fact.place[2] - place[2]))

    def _combined(self, knowledge: Knowledge) -> Deduction | None:
        """The smallest deduction that we find from several instances round an open place, if there is any."""
        for reach in 1, 2:
            found: list[Deduction] = []
            for place in self._open(knowledge):
                near = self._near(place, reach, knowledge)
                facts = knowledge.about(sorted({place}.union(*map(self._reads.__getitem__, near))))
                key = place, near, facts
                if key not in self._found_near:
                    self._found_near[key] = self._core_for(place, near, knowledge.cheapest_first(facts))
                if deduction := self._found_near[key]:
                    found.append(deduction)
            if found:
                return min(found, key=_size)
        return None

    def _core_for(self, place: Place, near: Spot, facts: Sequence[Fact]) -> Deduction | None:
        """A deduction from few enough of the instances `near` that decides a place, or is a contradiction."""
        narrowed = self._whole.narrowed(near, facts, [place])
        if narrowed is not None and not any(fact.decides for fact in narrowed):
            return None
        conclusions = narrowed or []
        denial = list(map(self.source.opposite, conclusions))
        instances = self._whole.minimal_core(near, [*facts, *denial], MOST_INSTANCES)
        if len(instances) > MOST_INSTANCES:
            return None
        premises = self._whole.minimal_core(self._nearest_first(facts, place), [*instances, *denial])
        return Deduction(premises, instances, tuple(conclusions))

    def _open(self, knowledge: Knowledge) -> list[Place]:
        """The places that are not decided yet."""
        return [place for place in self.source.places if not knowledge.decides(place)]

    def _near(self, place: Place, reach: int, knowledge: Knowledge) -> Spot:
        """The instances that so many hops over open places lead to, the nearest first."""
        near = dict.fromkeys(self._at[place])
        for _ in range(reach - 1):
            places = {other for instance in near for other in self._reads[instance] if not knowledge.decides(other)}
            near |= dict.fromkeys(instance for other in sorted(places) for instance in self._at[other])
        return tuple(near)

    def _case(self, knowledge: Knowledge, left: Sequence[Values]) -> Case:
        """Rule out a value that no solution has, by the shortest refutation found. Cases nest only if they must."""
        tried = {fact: Knowledge([*knowledge.latest.values(), fact]) for fact in self._false_values(knowledge, left)}
        advancing = list(tried.values())
        while advancing and not any(inner.refuted for inner in advancing):  # side by side, so that the shortest ends it
            advancing = list(filter(self._advance, advancing))
        if not advancing:  # single spots refute none, so the one that came furthest goes on by all means
            furthest = max(tried.values(), key=lambda inner: len(inner.made))
            while not furthest.refuted:
                furthest.add(self._next(furthest, []))
        arguments = {fact: inner.argument_for(()) for fact, inner in tried.items() if inner.refuted}
        supposition, argument = min(arguments.items(), key=lambda pair: len(pair[1]))

        place = supposition.place
        before = knowledge.latest.get(place, self.source.anything(place))
        after = Fact(place, tuple(value for value in before.values if value not in supposition.values))
        cited = {before, *(fact for part in argument for fact in part.premises)}
        premises = tuple(fact for fact in knowledge.latest.values() if fact in cited)
        return Case(premises, supposition, argument, (after,))

    def _false_values(self, knowledge: Knowledge, left: Sequence[Values]) -> list[Fact]:
        """The suppositions worth refuting: values that are still open, and that no solution has.

        Only those on the places with the fewest values are taken, so that ruling one out says the most.
        """
        marks = [knowledge.latest.get(place, self.source.anything(place)) for place in self._open(knowledge)]
        false = [
            (len(values), Fact(place, (value,)))
            for place, values in marks
            for value in values
            if all(solution[place] != value for solution in left)
        ]
        fewest = min(count for count, _ in false)
        return [fact for count, fact in false if count == fewest]

    def _advance(self, knowledge: Knowledge) -> bool:
        """Make one deduction at a single spot. Returns whether there was one."""
        if deduction := self._at_one_spot(knowledge):
            knowledge.add(self._unless_vacuous(deduction, knowledge))
        return deduction is not None


def _size(deduction: Deduction) -> tuple[int, int, int]:
    return len(deduction.instances), len(deduction.conclusions), len(deduction.premises)


def _core(oracle: Oracle, facts: Sequence[Fact], spot: Spot, denial: list[Fact]) -> tuple[tuple[Fact, ...], Spot]:
    """The facts and the instances that it takes to refute a denial. The instances are cut down first."""
    instances = oracle.minimal_core(spot, [*facts, *denial])
    return oracle.minimal_core(facts, [*instances, *denial]), instances


def _contradiction(oracle: Oracle, facts: Sequence[Fact], spot: Spot) -> Deduction:
    """The deduction that some facts and instances contradict each other, citing only those that it needs."""
    premises, instances = _core(oracle, facts, spot, denial=[])
    return Deduction(premises, instances, conclusions=())
