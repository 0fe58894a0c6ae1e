"""The shape of a saved reduction. msgspec checks a file against it, and says where it differs."""

from __future__ import annotations

from typing import Annotated, Any, Literal

from msgspec import Struct

from reductions.constructions.fields import NOT_EMPTY, Grid, Index, Integer, Literals, Natural, Positive, Triple

Layer = Annotated[list[str | list[Integer | bool]], NOT_EMPTY]
"""The rows of one layer of a board, each a string of symbols or a list of numbers."""


class SavedClause(Struct):
    """A `Clause` of the formula, with the line of the input that it comes from."""

    literals: Literals
    kind: Literal["or", "xor", "one"]
    line: Natural


class SavedHelper(Struct):
    """A `Helper`: a variable that its literals define, and the index of the clause that it serves."""

    variable: Positive
    kind: Literal["or", "xor", "slack"]
    literals: Literals
    clause: Index


class SavedMatching(Struct):
    """The `Matching` problem that the formula encodes."""

    size: Natural
    triples: tuple[Triple, ...]


class SavedWording(Struct):
    """The `Wording`: how the user wrote the clauses and gates, so that they can be shown that way."""

    clauses: dict[Natural, tuple[tuple[str, Integer], ...]]
    gates: dict[Positive, str]
    definitions: dict[Positive, Natural]


class SavedProblem(Struct):
    """The instance of a source problem, such as a colouring, and how the formula encodes it."""

    name: str
    k: Natural
    vertices: tuple[str, ...]
    edges: tuple[tuple[Natural, Natural], ...]
    given: tuple[tuple[Natural, Natural], ...]  # pairs of an item and its value
    literals: list[list[tuple[Natural, Integer]]]  # for each item, pairs of a value and the literal that chooses it


class SavedFormula(Struct):
    """The `Formula` that was compiled."""

    variables: Natural
    names: dict[Positive, str]
    clauses: list[SavedClause]
    helpers: list[SavedHelper]
    matching: SavedMatching | None
    wording: SavedWording | None = None
    problem: SavedProblem | None = None


class SavedStep(Struct, forbid_unknown_fields=True):
    """A `Step` of lowering, which explains the fields. Those that have their defaults are left out of the file."""

    rule: str
    new: tuple[Positive, ...] = ()
    adds: tuple[tuple[Literal["or", "xor", "one", "gate", "cross", "free"], Literals, Index], ...] = ()
    target: Index = -1
    drop: Literals = ()
    put: Literals | None = None
    renames: tuple[tuple[Natural, Positive, Positive], ...] = ()
    absorbs: tuple[Natural, ...] = ()
    gone: tuple[Positive, ...] = ()


class Version(Struct):
    """The number of the format. It is read first, since a newer file may differ in all else."""

    format: int


class SavedBoard(Struct):
    """The board and its solution, if any: the part that every file has. The layers depend on the puzzle."""

    puzzle: str
    without: list[str]
    board: dict[str, Any]
    solution: Grid | None = None


class Certificate(Struct):
    """How the board was made from the formula. Its fields stand beside those of `SavedBoard`, in one object."""

    planar: bool
    formula: SavedFormula
    steps: list[SavedStep]
    construction: dict[str, Any]
    rules: dict[str, str] | None = None  # those of a plugin's puzzle, as they were when it was compiled
