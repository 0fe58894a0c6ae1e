"""Heyawake: shade lone cells so that rooms meet their numbers and no white line runs through three rooms."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from reductions.boards import links, pzprv3
from reductions.boards.puzzle import Puzzle
from reductions.boards.sheet import Sheet
from reductions.boards.solving import search_by_rules
from reductions.boards.story import Story
from reductions.errors import InputError
from reductions.grid import Array, first_cells
from reductions.puzzles.heyawake import solver
from reductions.rules import DOWN, LEFT, RIGHT, UP, Grid, Groups, Mask, rule
from reductions.rules.reading import NO_CLUE
from reductions.sat import Sat


class Heyawake(Puzzle):
    name = pzpr_name = "heyawake"
    aliases = ("heyawacky",)
    layer_names = ("regions", "clues")
    clue_rules = ("room-count",)
    story = Story(
        source="Holzer and Ruepp, The Troubles of Interior Design: A Complexity Analysis of the Game Heyawake, "
        "Theorems 1 and 2",
        theorem="Heyawake is NP-complete, with or without the rule that the white cells are connected.",
        task="Shade some cells. Thick lines part the board into rooms.",
        signal="An upright wire can be shaded in just two patterns. A level wire reads it at a soldering point.",
    )

    def __init__(self, *, without: Iterable[str] = (), **layers: ArrayLike) -> None:
        """A room's number may stand in any of its cells; it is moved to the first."""
        super().__init__(without=without, **layers)
        given = self.clues != NO_CLUE
        self.numbers = np.full(self.regions.max() + 1, NO_CLUE, np.int32)
        self.numbers[self.regions[given]] = self.clues[given]
        if (clash := self.numbers[self.regions[given]] != self.clues[given]).any():
            row, column = np.argwhere(given)[clash.argmax()]
            raise InputError(f"the room of cell ({row}, {column}) has two different numbers")
        self.clues = np.full(self.shape, NO_CLUE, np.int32)
        self.clues.flat[first_cells(self.regions)] = self.numbers

    @rule("no-adjacent", "Shaded cells do not share an edge.", otherwise="{at} would touch another shaded cell")
    def _no_adjacent(self, board: Grid, shaded: Mask) -> Mask:
        return shaded & (shaded.around() > 0)

    @rule(
        "connected",
        "The white cells are connected.",
        optional=True,
        otherwise="the white cells in {at} would be cut off",
    )
    def _connected(self, board: Grid, shaded: Mask) -> Mask:
        return (~shaded).cut_off()

    @rule(
        "room-count",
        "A numbered room has that many shaded cells.",
        otherwise="the room in {at} would not meet its number",
    )
    def _room_count(self, board: Grid, shaded: Mask) -> Mask:
        rooms = board.regions
        return rooms.any(board.clues.given) & (rooms.total(shaded) != rooms.largest(board.clues.value))

    @rule(
        "one-border",
        "A straight line of white cells crosses at most one room border.",
        otherwise="a white line through {at} would cross two borders",
    )
    def _one_border(self, board: Grid, shaded: Mask) -> Mask:
        """Guilty is a white stretch through a whole room, with the cell before it and the cell after it."""
        white = ~shaded
        guilty = []
        for back, forth in (LEFT, RIGHT), (UP, DOWN):
            stays = white & white.at(forth) & board.joined(forth)
            leaves = white & white.at(forth) & ~stays
            stretches = Groups(right=stays) if forth == RIGHT else Groups(below=stays)
            through = stretches.any(leaves) & stretches.any(leaves.at(back))
            guilty.append(through | leaves & through.at(forth) | (leaves & through).at(back))
        return guilty[0] | guilty[1]

    def refitted(self, cells: Array) -> Self:
        counts = np.bincount(self.regions[cells > 0], minlength=len(self.numbers))
        clues = np.where(self.clues == NO_CLUE, NO_CLUE, counts[self.regions])
        return type(self)(without=self.without, **self.layers | {"clues": clues})

    def search(self, sat: Sat) -> Iterator[Array]:
        if self.inner_walls is not None:
            return search_by_rules(self, sat)
        return solver.search(self.regions, self.numbers, self.without, sat)

    def sheet(self, cells: Array | None = None) -> Sheet:
        sheet = super().sheet(cells)
        return sheet._replace(corner=sheet.clue, clue=sheet.corner)

    def write_link(self) -> str:
        return links.sized(
            self.shape, links.borders(self.regions, self.inner_walls) + links.sparse(self.numbers, "g", links.number)
        )

    @classmethod
    def read_link(cls, link: links.LinkReader) -> dict[str, Array]:
        walled = link.walled()
        rooms = first_cells(walled["regions"])
        clues = np.full(link.shape, NO_CLUE)
        clues.flat[rooms] = link.sparse(len(rooms), "g", link.number)
        return {**walled, "clues": clues}

    def write_pzprv3(self, answer: Array) -> Iterator[bytes]:
        yield from pzprv3.walled_lines(self.regions, self.inner_walls)
        yield from pzprv3.clue_lines(self.clues)
        yield from pzprv3.shading_lines(answer)

    @classmethod
    def read_pzprv3(cls, file: pzprv3.FileReader) -> tuple[dict[str, Array], Array]:
        return {**file.walled(), "clues": file.clues(".-")}, file.shading()
