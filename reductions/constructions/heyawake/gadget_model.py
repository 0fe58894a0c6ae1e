"""A gadget of the compact Heyawake grid, under given wire values and whatever the gadget above leaves."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise, product

import numpy as np
from networkx.utils import UnionFind

from gadgets.heyawake.pieces import BLACK, CROSSED, numbers_of, port_rows
from gadgets.pictures import Picture, cells_with, characters, picture_of
from gadgets.tiles import Tile
from reductions.support.sat import FALSE, Sat

Chains = tuple[tuple[int, int], ...]
"""Each black column of a row, with the rightmost that diagonals join it to. The edge comes after the last column."""

CHECKED = (
    "each gadget under every state that the one above can leave; no filling closes a cycle of black cells; "
    "the wires, on small whole boards"
)
ARGUED = (
    "Rule 4 makes each wire one of two chequerboards, and a soldering point passes its value to a gadget as a "
    "count. Gadgets consult nothing below them, so uniqueness follows from the top down. The wires' black cells "
    "form paths that meet the gadgets at most once, so the white cells stay connected."
)


def fillings(gadget: Tile, above: str, inputs: tuple[int, ...]) -> Iterator[Picture]:
    """`above` has a state for each column, as `state_below` gives it; it is empty at the top of the board."""
    rooms, numbers = characters(gadget.picture), numbers_of(gadget)
    height, width = rooms.shape
    numbers |= {gadget.picture[r][0]: numbers[gadget.picture[r][0]] + v for r, v in zip(port_rows(gadget), inputs)}
    with Sat() as sat:
        black = sat.new(height, width)
        sat.add(-black[1:], -black[:-1])
        sat.add(-black[:, 1:], -black[:, :-1])
        for letter, number in numbers.items():
            inside = black[rooms == ord(letter)]
            sat.exactly(np.array([number]), np.zeros(len(inside), int), inside)
        for c in range(width):
            _limit_borders(sat, black[:, c], rooms[:, c], above[c] if above else "")
        for r in range(height):
            # To the left lies a spacer: black in every third row, else white at the end of a long room.
            state = (BLACK if above else CROSSED) if r % 3 == 0 and (r, height) != (3, 4) else "."
            joined = gadget.picture[r][0] in gadget.notes.get("joins", "")
            _limit_borders(sat, black[r], rooms[r], "" if joined else state)
        for values in sat.models(black):
            yield picture_of(np.where(values(black), BLACK, "."))


def _limit_borders(sat: Sat, cells: np.ndarray, rooms: np.ndarray, before: str) -> None:
    """No white run crosses two borders, in a line that continues one whose state is `before`."""
    if before == BLACK:
        sat.clause([-cells[0]])
    lead = {".": [-1], CROSSED: [-2, -1]}.get(before, [])  # white cells in made-up rooms
    literals, names = [FALSE] * len(lead) + cells.tolist(), lead + rooms.tolist()
    borders = [i for i in range(1, len(names)) if names[i - 1] != names[i]]
    for first, second in pairwise(borders):
        sat.clause(literals[first - 1 : second + 1])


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
