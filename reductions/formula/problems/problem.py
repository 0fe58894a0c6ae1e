"""What all source problems share. In each, every *item*, such as a vertex, takes one *value*, such as a colour."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import ClassVar, NamedTuple

from reductions.formula.tseitin import Encoder, Wire
from reductions.support.errors import InputError, listed, plural, quoted

Choice = tuple[int, int]
"""An item and a value for it, each by its index."""
Answer = Mapping[int, int]
"""The value of each item, or of some."""
Domains = Sequence[set[int]]
"""For each item, the values that it may still have."""
Edge = tuple[int, int]
IN, OUT = 0, 1
MEMBERSHIP = ("in", "out")
_OTHER_SPELLINGS = {"1": "in", "true": "in", "yes": "in", "0": "out", "false": "out", "no": "out"}
_MOST_NAMED = 12


class Instance(NamedTuple):
    """All that tells one case of a problem from another. A saved reduction holds this."""

    k: int = 0
    vertices: tuple[str, ...] = ()
    edges: tuple[Edge, ...] = ()
    given: tuple[Choice, ...] = ()


class Cardinality(NamedTuple):
    """Between `least` and `most` of these choices are made. No item occurs in two of them.

    `groups` may divide the choices into sets of which at most one is made. A counter then has an input for each set.
    """

    least: int
    most: int
    choices: Sequence[Choice]
    groups: Sequence[Sequence[Choice]] = ()


class Objection(NamedTuple):
    text: str
    items: Sequence[int] = ()  # those at fault, if it is only some


class ChoiceLook(NamedTuple):
    """How a picture shows a choice. Its `place` is a vertex, an edge, or the row and column of a square."""

    place: int | tuple[int, int]
    text: str = ""
    paint: str = ""  # by default each item has a colour of its own


class Problem(ABC):
    """One case of a problem. `counts` is its encoding, and `objection` the check, which shares nothing with that."""

    name: ClassVar[str]
    reads: ClassVar[str] = "graph"  # or "grid", or "nothing"
    k_means: ClassVar[str] = ""  # empty if it takes no k
    default_k: ClassVar[int | None] = None
    noun: ClassVar[str]  # for one solution
    items: Sequence[str]
    values: Sequence[str]
    question: str
    encoding: ClassVar[str]  # in words, for a lesson
    box = 0  # the side of a grid's bold boxes

    def __init__(self, instance: Instance) -> None:
        self.instance = instance
        self.k, self.vertices, self.edges, _ = instance
        self.given = dict(instance.given)
        self.neighbours: list[set[int]] = [set() for _ in self.vertices]
        for first, second in self.edges:
            self.neighbours[first].add(second)
            self.neighbours[second].add(first)

    @abstractmethod
    def counts(self, domains: Domains) -> Iterator[Cardinality]:
        """What a solution must keep, given that its values are among these."""

    def further_clauses(self, encoder: Encoder, wire_of: Callable[[Choice], Wire]) -> None:  # noqa: B027
        """Add what counts cannot say."""

    @abstractmethod
    def objection(self, answer: Answer, item: int) -> Objection | None:
        """Why this item cannot keep its value, whatever values the answer still lacks."""

    @abstractmethod
    def describe(self, answer: Answer) -> str:
        """A whole answer in the problem's own terms."""

    @abstractmethod
    def look(self, choice: Choice) -> ChoiceLook | None:
        """None for a choice that leaves the picture as it is."""

    @property
    def title(self) -> str:
        size = [
            f"{len(self.vertices):,} {'vertices' if self.vertices[1:] else 'vertex'}",
            plural(len(self.edges), "edge"),
        ]
        details = [*size * bool(self.vertices), *[f"k = {self.k}"] * bool(self.k_means)]
        details += [f"{len(self.given)} given"] * bool(self.given or not details)
        return f"{self.name} ({', '.join(details)})"

    def variable_name(self, choice: Choice) -> str:
        item, value = choice
        return self.items[item] if self.values == MEMBERSHIP else f"{self.items[item]}:{self.values[value]}"

    def objections(self, answer: Answer) -> list[Objection]:
        """None, if a whole answer is a solution."""
        found = [self.objection(answer, item) for item in answer]
        for item, value in self.given.items():
            if answer.get(item, value) != value:
                found.append(Objection(f"{self.items[item]} is given as {self.values[value]}", [item]))
        return list({it.text: it for it in found if it}.values())

    def choice(self, item: object, value: object, source: str) -> Choice:
        """By their names."""
        word = str(value).lower()
        word = _OTHER_SPELLINGS.get(word, word) if self.values == MEMBERSHIP else word
        if (index := self.index_of(str(item))) is None:
            raise InputError(f"{quoted(str(item))} is not one of {_some(self.items)}", source)
        if word not in self.values:
            raise InputError(f"{self.items[index]} can be {_some(self.values, 'or')}, not {quoted(str(value))}", source)
        return index, self.values.index(word)

    def index_of(self, item: str) -> int | None:
        return self.items.index(item) if item in self.items else None

    def chosen(self, answer: Answer, value: int = IN) -> list[str]:
        return [self.items[item] for item in sorted(answer) if answer[item] == value]


def _some(names: Sequence[str], last: str = "and") -> str:
    return listed([*names[:_MOST_NAMED], *["others"] * bool(names[_MOST_NAMED:])], last)
