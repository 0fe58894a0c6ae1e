"""The shape of a saved reduction, in formats 1 to 3. msgspec checks a file against it, and says where it differs."""

from __future__ import annotations

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

_LARGEST = 2**30
Integer = Annotated[int, Meta(ge=-_LARGEST, le=_LARGEST)]
Natural = Annotated[int, Meta(ge=0, le=_LARGEST)]
Positive = Annotated[int, Meta(ge=1, le=_LARGEST)]
Index = Annotated[int, Meta(ge=-1, le=_LARGEST)]  # -1 for none
Literals = tuple[Integer, ...]
Grid = Annotated[list[Annotated[list[Integer], Meta(min_length=1)]], Meta(min_length=1)]
Layer = Annotated[list[str | list[Integer | bool]], Meta(min_length=1)]
Triple = tuple[Positive, Positive, Positive]


class Clause(Struct):
    literals: Literals
    kind: Literal["or", "xor", "one"]
    line: Natural


class Helper(Struct):
    variable: Positive
    kind: Literal["or", "xor"]
    literals: Literals
    clause: Index


class Matching(Struct):
    size: Natural
    triples: tuple[Triple, ...]


class Wording(Struct):
    clauses: dict[Natural, tuple[tuple[str, Integer], ...]]
    gates: dict[Positive, str]
    definitions: dict[Positive, Natural]


class Formula(Struct):
    variables: Natural
    names: dict[Positive, str]
    clauses: list[Clause]
    helpers: list[Helper]
    matching: Matching | None
    wording: Wording | None = None


class Step(Struct, forbid_unknown_fields=True):
    rule: str
    new: tuple[Positive, ...] = ()
    adds: tuple[tuple[Literal["or", "xor", "one", "gate", "cross", "free"], Literals, Index], ...] = ()
    target: Index = -1
    drop: Literals = ()
    put: Literals | None = None
    renames: tuple[tuple[Natural, Positive, Positive], ...] = ()
    absorbs: tuple[Natural, ...] = ()


class Tiles(Struct, tag_field="kind", tag="tiles"):
    tiles: list[str]
    squares: Grid
    east: Grid
    south: Grid
    part: Grid


class Compact(Struct, tag_field="kind", tag="compact"):
    tiles: list[str]
    wires: Annotated[list[tuple[Integer, Natural, Natural]], Meta(min_length=1)]
    gates: list[tuple[str, tuple[Natural, ...], Index]]


class Paper(Struct, tag_field="kind", tag="paper"):
    tiles: list[str]
    variables: Positive
    clauses: Annotated[tuple[Annotated[Literals, Meta(min_length=1, max_length=4)], ...], Meta(min_length=1)]
    relations: tuple[Natural, ...]


class Equations(Struct, tag_field="kind", tag="equations"):
    variables: Positive
    equations: Annotated[list[tuple[Natural, Literals, tuple[Positive, ...], Natural]], Meta(min_length=1)]


class Triples(Struct, tag_field="kind", tag="triples"):
    size: Positive
    triples: Annotated[tuple[Triple, ...], Meta(min_length=1)]


class Version(Struct):
    format: int


class Board(Struct):
    """What every file has. The layers of `board` depend on the puzzle."""

    puzzle: str
    without: list[str]
    board: dict[str, Any]
    solution: Grid | None = None


class Certificate(Struct):
    planar: bool
    formula: Formula
    steps: list[Step]
    construction: Tiles | Compact | Paper | Equations | Triples
