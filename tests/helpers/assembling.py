"""Judges tiles without the prover: put them together, solve the board by its rules, and count."""

from itertools import islice

import numpy as np

import reductions
from gadgets.tiles import SIDES

MOST = 300


def choices_of_rows(tiles, codes):
    """In how many ways each square can be given a row of its tile, so that neighbours agree."""
    ways = [{}]  # each holds the values of the ports that wait for a later square
    for (r, c), code in np.ndenumerate(codes):
        tile = tiles.tiles[code]
        edges = {"N": (r - 1, c, "S"), "W": (r, c - 1, "E"), "E": (r, c, "E"), "S": (r, c, "S")}
        rows = [{edges[side]: value for side, value in zip(tile.ports, row)} for row in tile.rows]
        ways = [
            way | row for way in ways for row in rows if all(way.get(e, value) == value for e, value in row.items())
        ]
    return len(ways)


def miscounted(stamper, codes, without=()):
    found = islice(reductions.solutions(stamper.board(codes, without)), MOST)
    return sum(1 for _ in found) != min(choices_of_rows(stamper.tiles, codes), MOST)


def random_plan(tiles, tile, rng):
    """Up to 4 by 4 squares of random tiles whose ports meet, with this one somewhere."""
    above, right, below, left = (rng.randint(side in tile.ports, 1 + (side in "NW")) for side in SIDES)
    height, width = above + 1 + below, left + 1 + right
    share = rng.choice([0.2, 0.5])
    edges = {(r, c, "E") for r in range(height) for c in range(width - 1) if rng.random() < share}
    edges |= {(r, c, "S") for r in range(height - 1) for c in range(width) if rng.random() < share}

    def edges_of(r, c):
        return dict(zip(SIDES, [(r - 1, c, "S"), (r, c, "E"), (r, c, "S"), (r, c - 1, "E")]))

    own = edges_of(above, left)
    edges = edges - set(own.values()) | {own[side] for side in tile.ports}
    codes = np.zeros((height, width), int)
    for square in np.ndindex(height, width):
        ports = {side for side, edge in edges_of(*square).items() if edge in edges}
        fitting = [other.code for other in tiles.tiles.values() if set(other.ports) == ports]
        if not fitting:
            return random_plan(tiles, tile, rng)
        codes[square] = rng.choice(fitting)
    codes[above, left] = tile.code
    return codes
