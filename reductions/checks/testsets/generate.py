"""Test sets for solver authors: boards whose number of solutions is known, listed in a manifest."""

from __future__ import annotations

import json
import math
import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import product
from numbers import Integral
from pathlib import Path
from random import Random
from typing import Any, NamedTuple, TypeVar

from gadgets.tiles import TileSet
from reductions.checks.testsets.entries import ManifestEntry, all_models, entry_of
from reductions.checks.testsets.planted import formula_with
from reductions.checks.testsets.threshold import hard_formula_with
from reductions.compiler import reduce
from reductions.constructions.reduction import Reduction
from reductions.constructions.tilesets import tile_sets
from reductions.formula.model import Formula
from reductions.formula.reading import read
from reductions.puzzles.catalogue import PUZZLES, puzzle_type
from reductions.support import parallel
from reductions.support.errors import InputError, listed, plural, require_type
from reductions.support.files import FilePath, refuse_to_replace, require_path, write_files

MANIFEST = "manifest.jsonl"
_ATTEMPTS = 60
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
    """A random board. It depends on these numbers and the seed alone."""

    size: int
    is_hard: bool
    solutions: int
    number: int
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
    """Write boards of the puzzle `to` into a folder, with their answers and a manifest. Returns the manifest's lines.

    For each number of `solutions` (0, 1 and 2) there are `count` boards (1), from random formulas with `size`
    variables (6). With `hard`, those are 3-SAT near the threshold. Or else there is a board for each of `formulas`,
    and `solutions` may say what their counts must be.
    Raises `InputError`, and writes nothing, if the set cannot be made or would replace a file without `force`.
    """
    require_path(folder)
    folder = Path(folder)
    refuse_to_replace([folder / MANIFEST], force)
    kind = puzzle_type(to)
    dropped = kind.rulebook.dropped(without)
    chosen = None if tiles is None else tile_sets(kind, dropped, tiles)[0]
    target = _SetSettings(kind.name, dropped, chosen, max_side or math.inf, seed)
    counts = (
        None
        if solutions is None
        else list(dict.fromkeys(solutions if isinstance(solutions, Iterable) else [solutions]))
    )
    for what, number, least in [("count", count, 1), ("size", size, 1), *(("solutions", it, 0) for it in counts or ())]:
        _require_number(number, what, least)
    if named := list(map(_named, [formulas] if isinstance(formulas, str | os.PathLike | Formula) else formulas)):
        if hard or count or size:
            raise InputError("hard, size and count are for random formulas, and do not go with your own")
        entries = _from_formulas(target, named, counts)
    else:
        draws = product((0, 1, 2) if counts is None else counts, range(1, (count or 1) + 1))
        entries = list(_from_draws(target, [_Draw(size or 6, hard, *draw) for draw in draws]))
    lines = [entry.line | {"seed": seed} for entry in entries]
    _write(folder, entries, lines, force, [it.source for it in named])
    return lines


def _require_number(number: int | None, what: str, least: int) -> None:
    if number is not None:
        require_type(number, Integral, what)
        if number < least:
            raise InputError(f"{what} must be at least {least}")


def _write(
    folder: Path, entries: Sequence[ManifestEntry], lines: Sequence[dict[str, Any]], force: bool, inputs: Sequence[str]
) -> None:
    files = {folder / name: [data] for entry in entries for name, data in entry.files.items()}
    refuse_to_replace(files, force)
    for path in {Path(it).resolve() for it in inputs} & {it.resolve() for it in files}:
        raise InputError("this is an input, and will not be written over", str(path))
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot make the folder: {error.strerror}", str(folder)) from None
    write_files(files | {folder / MANIFEST: [json.dumps(line).encode() + b"\n" for line in lines]})


def _on_all_cores(work: Callable[[_Task], _Result], tasks: Sequence[_Task], to: str) -> list[_Result]:
    """A worker does not know a plug-in's puzzle."""
    is_shipped = PUZZLES[to].__module__.startswith("reductions.")
    return parallel.spread(work, tasks, "generating") if is_shipped else list(map(work, tasks))


def _from_draws(target: _SetSettings, draws: Sequence[_Draw]) -> Iterator[ManifestEntry]:
    """A board that came before is drawn again."""
    boards: set[bytes] = set()
    for draw, entry in _on_all_cores(partial(_small_enough, target), draws, target.to):
        while (board := entry.files[entry.line["file"]]) in boards:
            draw, entry = _small_enough(target, draw._replace(attempt=draw.attempt + 1))
        boards.add(board)
        yield entry


def _small_enough(target: _SetSettings, draw: _Draw) -> tuple[_Draw, ManifestEntry]:
    size, is_hard, solutions, number, first = draw
    sides = []
    for attempt in range(first, _ATTEMPTS):
        rng = Random(f"{target.seed} {size} {solutions} {number}" + (f" {attempt}" if attempt else ""))
        reduction = target.compile((hard_formula_with if is_hard else formula_with)(solutions, size, rng))
        sides.append(max(reduction.construction.shape))
        if sides[-1] <= target.max_side:
            line, files = entry_of(reduction, f"{target.to}-{solutions}-{number:03}", rng)
            return draw._replace(attempt=attempt), ManifestEntry(line | {"kind": "hard" if is_hard else "local"}, files)
    wanted = f"with {plural(solutions, 'solution')} and {plural(size, 'variable')}"
    if not first:
        advice = f"the smallest of {_ATTEMPTS} had {min(sides)}. Give a smaller --size or a larger --max-side"
        raise InputError(f"found no further board {wanted} and sides of at most {target.max_side} cells; {advice}")
    advice = "Give a smaller --count or a larger --size" + " or --max-side" * (target.max_side < math.inf)
    raise InputError(f"found only {plural(number - 1, 'different board')} {wanted}. {advice}")


def _from_formulas(
    target: _SetSettings, given: Sequence[NamedFormula], counts: Sequence[int] | None
) -> list[ManifestEntry]:
    tasks = []
    so_far: Counter[int] = Counter()
    for source, formula in given:
        solutions = len(all_models(formula, source))
        if counts is not None and solutions not in counts:
            raise InputError(f"it has {plural(solutions, 'model')}, not {listed(list(map(str, counts)), 'or')}", source)
        so_far[solutions] += 1
        tasks.append((NamedFormula(source, formula), f"{target.to}-{solutions}-{so_far[solutions]:03}"))
    return _on_all_cores(partial(_own_entry, target), tasks, target.to)


def _named(given: Formula | FilePath | NamedFormula) -> NamedFormula:
    if isinstance(given, str | os.PathLike):
        return NamedFormula(os.fspath(given), read(given))
    return (
        given
        if isinstance(given, NamedFormula)
        else NamedFormula("", given if isinstance(given, Formula) else Formula(given))
    )


def _own_entry(target: _SetSettings, task: tuple[NamedFormula, str]) -> ManifestEntry:
    (source, formula), name = task
    reduction = target.compile(formula)
    if (side := max(reduction.construction.shape)) > target.max_side:
        raise InputError(
            f"its board has a side of {side:,} cells, and at most {target.max_side:,} were asked for", source
        )
    line, files = entry_of(reduction, name, Random(target.seed))
    return ManifestEntry(line | {"kind": "own", "source": Path(source).name or None}, files)
