"""A whole tile set from a puzzle's rules: first a seam that allows the needed tiles, then all others that fit it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import combinations
from typing import NamedTuple

import numpy as np

from gadgets.tiles import SIDES, Tile, TileSet
from reductions.board.symbols import SymbolPuzzle
from reductions.errors import UndecidedError, plural
from reductions.search import seams, workers
from reductions.search.counterexamples import refining
from reductions.search.drafts import Problem
from reductions.search.goal import wanted_tile
from reductions.search.polishing import tiles_for
from reductions.search.seams import Outline, Seam

PITCHES = range(2, 9)
STEPS = 600  # for a seam, and for each tile
_SEAM_POLISHING_STEPS = 40


def _everywhere(puzzle: str, relation: str, width: int) -> list[Tile]:
    return [wanted_tile(puzzle, relation, "".join(ports)) for ports in combinations(SIDES, width)]


def needed_tiles(puzzle: str) -> list[Tile]:
    """What the layout cannot do without, the hardest first."""
    wires = [wanted_tile(puzzle, "wire", ports) for ports in ("EW", "NS")]
    turns = [wanted_tile(puzzle, "turn", ports) for ports in ("NE", "NW", "ES", "SW")]
    return [
        wanted_tile(puzzle, "or3", "NSW"),
        *_everywhere(puzzle, "split", 3),
        *_everywhere(puzzle, "not", 2),
        *wires,
        *turns,
        wanted_tile(puzzle, "or2", "NS"),
        *_everywhere(puzzle, "end", 1),
        *_everywhere(puzzle, "true", 1),
        Tile(puzzle, "blank", "", ((),), ()),
    ]


def optional_tiles(puzzle: str) -> list[Tile]:
    """What makes boards smaller: a crossing, a splitter on four sides, gates, and clauses with any signs."""
    tiles = [wanted_tile(puzzle, "cross"), replace(wanted_tile(puzzle, "0000,1111"), name="split")]
    for ports in combinations(SIDES, 3):
        tiles += [wanted_tile(puzzle, "orgate", "".join(np.roll(ports, turns))) for turns in range(3)]
    for relation, width in ("or3", 3), ("or2", 2):
        for clause in _everywhere(puzzle, relation, width):
            signs = [sides for count in range(width + 1) for sides in combinations(clause.ports, count)]
            tiles += [wanted_tile(puzzle, relation, clause.ports, "".join(negated)) for negated in signs]
    return tiles + [wanted_tile(puzzle, "true", side, side, called="false") for side in SIDES]


def lacking(tiles: TileSet) -> list[str]:
    return [tile.label for tile in optional_tiles(tiles.puzzle) if tile.code not in tiles.tiles]


class _Start(NamedTuple):
    """A seam, with the needed tiles as they were first found."""

    seam: Seam
    tiles: list[Tile]
    frame: Tile


@dataclass(frozen=True)
class Discovery:
    """`judge` says whether a set is right. `also_needed` are tiles that the set must have besides the usual ones."""

    kind: type[SymbolPuzzle]
    name: str
    judge: Callable[[TileSet], object]
    without: frozenset[str] = frozenset()
    also_needed: tuple[Tile, ...] = ()
    seed: int = 0
    steps: int = STEPS

    def run(self, pitches: Iterable[int], jobs: int | None, tell: Callable[[str], None], optional: bool) -> TileSet:
        """The set for the first outline that has one. `tell` hears of each stage as it ends."""
        tried = [outline for pitch in pitches for outline in seams.outlines(pitch)]
        with workers.started(jobs) as pool:
            with pool.results(self.start, tried, lambda outline: f"seeking a seam: {outline}") as starts:
                for outline, start in zip(tried, starts):
                    tell(f"{outline}: {start if isinstance(start, str) else 'found'}")
                    if isinstance(start, _Start):
                        break
                else:
                    bound = f"{plural(len(tried), 'outline')}, with {plural(self.steps, 'step')} for each tile"
                    raise UndecidedError(f"no set was found in {bound}; that does not show that there is none")
            more = optional_tiles(self.kind.name) if optional else []
            wanted = {tile.code: tile for tile in (*self.needed, *more)}
            families = _families(wanted.values())
            work = partial(self.family, self._problem(outline), start.seam)
            with pool.results(work, families, lambda family: f"seeking and polishing {family[0].name}") as found:
                polished = {tile.code: tile for family in found for tile in family}
        return self._largest_right_set(outline, start, polished)

    def _largest_right_set(self, outline: Outline, start: _Start, polished: dict[int, Tile]) -> TileSet:
        """The search looks at one tile and the judge at all, so now and then the judge refuses some."""
        tiles = {tile.code: tile for tile in start.tiles}
        batches = [list(polished.values())]
        while batches:
            batch = batches.pop()
            grown = tiles | {tile.code: tile for tile in batch}
            if self.judge(self._set_of(outline, start, grown.values())):
                tiles = grown
            elif len(batch) > 1:
                batches += [batch[len(batch) // 2 :], batch[: len(batch) // 2]]
        return self._set_of(outline, start, tiles.values())

    @property
    def needed(self) -> list[Tile]:
        return [*self.also_needed, *needed_tiles(self.kind.name)]

    def _problem(self, outline: Outline) -> Problem:
        return Problem(self.kind, self.without, outline.pitch)

    def start(self, outline: Outline) -> _Start | str:
        """A start, or why there is none. The seam is sought with a wire, and with each tile that it did not allow."""
        together = [tile for tile in reversed(self.needed) if tile.label in ("blank", "wire:EW")]
        while True:
            try:
                found = self._seam(outline, together)
            except UndecidedError:
                return "undecided"
            if found is None:
                return f"no seam allows {', '.join(tile.label for tile in together)}"
            others = [tile for tile in self.needed if tile not in together]
            tiles = tiles_for(self._problem(outline), found.seam, others, self.seed, self.steps, polish=False)
            for wanted, tile in zip(others, tiles):
                if tile is None:
                    together.append(wanted)
                    break
                found.tiles.append(tile)
            else:
                return found if self.judge(self._set_of(outline, found, found.tiles)) else "its tiles fail the proof"

    def _seam(self, outline: Outline, wanted: Sequence[Tile]) -> _Start | None:
        """The first of the wanted tiles is the blank."""
        state_seam = partial(seams.open_seam, outline, symbol_count=len(self.kind.alphabet))
        with refining(self._problem(outline), state_seam, wanted, self.seed) as refiner:
            busy = np.unique([-shared.symbols[0] for cells in refiner.seam.values() for shared in cells.values()])
            if not (values := refiner.solve_sparingly(busy, self.steps)):
                return None
            values = refiner.fewest(busy, values, _SEAM_POLISHING_STEPS)
            frame = replace(
                refiner.drafts[0].tile(values, outline.band), name="frame", notes={"origin": str(outline.band)}
            )
            return _Start(seams.settled(refiner.seam, values), [draft.tile(values) for draft in refiner.drafts], frame)

    def family(self, problem: Problem, seam: Seam, wanted: list[Tile]) -> list[Tile]:
        return list(filter(None, tiles_for(problem, seam, wanted, self.seed, self.steps)))

    def _set_of(self, outline: Outline, start: _Start, tiles: Iterable[Tile]) -> TileSet:
        pieces = {"frame": start.frame} if outline.band else {}
        listed = tuple(sorted(tiles, key=lambda tile: (len(tile.ports), tile.name, tile.ports)))
        return TileSet(
            self.name, self.kind.name, outline.pitch, ("symbols",), 1, (), (self.without,), {}, listed, pieces
        )


def _families(tiles: Iterable[Tile]) -> list[list[Tile]]:
    """Tiles that might be images of one another, those with most ports first."""
    families: dict[tuple[int, int, bool], list[Tile]] = {}
    for tile in tiles:
        families.setdefault((len(tile.ports), len(tile.rows), tile.ports in ("NS", "EW")), []).append(tile)
    return [families[key] for key in sorted(families, reverse=True)]
