"""Tries thousands of random answers at once, as the bits of one integer. That shows most values to be possible."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache, lru_cache, reduce
from itertools import chain, compress
from operator import and_
from random import Random

import numpy as np

from reductions.puzzles.reasoning.facts import Fact, Place, RuleInstance
from reductions.puzzles.reasoning.rule_instances import Instances
from reductions.support.sat import TRUE

_SAMPLES = 4096
_ALL = 2**_SAMPLES - 1


@cache
def _drawn(seed: int, values: tuple[int, ...], highest: int) -> tuple[list[int], list[int]]:
    """The samples in which a place has each value, and those in which it has each level."""
    drawn = np.random.default_rng(seed).choice(values, _SAMPLES)
    equal = [int.from_bytes(np.packbits(drawn == value).tobytes()) for value in range(highest + 1)]
    return equal, [sum(equal[level + 1 :]) for level in range(highest)]


@lru_cache(4096)
def _noise(seed: int) -> int:
    return Random(seed).getrandbits(_SAMPLES)


class Sampler:
    def __init__(self, source: Instances, instances: Sequence[RuleInstance], cone: set[int]) -> None:
        self._source = source
        self._roots = [literal for instance in instances for literal in instance.literals]
        self._gates = [(output, tuple(source.gates[output])) for output in sorted(cone) if output in source.gates]
        self._places = source.places_in(cone)
        self._equal: dict[Place, list[int]] = {}
        self._bits = [1 << index for index in range(len(self._places) * (source.highest + 1))]
        self._kept = 0
        # What the circuit leaves unknown may have any value. The places' own literals are set later.
        free = {it: _noise(it) for it in cone if it not in source.gates} | {TRUE: _ALL}
        self._start = free | {-literal: _ALL ^ samples for literal, samples in free.items()}

    def seen(self, facts: Sequence[Fact]) -> int:
        """A bit for each value of each place: whether it occurs in a sample that keeps the instances and the facts."""
        kept = self._kept
        for place, values in facts if kept else ():
            equal = self._equal[place]
            kept &= equal[values[0]] if len(values) == 1 else sum(equal[value] for value in values)
        return sum(compress(self._bits, map(kept.__and__, chain.from_iterable(self._equal.values())))) if kept else 0

    def draw(self, facts: Sequence[Fact]) -> None:
        """New samples, which all keep the facts."""
        source = self._source
        known = dict(facts)
        anything = tuple(range(source.highest + 1))
        truth = self._start.copy()
        for seed, place in enumerate(self._places):
            self._equal[place], levels = _drawn(seed, known.get(place, anything), source.highest)
            for literal, samples in zip(source.levels[place], levels):
                truth[literal], truth[-literal] = samples, _ALL ^ samples
        for output, inputs in self._gates:
            samples = _ALL
            for literal in inputs:
                if not (samples := samples & truth[literal]):
                    break
            truth[output], truth[-output] = samples, _ALL ^ samples
        self._kept = reduce(and_, (truth[literal] for literal in self._roots), _ALL)
