"""Searches for a set's frame: a rim round its tiles that has one filling, and that no tile can tell from a blank."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from gadgets.tiles import Tile
from reductions.rules.expressions import SIDES
from reductions.rules.gates import constants
from reductions.support.grid import Array
from reductions.support.sat import FALSE
from reductions.tiles.search.counterexamples import refining
from reductions.tiles.search.seams import Seam
from reductions.tiles.search.search_space import SearchSpace
from reductions.tiles.search.single_gates import SearchGates
from reductions.tiles.search.symbolic_tiles import ConcreteTile, Inherited, SymbolicTile, TileEncoder
from reductions.tiles.search.template import template_for

_THICKEST = 3


def frames(space: SearchSpace, seam: Seam, blank: ConcreteTile, seed: int, steps: int) -> Iterator[Tile]:
    """Candidates for the frame, the thinnest first, in up to two versions of each thickness.

    The first has one filling whatever the tiles hold. The second may trust them to hold the blank's bits.
    """
    thickest = min(_THICKEST, seam.pitch - seam.overlap - space.kind.margin)
    for origin in range(seam.reach(""), thickest + 1):
        for trusts_tiles in False, True:
            with refining(space, seam, seed) as refiner:
                symbolic = _symbolic_frame(refiner.encoder, blank, origin, trusts_tiles)
                refiner.add(symbolic, blank)
                if not (values := refiner.attempt(steps)):
                    continue
                symbols, fillings = refiner.concrete(symbolic, values)
            # A stored frame lies round one blank, so the second row and column of squares go.
            second = np.s_[origin + seam.pitch : origin + 2 * seam.pitch]
            for axis in -1, -2:
                symbols = np.delete(symbols, second, axis)
                fillings = np.delete(fillings, second, axis)
            symbols[origin : origin + seam.pitch, origin : origin + seam.pitch] = blank.symbols
            picture, drawn = space.pictures(symbols, fillings, 0, len(symbols) - space.kind.margin)
            yield Tile(space.kind.name, "frame", "", ((),), picture, drawn, {"origin": str(origin)})


def _symbolic_frame(encoder: TileEncoder, blank: ConcreteTile, origin: int, trusts_tiles: bool) -> SymbolicTile:
    """The unknowns of a frame `origin` cells thick, on a board of two by two blanks along whose sides it repeats."""
    space = encoder.space
    seam = encoder.seam
    gates = encoder.gates
    pitch = seam.pitch
    margin = space.kind.margin

    # First the frame round one blank.
    size = 2 * origin + pitch + seam.overlap + margin
    joining = space.reaching(*SIDES)
    each_cell = np.zeros((1, size, size))
    clues = np.apply_along_axis(lambda _: encoder.clue(joining), 0, each_cell)
    bits = np.apply_along_axis(lambda _: gates.answer_bits(space), 0, each_cell)
    unshared = np.ones((size, size), bool)
    square = np.s_[origin : origin + pitch, origin : origin + pitch]
    own = unshared.copy()
    own[square] = False
    clues[:, *square] = constants(encoder.plain[blank.symbols] == np.arange(len(clues))[:, None, None])
    bits[:, *square] = constants(blank.fillings[0])
    for (row, column), seam_cell in seam.cells[""].items():
        cell = origin + row, origin + column
        shared = encoder.shared(seam_cell)
        unshared[cell] = not seam_cell.shares_clue
        has_own_clue = own[cell] and unshared[cell]
        clues[:, *cell] = encoder.clue(joining, shared.symbols) if has_own_clue else shared.symbols
        bits[:, *cell] = shared.bits_by_value[0]
    if margin:
        _clear_margin(encoder, clues, bits)
    if space.has_loop:
        _join_stripes(gates, bits[0], origin, pitch)

    # Then the blank's rows and columns are repeated, with the same literals.
    lines = np.r_[: origin + pitch, origin:size]
    clues, bits, own, unshared = (array[..., lines, :][..., lines] for array in (clues, bits, own, unshared))
    fixed = ~own if trusts_tiles else np.zeros_like(own)
    if space.has_loop:
        fixed[-1] = fixed[:, -1] = True
    inherited = [Inherited(fixed, np.array([bits, bits]))]
    return SymbolicTile(
        template=template_for(space, np.ones_like(own)),
        clues=clues,
        fillings=bits[None],
        own=own,
        decided=own,
        inherited=inherited,
        unshared=own & unshared,
        start=origin,
        size=pitch,
        distance=np.zeros(own.shape, int),
        is_frame=True,
    )


def _join_stripes(gates: SearchGates, inside: Array, origin: int, pitch: int) -> None:
    """Join the stripes of a loop's inside by the frame's first column.

    A side's first lines are rims of what lies before it, so that must repeat with the side.
    """
    gates.clauses += [[literal] for literal in inside[origin : origin + pitch, 0].tolist()]
    for turned in inside, inside.T:
        gates.require([gates.same(turned[origin - 1].tolist(), turned[origin - 1 + pitch].tolist())])


def _clear_margin(encoder: TileEncoder, clues: Array, bits: Array) -> None:
    """Keep the cells of the last row and column empty, as the margin has only vertices and edges."""
    space = encoder.space
    margin = np.zeros(clues.shape[1:], bool)
    margin[-1] = margin[:, -1] = True
    for name in (name for plane in space.planes if plane.on_cells for name in plane.sites):
        values = space.symbols[name]
        encoder.gates.clauses += [[-literal] for literal in clues[values != values[0]][:, margin].ravel().tolist()]
    if space.has_loop:
        bits[:, margin] = FALSE
