"""Which relations a tile set offers, on which ports, and with which of them negated.

A set of sides is a *mask*: the sum of some of NORTH, EAST, SOUTH and WEST. A tile is known here by its kind, the mask
of its ports, and the mask of the ports that it negates.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import product

from gadgets.tiles import SIDES, relation_code
from reductions.formula.model import holds
from reductions.formula.network import Relation

NORTH, EAST, SOUTH, WEST = 1, 2, 4, 8
SIDE_BITS = (NORTH, EAST, SOUTH, WEST)
ALL_SIDES = sum(SIDE_BITS)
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
    sides = [side for side in SIDE_BITS if ports & side]
    if kind in GATES.values():
        sides.sort(key=lambda side: GATES[side] == kind)  # the output goes last
        kind = "gate"
    truth_rows = []
    for truths in product((0, 1), repeat=len(sides)):
        is_allowed = len(set(truths)) < 2 if kind == "equal" else holds(kind, truths)
        if is_allowed:
            truth_rows.append([truth ^ bool(negated & side) for truth, side in zip(truths, sides)])
    letters = "".join(SIDES[SIDE_BITS.index(side)] for side in sides)
    return relation_code(letters, truth_rows)


def half_turned(sides: int) -> int:
    """The mask of the opposite sides.

    >>> half_turned(NORTH | EAST) == SOUTH | WEST
    True
    """
    return ((sides << 2) | (sides >> 2)) & ALL_SIDES


def _submasks(sides: int) -> list[int]:
    return [mask for mask in range(ALL_SIDES + 1) if not mask & ~sides]


# A visibility drawing runs from top to bottom, so it needs a relation on these ports, by its number of literals.
_UPRIGHT = {1: [NORTH], 2: [NORTH | SOUTH], 3: [NORTH | SOUTH | EAST, NORTH | SOUTH | WEST], 4: [ALL_SIDES]}


@dataclass(frozen=True)
class Offers:
    """All that the layout knows of a tile set: the relation codes of its tiles."""

    codes: frozenset[int]

    @classmethod
    def of(cls, codes: Iterable[int]) -> Offers:
        """The offers of a set, given the keys of its `tiles`."""
        return cls(frozenset(codes))

    @cache  # noqa: B019 (there are only as many offers as tile sets)
    def negations(self, kind: str, ports: int) -> tuple[int, ...]:
        """Each mask of negated ports with which there is a tile of this kind on these ports."""
        return tuple(mask for mask in _submasks(ports) if code_of(kind, ports, mask) in self.codes)

    @cache  # noqa: B019
    def turnable(self, kind: str, ports: int) -> tuple[int, ...]:
        """The `negations` that suit a drawing which may be folded.

        A clause with negated ports is left out if it has no half-turned twin, as it would make a fold dearer.
        """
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
        """The masks of ports on which a visibility drawing can put a relation of `width` literals."""
        if kind == "gate":
            return _UPRIGHT[width] if self.gates else []
        return [ports for ports in _UPRIGHT[width] if self.negations(kind, ports)]

    def has(self, kind: str, width: int) -> bool:
        """Whether a relation of `width` literals is on offer, and so need not be made of others."""
        return bool(self.upright(kind, width))

    @property
    def crossing(self) -> bool:
        """Whether there is a tile on which two wires cross."""
        return code_of("cross", ALL_SIDES) in self.codes

    @property
    def four_way(self) -> bool:
        """Whether there is a splitter with four ports."""
        return code_of("equal", ALL_SIDES) in self.codes

    @classmethod
    def everything(cls) -> Offers:
        """A set that lacks no tile."""
        masks = range(1, ALL_SIDES + 1)
        shapes = [(kind, ports) for kind in ("equal", "or", "xor", "one") for ports in masks]
        for output, kind in GATES.items():
            shapes += [(kind, ports) for ports in masks if ports & output and ports.bit_count() == 3]
        codes = {code_of(kind, ports, negated) for kind, ports in shapes for negated in _submasks(ports)}
        return cls(frozenset(codes)).with_crossing()

    def with_crossing(self) -> Offers:
        return Offers(self.codes | {code_of("cross", ALL_SIDES)})

    def lacking(self) -> list[str]:
        """The tiles, in words, that the set still needs before it can take every formula."""
        needs_clauses = not self.has("one", 3)  # an exactly-one can stand in for them
        short_clauses = ("N", "S", "NS") if needs_clauses else ("N", "S")
        missing = []
        for ports in range(1, ALL_SIDES):
            sides = "".join(letter for letter, side in zip(SIDES, SIDE_BITS) if ports & side)
            if code_of("equal", ports) not in self.codes:
                missing.append(f"equal on {sides}")
            if len(sides) == 2 and code_of("xor", ports) not in self.codes:
                missing.append(f"not on {sides}")
            if sides in short_clauses and not self.negations("or", ports):
                missing.append(f"or on {sides}")
        if needs_clauses and not self.has("or", 3):
            missing.append("or, or exactly-one, on NES or NSW")
        return missing
