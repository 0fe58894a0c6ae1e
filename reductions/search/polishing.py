"""Tiles of symbols for a seam that is settled, polished until they are easy to read."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from gadgets.tiles import Tile
from reductions.board.symbols import SymbolPuzzle
from reductions.grid import Array
from reductions.sat import FALSE, Values
from reductions.search.counterexamples import Refiner, refining
from reductions.search.drafts import Draft, Problem
from reductions.search.goal import Goal, Method
from reductions.search.seams import Seam, seam_of_set

_POLISHING_STEPS = 40  # for each improvement
_TURNS = [partial(np.rot90, k=turns, axes=(-2, -1)) for turns in range(4)]


def _reflections(cells: Array) -> list[Array]:
    return [turn(cells.swapaxes(-2, -1)) for turn in _TURNS]


def tiles_for(
    problem: Problem, seam: Seam, wanted: Sequence[Tile], seed: int, steps: int, polish: bool = True
) -> Iterator[Tile | None]:
    """Each wanted tile, or None. One that is a turn or a mirror image of an earlier one is preferred."""
    earlier: list[Array] = []
    for tile in wanted:
        with refining(problem, lambda _: seam, [tile], seed) as refiner:
            (draft,) = refiner.drafts
            values = _reused(refiner, draft, earlier, steps)
            if values is None and (values := refiner.attempt(steps)):
                values = _polished(refiner, draft, values) if polish else values
                symbols = draft.symbols(values)[draft.square]
                earlier += [*(turn(symbols) for turn in _TURNS), *_reflections(symbols)]
            yield values and draft.tile(values)


def _reused(refiner: Refiner, draft: Draft, pictures: list[Array], steps: int) -> Values | None:
    alphabet = np.array(list(draft.problem.kind.alphabet))
    for picture in pictures:
        clues = draft.clues[:, *draft.square][picture == alphabet[:, None, None]]
        if FALSE not in clues and (values := refiner.attempt(steps, clues.tolist())):
            return values
    return None


def _polished(refiner: Refiner, draft: Draft, values: Values) -> Values:
    """With as much of the alphabet's first symbol as can be, and then with as few symbols that take no mark."""
    alphabet = draft.problem.kind.alphabet
    clues = draft.clues[:, *draft.square]
    values = refiner.fewest(-clues[0], values, _POLISHING_STEPS)
    space = clues[0][values(clues[0])].tolist()
    others = [index for index, symbol in enumerate(alphabet) if index and symbol not in draft.problem.kind.open]
    return refiner.fewest(draft.circuit.any_of(clues[others]), values, _POLISHING_STEPS, space)


def search(goal: Goal, seed: int, steps: int) -> Iterator[Tile]:
    kind = goal.stamper.kind
    assert issubclass(kind, SymbolPuzzle)
    for side in goal.tile.ports:
        goal.alike(side)
    problem = Problem(kind, goal.tiles.variants[0], goal.tiles.pitch)
    return filter(
        None, tiles_for(problem, seam_of_set(goal.stamper, kind.alphabet, goal.tile.ports), [goal.tile], seed, steps)
    )


METHOD = Method("counterexample-guided SAT", search, steps=1000)
