"""The shape of a saved reduction. msgspec checks a file against it, and says where it differs."""

from __future__ import annotations

from typing import Annotated, Any, Literal

from msgspec import Struct

from reductions.constructions.fields import NOT_EMPTY, Grid, Index, Integer, Literals, Natural, Positive, Triple

Layer = Annotated[list[str | list[Integer | bool]], NOT_EMPTY]


class SavedClause(Struct):
    literals: Literals
    kind: Literal["or", "xor", "one"]
    line: Natural


class SavedHelper(Struct):
    variable: Positive
    kind: Literal["or", "xor", "slack"]
    literals: Literals
    clause: Index


class SavedMatching(Struct):
    size: Natural
    triples: tuple[Triple, ...]


class SavedWording(Struct):
    clauses: dict[Natural, tuple[tuple[str, Integer], ...]]
    gates: dict[Positive, str]
    definitions: dict[Positive, Natural]


class SavedProblem(Struct):
    name: str
    k: Natural
    vertices: tuple[str, ...]
    edges: tuple[tuple[Natural, Natural], ...]
    given: tuple[tuple[Natural, Natural], ...]
    literals: list[list[tuple[Natural, Integer]]]


class SavedFormula(Struct):
    variables: Natural
    names: dict[Positive, str]
    clauses: list[SavedClause]
    helpers: list[SavedHelper]
    matching: SavedMatching | None
    wording: SavedWording | None = None
    problem: SavedProblem | None = None


class SavedStep(Struct, forbid_unknown_fields=True):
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
    format: int


class SavedBoard(Struct):
    """What every file has. The layers of `board` depend on the puzzle."""

    puzzle: str
    without: list[str]
    board: dict[str, Any]
    solution: Grid | None = None


class Certificate(Struct):
    planar: bool
    formula: SavedFormula
    steps: list[SavedStep]
    construction: dict[str, Any]
    rules: dict[str, str] | None = None
