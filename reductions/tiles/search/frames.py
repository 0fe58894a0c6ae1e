"""The frame of a set: a rim round its tiles that has one filling, and that no tile can tell from a blank."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from gadgets.tiles import Tile
from reductions.rules.expressions import SIDES
from reductions.rules.gates import constants
from reductions.support.grid import Array
from reductions.support.sat import FALSE
from reductions.tiles.search.counterexamples import refining
from reductions.tiles.search.drafts import Draft, Drafter, Inherited, Pattern
from reductions.tiles.search.seams import Seam
from reductions.tiles.search.search_space import SearchSpace
from reductions.tiles.search.single_gates import SearchGates
from reductions.tiles.search.template import template_for

_THICKEST = 3


def frames(problem: SearchSpace, seam: Seam, blank: Pattern, seed: int, steps: int) -> Iterator[Tile]:
    """Candidates, the thinnest first. The first of each thickness is settled whatever the tiles hold."""
    for origin in range(seam.reach(""), min(_THICKEST, seam.pitch - seam.overlap - problem.kind.margin) + 1):
        for trusts_tiles in False, True:
            with refining(problem, seam, seed) as refiner:
                draft = _draft(refiner.drafter, blank, origin, trusts_tiles)
                refiner.add(draft, blank)
                if not (values := refiner.attempt(steps)):
                    continue
                symbols, fillings = refiner.pattern(draft, values)
            second = np.s_[origin + seam.pitch : origin + 2 * seam.pitch]
            symbols, fillings = (np.delete(np.delete(it, second, -1), second, -2) for it in (symbols, fillings))
            symbols[origin : origin + seam.pitch, origin : origin + seam.pitch] = blank.symbols
            picture, drawn = problem.pictures(symbols, fillings, 0, len(symbols) - problem.kind.margin)
            yield Tile(problem.kind.name, "frame", "", ((),), picture, drawn, {"origin": str(origin)})


def _draft(drafter: Drafter, blank: Pattern, origin: int, trusts_tiles: bool) -> Draft:
    """A whole board of two by two blanks, along whose sides the frame repeats."""
    problem, seam, gates = drafter.problem, drafter.seam, drafter.gates
    pitch, margin = seam.pitch, problem.kind.margin
    size = 2 * origin + pitch + seam.overlap + margin
    clues = np.apply_along_axis(lambda _: drafter.clue(problem.reaching(*SIDES)), 0, np.zeros((1, size, size)))
    paint = np.apply_along_axis(lambda _: gates.paint(problem), 0, np.zeros((1, size, size)))
    unshared = np.ones((size, size), bool)
    square = np.s_[origin : origin + pitch, origin : origin + pitch]
    own = unshared.copy()
    own[square] = False
    clues[:, *square] = constants(drafter.plain[blank.symbols] == np.arange(len(clues))[:, None, None])
    paint[:, *square] = constants(blank.fillings[0])
    for (row, column), name in seam.names[""].items():
        cell = origin + row, origin + column
        shared = drafter.shared(name)
        unshared[cell] = not name.shares_clue
        clues[:, *cell] = (
            drafter.clue(problem.reaching(*SIDES), shared.symbols) if own[cell] and unshared[cell] else shared.symbols
        )
        paint[:, *cell] = shared.paints[0]
    if margin:
        _clear_margin(drafter, clues, paint)
    if problem.has_loop:
        _join_stripes(gates, paint[0], origin, pitch)
    lines = np.r_[: origin + pitch, origin:size]
    clues, paint, own, unshared = (it[..., lines, :][..., lines] for it in (clues, paint, own, unshared))
    fixed = ~own if trusts_tiles else np.zeros_like(own)
    if problem.has_loop:
        fixed[-1] = fixed[:, -1] = True
    inherited = [Inherited(fixed, np.array([paint, paint]))]
    template = template_for(problem, np.ones_like(own))
    return Draft(template, clues, paint[None], own, own, inherited, own & unshared, origin, pitch, 0 * own, True)


def _join_stripes(gates: SearchGates, inside: Array, origin: int, pitch: int) -> None:
    """By the first column. A side's first lines are rims of what lies before it, so that must repeat with the side."""
    gates.clauses += [[literal] for literal in inside[origin : origin + pitch, 0].tolist()]
    for turned in inside, inside.T:
        gates.require([gates.same(turned[origin - 1].tolist(), turned[origin - 1 + pitch].tolist())])


def _clear_margin(drafter: Drafter, clues: Array, paint: Array) -> None:
    """It has vertices and edges, and no cells."""
    problem = drafter.problem
    margin = np.pad(np.zeros(np.subtract(clues.shape[1:], 1), bool), (0, 1), constant_values=True)
    for name in (name for plane in problem.planes if plane.on_cells for name in plane.sites):
        values = problem.symbols[name]
        drafter.gates.clauses += [[-literal] for literal in clues[values != values[0]][:, margin].ravel().tolist()]
    if problem.has_loop:
        paint[:, margin] = FALSE
