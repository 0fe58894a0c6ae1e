"""The main job: choose the construction and the tile set that give the smallest board."""

from __future__ import annotations

import math
import os
from collections.abc import Iterable, Iterator
from numbers import Real
from typing import TYPE_CHECKING

from gadgets.tiles import TileSet
from reductions.constructions.base import Built
from reductions.constructions.tiled import Tiled
from reductions.errors import InputError, TooLargeError, require_type
from reductions.files import FilePath
from reductions.formula import lowering
from reductions.formula.model import Formula
from reductions.formula.network import source_relations
from reductions.layout.offers import Offers
from reductions.puzzles import entry_of, puzzle_type, tiling_of
from reductions.reduction import Reduction
from reductions.tilesets import tile_sets

if TYPE_CHECKING:
    from reductions.layout.source import Source

DEFAULT_MAX_CELLS = 200_000_000
MAX_EFFORT = 1000
_SMALL = 100  # relations; so few are laid out even when over the limit, so that the refusal gives the exact size


def reduce(
    formula: Formula | Iterable[Iterable[int]],
    to: str,
    *,
    without: Iterable[str] = (),
    tiles: FilePath | TileSet | None = None,
    planar: bool = False,
    effort: float = 1,
    max_cells: int = DEFAULT_MAX_CELLS,
) -> Reduction:
    """Compile a formula to a puzzle whose solutions are its models.

    `without` drops rules of the puzzle. `tiles` is a set's name or file, or a `gadgets.TileSet`. With `planar`,
    a formula that is not planar is refused. `effort` scales the work spent on a small layout.

    >>> reduction = reduce([[1, -2], [2, 3]], to="kakuro")
    >>> reduction.decode(reduction.encode([1, 2, -3]))
    [1, 2, -3]
    """
    from reductions.layout.source import Source  # with networkx, which a job that compiles nothing does not need

    if isinstance(formula, str | os.PathLike):
        raise InputError("expected a formula; `read` makes one from a file, and `parse` from an expression")
    require_type(effort, Real, "the effort")
    require_type(max_cells, Real, "max_cells")
    if not 0 <= effort <= MAX_EFFORT:
        raise InputError(f"the effort must be between 0 and {MAX_EFFORT}")
    formula = formula if isinstance(formula, Formula) else Formula(formula)
    kind = puzzle_type(to)
    dropped = kind.dropped(without)
    has_clauses = any(it.kind == "or" and len(it.literals) > 1 for it in source_relations(formula))
    sets = tile_sets(kind, dropped, tiles, has_clauses)
    source = Source(formula)
    if planar:
        source.require_planar()
    builder = entry_of(kind).builder
    built = builder()(formula, source.tidy, sets, dropped) if builder else _tiled(source, sets, effort, max_cells)
    network, construction = min(built, key=lambda candidate: math.prod(candidate[1].shape))
    height, width = construction.shape
    if height * width > max_cells:
        raise _too_large(f"{height * width:,} cells ({height:,} rows by {width:,} columns)", max_cells)
    return Reduction(formula, network.steps, construction, kind, dropped, source.rotation is not None)


def _too_large(size: str, max_cells: int) -> TooLargeError:
    return TooLargeError(f"the board would have {size}, over the size limit of {max_cells:,}; --max-cells raises it")


def _require_room(source: Source, offers: dict[TileSet, Offers], max_cells: int) -> None:
    """Refuse at once what no set can fit. The cheaper estimate goes first."""
    from reductions.layout.engine import least_squares

    least = len(source.tidy.relations) // 3 * min(tiles.pitch for tiles in offers) ** 2  # a gate is three clauses
    if least <= max_cells:
        least = min(least_squares(source, offered) * tiles.pitch**2 for tiles, offered in offers.items())
    if least > max_cells:
        raise _too_large(f"more than {least:,} cells", max_cells)


def _tiled(source: Source, sets: list[TileSet], effort: float, max_cells: int) -> Iterator[Built]:
    """A layout on each set that has a chance. The likeliest goes first, and its size cuts the others short."""
    from reductions.layout.engine import NoRoomError, lay_out

    offers = {tiles: Offers.of(tiles.tiles) for tiles in sets}
    if len(source.tidy.relations) > _SMALL:
        _require_room(source, offers, max_cells)
    needs = {(kind, len(literals)) for kind, literals, _ in source.narrow.relations.values()}
    if any(lowering.gate_steps(source.narrow)):
        needs.add(("gate", 3))
    if source.rotation is None:
        needs |= {("cross", 4), ("xor", 3), ("one", 3)}
    native = {tiles: {need for need in needs if offers[tiles].has(*need)} for tiles in sets}
    # A set of larger pitch can win only through a relation that the smaller lacks.
    sets = [s for s in sets if not any(t.pitch < s.pitch and native[t] >= native[s] for t in sets)]
    room, estimates = max(max_cells, DEFAULT_MAX_CELLS), []
    for tiles in sorted(sets, key=lambda tiles: -len(native[tiles])):
        try:
            network, plan = lay_out(source, offers[tiles], effort, room // tiles.pitch**2)
        except NoRoomError as error:
            estimates.append(max(error.squares * tiles.pitch**2, room))
            continue
        tiled = Tiled(tiling_of(tiles), plan, plan.codes(network.relations))
        room = min(room, math.prod(tiled.shape))
        yield network, tiled
    if len(estimates) == len(sets):
        raise _too_large(f"more than {min(estimates):,} cells", max_cells)
