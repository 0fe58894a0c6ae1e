"""Cardinality constraints as gates: between `least` and `most` of some wires are true.

A tree of adders counts them in binary, with about five gates for each wire. It is nearly planar, so it takes less room
on a board than a counter in unary, even where that has fewer gates.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Sequence

from reductions.formula.tseitin import (
    ALWAYS,
    NEVER,
    Encoder,
    Wire,
    all_of,
    any_of,
    joined,
    negated,
    shared,
)


def require_count(encoder: Encoder, least: int, most: int, wires: Sequence[Wire], line: int = 0) -> None:
    """Add one clause: between `least` and `most` wires are true. Where an exactly-one says that, it has no counter."""
    least, most, wires = _from_the_nearer_end(least, most, wires)
    if most == 1 and least <= 1 and len(wires) + least > 2:
        encoder.require_one(wires, or_none=not least, line=line)
    else:
        encoder.require(count_between(least, most, wires), line)


def count_between(least: int, most: int, wires: Sequence[Wire]) -> Wire:
    """A wire that is true just if at least `least` and at most `most` of the wires are."""
    least, most, wires = _from_the_nearer_end(least, most, wires)
    size = len(wires)
    if least > most:
        return NEVER
    if (least, most) == (0, size):
        return ALWAYS
    if (least, most) == (1, size):
        return any_of(*wires)
    if (least, most) == (0, size - 1):
        return any_of(*map(negated, wires))
    if most == 0:
        return all_of(*map(negated, wires))
    bits = _binary_count(list(map(shared, wires)))
    if least == most:
        return all_of(*(bit if (least >> place) & 1 else negated(bit) for place, bit in enumerate(bits)))
    return all_of(_at_least(bits, least), negated(_at_least(bits, most + 1)))


def _from_the_nearer_end(least: int, most: int, wires: Sequence[Wire]) -> tuple[int, int, Sequence[Wire]]:
    """Restate the bounds as bounds on the false wires, if that makes them lower. At least 9 of 10 is at most 1."""
    size = len(wires)
    least, most = max(least, 0), min(most, size)
    if least + most > size:
        return size - most, size - least, list(map(negated, wires))
    return least, most, wires


def _binary_count(wires: Sequence[Wire]) -> list[Wire]:
    """The bits of the count, lowest first. Each adder takes up to three wires of one weight."""
    bits = []
    column = deque(wires)  # the wires of the current weight
    while column:
        carries = []
        while len(column) > 1:
            first, second = column.popleft(), column.popleft()
            digit = shared(joined("xor", [first, second]))  # a half adder
            carry = all_of(first, second)
            if column:  # a second one makes it a full adder
                third = column.popleft()
                carry = any_of(carry, all_of(digit, third))
                digit = shared(joined("xor", [digit, third]))
            column.append(digit)
            carries.append(shared(carry))
        bits.append(column[0])
        column = deque(carries)
    return bits


def _at_least(bits: Sequence[Wire], number: int) -> Wire:
    """A comparator: the wire that is true if the bits, lowest first, make at least this number."""
    if number >= 2 ** len(bits):
        return NEVER
    reaches: Wire = ALWAYS
    for place, bit in enumerate(bits):
        reaches = all_of(bit, reaches) if (number >> place) & 1 else any_of(bit, reaches)
    return reaches
