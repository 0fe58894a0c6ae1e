"""Test sets for solver authors: boards whose number of solutions is known, listed in a manifest."""

from __future__ import annotations

import json
import math
import os
from collections import Counter
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from functools import partial
from itertools import product
from numbers import Integral
from pathlib import Path
from random import Random
from typing import Any, NamedTuple, TypeVar

from gadgets.tiles import TileSet
from reductions.checks.testsets.entries import ManifestEntry, all_models, entry_of, file_of
from reductions.checks.testsets.planted import formula_with
from reductions.checks.testsets.threshold import hard_formula_with
from reductions.compiler import reduce
from reductions.constructions.reduction import Reduction
from reductions.constructions.tilesets import tile_sets
from reductions.formula.model import Formula
from reductions.formula.reading import read
from reductions.puzzles.board.solution import Board
from reductions.puzzles.catalogue import PUZZLES, puzzle_type
from reductions.support import parallel
from reductions.support.errors import InputError, listed, plural, require_type
from reductions.support.files import FilePath, refuse_to_replace, require_path, write_files

MANIFEST = "manifest.jsonl"
_DEFAULT_SOLUTIONS = (0, 1, 2)
_DEFAULT_SIZE = 6
_ATTEMPTS = 60  # formulas that are drawn for one board, until it is new and small enough
_EFFORT = 0.2  # a test board need not be the smallest
_Task = TypeVar("_Task")
_Result = TypeVar("_Result")


class NamedFormula(NamedTuple):
    """A formula, and the file that it was read from."""

    source: str
    formula: Formula


class _SetSettings(NamedTuple):
    """What all boards of a set share."""

    to: str
    without: frozenset[str]
    tiles: TileSet | None
    max_side: float
    seed: int

    def compile(self, formula: Formula) -> Reduction:
        return reduce(formula, self.to, without=self.without, tiles=self.tiles, effort=_EFFORT)


class _Draw(NamedTuple):
    """The recipe for one random board, which depends on nothing else but the set's settings."""

    size: int  # variables of the formula
    is_hard: bool
    solutions: int
    number: int  # among the boards with so many solutions, from 1
    attempt: int = 0


def generate(
    to: str,
    folder: FilePath,
    *,
    solutions: Iterable[int] | int | None = None,
    count: int | None = None,
    size: int | None = None,
    hard: bool = False,
    formulas: Iterable[Formula | FilePath | NamedFormula] = (),
    seed: int = 0,
    without: Iterable[str] = (),
    tiles: FilePath | TileSet | None = None,
    max_side: int | None = None,
    force: bool = False,
) -> list[dict[str, Any]]:
    """Write a test set into a folder: boards with known numbers of solutions, their answers and a manifest.

    The boards come from random formulas, or else from `formulas`, one board for each.

    Args:
        to: the puzzle's name.
        folder: where to write. It is made if it does not exist.
        solutions: the numbers of solutions to make boards for; by default 0, 1 and 2. With `formulas`, the numbers
            of models that those may have; by default any.
        count: how many random boards to make for each number of solutions; by default 1.
        size: how many variables a random formula has; by default 6.
        hard: whether the random formulas are 3-SAT near the threshold.
        formulas: your own formulas, or their files. They do not go with `count`, `size` or `hard`.
        seed: the same seed gives the same set.
        without: the names of rules to drop.
        tiles: a tile set, its name or its file, in place of the puzzle's default.
        max_side: the most rows or columns that a board may have.
        force: whether to replace files that exist.

    Returns:
        The manifest's lines, one for each board.

    Raises:
        InputError: if the set cannot be made, or would replace a file without `force`. Nothing is written then.
    """
    require_path(folder)
    folder = Path(folder)
    refuse_to_replace([folder / MANIFEST], force)
    kind = puzzle_type(to)
    dropped = kind.rulebook.dropped(without)
    chosen = None if tiles is None else tile_sets(kind, dropped, tiles)[0]
    settings = _SetSettings(kind.name, dropped, chosen, max_side or math.inf, seed)
    counts = _distinct_counts(solutions)
    _require_number(count, "count", least=1)
    _require_number(size, "size", least=1)
    _require_number(max_side, "max_side", least=1)
    for number in counts or ():
        _require_number(number, "solutions", least=0)

    if isinstance(formulas, str | os.PathLike | Formula):
        formulas = [formulas]
    named = list(map(_named, formulas))
    if named:
        if hard or count or size:
            raise InputError("hard, size and count are for random formulas, and do not go with your own")
        entries = _from_formulas(settings, named, counts)
    else:
        wanted = _DEFAULT_SOLUTIONS if counts is None else counts
        numbers = range(1, (count or 1) + 1)
        draws = [_Draw(size or _DEFAULT_SIZE, hard, models, number) for models, number in product(wanted, numbers)]
        entries = list(_from_draws(settings, draws))
    lines = [entry.line | {"seed": seed} for entry in entries]
    _write(folder, entries, lines, force, [it.source for it in named])
    return lines


def _distinct_counts(solutions: Iterable[int] | int | None) -> list[int] | None:
    if solutions is None:
        return None
    if isinstance(solutions, Iterable):
        return list(dict.fromkeys(solutions))
    return [solutions]


def _require_number(number: int | None, what: str, least: int) -> None:
    if number is not None:
        require_type(number, Integral, what)
        if number < least:
            raise InputError(f"{what} must be at least {least}")


def _write(
    folder: Path, entries: Sequence[ManifestEntry], lines: Sequence[dict[str, Any]], force: bool, inputs: Sequence[str]
) -> None:
    """Write the boards' files and the manifest. Even with `force`, none of the `inputs` is replaced."""
    files = {folder / name: [data] for entry in entries for name, data in entry.files.items()}
    refuse_to_replace(files, force)
    clashes = {Path(source).resolve() for source in inputs} & {path.resolve() for path in files}
    if clashes:
        raise InputError("this is an input, and will not be written over", str(clashes.pop()))
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot make the folder: {error.strerror}", str(folder)) from None
    write_files(files | {folder / MANIFEST: [json.dumps(line).encode() + b"\n" for line in lines]})


def _on_all_cores(work: Callable[[_Task], _Result], tasks: Sequence[_Task], to: str) -> list[_Result]:
    """Do the tasks in parallel, unless the puzzle is a plug-in's, which a worker process does not know."""
    is_shipped = PUZZLES[to].__module__.startswith("reductions.")
    return parallel.spread(work, tasks, "generating") if is_shipped else list(map(work, tasks))


def _from_draws(settings: _SetSettings, draws: Sequence[_Draw]) -> Iterator[ManifestEntry]:
    """An entry for each draw. A board that came before is drawn again, so that all differ."""
    boards: set[bytes] = set()
    for draw, entry in _on_all_cores(partial(_small_enough, settings), draws, settings.to):
        if entry.board in boards:
            draw, entry = _small_enough(settings, draw._replace(attempt=draw.attempt + 1), boards)
        boards.add(entry.board)
        yield entry


def _small_enough(settings: _SetSettings, draw: _Draw, taken: Container[bytes] = ()) -> tuple[_Draw, ManifestEntry]:
    """Draw formulas, from the draw's attempt on, until a board fits `max_side` and is not `taken`.

    Returns that attempt, and its entry.
    """
    size, is_hard, solutions, number, first_attempt = draw
    draw_formula = hard_formula_with if is_hard else formula_with
    sides = []
    for attempt in range(first_attempt, _ATTEMPTS):
        rng = Random(f"{settings.seed} {size} {solutions} {number}" + (f" {attempt}" if attempt else ""))
        reduction = settings.compile(draw_formula(solutions, size, rng))
        sides.append(max(reduction.construction.shape))
        if sides[-1] <= settings.max_side and file_of(Board(reduction.puzzle)) not in taken:
            line, files = entry_of(reduction, f"{settings.to}-{solutions}-{number:03}", rng)
            return draw._replace(attempt=attempt), ManifestEntry(line | {"kind": "hard" if is_hard else "local"}, files)
    wanted = f"with {plural(solutions, 'solution')} and {plural(size, 'variable')}"
    if first_attempt == 0:
        advice = f"the smallest of {_ATTEMPTS} had {min(sides)}. Give a smaller --size or a larger --max-side"
        raise InputError(f"found no further board {wanted} and sides of at most {settings.max_side} cells; {advice}")
    advice = "Give a smaller --count or a larger --size"
    if settings.max_side < math.inf:
        advice += " or --max-side"
    raise InputError(f"found only {plural(number - 1, 'different board')} {wanted}. {advice}")


def _from_formulas(
    settings: _SetSettings, given: Sequence[NamedFormula], counts: Sequence[int] | None
) -> list[ManifestEntry]:
    """An entry for each of the user's formulas, whose number of models must be among `counts`, if those are given."""
    tasks = []
    so_far: Counter[int] = Counter()
    for source, formula in given:
        solutions = len(all_models(formula, source))
        if counts is not None and solutions not in counts:
            raise InputError(f"it has {plural(solutions, 'model')}, not {listed(list(map(str, counts)), 'or')}", source)
        so_far[solutions] += 1
        tasks.append((NamedFormula(source, formula), f"{settings.to}-{solutions}-{so_far[solutions]:03}"))
    return _on_all_cores(partial(_own_entry, settings), tasks, settings.to)


def _named(given: Formula | FilePath | NamedFormula) -> NamedFormula:
    if isinstance(given, str | os.PathLike):
        return NamedFormula(os.fspath(given), read(given))
    if isinstance(given, NamedFormula):
        return given
    return NamedFormula("", given if isinstance(given, Formula) else Formula(given))


def _own_entry(settings: _SetSettings, task: tuple[NamedFormula, str]) -> ManifestEntry:
    """The entry for one of the user's formulas. The task has the formula, and the name for its files."""
    (source, formula), name = task
    reduction = settings.compile(formula)
    side = max(reduction.construction.shape)
    if side > settings.max_side:
        cause = f"its board has a side of {side:,} cells, and at most {settings.max_side:,} were asked for"
        raise InputError(cause, source)
    line, files = entry_of(reduction, name, Random(settings.seed))
    return ManifestEntry(line | {"kind": "own", "source": Path(source).name or None}, files)
