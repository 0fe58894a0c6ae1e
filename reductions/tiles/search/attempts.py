"""One try at a set, within one outline: a blank, a seam that allows the needed tiles, and a frame."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice, permutations, product
from typing import NamedTuple

import numpy as np

from gadgets.tiles import BLANK, Tile, TileSet
from reductions.support.errors import UndecidedError, listed
from reductions.tiles.search import wishes
from reductions.tiles.search.counterexamples import Refiner, refining
from reductions.tiles.search.drafts import Pattern
from reductions.tiles.search.frames import frames
from reductions.tiles.search.seams import Outline, Seam, seam_within
from reductions.tiles.search.search_space import SearchSpace
from reductions.tiles.search.template import plain_symbols
from reductions.tiles.stamper import Stamper

_MOST_GUESSES = 12
_SHORT_TRY = 10  # times fewer steps
_ALL_TILES = 99  # as a failure's progress


class Start(NamedTuple):
    """A set with just the needed tiles."""

    seam: Seam
    blank: Pattern
    tiles: TileSet


class Failure(NamedTuple):
    reason: str
    progress: int  # how many tiles were found
    is_certain: bool = False  # for this outline and this blank
    refused: TileSet | None = None  # by the proof

    def __str__(self) -> str:
        return self.reason


class _FoundTiles(NamedTuple):
    """Some tiles, and the seam that they share."""

    seam: Seam
    tiles: list[Tile]
    pattern: Pattern  # of the first tile's square
    freed: int  # how many cells had to leave the blank


class _FailedError(Exception):
    pass


class Outcome(NamedTuple):
    tile: Tile | None
    steps: int


def blank_of(problem: SearchSpace, stamper: Stamper) -> Pattern:
    blank, square = stamper.tiles.tiles[BLANK], np.s_[..., : stamper.pitch, : stamper.pitch]
    return Pattern(problem.symbols_in(stamper, blank)[square], problem.paint_in(stamper, blank, 0)[square][None])


def tile_for(problem: SearchSpace, seam: Seam, blank: Pattern, wanted: Tile, seed: int, steps: int) -> Outcome:
    """For a seam that is settled."""
    with refining(problem, seam, seed) as refiner:
        refiner.add(draft := refiner.drafter.tile(wanted), blank)
        values = refiner.attempt(steps)
        return Outcome(values and refiner.drawn(wanted, draft, refiner.pattern(draft, values)), refiner.steps_taken)


@dataclass(frozen=True)
class SearchAttempt:
    """`judge` says whether a set is right. `blank_rank` picks the best blank, or a later one.

    The set keeps the tiles that are `drawn`, among which is the blank.
    """

    problem: SearchSpace
    judge: Callable[[TileSet], object]
    also_needed: tuple[Tile, ...]
    outline: Outline
    blank_rank: int
    seed: int
    steps: int
    drawn: TileSet | None = None

    def __str__(self) -> str:
        return f"{self.outline}{', another blank' * self.blank_rank}, {self.steps:,} steps"

    def run(self) -> Start | Failure:
        try:
            seam, blank, blank_tile = self._blank()
            seam, tiles = self._needed_tiles(seam, blank)
            empty = self._framed(seam, blank, blank_tile, len(tiles))
        except _FailedError as error:
            failure: Failure = error.args[0]
            return failure
        whole = replace(empty, listed=(*empty.listed, *(tile for tile in tiles if tile.code not in empty.tiles)))
        return (
            Start(seam, blank, whole)
            if self.judge(whole)
            else Failure("its tiles fail the proof", _ALL_TILES, refused=whole)
        )

    def _together(self, refiner: Refiner, blank: Pattern, wanted: Sequence[Tile], progress: int) -> _FoundTiles:
        """The refiner may have the first of these tiles already, and keeps what it has learnt of them."""
        labels = listed([tile.label for tile in wanted])
        seam = refiner.drafter.seam
        for tile in wanted[len(refiner.drafts) :]:
            refiner.add(refiner.drafter.tile(tile), blank)
        try:
            values = refiner.solve(self.steps)
        except UndecidedError:
            raise _FailedError(Failure(f"the steps ran out on {labels}", progress)) from None
        if not values:
            cause = f"no seam allows {labels}" + (self._in_the_way(seam, blank, wanted) if progress < 2 else "")
            raise _FailedError(Failure(cause, progress, is_certain=True))
        patterns = [refiner.pattern(draft, values) for draft in refiner.drafts]
        tiles = list(map(refiner.drawn, wanted, refiner.drafts, patterns))
        first = refiner.drafts[0]
        square = (..., *(slice(first.start, first.start + seam.pitch),) * 2)
        pattern = Pattern(*(part[square] for part in patterns[0]))
        return _FoundTiles(refiner.drafter.settled(values), tiles, pattern, len(refiner.freed))

    def _in_the_way(self, seam: Seam, blank: Pattern, wanted: Sequence[Tile]) -> str:
        """The rules that leave these tiles no filling at all, if that is the cause."""
        with refining(self.problem, seam, self.seed) as refiner:
            refiner.rules = {rule: refiner.gates.sat.fresh() for rule in self.problem.statements}
            for tile in wanted:
                refiner.add(refiner.drafter.tile(tile), blank, forbid_strays=False)
            rules = refiner.rules_in_the_way(self.steps)
        if rules is None:
            which_blank = (
                "your blank" if self.drawn else "the blank that was guessed" if wanted[0].ports else "this outline"
            )
            return f": with {which_blank}, every choice of clues that the search knows leaves a stray filling"
        far = [rule for rule in rules if self.problem.sees_past_a_tile(rule)]
        remark = f"; {listed(far)} may look further than any tile reaches" * bool(far)
        return f": no filling is sure to keep {listed(rules)}{remark}" if rules else ""

    def _blank(self) -> tuple[Seam, Pattern, Tile]:
        """The best blanks are those that needed fewest changes to their guess. A hard guess gets a short try first."""
        if self.drawn:
            stamper = Stamper(self.problem.kind, self.drawn)
            if not (seam := seam_within(self.problem, stamper, self.outline)):
                raise _FailedError(Failure("the drawn tiles do not keep to such a seam", -1, is_certain=True))
            return seam, blank_of(self.problem, stamper), self.drawn.tiles[BLANK]
        guesses = list(islice(_guesses(self.problem, self.outline.pitch), _MOST_GUESSES))
        hasty = replace(self, steps=self.steps // _SHORT_TRY)
        found: list[_FoundTiles] = []
        for guess in guesses:
            try:
                new = hasty._blank_from(guess)
            except _FailedError as error:
                if error.args[0].is_certain:
                    raise
                continue
            if all(new.tiles[0].fillings != earlier.tiles[0].fillings for earlier in found):
                found.append(new)
            if sum(not it.freed for it in found) > self.blank_rank:
                break
        found = found or [self._blank_from(guesses[0])]
        if len(found) <= self.blank_rank:
            raise _FailedError(Failure("there is no other blank", 0, is_certain=True))
        best = sorted(found, key=lambda it: it.freed)[self.blank_rank]
        return best.seam, best.pattern, best.tiles[0]

    def _blank_from(self, guess: Pattern) -> _FoundTiles:
        with refining(self.problem, self.outline.seam(), self.seed) as refiner:
            return self._together(refiner, guess, [Tile(self.problem.kind.name, "blank", "", ((),), ())], 0)

    def _needed_tiles(self, closed: Seam, blank: Pattern, ruled_out: int = 0) -> tuple[Seam, list[Tile]]:
        """The seam is sought with the wires, and again with each other tile that it did not allow.

        Where one of two tiles is enough, the second joins the wires only if no seam allows the first.
        """
        together = wishes.wires(self.problem.kind.name)
        has_another_choice = False
        try:
            with refining(self.problem, closed, self.seed) as refiner:
                while True:
                    seam, tiles, _, _ = self._together(refiner, blank, together, len(together) - 1)
                    if not (choices := self._first_lacking(seam, blank, tiles)):
                        return seam, tiles
                    has_another_choice |= ruled_out + 1 < len(choices)
                    together.append(choices[(self.seed + ruled_out) % len(choices)])
        except _FailedError as error:
            if not (has_another_choice and error.args[0].is_certain):
                raise
        return self._needed_tiles(closed, blank, ruled_out + 1)

    def _first_lacking(self, seam: Seam, blank: Pattern, tiles: list[Tile]) -> list[Tile]:
        """Adds needed tiles to the list, up to the first choices of which the seam allows none."""
        for choices in *([tile] for tile in self.also_needed), *wishes.needed(self.problem.kind.name):
            there = [*tiles, *(self.drawn.tiles.values() if self.drawn else ())]
            if all(tile.code != choice.code for tile in there for choice in choices):
                found = (tile_for(self.problem, seam, blank, it, self.seed, self.steps).tile for it in choices)
                if not (tile := next(filter(None, found), None)):
                    return choices
                tiles.append(tile)
        return []

    def _framed(self, seam: Seam, blank: Pattern, tile: Tile, progress: int) -> TileSet:
        """The set of a blank alone; or the drawn tiles, which have a frame."""
        if self.drawn:
            return self.drawn
        kind, without = self.problem.kind, self.problem.without
        for frame in frames(self.problem, seam, blank, self.seed, self.steps):
            tiles = TileSet("found", kind.name, seam.pitch, kind.layer_names, seam.overlap, variants=(without,))
            if self.judge(tiles := replace(tiles, listed=(tile,), pieces={"frame": frame})):
                return tiles
        raise _FailedError(Failure("no frame was found that passes the proof", progress))


def _guesses(problem: SearchSpace, pitch: int) -> Iterator[Pattern]:
    """At the blank: stripes for a loop; else one state on all cells, and then a lattice of one state in another."""
    states = list(product(np.unique(plain_symbols(problem)).tolist(), problem.paints()))
    rows, columns = np.indices((pitch, pitch))
    lattice = rows % 2 * (columns % 2)
    if problem.has_loop:
        pairs, second = list(zip(states[1::2], states[::2])), (rows >= pitch // 2) * 1
    else:
        pairs, second = [*zip(states, states), *permutations(states, 2)], lattice
    for pair in pairs:
        symbols, paints = map(np.array, zip(*pair))
        yield Pattern(symbols[second], np.moveaxis(paints[second], -1, 0)[None])
