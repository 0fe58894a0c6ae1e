"""The way of section 3 of Ruepp and Holzer: try the values of a pattern's wildcards, and filter twice."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from math import gcd
from random import Random

import gadgets
from gadgets.tiles import Picture, TileError
from reductions import progress
from reductions.errors import InputError
from reductions.proof.local import local_model
from reductions.proof.search.goal import Goal

WILDCARD = "?"


def choices(goal: Goal) -> str:
    """What a wildcard may stand for: any clue, or any region that the pattern names."""
    stamper, text = gadgets.stamper_for(goal.tiles), "".join(goal.tile.picture)
    alphabet = stamper.alphabet.replace("#", "")  # Kakuro's black cells are the shape, which the pattern fixes
    found = "".join(char for char in alphabet if not char.isalpha() or char in text)
    try:
        picture = tuple(row.replace(WILDCARD, alphabet[0]) for row in goal.tile.picture)
        gadgets.stamper_for(goal.set_with(replace(goal.tile, picture=picture)))
    except TileError as error:
        raise InputError(f"the pattern does not fit the set: {error}") from None
    return found or alphabet[0]


def search(goal: Goal, seed: int, steps: int) -> Iterator[Picture]:
    """A step tries one value of all the wildcards. The seed picks the order, in which none comes twice."""
    rng, alphabet, model = Random(seed), choices(goal), local_model(goal.tiles)
    template = "\n".join(goal.tile.picture).replace(WILDCARD, "{}")
    count = template.count("{}")
    total = len(alphabet) ** count
    start, stride = rng.randrange(total), rng.randrange(total)
    while gcd(stride, total) != 1:
        stride += 1
    for step in range(min(steps, total)):
        progress.report(f"trying value {step + 1:,}")
        number = (start + step * stride) % total
        chars = [alphabet[number // len(alphabet) ** place % len(alphabet)] for place in range(count)]
        tile = replace(goal.tile, picture=tuple(template.format(*chars).split("\n")))
        if next(model.seam_faults(tile), None):
            continue
        found = list(islice(model.fillings(tile, goal.tiles.variants[0]), len(tile.rows) + 1))
        if len(found) == len(tile.rows) and {filling.row for filling in found} == set(tile.rows):
            yield tile.picture
