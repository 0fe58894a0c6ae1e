"""Test sets for solver authors: boards whose number of solutions is known, listed in a manifest."""

from __future__ import annotations

import json
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import product
from pathlib import Path
from random import Random
from typing import Any

from reductions import progress
from reductions.board.puzzle import Puzzle
from reductions.board.solution import Board
from reductions.codecs.codec import codec_of
from reductions.compiler import reduce
from reductions.errors import InputError, plural
from reductions.files import refuse_to_replace, write_files
from reductions.formats import pzprv3, text, url
from reductions.formula.model import Formula
from reductions.formula.solving import models
from reductions.generating.misses import near_misses
from reductions.generating.planted import formula_with
from reductions.puzzles import puzzle_type
from reductions.reduction import Reduction
from reductions.tilesets import tile_sets

FORMAT = 1
MANIFEST = "manifest.jsonl"
_ATTEMPTS = 60
_EFFORT = 0.2  # a test board need not be the smallest


class _Drawer:
    """Draws formulas until one gives a new board that is small enough."""

    def __init__(self, compile_: Callable[[Formula], Reduction], size: int, seed: int, max_side: int | None) -> None:
        self._compile = compile_
        self._size = size
        self._seed = seed
        self._max_side = max_side or math.inf
        self._boards: set[Puzzle] = set()

    def another(self, count: int, index: int) -> tuple[Reduction, Random]:
        """It depends on the earlier boards with this count, and on no others."""
        sides = []
        for attempt in range(_ATTEMPTS):
            rng = Random(f"{self._seed} {self._size} {count} {index}" + (f" {attempt}" if attempt else ""))
            reduction = self._compile(formula_with(count, self._size, rng))
            sides.append(max(reduction.construction.shape))
            if sides[-1] <= self._max_side and reduction.puzzle not in self._boards:
                self._boards.add(reduction.puzzle)
                return reduction, rng
        wanted = f"with {plural(count, 'solution')} and {plural(self._size, 'variable')}"
        if min(sides) > self._max_side:
            advice = f"the smallest of {_ATTEMPTS} had {min(sides)}. Give a smaller --size or a larger --max-side"
            raise InputError(f"found no further board {wanted} and sides of at most {self._max_side} cells; {advice}")
        advice = "Give a smaller --count or a larger " + ("--size" if max(sides) <= self._max_side else "--max-side")
        raise InputError(f"found only {plural(index - 1, 'different board')} {wanted}. {advice}")


def write_set(
    folder: Path,
    to: str,
    counts: Sequence[int],
    each: int,
    *,
    size: int,
    seed: int,
    without: Iterable[str] = (),
    tiles: str | None = None,
    max_side: int | None = None,
    force: bool = False,
) -> int:
    """Write `each` boards for each count of solutions. Returns how many boards that made."""
    refuse_to_replace([folder / MANIFEST], force)
    kind = puzzle_type(to)
    dropped = kind.rulebook.dropped(without)
    chosen = None if tiles is None else tile_sets(kind, dropped, tiles)[0]
    drawer = _Drawer(partial(reduce, to=to, without=dropped, tiles=chosen, effort=_EFFORT), size, seed, max_side)
    files: dict[Path, Iterable[bytes]] = {}
    lines = []
    for count, index in product(counts, range(1, each + 1)):
        name = f"{kind.name}-{count}-{index:03}"
        progress.report(f"generating {name}")
        reduction, rng = drawer.another(count, index)
        entry: dict[str, Any] = {"format": FORMAT}
        files |= {folder / file: chunks for file, chunks in _files(reduction, name, entry, rng)}
        lines.append(json.dumps(entry | {"seed": seed}).encode() + b"\n")
    refuse_to_replace(files, force)
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot make the folder: {error.strerror}", str(folder)) from None
    write_files(files | {folder / MANIFEST: lines})
    return len(lines)


def _files(
    reduction: Reduction, name: str, entry: dict[str, Any], rng: Random
) -> Iterator[tuple[str, Iterable[bytes]]]:
    """The files of one board. Its line of the manifest is put into `entry`."""
    formula = reduction.formula
    puzzle = reduction.puzzle
    found = sorted(models(formula))
    fits_pzprv3 = codec_of(type(puzzle)) and not pzprv3.lost_in_a_file(Board(puzzle))
    suffix, write = ("pzprv3", pzprv3.write) if fits_pzprv3 else ("txt", text.write)
    answers = [{"file": f"{name}.answer-{i}.{suffix}", "model": model} for i, model in enumerate(found, 1)]
    misses = near_misses(reduction, found, rng)
    try:
        link = url.write(puzzle)
    except InputError:  # the puzzle has no codec, or its numbers do not fit a URL
        link = None
    entry |= {
        "file": f"{name}.{suffix}",
        "puzzle": puzzle.name,
        "without": sorted(puzzle.without),
        "height": puzzle.shape[0],
        "width": puzzle.shape[1],
        "solutions": len(found),
        "formula": f"{name}.cnf",
        "answers": answers,
        "near_misses": [
            {"file": f"{name}.breaks-{rule}.{suffix}", "rule": rule, "same_board": misses[rule].puzzle == puzzle}
            for rule in sorted(misses)
        ],
        "url": link,
    }
    clauses = "".join(f"{' '.join(map(str, clause.literals))} 0\n" for clause in formula.clauses)
    yield entry["formula"], [f"p cnf {formula.variables} {len(formula.clauses)}\n{clauses}".encode()]
    yield entry["file"], write(Board(puzzle))
    for answer, model in zip(entry["answers"], found):
        yield answer["file"], write(Board.of(reduction.encode(model)))
    for miss in entry["near_misses"]:
        yield miss["file"], write(Board.of(misses[miss["rule"]]))
