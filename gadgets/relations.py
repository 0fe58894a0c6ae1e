"""The relations that have a name. A relation is a set of truth rows, each of which has a 0 or a 1 for each port."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cache
from itertools import combinations, permutations, product
from typing import NamedTuple

TruthRow = tuple[int, ...]
_MOST_PORTS = 5


class NamedRelation(NamedTuple):
    """A relation that is known by name, such as a clause, and how to put it into words."""

    name: str  # of its tiles, if it has any
    role: str  # in the statistics of a board
    title: str  # in a sentence
    ports: str  # unless others are asked for. With three, it stands for any number from three up
    holds: Callable[[TruthRow], object]  # whether it allows a truth row
    text: Callable[[Sequence[str]], str]  # its equation, given the names of its ports


def _all_equal(row: TruthRow) -> bool:
    return len(set(row)) == 1


def _one_of(names: Sequence[str]) -> str:
    return f"one of {', '.join(names)}"


def _opposites_equal(names: Sequence[str]) -> str:
    return "{0} = {2}, {1} = {3}".format(*names)


def _gate(name: str, role: str, ports: str, word: str, value: Callable[[TruthRow], object]) -> NamedRelation:
    """The relation in which the last port is the `value` of the others."""

    def text(names: Sequence[str]) -> str:
        return f"{names[-1]} = {f' {word} '.join(names[:-1])}"

    return NamedRelation(name, role, f"an {word.upper()} gate", ports, lambda row: row[-1] == value(row[:-1]), text)


RELATIONS = (
    NamedRelation("end", "end", "a free end", "W", _all_equal, lambda names: f"{names[0]} is 0 or 1"),
    NamedRelation("true", "constant", "a constant", "W", all, "".join),
    NamedRelation("wire", "wire", "a wire", "EW", _all_equal, " = ".join),
    NamedRelation("turn", "wire", "a wire", "SW", _all_equal, " = ".join),
    NamedRelation("not", "not", "a NOT", "EW", lambda row: row[0] != row[1], " = not ".join),
    NamedRelation("or2", "clause", "a clause", "EW", any, " or ".join),
    NamedRelation("split", "splitter", "a splitter", "NSW", _all_equal, " = ".join),
    NamedRelation("or3", "clause", "a clause", "NSW", any, " or ".join),
    _gate("orgate", "gate", "NES", "or", any),
    _gate("", "gate", "NES", "and", all),
    NamedRelation("one3", "one", "an exactly-one", "NSW", lambda row: sum(row) == 1, _one_of),
    _gate("xor3", "xor", "NSW", "xor", lambda row: sum(row) % 2),
    NamedRelation("cross", "crossing", "a crossing", "NESW", lambda row: row[:2] == row[2:], _opposites_equal),
)
BY_WORD = {relation.name: relation for relation in RELATIONS if relation.name}
BY_WORD |= {"splitter": BY_WORD["split"], "clause": BY_WORD["or3"], "crossing": BY_WORD["cross"]}


class _Match(NamedTuple):
    """A way to read a truth table as a named relation."""

    relation: NamedRelation
    order: tuple[int, ...]  # the port that takes each of the relation's places
    negated: tuple[int, ...]


def rows_of(relation: NamedRelation, width: int = 0) -> list[TruthRow]:
    """The truth rows that a relation allows, on `width` ports or else on its usual number."""
    return [row for row in product((0, 1), repeat=width or len(relation.ports)) if relation.holds(row)]


def named_rows(relation: NamedRelation) -> list[TruthRow]:
    """A relation's truth rows in the order in which a user names its ports: a gate's output is between its inputs."""
    return [(row[0], row[2], row[1]) if relation.role == "gate" else row for row in rows_of(relation)]


def _matches(width: int, rows: Collection[TruthRow]) -> Iterator[_Match]:
    """All ways to read a truth table as a named relation. Those with the fewest negated ports come first."""
    tables = [(relation, set(rows_of(relation, width))) for relation in RELATIONS if _can_have(relation, width)]
    tables = [(relation, table) for relation, table in tables if len(table) == len(rows)]
    for count in range(width + 1):
        for negated in combinations(range(width), count):
            for (relation, table), order in product(tables, permutations(range(width))):
                if all(tuple(row[port] ^ (port in negated) for port in order) in table for row in rows):
                    yield _Match(relation, order, negated)


def _can_have(relation: NamedRelation, width: int) -> bool:
    """Whether a relation comes with so many ports."""
    usual = len(relation.ports)
    return usual <= width <= _MOST_PORTS if usual == 3 else width == usual


def describe(names: Sequence[str], rows: Collection[TruthRow]) -> tuple[str, str] | None:
    """Put a truth table into words: what it is, and its equation. None if it is no named relation.

    >>> describe("abc", {(0, 0, 0), (0, 1, 1), (1, 0, 1), (1, 1, 1)})
    ('an OR gate', 'c = a or b')
    """
    match = next(_matches(len(names), rows), None)
    if match is None:
        return None
    literals = [f"not {names[port]}" if port in match.negated else names[port] for port in match.order]
    return match.relation.title, match.relation.text(literals)


@cache
def name_and_role(ports: str, rows: frozenset[TruthRow]) -> tuple[str, str]:
    """The name and the role of the tile for a relation, whose ports must be in the order N, E, S, W.

    A name ends with the ports that are negated. It is empty if the relation has none.

    >>> name_and_role("NE", frozenset({(0, 0), (1, 0), (1, 1)}))
    ('or2-e', 'clause')
    """
    for (name, role, *_), order, negated in _matches(len(ports), rows):
        is_bent_wire = name == "wire" and ports not in ("NS", "EW")
        is_bent_crossing = name == "cross" and order != (0, 1, 2, 3)
        if not name or is_bent_wire or is_bent_crossing:
            continue
        if name == "true" and negated:
            return "false", role
        words = [name.replace("3", str(len(ports)))]
        if role == "gate":
            words.append(f"to{ports[order[-1]]}")
        if negated:
            words.append("".join(ports[port] for port in negated))
        return "-".join(words).lower(), role
    return ("", "other") if ports else ("blank", "blank")
