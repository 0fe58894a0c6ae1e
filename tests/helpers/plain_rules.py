"""Five puzzles once more, in plain loops and by other reasoning than their modules have, with small random boards."""

from itertools import groupby, product

import networkx as nx
import numpy as np

from reductions.puzzles.catalogue import PUZZLES


def _is_connected(mask):
    return not mask.any() or nx.is_connected(nx.grid_2d_graph(*mask.shape).subgraph(zip(*np.nonzero(mask))))


def _block(cells, row, column, size):
    return cells[max(row - 1, 0) : row - 1 + size, max(column - 1, 0) : column - 1 + size]


def slitherlink(puzzle, cells):
    lines = nx.Graph([((r, c), (r + 1, c)) for r, c in np.argwhere(cells & 1).tolist()])
    lines.add_edges_from(((r, c), (r, c + 1)) for r, c in np.argwhere(cells & 2).tolist())
    for (r, c), clue in np.ndenumerate(puzzle.clues):
        if clue >= 0 and lines.subgraph(product((r, r + 1), (c, c + 1))).number_of_edges() != clue:
            return False
    return [len(cycle) for cycle in nx.cycle_basis(lines)] == [lines.number_of_edges()]


def creek(puzzle, cells):
    shaded = cells[:-1, :-1]
    counts_fit = all(clue < 0 or clue == _block(shaded, *at, 2).sum() for at, clue in np.ndenumerate(puzzle.clues))
    return counts_fit and _is_connected(shaded == 0)


def mosaic(puzzle, cells):
    return all(sign == "." or int(sign) == _block(cells, *at, 3).sum() for at, sign in np.ndenumerate(puzzle.symbols))


def tapa(puzzle, cells):
    wide = np.pad(cells, 1)
    for (r, c), clue in np.ndenumerate(puzzle.clues):
        ring = wide[r : r + 3, c : c + 3].ravel()[[0, 1, 2, 5, 8, 7, 6, 3]]
        runs = [str(len(list(run))) for value, run in groupby(np.roll(ring, -ring.argmin())) if value] or ["0"]
        wanted = str(clue) if clue >= 0 else "9"
        known = wanted.replace("9", "")
        fits = len(runs) == len(wanted) and all(runs.count(run) >= known.count(run) for run in known)
        if clue != -1 and (cells[r, c] or not fits):
            return False
    has_pool = any(cells[r : r + 2, c : c + 2].sum() == 4 for r, c in np.ndindex(cells.shape))
    return not has_pool and _is_connected(cells > 0)


def shakashaka(puzzle, cells):
    """A cell's diagonals cut it into four quarters. A white area must fill a box, along the grid or along those."""
    corners = np.array([(0, 0), (0, 2), (2, 2), (2, 0)])
    quarters = []
    for at, sign in np.ndenumerate(puzzle.symbols):
        beside = np.pad(cells, 1)[at[0] : at[0] + 3, at[1] : at[1] + 3].ravel()[1::2]
        if (sign != "." and cells[at]) or (sign.isdigit() and int(sign) != np.count_nonzero(beside)):
            return False
        for side in range(4) if sign == "." else ():
            if cells[at] - 1 not in (side, (side + 1) % 4) if cells[at] else True:
                points = np.array([corners[side], corners[(side + 1) % 4], (1, 1)]) + np.multiply(at, 2)
                quarters.append(frozenset(map(tuple, points.tolist())))
    graph = nx.Graph((one, other) for one in quarters for other in quarters if len(one & other) > 1)
    for area in nx.connected_components(graph):
        y, x = np.array(list(frozenset.union(*area))).T
        if len(area) not in (np.ptp(y) * np.ptp(x), np.ptp(y + x) * np.ptp(y - x) / 2):
            return False
    return True


PLAIN_RULES = {rules.__name__: rules for rules in (slitherlink, creek, mosaic, tapa, shakashaka)}


def random_board(name, rng, shape):
    if name in ("mosaic", "shakashaka"):
        return PUZZLES[name](symbols=rng.choice(list("........1234" if name == "mosaic" else "..........#12"), shape))
    clues = [0, 1, 2, 3, -2] + [5, 11, 21, 19, 99, 112] * (name == "tapa")
    shape = np.add(shape, name == "creek")
    return PUZZLES[name](clues=np.where(rng.random(shape) < 0.2, rng.choice(clues, shape), -1))


def every_answer(puzzle):
    places = puzzle.open_places
    for values in product(range(puzzle.answer.highest + 1), repeat=int(places.sum())):
        stacked = np.zeros(places.shape, np.uint8)
        stacked[places] = values
        yield puzzle.answer.unstacked(stacked)
