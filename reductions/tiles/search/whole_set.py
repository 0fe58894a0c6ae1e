"""Finds a whole tile set from a puzzle's rules. Attempts get more steps round by round, so none can block another."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import product

from gadgets.tiles import Tile, TileSet
from reductions.puzzles.catalogue import plugin_loader
from reductions.support.parallel import Pool, own_pool
from reductions.tiles.search import seams, wishes
from reductions.tiles.search.attempts import Failure, SearchAttempt, Start, tile_for
from reductions.tiles.search.seams import Outline, Ring
from reductions.tiles.search.search_space import SearchSpace
from reductions.tiles.stamper import is_doubled

PITCHES = range(3, 9)
STEPS = 250  # for a seam, and for each tile, in an attempt's first round
STEPS_WITH_ROOMS = 3000
_ROUNDS = 4
_ROUNDS_WITH_ROOMS = 2
_GROWTH = 2
_SMALL_PITCH = 6
_STEPS_OF_A_FAMILY = 2  # times those of a tile


def usual_pitches(space: SearchSpace) -> range:
    """The pitches to try, unless the user names one.

    A room is small and says little, so a tile of rooms needs more cells; the more, the further a rule sees.
    """
    if not space.has_rooms:
        return PITCHES
    least = 4 + 2 * sum(_lines_seen(space))
    return range(least, least + _ROUNDS_WITH_ROOMS)  # each round brings in one more


def usual_steps(space: SearchSpace) -> int:
    """The bound on steps in an attempt's first round, unless the user gives one."""
    return STEPS_WITH_ROOMS * max(_lines_seen(space)) ** 2 if space.has_rooms else STEPS


def _lines_seen(space: SearchSpace) -> tuple[int, int]:
    """How many first and last lines of its neighbours a tile must know, to be sure of a rule at its rim."""
    behind, ahead = space.sight
    return max(ahead - 1, 1), max(behind - 1, 1)


def _ring(space: SearchSpace, pitch: int) -> Ring:
    """The ring that is deep enough for the rules.

    A rule on groups, such as lines of light, must see where the group of a bridge's far cell ends.
    """
    if not space.has_rooms:
        return Ring(pitch)
    least = 2 if space.reads_groups else 1
    first, last = _lines_seen(space)
    return Ring(pitch, max(first, least), max(last, least), bridges=True)


def in_order(tiles: TileSet) -> TileSet:
    """The set with its tiles sorted as a file lists them: by their number of ports, and then by name."""
    ordered = sorted(tiles.listed, key=lambda tile: (len(tile.ports), tile.name, tile.ports))
    return replace(tiles, listed=tuple(ordered))


def lacking(tiles: TileSet) -> list[str]:
    """The labels of the optional tiles that a set does not have."""
    return [tile.label for family in wishes.optional(tiles.puzzle) for tile in family if tile.code not in tiles.tiles]


@dataclass(frozen=True)
class Discovery:
    """The search for a whole set.

    Attributes:
        space: the puzzle and its rules.
        judge: says whether a set is right.
        also_needed: tiles that the set must have besides the usual ones.
        seed: of each attempt's first round.
        steps: the bound for a seam, and for each tile, in that round.
        drawn: the user's tiles, which are kept.
    """

    space: SearchSpace
    judge: Callable[[TileSet], object]
    also_needed: tuple[Tile, ...] = ()
    seed: int = 0
    steps: int = STEPS
    drawn: TileSet | None = None

    def run(
        self, pitches: Sequence[int], jobs: int | None, tell: Callable[[str], None], optional: bool
    ) -> TileSet | Failure:
        """Search for the needed tiles, and then for the optional ones on the same seam.

        Args:
            pitches: those to try.
            jobs: how many processes to use, or None for one on each core.
            tell: gets a line on how each attempt ended.
            optional: whether to seek the tiles that only make boards smaller.

        Returns:
            The set of the first attempt that has one, or else the failure that came nearest.
        """
        with own_pool(jobs, plugin_loader()) as pool:
            start = self.start(pool, pitches, tell)
            if isinstance(start, Failure):
                return start
            families = wishes.optional(self.space.kind.name) if optional else []
            work = partial(self.family, start)
            with pool.results(work, families, lambda family: f"seeking {family[0].name}") as found:
                more = [tile for family in found for tile in family]
        return in_order(largest_right_set(self.judge, start.tiles, more))

    def _outlines(self, pitch: int) -> Iterator[Outline]:
        """The outlines to try at a pitch. Tiles can overlap only if their pictures have nothing but cells."""
        overlaps = [self.drawn.overlap] if self.drawn else [0, 1]
        if 1 in overlaps and not is_doubled(self.space.kind, self.space.planes):
            yield from seams.lines(pitch)
        if 0 in overlaps and pitch > 2:
            yield _ring(self.space, pitch)

    def start(self, pool: Pool, pitches: Sequence[int], tell: Callable[[str], None]) -> Start | Failure:
        """Try outlines and blanks, round by round, until one gives the needed tiles. `tell` hears of each attempt."""
        outlines = [outline for pitch in pitches for outline in self._outlines(pitch)]
        ranks = [0] if self.drawn else [0, 1]
        waits = {(outline, rank): _wait(outline) + rank for outline, rank in product(outlines, ranks)}
        nearest = Failure("no seam fits so small a pitch", -1)
        first = min(waits.values(), default=0)
        rounds = _ROUNDS_WITH_ROOMS if self.space.has_rooms else _ROUNDS
        for turn in range(first, first + rounds):
            due = [self._attempt(outline, rank, turn - wait) for (outline, rank), wait in waits.items() if wait <= turn]
            attempts = sorted(due, key=lambda attempt: attempt.blank_rank)
            with pool.results(SearchAttempt.run, attempts, lambda attempt: f"trying {attempt}") as results:
                for attempt, result in zip(attempts, results):
                    tell(f"{attempt.outline}: {result if isinstance(result, Failure) else 'found'}")
                    if isinstance(result, Start):
                        return result
                    if result.progress >= nearest.progress:
                        nearest = result._replace(reason=f"{attempt.outline}: {result}")
                    if result.is_certain:
                        del waits[attempt.outline, attempt.blank_rank]
        return nearest

    def _attempt(self, outline: Outline, blank_rank: int, earlier_tries: int) -> SearchAttempt:
        """Each further try at an outline and a blank gets a new seed, and more steps."""
        seed = self.seed + earlier_tries
        steps = self.steps * _GROWTH**earlier_tries
        return SearchAttempt(self.space, self.judge, self.also_needed, outline, blank_rank, seed, steps, self.drawn)

    def family(self, start: Start, wanted: Iterable[Tile]) -> list[Tile]:
        """Search for one family of optional tiles. They are not worth a long wait, so they share their steps."""
        found: list[Tile] = []
        left = self.steps // 2 if self.space.has_rooms else _STEPS_OF_A_FAMILY * self.steps
        for wish in wanted:
            if wish.code not in start.tiles.tiles and left > 0:
                tile, steps = tile_for(self.space, start.seam, start.blank, wish, self.seed, min(self.steps, left))
                if tile:
                    found.append(tile)
                left -= steps
        return found


def largest_right_set(judge: Callable[[TileSet], object], tiles: TileSet, more: list[Tile]) -> TileSet:
    """Add to a set those of some more tiles that the judge accepts. A batch that it refuses is halved.

    The search looks at one tile and the judge at all, so now and then the judge refuses some.
    """
    batches = [more] if more else []
    while batches:
        batch = batches.pop()
        grown = replace(tiles, listed=(*tiles.listed, *batch))
        if judge(grown):
            tiles = grown
        elif len(batch) > 1:
            half = len(batch) // 2
            batches += [batch[half:], batch[:half]]
    return tiles


def _wait(outline: Outline) -> int:
    """The round in which an outline is first tried. Large pitches wait, and longer if they share clues."""
    too_large = outline.pitch - _SMALL_PITCH
    return max(too_large if isinstance(outline, Ring) else 2 * too_large + 1, 0)
