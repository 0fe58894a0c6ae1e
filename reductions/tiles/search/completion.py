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

_ROUNDS = 4  # in which no tile is found
_STEPS_FOR_AN_OPTIONAL_TILE = 500


class Completed(NamedTuple):
    tiles: TileSet  # proved, whether or not it is complete
    missing: list[str]


class _SearchTask(NamedTuple):
    goal: Goal
    method: SearchMethod
    seed: int
    steps: int

    def run(self) -> Tile | None:
        """A tuned search may leave the fillings out, and the proof then works them out."""
        return next(self.method.search(self.goal, self.seed, self.steps), None)


@dataclass(frozen=True)
class Completion:
    """`discovery` has the puzzle, the seed and the steps. `tell` hears where each tile comes from."""

    discovery: Discovery
    prove: Callable[[TileSet], Proof]
    tuned: SearchMethod | None
    tell: Callable[[str], None]

    def run(self, drawn: TileSet, jobs: int | None, optional: bool) -> Completed:
        """Raises `InputError` if a drawn tile is faulty."""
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
        return Stamper(self.discovery.problem.kind, tiles)

    def _lacking(self, tiles: TileSet) -> list[list[Tile]]:
        """Of each list, one tile is needed."""
        asked = [[tile] for tile in self.discovery.also_needed if tile.code not in tiles.tiles]
        return asked + wishes.still_needed(tiles)

    def _proved_with_ends(self, drawn: TileSet) -> TileSet:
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
        before = tiles
        wanted = [
            tile
            for tile in (*wishes.everything(tiles.puzzle), *self.discovery.also_needed)
            if tile.code not in tiles.tiles
        ]
        candidates = list(images.useful_images(self._stamper(tiles), sources, wanted))
        while candidates := [tile for tile in candidates if tile.code not in tiles.tiles]:
            firsts = list({tile.code: tile for tile in reversed(candidates)}.values())
            tiles = largest_right_set(self.prove, tiles, firsts)
            candidates = [tile for tile in candidates if tile not in firsts]
        self._tell_of(before, tiles, "turned or mirrored")
        return tiles

    def _within_an_outline(self, pool: Pool, tiles: TileSet) -> TileSet | None:
        """An outline can give ports to sides that have none, and asks less than all that a few tiles share."""
        kind = self.discovery.problem.kind
        if is_beyond_the_search(kind) or tiles.planes != kind.layer_names:
            return None
        start = replace(self.discovery, drawn=tiles).start(pool, [tiles.pitch], self.tell)
        if isinstance(start, Failure):
            return None
        self._tell_of(tiles, start.tiles, "found by search")
        return self._with_images(start.tiles, start.tiles.listed)

    def _with_needed_tiles(self, pool: Pool, tiles: TileSet) -> TileSet:
        """One tile of each name is sought at a time, since its images may give the others."""
        idle_rounds = 0
        while (lacking := self._lacking(tiles)) and idle_rounds < _ROUNDS:
            wanted = [tile for choices in lacking for tile in choices]
            if not idle_rounds:
                wanted = list({tile.name: tile for tile in wanted}.values())
            grown = self._with_found(pool, tiles, wanted, idle_rounds)
            tiles, idle_rounds = grown, idle_rounds + (len(self._lacking(grown)) == len(lacking))
        return tiles

    def _with_optional_tiles(self, pool: Pool, tiles: TileSet) -> TileSet:
        """One of each family, by a short search. A tuned search would take too long over them."""
        lacking = ([it for it in family if it.code not in tiles.tiles] for family in wishes.optional(tiles.puzzle))
        hasty = replace(self.discovery, steps=min(self.discovery.steps, _STEPS_FOR_AN_OPTIONAL_TILE))
        wanted = [] if self.tuned else [family[0] for family in lacking if family]
        return replace(self, discovery=hasty)._with_found(pool, tiles, wanted, 0)

    def _with_found(self, pool: Pool, tiles: TileSet, wanted: Sequence[Tile], round_: int) -> TileSet:
        searches = []
        for goal in (Goal(self._stamper(tiles), tile) for tile in wanted):
            if method := one_tile.method_without_a_pattern(goal, self.tuned):
                steps = method.steps if method is self.tuned else self.discovery.steps * 2**round_
                searches.append(_SearchTask(goal, method, self.discovery.seed + round_, steps))
        with pool.results(_SearchTask.run, searches, lambda it: f"seeking {it.goal.tile.label}") as results:
            found = list(filter(None, results))
        grown = self.prove(largest_right_set(self.prove, tiles, found)).tiles
        self._tell_of(tiles, grown, "found by search")
        return self._with_images(grown, grown.listed[len(tiles.listed) :])


def _shows_its_seam(tiles: TileSet) -> bool:
    return all(any(side in tile.ports for tile in tiles.tiles.values()) for side in SIDES)
