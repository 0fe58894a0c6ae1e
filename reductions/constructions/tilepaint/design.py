"""Turns each relation into an equation, or each triple of a matching into a row."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import product
from typing import Annotated, Any

import msgspec

from gadgets.fivecells_tilepaint import Equation
from gadgets.tiles import TileSet
from reductions.constructions.base import BuildRequest, Built, Construction, Design
from reductions.constructions.fields import (
    NOT_EMPTY,
    Literals,
    Natural,
    Positive,
    Triple,
    require_elements,
    require_input,
    require_variables,
)
from reductions.constructions.specimens import Specimen
from reductions.constructions.tilepaint.construction import Equations, TripleRows
from reductions.formula import lowering
from reductions.formula.network import Network
from reductions.support.errors import listed, quoted

_GADGETS = {"clause": ("or", 3), "or2": ("or", 2), "or3": ("or", 3), "one3": ("one", 3), "not": ("xor", 2)}
"""The kind and the width of the relation that each of a user's words stands for."""


class _SavedEquations(msgspec.Struct, tag_field="kind", tag=Equations.kind):
    variables: Positive
    equations: Annotated[list[tuple[Natural, Literals, tuple[Positive, ...], Natural]], NOT_EMPTY]


class _SavedTriples(msgspec.Struct, tag_field="kind", tag=TripleRows.kind):
    size: Positive
    triples: Annotated[tuple[Triple, ...], NOT_EMPTY]


class RowsAndColumns(Design):
    """Tilepaint's design. A matching problem gets the paper's board, and any other formula a board of equations."""

    needs_tiles = False

    def build(self, request: BuildRequest) -> Iterator[Built]:
        formula = request.source.formula
        if formula.matching and formula.matching.triples:
            yield Network.of(formula), TripleRows(*formula.matching)
            return
        network = request.source.tidy.copy()
        lowering.close_ends(network, 1)
        lowering.ensure_clause(network)
        equations = [Equation.of(number, kind, literals) for number, (kind, literals, _) in network.relations.items()]
        yield network, Equations(network.variables, tuple(equations))

    def restore(self, saved: dict[str, Any], variables: int) -> Construction:
        parts = msgspec.convert(saved, _SavedEquations | _SavedTriples)
        if isinstance(parts, _SavedTriples):
            require_variables([len(parts.triples)], variables, "the construction")
            require_elements(parts.size, parts.triples)
            return TripleRows(parts.size, parts.triples)
        equations = tuple(map(Equation._make, parts.equations))
        used = {abs(literal) for equation in equations for literal in equation.literals}
        require_variables([parts.variables], variables, "the construction")
        require_variables(used, parts.variables, "an equation")
        require_input(len(used) == parts.variables, "a variable stands in no equation")
        return Equations(parts.variables, equations)

    def specimen(self, sets: Sequence[TileSet], word: str, without: frozenset[str]) -> tuple[str, Specimen]:
        known = f"{self.kind.title} has gadgets for {listed(list(_GADGETS))}"
        require_input(word.lower() in _GADGETS, f"{known}, and none for {quoted(word)}")
        kind, width = _GADGETS[word.lower()]
        return word.lower(), Equations.specimen(kind, [False] * width)

    def specimens(self, sets: Sequence[TileSet], width: int) -> list[Specimen]:
        signs = product((False, True), repeat=width)
        return [Equations.specimen(kind, negated) for negated in signs for kind in ("or", "one", "xor")]
