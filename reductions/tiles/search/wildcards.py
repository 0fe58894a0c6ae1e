"""Searches by trying the values of a pattern's wildcards, as in section 3 of Ruepp and Holzer's paper on Kakuro."""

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
    """The search through the pattern that is the goal's picture. Raises `InputError` if that does not fit the set.

    As in the paper there are two filters. A tuned search may lend a quick test as the first. The second is the proof.
    """
    own = tuned and tuned.pattern
    text = "\n".join(goal.tile.picture)
    has_question_marks = any("?" in row for tile in goal.tiles.listed for row in tile.picture)
    wildcard = "@" if has_question_marks else "?"
    places = [place for place, char in enumerate(text) if char == wildcard]
    choices = [own.choices if own else _seen(goal, text[:place]) for place in places]
    pieces = text.split(wildcard)
    try:
        first_picture = _filled(pieces, [alphabet[0] for alphabet in choices])
        if tile := _candidate(goal, first_picture, own):
            Stamper(goal.stamper.kind, goal.set_with(tile))  # which checks the picture
    except TileError as error:
        raise InputError(f"the pattern does not fit the set: {error}") from None
    return SearchMethod("wildcards", partial(_search, pieces=pieces, choices=choices, own=own), _STEPS)


def _candidate(goal: Goal, picture: Picture, own: TunedPattern | None) -> Tile | None:
    """The tile of a completed pattern, unless the quick test rejects it."""
    return own.tile(goal, picture) if own else goal.drawn(picture)


def _seen(goal: Goal, before: str) -> str:
    """The characters that a wildcard may become, given the text before it.

    They are those that the set's tiles have in the same plane, and on the same kind of site.
    """
    *earlier_rows, start = before.split("\n")
    *earlier_planes, start = start.split("  ")
    step = 2 if goal.stamper.doubled else 1
    pictures = [tile.planes[len(earlier_planes) % len(tile.planes)] for tile in goal.tiles.listed]
    rows = [row for picture in pictures for row in picture[len(earlier_rows) % step :: step]]
    return "".join(sorted({char for row in rows for char in row[len(start) % step :: step]} - {","}))


def _filled(pieces: list[str], chars: list[str]) -> Picture:
    """The picture that has a character between each two pieces of text."""
    text = "".join(map(str.__add__, pieces, [*chars, ""]))
    return tuple(text.split("\n"))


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
        if tile := _candidate(goal, _filled(pieces, chars), own):
            yield tile
