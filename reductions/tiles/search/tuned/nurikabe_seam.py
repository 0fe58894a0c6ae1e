"""What the tile search knows of a Nurikabe set: its ports, its neighbours' clues, and that each 2 is a domino."""

from __future__ import annotations

from itertools import combinations, product

from gadgets.pictures import Picture, cells_with, line
from gadgets.tiles import OPPOSITE, SIDES, TileSet
from reductions.support.grid import Cell, around
from reductions.support.sat import Sat


def state_dominoes(sat: Sat, directions: dict[Cell, list[Cell]], clues: set[Cell], span: int) -> dict[Cell, int]:
    """State Nurikabe's local rules for given clues 1 and 2. Return a literal for each cell that a 2 may take.

    Each 2 takes one of its `directions`, and no two taken cells touch. The 2x2 rule holds on `span` by `span` windows.
    """
    taken = {cell: sat.fresh() for cells in directions.values() for cell in cells}
    for cells in directions.values():
        sat.clause(taken[cell] for cell in cells)
        for first, second in combinations(cells, 2):
            sat.clause([-taken[first], -taken[second]])
    for r, c in taken:
        for neighbour in (r, c + 1), (r + 1, c):
            if neighbour in taken:
                sat.clause([-taken[r, c], -taken[neighbour]])
    for r, c in product(range(span), repeat=2):
        window = (r, c), (r, c + 1), (r + 1, c), (r + 1, c + 1)
        if clues.isdisjoint(window):
            sat.clause(taken[cell] for cell in window if cell in taken)
    return taken


class NurikabeSeam:
    """The surroundings of a tile with some ports."""

    def __init__(self, tiles: TileSet, ports: str) -> None:
        self.tiles = tiles
        self.pitch = tiles.pitch
        self.sure_clues = set().union(*(self._sure_clues(side, side in ports) for side in SIDES))

    def on_side(self, side: str, place: int, depth: int = 0) -> Cell:
        """The cell at a place along one side, so many lines inside it. A negative depth lies outside."""
        across = depth if side in "NW" else self.pitch - depth
        return (across, place) if side in "NS" else (place, across)

    def port(self, side: str) -> tuple[Cell, Cell, Cell]:
        """A port's 2, and its second cell for the values 0 and 1."""
        row, column = self.on_side(side, self.pitch // 2)
        points_through_the_seam = self.tiles.settings.get("port") != "along"
        if (side in "EW") == points_through_the_seam:
            return (row, column), (row, column - 1), (row, column + 1)
        return (row, column), (row - 1, column), (row + 1, column)

    def _sure_clues(self, side: str, is_port: bool) -> set[Cell]:
        """The cells just outside a side that hold a clue whatever stands there."""
        facing = [tile for tile in self.tiles.tiles.values() if (OPPOSITE[side] in tile.ports) == is_port]
        sure = set()
        for depth, frame in (1, ".1"), (2, ".."):  # what the frame repeats at each depth
            lines = [line(tile.picture, OPPOSITE[side], depth) for tile in facing]
            if not is_port:
                lines.append(frame * self.pitch)
            places = [place for place in range(self.pitch + 1) if all(text[place] != "." for text in lines)]
            sure |= {self.on_side(side, place, -depth) for place in places}
        return sure

    def directions(self, picture: Picture) -> dict[Cell, list[Cell]]:
        """The cells that each 2 may take: those that touch no other clue."""
        clues = cells_with(picture, "12") | self.sure_clues
        twos = sorted(cells_with(picture, "2"))

        def may_take(two: Cell, cell: Cell) -> bool:
            return cell not in clues and clues.intersection(around(cell)) == {two}

        return {two: [cell for cell in around(two) if may_take(two, cell)] for two in twos}
