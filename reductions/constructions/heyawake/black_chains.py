"""Follows chains of black cells down the stack of the compact grid, to show that the white cells stay connected.

No two black cells share a side. So the white cells fall apart just if black cells, joined at their corners, close a
cycle, where the edge of the board counts as one black cell.
"""

from __future__ import annotations

from itertools import product

from networkx.utils import UnionFind

from gadgets.pictures import Picture, cells_with

Chains = tuple[tuple[int, int], ...]
"""Each black column of a row, with the rightmost that diagonals join it to. The edge comes after the last column."""


def chains_below(filling: Picture, above: Chains, is_top: bool, is_bottom: bool) -> Chains | None:
    """How the black cells of the last row hang together by diagonals, or None if those close a cycle.

    The edge of the board counts as one black cell. So does each spacer on the left, whose path through the wires
    leads nowhere else.
    """
    height, width = len(filling), len(filling[0])
    spacers = {(row, -1) for row in range(0, height, 3) if not (is_top and row == 0) and not (is_bottom and row > 0)}
    black = sorted(cells_with(filling, "#") | spacers | {(-1, column) for column, _ in above})
    links = [(a, b) for a, b in product(black, repeat=2) if b[0] - a[0] == 1 == abs(b[1] - a[1])]
    edge = (-1, width)
    for row, column in black:
        if row >= 0 and (column == width - 1 or (is_top and row == 0) or (is_bottom and row == height - 1)):
            links.append(((row, column), edge))

    forest: UnionFind[tuple[int, int]] = UnionFind()
    for column, joined in above:
        forest.union((-1, column), (-1, joined))
    for a, b in links:
        if forest[a] == forest[b]:
            return None
        forest.union(a, b)
    last_row = [column for row, column in black if row == height - 1 and column >= 0]
    rightmost = {forest[height - 1, column]: column for column in last_row} | {forest[edge]: width}
    return tuple((column, rightmost[forest[height - 1, column]]) for column in last_row)
