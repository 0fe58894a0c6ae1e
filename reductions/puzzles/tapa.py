"""Tapa: shade one connected wall with no 2x2 block; a clue gives the runs of shaded cells round it."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import permutations, product

import numpy as np
from numpy.typing import ArrayLike

from reductions.puzzles.board.planes import Layers, Numbers
from reductions.puzzles.board.printout import Look, Printout
from reductions.puzzles.board.puzzle import Puzzle
from reductions.puzzles.board.story import Story
from reductions.puzzles.codecs import links, pzprv3
from reductions.puzzles.codecs.codec import Codec
from reductions.puzzles.codecs.tokens import WordDecoder, grid_lines
from reductions.rules import Grid, Mask, any_of, in_square, rule
from reductions.rules.expressions import NOWHERE
from reductions.rules.views import NO_CLUE, QUESTION_MARK, among
from reductions.support.errors import InputError
from reductions.support.grid import Array

_RING = ((-1, -1), (-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1))  # clockwise
# Each way that shaded cells can lie on the ring, as the sorted lengths of their runs.
_RUNS = (0, 1, 2, 3, 4, 5, 6, 7, 8, 11, 12, 13, 14, 15, 22, 23, 24, 33, 111, 112, 113, 122, 1111)
_UNKNOWN = "9"  # as a digit of a clue, since no run is that long
_FIRST_CODE = 360  # of the clues with several runs, in a link; it is `a0` in base 36


def _spelt(clue: int) -> str:
    """A clue's runs as characters, with `?` for an unknown one."""
    return "?" if clue == QUESTION_MARK else str(clue).replace(_UNKNOWN, "?")


def _clue(runs: Iterable[str]) -> int:
    """The clue that has these runs: the inverse of `_spelt`."""
    word = "".join(runs)
    return QUESTION_MARK if word == "?" else int(word.replace("?", _UNKNOWN))


@cache
def _link_codes() -> dict[int, str]:
    """Every clue that there is, with its code in a link. pzprjs numbers those of several runs in base 36."""
    several = [*product("?12345", repeat=2), *product("?123", repeat=3), *product("?1", repeat=4)]
    codes = {_clue(runs): np.base_repr(code, 36).lower() for code, runs in enumerate(several, _FIRST_CODE)}
    return codes | {run: str(run) for run in range(9)} | {1111: "9", QUESTION_MARK: "."}


def _clues_for(runs: int) -> set[int]:
    """The clues that fit some runs: they have them in any order, and may have any of them unknown.

    >>> sorted(_clues_for(13))
    [13, 19, 31, 39, 91, 93, 99]
    """
    clues: set[int] = set()
    for order in permutations(str(runs)):
        spellings = [(run, "?") for run in order]
        clues.update(map(_clue, product(*spellings)))
    return clues


class _Runs(Numbers):
    """The plane of Tapa's clues. A clue's digits are its runs: 13 is a run of 1 and a run of 3."""

    is_quantity = False

    def value(self, word: str) -> int | None:
        clue = super().value(word)
        return clue if clue == NO_CLUE or clue in _link_codes() else None

    def in_a_grid(self, word: str) -> int | None:
        """The clue in a plain grid, where people part the runs by commas or spaces, and write ? for an unknown one."""
        return _clue(re.findall("[0-9?]", word)) if re.fullmatch("[0-9?]([, ]*[0-9?]){0,3}", word) else None

    def checked(self, values: ArrayLike) -> Array:
        clues = super().checked(values)
        malformed = np.argwhere(~np.isin(clues, [NO_CLUE, *_link_codes()]))
        if len(malformed):
            row, column = malformed[0].tolist()
            raise InputError(f"cell ({row}, {column}) holds {clues[row, column]}, whose digits are no runs of a clue")
        return clues

    def values(self, most: int) -> Iterable[int]:
        return NO_CLUE, QUESTION_MARK, *_RUNS

    def draw(self, layer: Array, printout: Printout, header: int) -> None:
        for clue in np.unique(layer[layer != NO_CLUE]).tolist():
            printout.symbol[layer == clue] = Look(text=" ".join(_spelt(clue))).number


class _LinkRuns:
    """The clues in a link, with letters for the gaps."""

    def write(self, layers: Layers) -> str:
        return links.sparse(layers["clues"], "g", _link_codes().__getitem__)

    def read(self, link: links.LinkReader, earlier: Layers) -> Layers:
        clues = {code: clue for clue, code in _link_codes().items()}

        def entry(first: str) -> int:
            code = first + link.take() if first.isalpha() else first
            if code not in clues:
                raise link.error(f"{code!r} is no clue")
            return clues[code]

        return {"clues": link.sparse(link.shape, "g", entry)}


class _FileRuns:
    """The clues in a pzprv3 file, such as `1,3`, with the shaded cells among them."""

    def _words(self) -> dict[int, str]:
        clues = {clue: ",".join(_spelt(clue)).replace("?", "-") for clue in _link_codes()}
        return clues | {NO_CLUE: ".", pzprv3.MARKED: "#"}

    def write(self, layers: Layers) -> Iterator[bytes]:
        return grid_lines(np.where(layers["answer"], pzprv3.MARKED, layers["clues"]), self._words().__getitem__)

    def read(self, file: pzprv3.FileReader) -> Layers:
        known = {word: key for key, word in self._words().items()} | {"+": NO_CLUE}
        keys = file.cells(WordDecoder("runs such as 1,3 or one of . # +", known), "the board")
        return {"clues": np.where(keys == pzprv3.MARKED, NO_CLUE, keys), "answer": keys == pzprv3.MARKED}


class Tapa(Puzzle):
    """A Tapa board. Each digit of a clue is the length of a run, with 9 for an unknown one."""

    name = "tapa"
    clues = _Runs()
    clue_rules = ("runs",)
    codec = Codec("tapa", link=[_LinkRuns()], file=[_FileRuns()])
    story = Story.plain("Tapa")._replace(
        task="Shade some of the cells that have no clue.",
        signal="In a wire, the runs of a clue fit round it in two ways, and one way forces that of the next clue.",
    )

    def takes_answer(self, board: Grid) -> Mask:
        return ~board.clues.given & ~board.question_marks

    def refitted(self, cells: Array) -> Tapa:
        """The board without the clues that an answer does not fit."""
        unfit = sum(violation.mask for violation in self.violations(cells) if violation.rule == "runs")
        return self.changed(clues=np.where(unfit, NO_CLUE, self.clues))

    @rule("open-cells", "A cell with a clue stays white.")
    def _open_cells(self, board: Grid, wall: Mask) -> Mask:
        return wall & ~self.takes_answer(board)

    @rule(
        "runs",
        "A clue gives the lengths of the runs of shaded cells among the eight around it, in any order.",
        otherwise="the clue at {at} would have other runs",
    )
    def _runs(self, board: Grid, wall: Mask) -> Mask:
        clued = ~self.takes_answer(board)
        ring = [wall.at(step) & clued for step in _RING]  # so that a solver states nothing for the other cells
        starts = [ring[i] & ~ring[i - 1] for i in range(8)]
        zero = NOWHERE + 0  # a Number, with which a sum of masks can start
        shaded_count = sum(ring, zero)
        run_count = sum(starts, zero)
        has_run_of_one = any_of(starts[i - 1] & ~ring[i] for i in range(8))
        has_run_of_two = any_of(starts[i - 2] & ring[i - 1] & ~ring[i] for i in range(8))

        def fits(runs: str) -> Mask:
            """Whether the ring has these runs. The two counts and the short runs tell any two of `_RUNS` apart."""
            mask = shaded_count == sum(map(int, runs))
            if runs not in ("0", "8"):  # no run starts on an empty ring, or on a full one
                mask &= run_count == len(runs)
            if len(runs) > 1:
                ones_fit = has_run_of_one if "1" in runs else ~has_run_of_one
                twos_fit = has_run_of_two if "2" in runs else ~has_run_of_two
                mask &= ones_fit & twos_fit
            return mask

        is_met = any_of(among("clues", _clues_for(runs)) & fits(str(runs)) for runs in _RUNS)
        return clued & ~is_met

    @rule("no-2x2", "No 2x2 block is wholly shaded.", otherwise="a 2x2 block in {at} would be all shaded")
    def _no_pools(self, board: Grid, wall: Mask) -> Mask:
        return in_square(wall)

    @rule("connected", "The shaded cells are connected.", otherwise="the shaded cells at {at} would be cut off")
    def _connected(self, board: Grid, wall: Mask) -> Mask:
        return wall.cut_off()
