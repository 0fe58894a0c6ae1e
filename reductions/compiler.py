"""The main job: choose the construction and the tile set that give the smallest board."""

from __future__ import annotations

import math
import os
from collections.abc import Iterable
from numbers import Real
from typing import Any

from gadgets.tiles import TileSet
from reductions.constructions.base import BuildRequest
from reductions.constructions.reduction import Reduction
from reductions.constructions.registry import design_of
from reductions.constructions.tilesets import tile_sets
from reductions.formula.drawn import DrawnFormula
from reductions.formula.model import Formula
from reductions.formula.pairs import Given
from reductions.formula.reading import has_problem
from reductions.layout.source import Source
from reductions.puzzles.catalogue import puzzle_type
from reductions.support import progress
from reductions.support.errors import InputError, require_type, too_many_cells, warn
from reductions.support.files import FilePath
from reductions.support.limits import DEFAULT_MAX_CELLS, MAX_EFFORT


def reduce(
    formula: Any,
    to: str,
    *,
    without: Iterable[str] = (),
    tiles: FilePath | TileSet | None = None,
    planar: bool = False,
    effort: float = 1,
    max_cells: int = DEFAULT_MAX_CELLS,
    problem: str | None = None,
    k: int | None = None,
    given: Given = None,
) -> Reduction:
    """Compile a formula to a puzzle whose solutions are its models.

    `without` drops rules of the puzzle. `tiles` is a set's name or file, or a `gadgets.TileSet`. With `planar`,
    a formula that is not planar is refused. `effort` scales the work spent on a small layout.
    With a `problem`, the first argument is its instance, and `k` and `given` are as for `pose`.

    >>> reduction = reduce([[1, -2], [2, 3]], to="kakuro")
    >>> reduction.decode(reduction.encode([1, 2, -3]))
    [1, 2, -3]
    """
    if has_problem(problem, k, given):
        from reductions.formula.problems.posing import pose

        formula = pose(problem, formula, k=k, given=given)
    if isinstance(formula, str | os.PathLike):
        raise InputError("expected a formula; `read` makes one from a file, and `parse` from an expression")
    require_type(effort, Real, "the effort")
    require_type(max_cells, Real, "max_cells")
    if not 0 <= effort <= MAX_EFFORT:
        raise InputError(f"the effort must be between 0 and {MAX_EFFORT}")
    formula = formula if isinstance(formula, Formula) else Formula(formula)
    kind = puzzle_type(to)
    dropped = kind.rulebook.dropped(without)
    sets = tile_sets(kind, dropped, tiles)
    progress.report("lowering the formula")
    source = Source(formula)
    if planar:
        source.require_planar()
    built = design_of(kind).build(BuildRequest(source, sets, dropped, effort, max_cells))
    network, construction = min(built, key=lambda candidate: math.prod(candidate[1].shape))
    if isinstance(formula, DrawnFormula) and construction.plan is None:
        warn(f"this {kind.title} is not made of square tiles, so it takes the plan's formula and not its drawing")
    height, width = construction.shape
    if height * width > max_cells:
        raise too_many_cells(f"{height * width:,} cells ({height:,} rows by {width:,} columns)", max_cells)
    return Reduction(formula, network.steps, construction, kind, dropped, source.rotation is not None)
