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
"""The values of a problem that asks for a set. `IN` and `OUT` are their indices."""
_OTHER_SPELLINGS = {"1": "in", "true": "in", "yes": "in", "0": "out", "false": "out", "no": "out"}
_MOST_NAMED = 12


class Instance(NamedTuple):
    """All that tells one case of a problem from another. A saved reduction holds this."""

    k: int = 0  # the number of colours or queens, the size of the set, or the side of the grid
    vertices: tuple[str, ...] = ()  # their names
    edges: tuple[Edge, ...] = ()  # by the indices of their ends
    given: tuple[Choice, ...] = ()  # the part of the answer that is fixed


class Cardinality(NamedTuple):
    """A cardinality constraint: between `least` and `most` of these choices are made. No item occurs in two.

    `groups` may divide the choices into sets of which at most one is made. A counter then has an input for each set.
    """

    least: int
    most: int
    choices: Sequence[Choice]
    groups: Sequence[Sequence[Choice]] = ()


class Objection(NamedTuple):
    """A reason, in the problem's own terms, why an answer is no solution."""

    text: str
    items: Sequence[int] = ()  # those at fault, if it is only some


class ChoiceLook(NamedTuple):
    """How a picture shows a choice. Its `place` is a vertex, an edge, or the row and column of a square."""

    place: int | tuple[int, int]
    text: str = ""
    paint: str = ""  # by default each item has a colour of its own


class Problem(ABC):
    """One case of a problem. `counts` is its encoding, and `objection` the check, which shares nothing with that.

    Attributes:
        name: as `--problem` takes it.
        reads: what its input is: "graph", "grid" or "nothing".
        k_means: what k is, in words. Empty if the user gives no k.
        default_k: None if k has no default.
        noun: the word for one solution.
        items: the name of each item.
        values: the name of each value.
        question: the problem as a question, in words.
        encoding: how it becomes a formula, in words for a lesson.
        box: the side of a grid's bold boxes, or 0.
    """

    name: ClassVar[str]
    reads: ClassVar[str] = "graph"
    k_means: ClassVar[str] = ""
    default_k: ClassVar[int | None] = None
    noun: ClassVar[str]
    items: Sequence[str]
    values: Sequence[str]
    question: str
    encoding: ClassVar[str]
    box = 0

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
        """The constraints that a solution must keep, given that its values are among these."""

    def further_clauses(self, encoder: Encoder, wire_of: Callable[[Choice], Wire]) -> None:  # noqa: B027
        """Add the clauses that cardinality constraints cannot say. `wire_of` tells whether a choice is made."""

    @abstractmethod
    def objection(self, answer: Answer, item: int) -> Objection | None:
        """Why this item cannot keep its value, whatever values the answer still lacks."""

    @abstractmethod
    def describe(self, answer: Answer) -> str:
        """A whole answer in the problem's own terms."""

    @abstractmethod
    def look(self, choice: Choice) -> ChoiceLook | None:
        """How a picture shows a choice, or None if it leaves the picture as it is."""

    @property
    def title(self) -> str:
        """The name with the size of this case, such as `colouring (7 vertices, 9 edges, k = 3)`."""
        details = []
        if self.vertices:
            noun = "vertices" if len(self.vertices) > 1 else "vertex"
            details += [f"{len(self.vertices):,} {noun}", plural(len(self.edges), "edge")]
        if self.k_means:
            details.append(f"k = {self.k}")
        if self.given or not details:
            details.append(f"{len(self.given)} given")
        return f"{self.name} ({', '.join(details)})"

    def variable_name(self, choice: Choice) -> str:
        """The name of the variable that says this choice is made, such as `WA:red`."""
        item, value = choice
        return self.items[item] if self.values == MEMBERSHIP else f"{self.items[item]}:{self.values[value]}"

    def objections(self, answer: Answer) -> list[Objection]:
        """All that speaks against an answer, each text once. For a solution that is nothing."""
        found = [self.objection(answer, item) for item in answer]
        for item, value in self.given.items():
            if answer.get(item, value) != value:
                found.append(Objection(f"{self.items[item]} is given as {self.values[value]}", [item]))
        return list({objection.text: objection for objection in found if objection}.values())

    def choice(self, item: object, value: object, source: str) -> Choice:
        """Look up an item and a value by their names. Raises `InputError` for one that is unknown."""
        word = str(value).lower()
        if self.values == MEMBERSHIP:
            word = _OTHER_SPELLINGS.get(word, word)
        index = self.index_of(str(item))
        if index is None:
            raise InputError(f"{quoted(str(item))} is not one of {_some(self.items)}", source)
        if word not in self.values:
            raise InputError(f"{self.items[index]} can be {_some(self.values, 'or')}, not {quoted(str(value))}", source)
        return index, self.values.index(word)

    def index_of(self, item: str) -> int | None:
        return self.items.index(item) if item in self.items else None

    def chosen(self, answer: Answer, value: int = IN) -> list[str]:
        """The names of the items to which an answer gives this value."""
        return [self.items[item] for item in sorted(answer) if answer[item] == value]


def _some(names: Sequence[str], last: str = "and") -> str:
    """A list of names in prose, cut short if it is long."""
    if len(names) > _MOST_NAMED:
        names = [*names[:_MOST_NAMED], "others"]
    return listed(names, last)
