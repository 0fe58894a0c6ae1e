"""The name of a relation on a square's sides, as in `or3-ns`: what it is, and which of its ports are negated."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cache
from itertools import combinations, product

Row = tuple[int, ...]
_Test = Callable[[Row], bool]


def _all_equal(row: Row) -> bool:
    return len(set(row)) == 1


def _gate_to(output: int) -> _Test:
    return lambda row: row[output] == any(row[:output] + row[output + 1 :])


def _plain_relations(ports: str) -> Iterator[tuple[str, _Test]]:
    width = len(ports)
    if width == 0:
        yield "blank", all
    elif width == 1:
        yield "end", _all_equal
        yield "true", all
        yield "false", lambda row: not row[0]
    elif width == 2:
        yield "wire" if set(ports) in (set("NS"), set("EW")) else "turn", _all_equal
        yield "not", lambda row: row[0] != row[1]
        yield "or2", any
    else:
        yield "split", _all_equal
        yield f"or{width}", any
        yield f"one{width}", lambda row: sum(row) == 1
        yield f"xor{width}", lambda row: sum(row) % 2 == 0
    if width == 3:
        yield from ((f"orgate-to{side.lower()}", _gate_to(index)) for index, side in enumerate(ports))
    if width == 4:
        yield "cross", lambda row: row[:2] == row[2:]


@cache
def relation_name(ports: str, rows: frozenset[Row]) -> str | None:
    """The name with the fewest negated ports, if there is one. The ports are in the order N, E, S, W.

    >>> relation_name("NE", frozenset({(0, 0), (1, 0), (1, 1)}))
    'or2-e'
    """
    states = list(product((0, 1), repeat=len(ports)))
    for count in range(len(ports) + 1):
        for negated in map("".join, combinations(ports, count)):
            plain = {tuple(value ^ (side in negated) for side, value in zip(ports, row)) for row in rows}
            for name, holds in _plain_relations(ports):
                if plain == set(filter(holds, states)):
                    return f"{name}-{negated.lower()}" if negated else name
    return None
