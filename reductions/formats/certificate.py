"""Turns the certificate of a saved file into a reduction. Each number in it must refer to something that exists.

Whether the reduction is right is for the audit to say.
"""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np

import gadgets
from gadgets.heyawake import CompactGrid, Gate, PaperGrid, Wire
from gadgets.tiles import TileError, TileSet
from reductions.boards.layers import integer_grid
from reductions.boards.puzzle import Puzzle
from reductions.constructions.base import Construction
from reductions.constructions.heyawake import Compact, Paper, build_wire_grids
from reductions.constructions.tiled import Tiled
from reductions.constructions.tilepaint import Equation, Equations, TripleRows, build_sums
from reductions.errors import InputError
from reductions.formats import schema
from reductions.formula.model import Clause, Formula, Helper, Matching, Wording
from reductions.formula.network import Relation, Step
from reductions.layout.plan import Plan
from reductions.puzzles import entry_of, tiling_of
from reductions.reduction import Reduction


def _require(true: object, cause: str) -> None:
    if not true:
        raise InputError(cause)


def _require_variables(literals: Iterable[int], variables: int, place: str) -> None:
    _require(all(0 < abs(literal) <= variables for literal in literals), f"{place} has a variable that does not exist")


def restored(saved: schema.Certificate, puzzle: Puzzle) -> Reduction:
    formula = _formula(saved.formula)
    variables = formula.variables + len(formula.helpers)
    steps = []
    for index, step in enumerate(saved.steps):
        variables += len(step.new)
        steps.append(_step(step, formula, variables, f"step {index}"))
    construction = _construction(saved.construction, type(puzzle), variables)
    _require(
        puzzle.shape == construction.shape, f"the board is {puzzle.shape} and its construction {construction.shape}"
    )
    reduction = Reduction(formula, steps, construction, type(puzzle), puzzle.without, saved.planar)
    reduction.puzzle = puzzle
    return reduction


def _matching(saved: schema.Matching | schema.Triples) -> Matching:
    _require(all(max(triple) <= saved.size for triple in saved.triples), "a triple has an element that does not exist")
    return Matching(saved.size, saved.triples)


def _formula(saved: schema.Formula) -> Formula:
    _require(
        all(it.clause < len(saved.clauses) for it in saved.helpers), "a helper serves a clause that does not exist"
    )
    return Formula(
        [Clause(clause.literals, clause.kind, clause.line) for clause in saved.clauses],
        saved.variables,
        names=saved.names,
        helpers=[Helper(helper.variable, helper.kind, helper.literals, helper.clause) for helper in saved.helpers],
        matching=_matching(saved.matching) if saved.matching else None,
        wording=_wording(saved.wording, saved) if saved.wording else None,
    )


def _wording(saved: schema.Wording, formula: schema.Formula) -> Wording:
    literals = (literal for pieces in saved.clauses.values() for _, literal in pieces if literal)
    _require_variables(literals, formula.variables, "the wording")
    _require(all(index < len(formula.clauses) for index in saved.definitions.values()), "a definition has no clause")
    return Wording(saved.clauses, saved.gates, saved.definitions)


def _step(saved: schema.Step, formula: Formula, variables: int, place: str) -> Step:
    adds = tuple(map(Relation._make, saved.adds))
    for kind, literals, clause in adds:
        _require_variables(literals, variables, place)
        _require(kind != "cross" or len(literals) == 4, f"{place} has a crossing without four literals")
        _require(kind != "gate" or len(literals) == 3, f"{place} has a gate without three literals")
        _require(clause < len(formula.clauses), f"{place} serves a clause that does not exist")
    return Step(saved.rule, saved.new, adds, saved.target, saved.drop, saved.put, saved.renames, saved.absorbs)


def _construction(
    saved: schema.Tiles | schema.Compact | schema.Paper | schema.Equations | schema.Triples,
    kind: type[Puzzle],
    variables: int,
) -> Construction:
    load = entry_of(kind).builder
    builder = load() if load else None
    match saved:
        case schema.Tiles():
            return _tiled(saved, kind, variables)
        case schema.Compact() if builder is build_wire_grids:
            return _compact(saved, variables)
        case schema.Paper() if builder is build_wire_grids:
            return _paper(saved, variables)
        case schema.Equations() if builder is build_sums:
            return _equations(saved, variables)
        case schema.Triples() if builder is build_sums:
            _require_variables([len(saved.triples)], variables, "the construction")
            return TripleRows(_matching(saved))
    raise InputError(f"its construction is not one of {kind.title}")


def _tiles(lines: Iterable[str]) -> TileSet:
    try:
        return gadgets.parse("\n".join(lines))
    except TileError as error:
        raise InputError(f"in `construction.tiles`: {error}") from None


def _tiled(saved: schema.Tiles, kind: type[Puzzle], variables: int) -> Tiled:
    tiles = _tiles(saved.tiles)
    tiling = tiling_of(tiles)
    _require(tiling.kind is kind, f"its tiles are for {tiling.kind.title}")
    _require(all(tile.fillings for tile in (*tiles.listed, *tiles.pieces.values())), "a tile lacks its fillings")
    squares, east, south, part = (
        integer_grid(rows, "squares").astype(np.int32) for rows in (saved.squares, saved.east, saved.south, saved.part)
    )
    _require(squares.shape == east.shape == south.shape == part.shape, "the grids of the plan differ in size")
    _require(squares.min() >= 0 and squares.max() < len(tiles.listed), "a square has a tile that does not exist")
    _require(np.abs([east, south]).max() <= variables, "the plan has a variable that does not exist")
    return Tiled(tiling, Plan(east, south, part), np.array([tile.code for tile in tiles.listed])[squares])


def _compact(saved: schema.Compact, variables: int) -> Compact:
    wires = tuple(map(Wire._make, saved.wires))
    _require_variables((wire.literal for wire in wires), variables, "a wire")
    return Compact(CompactGrid(_tiles(saved.tiles), wires, tuple(map(Gate._make, saved.gates))))


def _paper(saved: schema.Paper, variables: int) -> Paper:
    _require_variables([saved.variables], variables, "the grid")
    _require_variables((literal for clause in saved.clauses for literal in clause), saved.variables, "a clause")
    _require(len(saved.relations) == len(saved.clauses), "the clauses of the grid and their numbers differ in count")
    return Paper(PaperGrid(_tiles(saved.tiles), saved.variables, saved.clauses), saved.relations)


def _equations(saved: schema.Equations, variables: int) -> Equations:
    equations = tuple(map(Equation._make, saved.equations))
    used = {abs(literal) for equation in equations for literal in equation.literals}
    _require_variables([saved.variables], variables, "the construction")
    _require_variables(used, saved.variables, "an equation")
    _require(len(used) == saved.variables, "a variable stands in no equation")
    return Equations(saved.variables, equations)
