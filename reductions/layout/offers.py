"""Which relations a tile set offers, on which ports, and with which of them negated."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

from reductions.formula.model import holds

NORTH, EAST, SOUTH, WEST = 1, 2, 4, 8
ALL_SIDES = 15
KINDS = ("equal", "cross", "or", "xor", "one", "free")


@cache
def code_of(kind: str, ports: int, negated: int = 0) -> int:
    """The relation code, as `gadgets` defines it, of a kind on some ports of which some are negated."""
    sides = [side for side in (NORTH, EAST, SOUTH, WEST) if ports & side]
    table = 0
    for state in range(16):
        truths = [int((state ^ negated) & side > 0) for side in sides]
        if not state & ~ports and (len(set(truths)) < 2 if kind == "equal" else holds(kind, truths)):
            table |= 1 << state
    return ports << 16 | table


def _half_turned(sides: int) -> int:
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

    def turnable(self, kind: str, ports: int) -> list[int]:
        """The same, without the negated clauses that have no half-turned twin and so would keep a plan from folding."""
        twins = self.negations(kind, _half_turned(ports))
        return [mask for mask in self.negations(kind, ports) if kind != "or" or not mask or _half_turned(mask) in twins]

    def upright(self, kind: str, width: int) -> list[int]:
        return [ports for ports in _UPRIGHT[width] if self.negations(kind, ports)]

    def has(self, kind: str, width: int) -> bool:
        return bool(self.upright(kind, width))

    @property
    def crossing(self) -> bool:
        return code_of("cross", ALL_SIDES) in self.codes

    @property
    def four_way(self) -> bool:
        return code_of("equal", ALL_SIDES) in self.codes

    def lacking(self) -> list[str]:
        """What the set would need before every formula could be laid out on it."""
        missing = []
        for ports in range(1, ALL_SIDES):
            sides = "".join(letter for bit, letter in enumerate("NESW") if ports >> bit & 1)
            if code_of("equal", ports) not in self.codes:
                missing.append(f"equal on {sides}")
            if len(sides) == 2 and code_of("xor", ports) not in self.codes:
                missing.append(f"not on {sides}")
            if sides in ("N", "S", "NS") and not self.negations("or", ports):
                missing.append(f"or on {sides}")
        return missing + ["or on NES or NSW"] * (not self.has("or", 3))
