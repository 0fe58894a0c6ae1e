"""Follows chains of black cells down the stack of the compact grid, to show that the white cells stay connected.

No two black cells share a side. So the white cells fall apart just if black cells, joined at their corners, close a
cycle, where the edge of the board counts as one black cell.
"""

from __future__ import annotations

from itertools import product

from networkx.utils import UnionFind

from gadgets.pictures import Picture, cells_with
from reductions.support.grid import Cell

Chains = tuple[tuple[int, int], ...]
"""Each black column of a row, with the rightmost that diagonals join it to. The edge comes after the last column."""
_SPACER_STEP = 3  # the rows from one spacer to the next


def chains_below(filling: Picture, above: Chains, is_top: bool, is_bottom: bool) -> Chains | None:
    """Carry the chains through one piece: how its last row's black cells hang together, or None if they close a cycle.

    The edge of the board counts as one black cell. So does each spacer on the left, whose path through the wires
    leads nowhere else.
    """
    height, width = len(filling), len(filling[0])
    # Column -1 has the spacers, and row -1 is the last of the piece above.
    spacer_rows = set(range(0, height, _SPACER_STEP))
    if is_top:
        spacer_rows -= {0}
    if is_bottom:
        spacer_rows &= {0}
    spacers = {(row, -1) for row in spacer_rows}
    black = sorted(cells_with(filling, "#") | spacers | {(-1, column) for column, _ in above})

    links = [(upper, lower) for upper, lower in product(black, repeat=2) if _is_diagonally_above(upper, lower)]
    edge = (-1, width)
    for row, column in black:
        is_at_edge = column == width - 1 or (is_top and row == 0) or (is_bottom and row == height - 1)
        if row >= 0 and is_at_edge:
            links.append(((row, column), edge))

    forest: UnionFind[Cell] = UnionFind()
    for column, joined in above:
        forest.union((-1, column), (-1, joined))
    for first, second in links:
        if forest[first] == forest[second]:
            return None
        forest.union(first, second)
    last_row = [column for row, column in black if row == height - 1 and column >= 0]
    rightmost = {forest[height - 1, column]: column for column in last_row} | {forest[edge]: width}
    return tuple((column, rightmost[forest[height - 1, column]]) for column in last_row)


def _is_diagonally_above(upper: Cell, lower: Cell) -> bool:
    return lower[0] == upper[0] + 1 and abs(lower[1] - upper[1]) == 1
