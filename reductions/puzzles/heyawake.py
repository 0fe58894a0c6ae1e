"""Heyawake: shade lone cells so that rooms meet their numbers and no white line runs through three rooms."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Self

import numpy as np

from reductions.puzzles.board.puzzle import Puzzle
from reductions.puzzles.board.regions import Regions, RoomNumbers
from reductions.puzzles.board.story import Story
from reductions.puzzles.codecs import links, pencilbox, pzprv3
from reductions.puzzles.codecs.codec import Codec
from reductions.puzzles.solve.tuned import heyawake_solver as solver
from reductions.rules import DOWN, LEFT, RIGHT, UP, Grid, Groups, Mask, rule
from reductions.rules.views import NO_CLUE
from reductions.support.grid import Array, first_cells
from reductions.support.sat import Sat


class Heyawake(Puzzle):
    """A Heyawake board. Its `regions` are the rooms, and `clues` has a room's number in its first cell."""

    name = "heyawake"
    aliases = ("heyawacky",)
    regions = Regions()
    clues = RoomNumbers()
    clue_rules = ("room-count",)
    codec = Codec(
        "heyawake",
        link=[links.Borders(), links.LinkRoomNumbers()],
        file=[pzprv3.FileRegions(), pzprv3.FileClues(), pzprv3.FileShading()],
        pencilbox=pencilbox.BoxRooms(),
    )
    story = Story(
        source="Holzer and Ruepp, The Troubles of Interior Design: A Complexity Analysis of the Game Heyawake, "
        "Theorems 1 and 2",
        theorem="Heyawake is NP-complete, with or without the rule that the white cells are connected.",
        task="Shade some cells. Thick lines part the board into rooms.",
        signal="A room with the number 1 has two places for its shaded cell. The rules make the next room follow.",
    )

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
        """Mark each white stretch through a whole room, with the cell before it and the cell after it."""
        white = ~shaded
        too_long = []
        for back, forth in (LEFT, RIGHT), (UP, DOWN):
            stays = white & white.at(forth) & board.joined(forth)
            leaves = white & white.at(forth) & ~stays
            stretches = Groups(right=stays) if forth == RIGHT else Groups(below=stays)
            through = stretches.any(leaves) & stretches.any(leaves.at(back))
            before = leaves & through.at(forth)
            after = (leaves & through).at(back)
            too_long.append(through | before | after)
        return too_long[0] | too_long[1]

    def refitted(self, cells: Array) -> Self:
        counts = np.bincount(self.regions[cells > 0], minlength=self.regions.max() + 1)
        return self.changed(clues=np.where(self.clues == NO_CLUE, NO_CLUE, counts[self.regions]))

    def tuned_solver(self, sat: Sat) -> Iterator[Array] | None:
        if "inner_walls" in self.layers:
            return None
        numbers = self.clues.flat[first_cells(self.regions)]
        return solver.solve(self.regions, numbers, self.without, sat)
