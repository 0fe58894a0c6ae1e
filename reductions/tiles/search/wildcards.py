"""The way of section 3 of Ruepp and Holzer: try the values of a pattern's wildcards, and filter twice."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from math import gcd, prod
from random import Random

from gadgets.pictures import Picture, TileError
from gadgets.tiles import Tile
from reductions.support import progress
from reductions.support.errors import InputError
from reductions.tiles.search.goal import Goal, SearchMethod, TunedPattern
from reductions.tiles.stamper import Stamper

_STEPS = 100_000


def method(goal: Goal, tuned: SearchMethod | None) -> SearchMethod:
    """A tuned search may lend a quick test, which is the first filter. The second is the proof."""
    own = tuned and tuned.pattern
    text = "\n".join(goal.tile.picture)
    wildcard = "@" if any("?" in row for tile in goal.tiles.listed for row in tile.picture) else "?"
    choices = [own.choices if own else _seen(goal, text[:at]) for at, char in enumerate(text) if char == wildcard]
    pieces = text.split(wildcard)
    try:
        picture = _filled(pieces, [it[0] for it in choices])
        if tile := own.tile(goal, picture) if own else goal.drawn(picture):
            Stamper(goal.stamper.kind, goal.set_with(tile))
    except TileError as error:
        raise InputError(f"the pattern does not fit the set: {error}") from None
    return SearchMethod("wildcards", partial(_search, pieces=pieces, choices=choices, own=own), _STEPS)


def _seen(goal: Goal, before: str) -> str:
    """What the set's tiles have in the same plane as the place after some text, and on the same kind of site."""
    *earlier_rows, start = before.split("\n")
    *earlier_planes, start = start.split("  ")
    step = 1 + goal.stamper.doubled
    pictures = [tile.planes[len(earlier_planes) % len(tile.planes)] for tile in goal.tiles.listed]
    rows = [row for picture in pictures for row in picture[len(earlier_rows) % step :: step]]
    return "".join(sorted({char for row in rows for char in row[len(start) % step :: step]} - {","}))


def _filled(pieces: list[str], chars: list[str]) -> Picture:
    return tuple("".join(map(str.__add__, pieces, [*chars, ""])).split("\n"))


def _search(
    goal: Goal, seed: int, steps: int, pieces: list[str], choices: list[str], own: TunedPattern | None
) -> Iterator[Tile]:
    """A step tries one value of all the wildcards. The seed picks the order, in which none comes twice."""
    rng = Random(seed)
    total = prod(map(len, choices))
    start = rng.randrange(total)
    stride = rng.randrange(total)
    while gcd(stride, total) != 1:
        stride += 1
    for step in range(min(steps, total)):
        progress.report(f"trying value {step + 1:,}")
        number = (start + step * stride) % total
        chars = []
        for alphabet in choices:
            number, digit = divmod(number, len(alphabet))
            chars.append(alphabet[digit])
        if tile := own.tile(goal, _filled(pieces, chars)) if own else goal.drawn(_filled(pieces, chars)):
            yield tile
