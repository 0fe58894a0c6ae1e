"""The relations that have a name. A relation is a set of rows, and a row has a 0 or a 1 for each port."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cache
from itertools import combinations, permutations, product
from typing import NamedTuple

TruthRow = tuple[int, ...]
_MOST_PORTS = 5


class NamedRelation(NamedTuple):
    name: str  # of its tiles, if it has any
    role: str  # in the statistics of a board
    title: str
    ports: str  # unless others are asked for. With three, it stands for any number from three up
    holds: Callable[[TruthRow], object]
    text: Callable[[Sequence[str]], str]


def _all_equal(row: TruthRow) -> bool:
    return len(set(row)) == 1


def _one_of(names: Sequence[str]) -> str:
    return f"one of {', '.join(names)}"


def _opposites_equal(names: Sequence[str]) -> str:
    return "{0} = {2}, {1} = {3}".format(*names)


def _gate(name: str, role: str, ports: str, word: str, value: Callable[[TruthRow], object]) -> NamedRelation:
    """Its last port is the output."""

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
    relation: NamedRelation
    order: tuple[int, ...]  # the port that takes each of the relation's places
    negated: tuple[int, ...]


def rows_of(relation: NamedRelation, width: int = 0) -> list[TruthRow]:
    return [row for row in product((0, 1), repeat=width or len(relation.ports)) if relation.holds(row)]


def named_rows(relation: NamedRelation) -> list[TruthRow]:
    """As a user names its ports: there an OR gate has its output between its inputs."""
    return [(row[0], row[2], row[1]) if relation.role == "gate" else row for row in rows_of(relation)]


def _matches(width: int, rows: Collection[TruthRow]) -> Iterator[_Match]:
    """Those with the fewest negated ports come first."""
    fitting = [it for it in RELATIONS if len(it.ports) == width or len(it.ports) == 3 < width <= _MOST_PORTS]
    tables = [(it, table) for it in fitting if len(table := set(rows_of(it, width))) == len(rows)]
    for negated in (ports for count in range(width + 1) for ports in combinations(range(width), count)):
        for (relation, table), order in product(tables, permutations(range(width))):
            if all(tuple(row[port] ^ (port in negated) for port in order) in table for row in rows):
                yield _Match(relation, order, negated)


def describe(names: Sequence[str], rows: Collection[TruthRow]) -> tuple[str, str] | None:
    """What a truth table is, and its equation.

    >>> describe("abc", {(0, 0, 0), (0, 1, 1), (1, 0, 1), (1, 1, 1)})
    ('an OR gate', 'c = a or b')
    """
    for relation, order, negated in _matches(len(names), rows):
        return relation.title, relation.text(
            [f"not {names[port]}" if port in negated else names[port] for port in order]
        )
    return None


@cache
def name_and_role(ports: str, rows: frozenset[TruthRow]) -> tuple[str, str]:
    """Of a tile whose ports are in the order N, E, S, W. A name ends with the ports that are negated.

    >>> name_and_role("NE", frozenset({(0, 0), (1, 0), (1, 1)}))
    ('or2-e', 'clause')
    """
    for (name, role, *_), order, negated in _matches(len(ports), rows):
        if not name or (name == "wire" and ports not in ("NS", "EW")) or (name == "cross" and order != (0, 1, 2, 3)):
            continue
        if name == "true" and negated:
            return "false", role
        words = [name.replace("3", str(len(ports))), f"to{ports[order[-1]]}" * (role == "gate")]
        return "-".join(filter(None, [*words, "".join(ports[port] for port in negated)])).lower(), role
    return ("", "other") if ports else ("blank", "blank")
