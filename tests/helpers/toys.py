"""Made-up puzzles with planes that no shipped one has, each with its rules stated a second time in plain loops."""

from itertools import product

import numpy as np

from reductions import Choice, Look, Numbers, Puzzle, Regions, Symbols
from reductions.rules import RIGHT, rule


class Brook(Puzzle):
    name = "brook"
    corners = Numbers(on="vertices")

    @rule("count", "A number counts the shaded cells round it.")
    def count(self, board, shaded):
        return board.corners.differ_from(shaded.around_vertex())

    @rule("connected", "The white cells are connected.", optional=True)
    def connected(self, board, shaded):
        return (~shaded).cut_off()


class Fences(Puzzle):
    name = "fences"
    clues = Numbers()
    answer_kind = "lines"

    @rule("count", "A number counts the lines round it.")
    def count(self, board, lines):
        return board.clues.differ_from(lines.count())

    @rule("loops", "Lines form loops.", optional=True)
    def loops(self, board, lines):
        return (lines.degree() != 0) & (lines.degree() != 2)


class Weights(Puzzle):
    name = "weights"
    clues = Numbers()
    answer_kind = Choice(Look(icon="dot"), Look(icon="triangle-nw"))

    @rule("sum", "A numbered cell is empty, and its number is the weight beside it.")
    def weight(self, board, weight):
        return board.clues.differ_from(weight.around()) | board.clues.given & (weight > 0)


class Posts(Puzzle):
    """All of it at once: regions, symbols on vertices, and rules that would go wrong in the margin."""

    name = "posts"
    regions = Regions()
    posts = Symbols(".ox", looks={"o": Look(icon="dot")}, on="vertices")

    @rule("white", "A region has as many white cells as they have corners with an o.")
    def white(self, board, shaded):
        return board.regions.total(~shaded) != board.regions.total(board.posts["o"].around_cell().where(~shaded))

    @rule("pairs", "No white cell has a white one on its right, and no stretch downwards has three.")
    def pairs(self, board, shaded):
        return ~shaded & ((~shaded).at(RIGHT) | ((~shaded).down().size > 2))


def _one_piece(cells):
    reached = set(list(cells)[:1])
    for _ in cells:
        reached |= {(r, c) for r, c in cells if any(abs(r - a) + abs(c - b) == 1 for a, b in reached)}
    return reached == cells


def _brook(puzzle, cells):
    shaded = cells[:-1, :-1]
    counts = [
        (n, shaded[max(r - 1, 0) : r + 1, max(c - 1, 0) : c + 1].sum()) for (r, c), n in np.ndenumerate(puzzle.corners)
    ]
    return all(n in (-1, found) for n, found in counts) and _one_piece({*zip(*np.nonzero(shaded == 0))})


def _fences(puzzle, cells):
    left, top = cells & 1, cells >> 1
    counts = left[:-1, :-1] + left[:-1, 1:] + top[:-1, :-1] + top[1:, :-1]
    degrees = left + top + np.roll(left, 1, axis=0) + np.roll(top, 1, axis=1)
    return ((puzzle.clues < 0) | (puzzle.clues == counts)).all() and set(degrees.flat) <= {0, 2}


def _weights(puzzle, cells):
    wide = np.pad(cells, 1)
    sums = wide[:-2, 1:-1] + wide[2:, 1:-1] + wide[1:-1, :-2] + wide[1:-1, 2:]
    return ((puzzle.clues < 0) | (puzzle.clues == sums) & (cells == 0)).all()


def _posts(puzzle, cells):
    white = cells[:-1, :-1] == 0
    corners = np.array([[(puzzle.posts[r : r + 2, c : c + 2] == "o").sum() for c in range(3)] for r in range(3)])
    balanced = all(((corners - 1) * white)[puzzle.regions == region].sum() == 0 for region in set(puzzle.regions.flat))
    return balanced and not (white[:, 1:] & white[:, :-1]).any() and not white.all(axis=0).any()


PLAIN_RULES = {Brook: _brook, Fences: _fences, Weights: _weights, Posts: _posts}


def random_board(kind, rng):
    def numbers(shape, most):
        return np.where(rng.random(shape) < 0.3, rng.integers(0, most + 1, shape), -1)

    if kind is Posts:
        return Posts(regions=rng.integers(0, 2, (3, 3)), posts=rng.choice(list("..ox"), (4, 4)))
    return Brook(corners=numbers((3, 4), 2)) if kind is Brook else kind(clues=numbers((2, 2 + (kind is Weights)), 3))


def all_answers(puzzle):
    height, width = puzzle.shape
    places = np.zeros((len(puzzle.answer.sites), *puzzle.extent), bool)
    places[:, :height, :width] = True
    if isinstance(puzzle, Fences):
        places[0, :height, width] = places[1, height, :width] = True
    for values in product(range(puzzle.answer.highest + 1), repeat=int(places.sum())):
        stacked = np.zeros(places.shape, np.uint8)
        stacked[places] = values
        yield stacked[0] + 2 * stacked[1:].sum(axis=0, dtype=np.uint8)
