"""The search for a short argument: always the deduction that rests on the fewest others."""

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


class Reasoner:
    """Argues about one board. It lists the board's solutions first, so those must be few."""

    def __init__(self, source: RuleInstances) -> None:
        self.source = source
        self.instances = list(source.local)
        while source.leaves_some_out and (missing := self._listed[1]):
            self.instances += missing
            del self._listed
        self._found: dict[tuple[int, tuple[Fact, ...]], list[Deduction]] = {}
        self._found_near: dict[tuple[Place, Spot, tuple[Fact, ...]], Deduction | None] = {}

    @cached_property
    def _listed(self) -> tuple[list[Values], list[RuleInstance]]:
        """The solutions, or else instances of the rules that the circuit does not state."""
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
        return {instance: self.source.places_in(self.source.cone(instance.literals)) for instance in self.instances}

    @cached_property
    def _at(self) -> dict[Place, list[RuleInstance]]:
        at: dict[Place, list[RuleInstance]] = {place: [] for place in self.source.places}
        for instance, places in self._reads.items():
            for place in places:
                at[place].append(instance)
        return at

    @cached_property
    def _marking(self) -> dict[tuple[str, Cell], list[RuleInstance]]:
        marking = defaultdict(list)
        for instance in self.instances:
            for cell in instance.cells:
                marking[instance.rule, cell].append(instance)
        return marking

    @cached_property
    def _oracles(self) -> list[tuple[Spot, Oracle]]:
        return [(spot, Oracle(self.source, spot)) for spot in dict.fromkeys(map(self._spot_of, self.instances))]

    @cached_property
    def _spots_at(self) -> dict[Place, list[int]]:
        spots = defaultdict(list)
        for index, (_, oracle) in enumerate(self._oracles):
            for place in oracle.places:
                spots[place].append(index)
        return spots

    @cached_property
    def _whole(self) -> Oracle:
        return Oracle(self.source, self.instances, self.source.places)

    def _spot_of(self, instance: RuleInstance) -> Spot:
        if self.source.highest == 1 or not self._reads[instance]:
            return (instance,)
        places = self._reads[instance]
        near = {other for place in places for other in self._at[place]}
        within = [other for other in near if set(self._reads[other]) <= set(places)]
        return tuple(sorted(within, key=lambda other: (-len(self._reads[other]), other)))

    def solutions_with(self, facts: Sequence[Fact]) -> list[Values]:
        return [values for values in self.solutions if all(values[fact.place] in fact.values for fact in facts)]

    @gc_paused()
    def argue(self, given: Sequence[Fact], wanted: Collection[Place]) -> Argument:
        """An argument for all that the given facts settle among the wanted places, or for a contradiction."""
        left = self.solutions_with(given)
        settled = [place for place in wanted if len({values[place] for values in left}) == 1]
        knowledge = Knowledge(given)
        while not knowledge.refuted and not (left and all(map(knowledge.decides, settled))):
            knowledge.add(self._next(knowledge, left))
        return knowledge.argument_for(settled)

    def _next(self, knowledge: Knowledge, left: Sequence[Values]) -> Deduction | Case:
        deduction = self._at_one_spot(knowledge)
        if not left and (deduction is None or deduction.conclusions):
            deduction = self._cut_off(knowledge) or deduction
        deduction = deduction or self._combined(knowledge)
        return self._unless_vacuous(deduction, knowledge) if deduction else self._case(knowledge, left)

    def _cut_off(self, knowledge: Knowledge) -> Deduction | None:
        """The instances have only some of the ways to be cut off, and would lead round one that is there already."""
        if not self.source.connected:
            return None
        known = {place: fact.values[0] for place, fact in knowledge.latest.items() if fact.decides}
        for instance in sorted(self.source.sealed_off(known), key=lambda it: len(it.cells)):
            oracle = Oracle(self.source, [instance])
            facts = knowledge.about(oracle.places)
            if not oracle.allows([instance, *facts]):
                return Deduction(*_core(oracle, knowledge.cheapest_first(facts), (instance,), []), ())
        return None

    def _unless_vacuous(self, deduction: Deduction, knowledge: Knowledge) -> Deduction:
        """If its rules cannot be kept at its cells anyway, that contradiction takes its place."""
        if any(it.rule in self.source.connected for it in deduction.instances):
            cut_off = self._cut_off(knowledge) or deduction
            # A loop's dead end is a cut too, but is plainer told as it was found.
            is_plainer = not deduction.conclusions and len(deduction.premises) < len(cut_off.premises)
            return deduction if is_plainer else cut_off
        cited = {(it.rule, cell) for it in deduction.instances for cell in it.cells}
        whole = tuple(dict.fromkeys(it for spot in sorted(cited) for it in self._marking[spot]))
        whole = tuple(it for it in whole if all((it.rule, cell) in cited for cell in it.cells))
        facts = knowledge.about(sorted({place for it in whole for place in self._reads[it]}))
        if not deduction.conclusions or len(whole) == 1 or self._whole.allows([*whole, *facts]):
            return deduction
        return Deduction(*_core(self._whole, knowledge.cheapest_first(facts), whole, []), ())

    def _at_one_spot(self, knowledge: Knowledge) -> Deduction | None:
        """A contradiction if there is one, or else the cheapest of the deductions that leave the fewest values."""
        new = [fact.place for deduction in knowledge.made[knowledge.looked_at :] for fact in deduction.conclusions]
        changed = {index for place in new for index in self._spots_at[place]}
        for index in sorted(changed) if knowledge.at_spots else range(len(self._oracles)):
            spot, oracle = self._oracles[index]
            facts = knowledge.about(oracle.places)
            if (found := self._found.get((index, facts))) is None:
                found = self._found[index, facts] = list(
                    self._deductions(spot, oracle, knowledge.cheapest_first(facts))
                )
            knowledge.at_spots[index] = found
        knowledge.looked_at = len(knowledge.made)

        def cost(deduction: Deduction) -> tuple[int, int]:
            values_left = max((len(fact.values) for fact in deduction.conclusions), default=0)
            return values_left, len(knowledge.behind(deduction.premises))

        return min(chain.from_iterable(knowledge.at_spots.values()), key=cost, default=None)

    def _deductions(self, spot: Spot, oracle: Oracle, facts: Sequence[Fact]) -> Iterator[Deduction]:
        decided = {place for place, values in facts if len(values) == 1}
        narrowed = oracle.narrowed(spot, facts, [place for place in oracle.places if place not in decided])
        if narrowed is None:
            yield Deduction(*_core(oracle, facts, spot, []), ())
        by_core: dict[tuple[tuple[Fact, ...], Spot, int], list[Fact]] = defaultdict(list)
        for fact in narrowed or ():
            core = _core(oracle, self._nearest_first(facts, fact.place), spot, [self.source.opposite(fact)])
            by_core[tuple(it for it in facts if it in core[0]), core[1], len(fact.values)].append(fact)
        for (premises, instances, _), conclusions in by_core.items():
            yield Deduction(premises, instances, tuple(conclusions))

    def _nearest_first(self, facts: Sequence[Fact], place: Place) -> Sequence[Fact]:
        """A reader looks for the reason beside the conclusion. In a run of digits, no cell is nearer than another."""
        if self.source.highest > 1:
            return facts
        return sorted(facts, key=lambda fact: abs(fact.place[1] - place[1]) + abs(fact.place[2] - place[2]))

    def _combined(self, knowledge: Knowledge) -> Deduction | None:
        """The smallest core that we find among the instances round an open place."""
        for reach in 1, 2:
            found: list[Deduction] = []
            for place in self._open(knowledge):
                near = self._near(place, reach, knowledge)
                facts = knowledge.about(sorted({place}.union(*map(self._reads.__getitem__, near))))
                if (place, near, facts) not in self._found_near:
                    self._found_near[place, near, facts] = self._core_for(place, near, knowledge.cheapest_first(facts))
                found += filter(None, [self._found_near[place, near, facts]])
            if found:
                return min(found, key=lambda it: (len(it.instances), len(it.conclusions), len(it.premises)))
        return None

    def _core_for(self, place: Place, near: Spot, facts: Sequence[Fact]) -> Deduction | None:
        narrowed = self._whole.narrowed(near, facts, [place])
        if narrowed is not None and not any(fact.decides for fact in narrowed):
            return None
        possible = narrowed or []
        denial = list(map(self.source.opposite, possible))
        if len(core := self._whole.needed(near, [*facts, *denial], MOST_INSTANCES)) > MOST_INSTANCES:
            return None
        return Deduction(self._whole.needed(self._nearest_first(facts, place), [*core, *denial]), core, tuple(possible))

    def _open(self, knowledge: Knowledge) -> list[Place]:
        return [place for place in self.source.places if not knowledge.decides(place)]

    def _near(self, place: Place, reach: int, knowledge: Knowledge) -> Spot:
        """The instances that so many hops over open places lead to, the nearest first."""
        near = dict.fromkeys(self._at[place])
        for _ in range(reach - 1):
            places = {other for instance in near for other in self._reads[instance] if not knowledge.decides(other)}
            near |= dict.fromkeys(instance for other in sorted(places) for instance in self._at[other])
        return tuple(near)

    def _case(self, knowledge: Knowledge, left: Sequence[Values]) -> Case:
        """The shortest refutation of a value that no solution has. Cases nest only where they must."""
        tried = {fact: Knowledge([*knowledge.latest.values(), fact]) for fact in self._false_values(knowledge, left)}
        going = list(tried.values())
        while going and not any(inner.refuted for inner in going):  # side by side, so that the shortest ends it
            going = list(filter(self._advance, going))
        if not going:
            furthest = max(tried.values(), key=lambda inner: len(inner.made))
            while not furthest.refuted:
                furthest.add(self._next(furthest, []))
        arguments = {fact: inner.argument_for(()) for fact, inner in tried.items() if inner.refuted}
        supposition, argument = min(arguments.items(), key=lambda pair: len(pair[1]))

        place = supposition.place
        before = knowledge.latest.get(place, self.source.anything(place))
        after = Fact(place, tuple(value for value in before.values if value not in supposition.values))
        cited = {before, *(fact for part in argument for fact in part.premises)}
        return Case(tuple(fact for fact in knowledge.latest.values() if fact in cited), supposition, argument, (after,))

    def _false_values(self, knowledge: Knowledge, left: Sequence[Values]) -> list[Fact]:
        """On the places with the fewest values, so that ruling one out says the most."""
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
        if deduction := self._at_one_spot(knowledge):
            knowledge.add(self._unless_vacuous(deduction, knowledge))
        return deduction is not None


def _core(oracle: Oracle, facts: Sequence[Fact], spot: Spot, denial: list[Fact]) -> tuple[tuple[Fact, ...], Spot]:
    instances = oracle.needed(spot, [*facts, *denial])
    return oracle.needed(facts, [*instances, *denial]), instances
