"""Shows cheaply that most values are possible, by bit-parallel simulation of the rules on thousands of random answers.

Each sample is one bit position, so an integer stands for a set of samples.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache, lru_cache, reduce
from itertools import chain, compress
from operator import and_
from random import Random

import numpy as np

from reductions.puzzles.reasoning.facts import Fact, Place, RuleInstance
from reductions.puzzles.reasoning.rule_instances import RuleInstances
from reductions.support.sat.and_gates import gates_among, simulate

_SAMPLES = 4096
_ALL = 2**_SAMPLES - 1


@cache
def _drawn(seed: int, values: tuple[int, ...], highest: int) -> tuple[list[int], list[int]]:
    """Draw one of `values` for each sample. Returns the samples that have each value, and those above each level."""
    drawn = np.random.default_rng(seed).choice(values, _SAMPLES)
    equal = [int.from_bytes(np.packbits(drawn == value).tobytes()) for value in range(highest + 1)]
    return equal, [sum(equal[level + 1 :]) for level in range(highest)]


@lru_cache(4096)
def _noise(seed: int) -> int:
    """A random set of samples."""
    return Random(seed).getrandbits(_SAMPLES)


class Sampler:
    """Random answers on the places that some instances read. It has none until the first `draw`."""

    def __init__(self, source: RuleInstances, instances: Sequence[RuleInstance], cone: set[int]) -> None:
        self._source = source
        self._roots = [literal for instance in instances for literal in instance.literals]
        netlist = source.gates
        self._gates = gates_among(netlist, cone)
        self._places = source.places_in(cone)
        self._equal: dict[Place, list[int]] = {}  # for each value, the samples in which the place has it
        self._bits = [1 << index for index in range(len(self._places) * (source.highest + 1))]
        self._kept = 0  # the samples that keep the instances
        # What the circuit leaves unknown may have any value. The places' own literals are set later.
        self._noise = {variable: _noise(variable) for variable in cone if variable not in netlist}

    def seen(self, facts: Sequence[Fact]) -> int:
        """A bit for each value of each place: whether it occurs in a sample that keeps the instances and the facts."""
        kept = self._kept
        if not kept:
            return 0
        for place, values in facts:
            equal = self._equal[place]
            kept &= equal[values[0]] if len(values) == 1 else sum(equal[value] for value in values)
        if not kept:
            return 0
        samples_by_value = chain.from_iterable(self._equal.values())
        occurs = map(kept.__and__, samples_by_value)
        return sum(compress(self._bits, occurs))

    def draw(self, facts: Sequence[Fact]) -> None:
        """Replace the samples by new ones that all keep the facts, and find which of them keep the instances."""
        source = self._source
        known = dict(facts)
        anything = tuple(range(source.highest + 1))
        inputs = self._noise.copy()
        for seed, place in enumerate(self._places):
            self._equal[place], levels = _drawn(seed, known.get(place, anything), source.highest)
            inputs.update(zip(source.levels[place], levels))
        truth = simulate(self._gates, inputs, _SAMPLES)
        self._kept = reduce(and_, (truth[literal] for literal in self._roots), _ALL)
