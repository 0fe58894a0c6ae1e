"""Which relations a tile set offers, on which ports, and with which of them negated."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import product

from gadgets.tiles import SIDES, relation_code
from reductions.formula.model import holds
from reductions.formula.network import Relation

NORTH, EAST, SOUTH, WEST = 1, 2, 4, 8
ALL_SIDES = 15
GATES = {NORTH: "gate to N", EAST: "gate to E", SOUTH: "gate to S", WEST: "gate to W"}
"""A gate's ports are not all alike, so as a tile it is one of four kinds, by the side of its output."""
KINDS = ("equal", "cross", "or", "xor", "one", "free", *GATES.values())


def tile_kind(relation: Relation, variables: Mapping[int, int]) -> str:
    """The kind of tile for a relation that has these variables on its sides."""
    if relation.kind != "gate":
        return relation.kind
    return next(GATES[side] for side, variable in variables.items() if variable == abs(relation.literals[-1]))


@cache
def code_of(kind: str, ports: int, negated: int = 0) -> int:
    """The relation code, as `gadgets` defines it, of a kind on some ports of which some are negated."""
    sides = [side for side in (NORTH, EAST, SOUTH, WEST) if ports & side]
    if kind in GATES.values():
        sides.sort(key=lambda side: GATES[side] == kind)
        kind = "gate"
    rows = [
        [truth ^ bool(negated & side) for truth, side in zip(truths, sides)]
        for truths in product((0, 1), repeat=len(sides))
        if (len(set(truths)) < 2 if kind == "equal" else holds(kind, truths))
    ]
    return relation_code("".join(SIDES[side.bit_length() - 1] for side in sides), rows)


def half_turned(sides: int) -> int:
    return (sides << 2 | sides >> 2) & ALL_SIDES


# The first drawing runs from top to bottom, so it needs each relation in one of these positions.
_UPRIGHT = {1: [NORTH], 2: [NORTH | SOUTH], 3: [NORTH | SOUTH | EAST, NORTH | SOUTH | WEST], 4: [ALL_SIDES]}


@dataclass(frozen=True)
class Offers:
    codes: frozenset[int]

    @classmethod
    def of(cls, codes: Iterable[int]) -> Offers:
        return cls(frozenset(codes))

    @cache  # noqa: B019 (there are only as many offers as tile sets)
    def negations(self, kind: str, ports: int) -> tuple[int, ...]:
        """Each choice of negated ports with which there is a tile."""
        return tuple(mask for mask in range(16) if not mask & ~ports and code_of(kind, ports, mask) in self.codes)

    @cache  # noqa: B019
    def turnable(self, kind: str, ports: int) -> tuple[int, ...]:
        """The same, without the negated clauses that have no half-turned twin and so would make a fold dearer."""
        twins = self.negations(kind, half_turned(ports))
        masks = self.negations(kind, ports)
        return tuple(mask for mask in masks if kind != "or" or not mask or half_turned(mask) in twins)

    @cached_property
    def gates(self) -> bool:
        """Whether a gate can stand upright, whichever of its three wires is the output."""
        east, west = _UPRIGHT[3]
        # The same wire meets the tile with a port to the east on one side, and the other tile on another.
        sides = [
            (NORTH, NORTH),
            (SOUTH, SOUTH),
            (EAST, WEST),
            (SOUTH, WEST),
            (EAST, SOUTH),
            (NORTH, WEST),
            (EAST, NORTH),
        ]
        return all(self.negations(GATES[one], east) or self.negations(GATES[other], west) for one, other in sides)

    def upright(self, kind: str, width: int) -> list[int]:
        if kind == "gate":
            return _UPRIGHT[width] if self.gates else []
        return [ports for ports in _UPRIGHT[width] if self.negations(kind, ports)]

    def has(self, kind: str, width: int) -> bool:
        return bool(self.upright(kind, width))

    @property
    def crossing(self) -> bool:
        return code_of("cross", ALL_SIDES) in self.codes

    @property
    def four_way(self) -> bool:
        return code_of("equal", ALL_SIDES) in self.codes

    @classmethod
    def everything(cls) -> Offers:
        """A set that lacks no tile."""
        ports = range(1, ALL_SIDES + 1)
        shapes = [(kind, it) for kind in ("equal", "or", "xor", "one") for it in ports]
        shapes += [(kind, it) for side, kind in GATES.items() for it in ports if it & side and it.bit_count() == 3]
        codes = {code_of(kind, it, negated) for kind, it in shapes for negated in range(16) if not negated & ~it}
        return cls(frozenset(codes)).with_crossing()

    def with_crossing(self) -> Offers:
        return Offers(self.codes | {code_of("cross", ALL_SIDES)})

    def lacking(self) -> list[str]:
        """What the set needs for every formula. An exactly-one can stand in for the clauses."""
        clauses = not self.has("one", 3)
        missing = []
        for ports in range(1, ALL_SIDES):
            sides = "".join(letter for bit, letter in enumerate(SIDES) if ports >> bit & 1)
            if code_of("equal", ports) not in self.codes:
                missing.append(f"equal on {sides}")
            if len(sides) == 2 and code_of("xor", ports) not in self.codes:
                missing.append(f"not on {sides}")
            if sides in (("N", "S", "NS") if clauses else ("N", "S")) and not self.negations("or", ports):
                missing.append(f"or on {sides}")
        if clauses and not self.has("or", 3):
            missing.append("or, or exactly-one, on NES or NSW")
        return missing
