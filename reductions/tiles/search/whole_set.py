"""A whole tile set from a puzzle's rules. Attempts get more steps round by round, so that none can block another."""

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


def usual_pitches(problem: SearchSpace) -> range:
    """A room is small and says little, so a tile of rooms needs more cells; the more, the further a rule sees."""
    least = 4 + 2 * sum(_lines_seen(problem))
    return range(least, least + 3) if problem.has_rooms else PITCHES


def usual_steps(problem: SearchSpace) -> int:
    return STEPS_WITH_ROOMS * max(_lines_seen(problem)) ** 2 if problem.has_rooms else STEPS


def _lines_seen(problem: SearchSpace) -> tuple[int, int]:
    """How many first and last lines of its neighbours a tile must know, to be sure of a rule at its rim."""
    behind, ahead = problem.sight
    return max(ahead - 1, 1), max(behind - 1, 1)


def _ring(problem: SearchSpace, pitch: int) -> Ring:
    """A rule on groups, such as lines of light, must see where the group of a bridge's far cell ends."""
    if not problem.has_rooms:
        return Ring(pitch)
    least = 2 if problem.reads_groups else 1
    first, last = _lines_seen(problem)
    return Ring(pitch, max(first, least), max(last, least), bridges=True)


def in_order(tiles: TileSet) -> TileSet:
    return replace(tiles, listed=tuple(sorted(tiles.listed, key=lambda it: (len(it.ports), it.name, it.ports))))


def lacking(tiles: TileSet) -> list[str]:
    return [tile.label for family in wishes.optional(tiles.puzzle) for tile in family if tile.code not in tiles.tiles]


@dataclass(frozen=True)
class Discovery:
    """`judge` says whether a set is right. `also_needed` are tiles that the set must have besides the usual ones."""

    problem: SearchSpace
    judge: Callable[[TileSet], object]
    also_needed: tuple[Tile, ...] = ()
    seed: int = 0
    steps: int = STEPS
    drawn: TileSet | None = None  # the user's tiles, which are kept

    def run(
        self, pitches: Sequence[int], jobs: int | None, tell: Callable[[str], None], optional: bool
    ) -> TileSet | Failure:
        """The set of the first attempt that has one, or else the failure that came nearest. `tell` hears of each."""
        with own_pool(jobs, plugin_loader()) as pool:
            start = self.start(pool, pitches, tell)
            if isinstance(start, Failure):
                return start
            families = wishes.optional(self.problem.kind.name) if optional else []
            work = partial(self.family, start)
            with pool.results(work, families, lambda family: f"seeking {family[0].name}") as found:
                more = [tile for family in found for tile in family]
        return in_order(largest_right_set(self.judge, start.tiles, more))

    def _outlines(self, pitch: int) -> Iterator[Outline]:
        """Only cells can be shared with their clues."""
        overlaps = [self.drawn.overlap] if self.drawn else [0, 1]
        if 1 in overlaps and not is_doubled(self.problem.kind, self.problem.planes):
            yield from seams.lines(pitch)
        if 0 in overlaps and pitch > 2:
            yield _ring(self.problem, pitch)

    def start(self, pool: Pool, pitches: Sequence[int], tell: Callable[[str], None]) -> Start | Failure:
        outlines = [outline for pitch in pitches for outline in self._outlines(pitch)]
        ranks = [0] if self.drawn else [0, 1]
        waits = {(outline, rank): _wait(outline) + rank for outline, rank in product(outlines, ranks)}
        nearest = Failure("no seam fits so small a pitch", -1)
        first = min(waits.values(), default=0)
        for turn in range(first, first + (_ROUNDS_WITH_ROOMS if self.problem.has_rooms else _ROUNDS)):
            due = [(*key, turn - wait) for key, wait in waits.items() if wait <= turn]
            attempts = [
                SearchAttempt(
                    self.problem,
                    self.judge,
                    self.also_needed,
                    outline,
                    rank,
                    self.seed + age,
                    self.steps * _GROWTH**age,
                    self.drawn,
                )
                for outline, rank, age in sorted(due, key=lambda it: it[1])
            ]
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

    def family(self, start: Start, wanted: Iterable[Tile]) -> list[Tile]:
        """Optional tiles are not worth a long wait, so a family shares its steps."""
        found: list[Tile] = []
        left = self.steps // 2 if self.problem.has_rooms else _STEPS_OF_A_FAMILY * self.steps
        for wish in wanted:
            if wish.code not in start.tiles.tiles and left > 0:
                tile, steps = tile_for(self.problem, start.seam, start.blank, wish, self.seed, min(self.steps, left))
                found += [tile] if tile else []
                left -= steps
        return found


def largest_right_set(judge: Callable[[TileSet], object], tiles: TileSet, more: list[Tile]) -> TileSet:
    """The search looks at one tile and the judge at all, so now and then the judge refuses some."""
    batches = [more] if more else []
    while batches:
        batch = batches.pop()
        if judge(grown := replace(tiles, listed=(*tiles.listed, *batch))):
            tiles = grown
        elif len(batch) > 1:
            batches += [batch[len(batch) // 2 :], batch[: len(batch) // 2]]
    return tiles


def _wait(outline: Outline) -> int:
    """The round of its first attempt. Shared clues pay only at a small pitch."""
    too_large = outline.pitch - _SMALL_PITCH
    return max(too_large if isinstance(outline, Ring) else 2 * too_large + 1, 0)
