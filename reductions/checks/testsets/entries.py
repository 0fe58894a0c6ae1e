"""One board of a test set: its files, and its line in the manifest."""

from __future__ import annotations

from itertools import islice
from random import Random
from typing import Any, NamedTuple

from reductions.checks.testsets.hardness import hardness
from reductions.checks.testsets.misses import near_misses
from reductions.checks.testsets.planted import MOST_MODELS
from reductions.constructions.reduction import Reduction
from reductions.formats import pzprv3_file, text_board, url
from reductions.formula.model import Formula
from reductions.formula.solving import as_cnf, models
from reductions.puzzles.board.puzzle import Puzzle
from reductions.puzzles.board.solution import Board
from reductions.puzzles.codecs.codec import codec_of
from reductions.support.errors import InputError

FORMAT = 1  # the version of a manifest's lines


class ManifestEntry(NamedTuple):
    """One board of a test set: its line in the manifest, and the contents of its files by name."""

    line: dict[str, Any]
    files: dict[str, bytes]

    @property
    def board(self) -> bytes:
        """The file of the empty board."""
        return self.files[self.line["file"]]


def _fits_pzprv3(puzzle: Puzzle) -> bool:
    return bool(codec_of(type(puzzle))) and not pzprv3_file.lost_in_a_file(Board(puzzle))


def file_of(board: Board) -> bytes:
    """A board as pzprv3, or as text if that cannot hold it."""
    write = pzprv3_file.write if _fits_pzprv3(board.puzzle) else text_board.write
    return b"".join(write(board))


def all_models(formula: Formula, source: str = "") -> list[list[int]]:
    """A formula's models, sorted. Raises `InputError`, which names `source`, if they are too many for a test set."""
    found = sorted(islice(models(formula), MOST_MODELS + 1))
    if len(found) > MOST_MODELS:
        cause = f"it has more than {MOST_MODELS:,} models, and a test set holds every solution"
        raise InputError(cause, source, advice=". For the board alone, use reduce --to PUZZLE")
    return found


def entry_of(reduction: Reduction, name: str, rng: Random) -> ManifestEntry:
    """Make the files of one board: the formula, the empty board, every solution and the near misses.

    Each file's name starts with `name`. Nothing is written to disk yet.
    """
    formula, puzzle = reduction.formula, reduction.puzzle
    found = all_models(formula)
    suffix = "pzprv3" if _fits_pzprv3(puzzle) else "txt"
    files = {f"{name}.cnf": _dimacs(formula)}

    def add_file(board: Board, part: str = "") -> str:
        """Add a board to the files, and return its file's name."""
        file_name = f"{name}{part}.{suffix}"
        files[file_name] = file_of(board)
        return file_name

    line = {
        "format": FORMAT,
        "file": add_file(Board(puzzle)),
        "puzzle": puzzle.name,
        "without": sorted(puzzle.without),
        "height": puzzle.shape[0],
        "width": puzzle.shape[1],
        "solutions": len(found),
        "formula": f"{name}.cnf",
        "hardness": hardness(formula),
        "answers": [
            {"file": add_file(Board.of(reduction.encode(model)), f".answer-{number}"), "model": model}
            for number, model in enumerate(found, 1)
        ],
        "near_misses": [
            {"file": add_file(Board.of(miss), f".breaks-{rule}"), "rule": rule, "same_board": miss.puzzle == puzzle}
            for rule, miss in sorted(near_misses(reduction, found, rng).items())
        ],
        "url": _link(reduction),
    }
    return ManifestEntry(line, files)


def _link(reduction: Reduction) -> str | None:
    try:
        return url.write(reduction.puzzle)
    except InputError:  # the puzzle has no codec, or its numbers do not fit a URL
        return None


def _dimacs(formula: Formula) -> bytes:
    """The formula in plain DIMACS. Its own variables come first, and fix the values of any others."""
    clauses, variables = as_cnf(formula)
    lines = [f"p cnf {variables} {len(clauses)}", *(" ".join(map(str, [*clause, 0])) for clause in clauses)]
    return "".join(f"{line}\n" for line in lines).encode()
