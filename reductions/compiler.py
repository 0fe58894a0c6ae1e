"""The compiler: a formula goes in, and a puzzle with one solution for each of its models comes out. Start here.

    text --read--> formula --lower--> network --lay out--> plan --stamp--> board

1. **Read** (`formula/reading.py`). DIMACS, an expression or a circuit becomes a `Formula`. The caller has done that.
2. **Lower** (`formula/lowering.py`). The clauses are rewritten to a *network* of relations that are small enough for
   a tile. Each new variable is defined by earlier ones, so the number of models stays.
3. **Lay out** (`layout/`). Each relation gets a square of the *plan*, and each variable a tree of wire between them.
4. **Stamp** (`tiles/stamper.py`). Each square becomes a *tile*, a ready-made piece of the puzzle. Together they are the
   *board*.

Lowering and layout depend on which tiles there are, so the puzzle's *design* (`constructions/`) runs them, and may
offer several candidates. `reduce` keeps the one with the fewest cells. A board's size is known before it is stamped,
so step 4 waits until the `Reduction` is asked for its puzzle.

Tilepaint and Heyawake's wire grids have no square tiles. Their designs go from the network to the board without a plan.
docs/how-it-works.md shows each step on a small case.
"""

from __future__ import annotations

import math
import os
from collections.abc import Iterable
from numbers import Real
from typing import Any

from gadgets.tiles import TileSet
from reductions.constructions.base import BuildRequest, Built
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
    """Compile a formula to a puzzle whose solutions correspond one to one to its models.

    Args:
        formula: a `Formula`, or clauses as `Formula` takes them. With a `problem`, its instance, as for `pose`.
        to: the name of the puzzle, such as "nurikabe".
        without: the names of rules that the puzzle shall not have, such as "connected".
        tiles: a tile set's name or file, or a `gadgets.TileSet`. By default the set is chosen for a small board.
        planar: refuse a formula that is not planar, and let no wires cross just to save room.
        effort: scales the work that is spent on a small layout.
        max_cells: the most cells that the board may have.
        problem: the name of a problem to start from, such as "colouring".
        k: the problem's number of colours or queens, or the size of its set.
        given: part of the problem's answer, such as {"WA": "red"}.

    Returns:
        The reduction. It has the board as `puzzle`, and maps models to solutions and back with `encode` and `decode`.

    Raises:
        InputError: if an argument is wrong, no tile set fits the rules, the board would be over `max_cells`, or
            `planar` is set and the formula is not planar.

    >>> reduction = reduce([[1, -2], [2, 3]], to="kakuro")
    >>> reduction.decode(reduction.encode([1, 2, -3]))
    [1, 2, -3]
    """
    if has_problem(problem, k, given):
        from reductions.formula.problems.posing import pose

        formula = pose(problem, formula, k=k, given=given)
    _check_arguments(formula, effort, max_cells)
    if not isinstance(formula, Formula):
        formula = Formula(formula)

    kind = puzzle_type(to)
    dropped_rules = kind.rulebook.dropped(without)
    usable_sets = tile_sets(kind, dropped_rules, tiles)

    progress.report("lowering the formula")
    source = Source(formula)  # the part of lowering that all tile sets share
    if planar:
        source.require_planar()
    candidates = design_of(kind).build(BuildRequest(source, usable_sets, dropped_rules, effort, max_cells))
    network, construction = min(candidates, key=_cell_count)

    if isinstance(formula, DrawnFormula) and construction.plan is None:
        warn(f"this {kind.title} is not made of square tiles, so it takes the plan's formula and not its drawing")
    height, width = construction.shape
    if height * width > max_cells:
        raise too_many_cells(f"{height * width:,} cells ({height:,} rows by {width:,} columns)", max_cells)
    is_planar = source.rotation is not None
    return Reduction(formula, network.steps, construction, kind, dropped_rules, is_planar)


def _check_arguments(formula: Any, effort: float, max_cells: int) -> None:
    if isinstance(formula, str | os.PathLike):
        raise InputError("expected a formula; `read` makes one from a file, and `parse` from an expression")
    require_type(effort, Real, "the effort")
    require_type(max_cells, Real, "max_cells")
    if not 0 <= effort <= MAX_EFFORT:
        raise InputError(f"the effort must be between 0 and {MAX_EFFORT}")


def _cell_count(candidate: Built) -> int:
    _, construction = candidate
    return math.prod(construction.shape)
