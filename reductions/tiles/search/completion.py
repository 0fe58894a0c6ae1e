"""Completes a set of which the user has drawn some tiles: by turning those, and by searching on their seam."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from gadgets.tiles import SIDES, Tile, TileSet
from reductions.puzzles.catalogue import plugin_loader
from reductions.support.errors import InputError, listed, plural
from reductions.support.parallel import Pool, own_pool
from reductions.tiles.proof.evidence import Proof
from reductions.tiles.search import images, one_tile, wishes
from reductions.tiles.search.attempts import Failure
from reductions.tiles.search.goal import Goal, SearchMethod
from reductions.tiles.search.search_space import is_beyond_the_search
from reductions.tiles.search.whole_set import Discovery, in_order, largest_right_set
from reductions.tiles.stamper import Stamper

_MOST_IDLE_ROUNDS = 4  # in which no needed tile is found
_STEPS_FOR_AN_OPTIONAL_TILE = 500


class Completed(NamedTuple):
    """How far a set could be completed."""

    tiles: TileSet  # proved, whether or not it is complete
    missing: list[str]  # the labels of the needed tiles that it still lacks


class _SearchTask(NamedTuple):
    """The search for one tile, which a worker can run on its own."""

    goal: Goal
    method: SearchMethod
    seed: int
    steps: int

    def run(self) -> Tile | None:
        """The first candidate, if any. A tuned search may leave its fillings out, for the proof to work out."""
        return next(self.method.search(self.goal, self.seed, self.steps), None)


@dataclass(frozen=True)
class Completion:
    """The search for the rest of a set.

    Attributes:
        discovery: has the puzzle, the further tiles that are needed, the seed and the steps.
        prove: judges a set, and works out the fillings that it leaves out.
        tuned: the puzzle's own search, if it has one.
        tell: hears where each tile comes from.
    """

    discovery: Discovery
    prove: Callable[[TileSet], Proof]
    tuned: SearchMethod | None
    tell: Callable[[str], None]

    def run(self, drawn: TileSet, jobs: int | None, optional: bool) -> Completed:
        """Complete a set, first with images of its tiles and then by searching.

        Args:
            drawn: the user's tiles, which are kept.
            jobs: how many processes to use, or None for one on each core.
            optional: whether to seek the tiles that only make boards smaller.

        Returns:
            The proved tiles, and the needed ones that were not found.

        Raises:
            InputError: if a drawn tile is faulty.
        """
        tiles = self._proved_with_ends(drawn)
        tiles = self._with_images(tiles, tiles.listed)
        with own_pool(jobs, plugin_loader()) as pool:
            unsearched = tiles
            if _shows_its_seam(tiles):
                tiles = self._with_needed_tiles(pool, tiles)
            if self._lacking(tiles):
                tiles = self._within_an_outline(pool, unsearched) or tiles
            if optional and not self._lacking(tiles):
                tiles = self._with_optional_tiles(pool, tiles)
        missing = [" or ".join(tile.label for tile in choices) for choices in self._lacking(tiles)]
        return Completed(in_order(tiles), missing)

    def _stamper(self, tiles: TileSet) -> Stamper:
        return Stamper(self.discovery.space.kind, tiles)

    def _lacking(self, tiles: TileSet) -> list[list[Tile]]:
        """The needed tiles that a set lacks. Of each list, one tile is enough."""
        asked = [[tile] for tile in self.discovery.also_needed if tile.code not in tiles.tiles]
        return asked + wishes.still_needed(tiles)

    def _proved_with_ends(self, drawn: TileSet) -> TileSet:
        """The drawn set as the proof returns it, with turned free ends on more sides if some pass."""
        for tiles in images.with_turned_ends(self._stamper(drawn)):
            if proof := self.prove(tiles):
                self._tell_of(drawn, tiles, "turned or mirrored")
                return proof.tiles
        if not (proof := self.prove(drawn)):
            raise InputError(proof.complaint, advice="; `reduce gadgets prove` shows it")
        return proof.tiles

    def _tell_of(self, before: TileSet, after: TileSet, how: str) -> None:
        if new := [tile.label for tile in after.listed if tile.code not in before.tiles]:
            self.tell(f"{how}, {plural(len(new), 'tile')}: {listed(new)}")

    def _with_images(self, tiles: TileSet, sources: Collection[Tile]) -> TileSet:
        """Add the images of `sources` that are wanted and pass the proof, trying one for each relation at a time."""
        before = tiles
        useful = [*wishes.everything(tiles.puzzle), *self.discovery.also_needed]
        wanted = [tile for tile in useful if tile.code not in tiles.tiles]
        candidates = list(images.useful_images(self._stamper(tiles), sources, wanted))
        while candidates := [tile for tile in candidates if tile.code not in tiles.tiles]:
            firsts = list({tile.code: tile for tile in reversed(candidates)}.values())
            tiles = largest_right_set(self.prove, tiles, firsts)
            candidates = [tile for tile in candidates if tile not in firsts]
        self._tell_of(before, tiles, "turned or mirrored")
        return tiles

    def _within_an_outline(self, pool: Pool, tiles: TileSet) -> TileSet | None:
        """Complete the set as `Discovery` would, if its tiles keep to an outline and the search succeeds.

        An outline can give ports to sides that have none, and asks less than all that a few tiles share.
        """
        kind = self.discovery.space.kind
        if is_beyond_the_search(kind) or tiles.planes != kind.layer_names:
            return None
        start = replace(self.discovery, drawn=tiles).start(pool, [tiles.pitch], self.tell)
        if isinstance(start, Failure):
            return None
        self._tell_of(tiles, start.tiles, "found by search")
        return self._with_images(start.tiles, start.tiles.listed)

    def _with_needed_tiles(self, pool: Pool, tiles: TileSet) -> TileSet:
        """Search for the needed tiles on the set's own seam, with more steps after each round that finds none.

        Until such a round, one tile of each name is sought at a time, since its images may give the others.
        """
        idle_rounds = 0
        while (lacking := self._lacking(tiles)) and idle_rounds < _MOST_IDLE_ROUNDS:
            wanted = [tile for choices in lacking for tile in choices]
            if not idle_rounds:
                wanted = list({tile.name: tile for tile in wanted}.values())
            tiles = self._with_found(pool, tiles, wanted, idle_rounds)
            if len(self._lacking(tiles)) == len(lacking):
                idle_rounds += 1
        return tiles

    def _with_optional_tiles(self, pool: Pool, tiles: TileSet) -> TileSet:
        """Search briefly for one optional tile of each family. A tuned search would take too long over them."""
        families = wishes.optional(tiles.puzzle)
        lacking = ([tile for tile in family if tile.code not in tiles.tiles] for family in families)
        hasty = replace(self.discovery, steps=min(self.discovery.steps, _STEPS_FOR_AN_OPTIONAL_TILE))
        wanted = [] if self.tuned else [family[0] for family in lacking if family]
        return replace(self, discovery=hasty)._with_found(pool, tiles, wanted, 0)

    def _with_found(self, pool: Pool, tiles: TileSet, wanted: Sequence[Tile], round_: int) -> TileSet:
        """Search for each wanted tile once, and add those that pass the proof, with their images."""
        searches = []
        for goal in (Goal(self._stamper(tiles), tile) for tile in wanted):
            if method := one_tile.method_without_a_pattern(goal, self.tuned):
                steps = method.steps if method is self.tuned else self.discovery.steps * 2**round_
                searches.append(_SearchTask(goal, method, self.discovery.seed + round_, steps))
        with pool.results(_SearchTask.run, searches, lambda task: f"seeking {task.goal.tile.label}") as results:
            found = list(filter(None, results))
        grown = self.prove(largest_right_set(self.prove, tiles, found)).tiles
        self._tell_of(tiles, grown, "found by search")
        return self._with_images(grown, grown.listed[len(tiles.listed) :])


def _shows_its_seam(tiles: TileSet) -> bool:
    """Whether the set has a port on each of the four sides."""
    return all(any(side in tile.ports for tile in tiles.tiles.values()) for side in SIDES)
