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
from reductions.tiles.search.frames import frames
from reductions.tiles.search.seams import Outline, Seam, seam_within
from reductions.tiles.search.search_space import SearchSpace
from reductions.tiles.search.symbolic_tiles import ConcreteTile
from reductions.tiles.search.template import plain_symbols
from reductions.tiles.stamper import Stamper

_MOST_GUESSES = 12
_SHORT_TRY = 10  # times fewer steps
_ALL_TILES = 99  # as a failure's progress
_EARLY = 2  # a failure with less progress than this is worth a search for its cause


class Start(NamedTuple):
    """What an attempt finds: a set with just the needed tiles, and the seam and the blank for seeking more."""

    seam: Seam
    blank: ConcreteTile
    tiles: TileSet


class Failure(NamedTuple):
    """Why an attempt found no set, and how far it came."""

    reason: str
    progress: int  # about how many tiles were found; the failure with most is reported
    is_certain: bool = False  # more steps would not help, with this outline and this blank
    refused: TileSet | None = None  # the set that was found, if the proof refused it

    def __str__(self) -> str:
        return self.reason


class _FoundTiles(NamedTuple):
    """Some tiles, and the seam that they share."""

    seam: Seam
    tiles: list[Tile]
    concrete: ConcreteTile  # of the first tile's square
    freed: int  # how many cells had to leave the blank


class _FailedError(Exception):
    """Ends an attempt from deep inside it."""

    def __init__(self, failure: Failure) -> None:
        super().__init__(failure)
        self.failure = failure


class Outcome(NamedTuple):
    """The tile that a search found, if any, and how many steps it took."""

    tile: Tile | None
    steps: int


def blank_of(space: SearchSpace, stamper: Stamper) -> ConcreteTile:
    """The symbols and the bits on the square of a set's blank."""
    blank = stamper.tiles.tiles[BLANK]
    square = np.s_[..., : stamper.pitch, : stamper.pitch]
    symbols = space.symbols_in(stamper, blank)[square]
    bits = space.bits_in(stamper, blank, 0)[square]
    return ConcreteTile(symbols, bits[None])


def tile_for(space: SearchSpace, seam: Seam, blank: ConcreteTile, wanted: Tile, seed: int, steps: int) -> Outcome:
    """Search for one tile, on a seam that is settled."""
    with refining(space, seam, seed) as refiner:
        symbolic = refiner.encoder.tile(wanted)
        refiner.add(symbolic, blank)
        values = refiner.attempt(steps)
        tile = refiner.drawn(wanted, symbolic, refiner.concrete(symbolic, values)) if values else None
        return Outcome(tile, refiner.steps_taken)


@dataclass(frozen=True)
class SearchAttempt:
    """One bounded search for a set, which a worker can run on its own.

    Attributes:
        judge: says whether a set is right.
        also_needed: tiles that the set must have besides the usual ones.
        blank_rank: 0 for the best blank, 1 for the next.
        steps: the bound for the seam, and for each tile.
        drawn: tiles that the set keeps, among which is the blank.
    """

    space: SearchSpace
    judge: Callable[[TileSet], object]
    also_needed: tuple[Tile, ...]
    outline: Outline
    blank_rank: int
    seed: int
    steps: int
    drawn: TileSet | None = None

    def __str__(self) -> str:
        which_blank = ", another blank" if self.blank_rank else ""
        return f"{self.outline}{which_blank}, {self.steps:,} steps"

    def run(self) -> Start | Failure:
        """Find a blank, the needed tiles and a frame, in that order, and have the whole set judged."""
        try:
            seam, blank, blank_tile = self._blank()
            seam, tiles = self._needed_tiles(seam, blank)
            empty = self._framed(seam, blank, blank_tile, len(tiles))
        except _FailedError as error:
            return error.failure
        new = [tile for tile in tiles if tile.code not in empty.tiles]
        whole = replace(empty, listed=(*empty.listed, *new))
        if not self.judge(whole):
            return Failure("its tiles fail the proof", _ALL_TILES, refused=whole)
        return Start(seam, blank, whole)

    def _together(self, refiner: Refiner, blank: ConcreteTile, wanted: Sequence[Tile], progress: int) -> _FoundTiles:
        """Search for some tiles at once, and for a seam that suits them all.

        The refiner may have the first of these tiles already, and keeps what it has learnt of them.
        """
        labels = listed([tile.label for tile in wanted])
        seam = refiner.encoder.seam
        for tile in wanted[len(refiner.symbolic_tiles) :]:
            refiner.add(refiner.encoder.tile(tile), blank)
        try:
            values = refiner.solve(self.steps)
        except UndecidedError:
            raise _FailedError(Failure(f"the steps ran out on {labels}", progress)) from None
        if not values:
            cause = f"no seam allows {labels}"
            if progress < _EARLY:
                cause += self._in_the_way(seam, blank, wanted)
            raise _FailedError(Failure(cause, progress, is_certain=True))
        concrete_tiles = [refiner.concrete(symbolic, values) for symbolic in refiner.symbolic_tiles]
        tiles = list(map(refiner.drawn, wanted, refiner.symbolic_tiles, concrete_tiles))
        start = refiner.symbolic_tiles[0].start
        square = np.s_[..., start : start + seam.pitch, start : start + seam.pitch]
        symbols, fillings = concrete_tiles[0]
        concrete = ConcreteTile(symbols[square], fillings[square])
        return _FoundTiles(refiner.encoder.settled(values), tiles, concrete, len(refiner.freed))

    def _in_the_way(self, seam: Seam, blank: ConcreteTile, wanted: Sequence[Tile]) -> str:
        """The end of a message on why no seam allows these tiles: strays, or rules that leave no filling at all."""
        with refining(self.space, seam, self.seed) as refiner:
            refiner.rules = {rule: refiner.gates.sat.fresh() for rule in self.space.statements}
            for tile in wanted:
                refiner.add(refiner.encoder.tile(tile), blank, forbid_strays=False)
            rules = refiner.rules_in_the_way(self.steps)
        if rules is None:
            if self.drawn:
                which_blank = "your blank"
            elif wanted[0].ports:
                which_blank = "the blank that was guessed"
            else:
                which_blank = "this outline"
            return f": with {which_blank}, every choice of clues that the search knows leaves a stray filling"
        far = [rule for rule in rules if self.space.sees_past_a_tile(rule)]
        remark = f"; {listed(far)} may look further than any tile reaches" if far else ""
        return f": no filling is sure to keep {listed(rules)}{remark}" if rules else ""

    def _blank(self) -> tuple[Seam, ConcreteTile, Tile]:
        """The blank, and the seam as far as that settles it. It is the drawn one, or else is sought from guesses.

        The best blanks are those that needed fewest changes to their guess. Each guess gets only a short try, and if
        none succeeds, the first gets all the steps.
        """
        if self.drawn:
            stamper = Stamper(self.space.kind, self.drawn)
            if not (seam := seam_within(self.space, stamper, self.outline)):
                raise _FailedError(Failure("the drawn tiles do not keep to such a seam", -1, is_certain=True))
            return seam, blank_of(self.space, stamper), self.drawn.tiles[BLANK]
        guesses = list(islice(_guesses(self.space, self.outline.pitch), _MOST_GUESSES))
        hasty = replace(self, steps=self.steps // _SHORT_TRY)
        found: list[_FoundTiles] = []
        for guess in guesses:
            try:
                new = hasty._blank_from(guess)
            except _FailedError as error:
                if error.failure.is_certain:
                    raise
                continue
            if all(new.tiles[0].fillings != earlier.tiles[0].fillings for earlier in found):
                found.append(new)
            unchanged_guesses = sum(blank.freed == 0 for blank in found)
            if unchanged_guesses > self.blank_rank:
                break
        found = found or [self._blank_from(guesses[0])]
        if len(found) <= self.blank_rank:
            raise _FailedError(Failure("there is no other blank", 0, is_certain=True))
        best = sorted(found, key=lambda blank: blank.freed)[self.blank_rank]
        return best.seam, best.concrete, best.tiles[0]

    def _blank_from(self, guess: ConcreteTile) -> _FoundTiles:
        with refining(self.space, self.outline.seam(), self.seed) as refiner:
            return self._together(refiner, guess, [Tile(self.space.kind.name, "blank", "", ((),), ())], 0)

    def _needed_tiles(self, closed: Seam, blank: ConcreteTile, ruled_out: int = 0) -> tuple[Seam, list[Tile]]:
        """The seam and the needed tiles. It is sought with the wires, and again with each tile that it did not allow.

        Where one of two tiles is enough, the second joins the wires only if no seam allows the first.
        `closed` is the seam as the blank settles it, and `ruled_out` counts the choices that have failed so.
        """
        together = wishes.wires(self.space.kind.name)
        has_another_choice = False
        try:
            with refining(self.space, closed, self.seed) as refiner:
                while True:
                    seam, tiles, _, _ = self._together(refiner, blank, together, len(together) - 1)
                    if not (choices := self._first_lacking(seam, blank, tiles)):
                        return seam, tiles
                    has_another_choice |= ruled_out + 1 < len(choices)
                    together.append(choices[(self.seed + ruled_out) % len(choices)])
        except _FailedError as error:
            if not (has_another_choice and error.failure.is_certain):
                raise
        return self._needed_tiles(closed, blank, ruled_out + 1)

    def _first_lacking(self, seam: Seam, blank: ConcreteTile, tiles: list[Tile]) -> list[Tile]:
        """Append needed tiles to `tiles`, one by one. Return the first choices of which none was found, if any."""
        drawn = list(self.drawn.tiles.values()) if self.drawn else []
        asked = [[tile] for tile in self.also_needed]
        for choices in asked + wishes.needed(self.space.kind.name):
            codes = {tile.code for tile in tiles + drawn}
            if any(choice.code in codes for choice in choices):
                continue
            found = (tile_for(self.space, seam, blank, choice, self.seed, self.steps).tile for choice in choices)
            if not (tile := next(filter(None, found), None)):
                return choices
            tiles.append(tile)
        return []

    def _framed(self, seam: Seam, blank: ConcreteTile, tile: Tile, progress: int) -> TileSet:
        """A set with a frame: the drawn tiles, or else the blank alone in the first frame that the judge accepts."""
        if self.drawn:
            return self.drawn
        kind = self.space.kind
        empty = TileSet("found", kind.name, seam.pitch, kind.layer_names, seam.overlap, variants=(self.space.without,))
        for frame in frames(self.space, seam, blank, self.seed, self.steps):
            tiles = replace(empty, listed=(tile,), pieces={"frame": frame})
            if self.judge(tiles):
                return tiles
        raise _FailedError(Failure("no frame was found that passes the proof", progress))


def _guesses(space: SearchSpace, pitch: int) -> Iterator[ConcreteTile]:
    """Guesses at the blank. Each is made of two states, where a state is a plain symbol with some bits.

    A loop gets two stripes. Any other puzzle gets one state on all cells, and then a lattice of one state in another.
    """
    states = list(product(np.unique(plain_symbols(space)).tolist(), space.cell_answers()))
    rows, columns = np.indices((pitch, pitch))
    if space.has_loop:
        inside, outside = states[1::2], states[::2]
        pairs = list(zip(inside, outside))
        which_state = (rows >= pitch // 2).astype(int)
    else:
        pairs = [*zip(states, states), *permutations(states, 2)]
        which_state = (rows % 2) * (columns % 2)
    for pair in pairs:
        symbols, bits = map(np.array, zip(*pair))
        yield ConcreteTile(symbols[which_state], np.moveaxis(bits[which_state], -1, 0)[None])
