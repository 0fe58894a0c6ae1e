"""The puzzles by name. Each is one module, with its planes, rules, look, codec and story."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

from numpy.typing import ArrayLike

from reductions.puzzles import plugins
from reductions.puzzles.akari import Akari
from reductions.puzzles.board.declaring import CLOSED_CELLS
from reductions.puzzles.board.puzzle import Puzzle
from reductions.puzzles.creek import Creek
from reductions.puzzles.fivecells import FiveCells
from reductions.puzzles.heyawake import Heyawake
from reductions.puzzles.kakuro import Kakuro
from reductions.puzzles.lits import Lits
from reductions.puzzles.minesweeper import Minesweeper
from reductions.puzzles.mosaic import Mosaic
from reductions.puzzles.norinori import Norinori
from reductions.puzzles.nurikabe import Nurikabe
from reductions.puzzles.shakashaka import Shakashaka
from reductions.puzzles.slitherlink import Slitherlink
from reductions.puzzles.tapa import Tapa
from reductions.puzzles.tilepaint import Tilepaint
from reductions.rules.recording import digest
from reductions.support.errors import InputError, quoted, require_type
from reductions.support.files import FilePath

_SHIPPED: tuple[type[Puzzle], ...] = (
    Nurikabe,
    Kakuro,
    Norinori,
    Lits,
    FiveCells,
    Heyawake,
    Tilepaint,
    Minesweeper,
    Akari,
    Slitherlink,
    Shakashaka,
    Creek,
    Mosaic,
    Tapa,
)
PUZZLES: dict[str, type[Puzzle]] = {kind.name: kind for kind in _SHIPPED}
"""The shipped puzzles, and then the plug-ins that have been loaded."""


def register(kind: type[Puzzle]) -> type[Puzzle]:
    """Make a puzzle known by its name and aliases.

    Args:
        kind: a subclass of `Puzzle` that sets its own `name`.

    Returns:
        The class, so that this can be a decorator.

    Raises:
        InputError: if it is no such class, or another puzzle has one of its names.
    """
    if not (isinstance(kind, type) and issubclass(kind, Puzzle) and "name" in vars(kind)):
        raise InputError(f"expected a subclass of Puzzle with a `name` of its own, not {kind!r}")
    for name in kind.name, *kind.aliases:
        other = _named(name)
        if other is not None and other is not kind:
            raise InputError(f"the name {name!r} is taken by {other.__module__}.{other.__qualname__}")
    PUZZLES[kind.name] = kind
    return kind


def is_plugin(kind: type[Puzzle]) -> bool:
    """Whether a puzzle is not one of those that ship with the package."""
    return kind not in _SHIPPED


def rules_key(kind: type[Puzzle]) -> str:
    """A key for caching proofs and deductions, which changes with all that they read of a puzzle.

    A shipped puzzle's is its name. A plug-in's has its module too, which for a file is named by a hash of its text.
    """
    if not is_plugin(kind):
        return kind.name
    planes = [(name, type(plane).__name__, dict(plane.sites), dict(plane.signs)) for name, plane in kind.given.items()]
    rules = [(rule.name, rule.optional, rule.needs, digest(rule.node)) for rule in kind.rulebook.rules]
    answer = kind.answer.name, kind.answer.highest, digest(kind.open_mask.node)
    return repr([kind.__module__, kind.name, planes, rules, answer])


def plugin_rules(kind: type[Puzzle]) -> dict[str, str] | None:
    """A digest of each rule of a plug-in, whose file may change at any time. None for a shipped puzzle."""
    if not is_plugin(kind):
        return None
    return {rule.name: digest(rule.node) for rule in kind.rulebook.rules if rule.name != CLOSED_CELLS}


def load_plugin(path: FilePath) -> list[type[Puzzle]]:
    """Run a Python file, and register the puzzles that it defines.

    Args:
        path: the file. It is a program, and runs with the caller's rights.

    Returns:
        The classes of its puzzles.

    Raises:
        InputError: if the file cannot be read, fails when it is run, defines no puzzle, or takes another's name.
    """
    return plugins.from_file(path, register)


def plugin_loader() -> Callable[[], None]:
    """A function with which a worker process loads the plug-in files that this process has loaded."""
    return partial(_load_again, plugins.files)


def _load_again(files: list[Path]) -> None:
    for file in filter(Path.exists, files):
        load_plugin(file)


def _named(name: str) -> type[Puzzle] | None:
    """The registered puzzle that has just this name or alias."""
    return next((kind for kind in PUZZLES.values() if name in (kind.name, *kind.aliases)), None)


def find_puzzle(name: str) -> type[Puzzle] | None:
    """The puzzle that has a name or an alias, or None. Letter case, spaces and punctuation do not matter.

    Installed packages are asked only for a name that is not yet known.
    """
    plain = "".join(filter(str.isalnum, name.lower()))
    if not _named(plain):
        plugins.from_entry_points(register)
    return _named(plain)


def puzzle_type(name: str, source: str = "", line: int = 0) -> type[Puzzle]:
    """The puzzle that has a name or an alias, as `find_puzzle` finds it.

    Args:
        name: as the user wrote it.
        source: the file or link that has the name, for the message.
        line: its line there.

    Raises:
        InputError: if no puzzle has that name, or it is no string.
    """
    require_type(name, str, "the puzzle's name")
    if kind := find_puzzle(name):
        return kind
    cause = f"{quoted(name)} is not one of the puzzles {', '.join(PUZZLES)}; --plugin FILE.py adds one"
    raise InputError(cause, source, line)


def make_board(puzzle: str, *, without: Iterable[str] = (), **layers: ArrayLike) -> Puzzle:
    """Make a board from arrays.

    Args:
        puzzle: the puzzle's name, or an alias.
        without: the names of optional rules to drop.
        layers: an array for each of the puzzle's planes, named and filled as docs/formats.md says.

    Returns:
        The board, with nothing filled in.

    Raises:
        InputError: if the puzzle is unknown, the layers do not fit it or each other, or a rule cannot be dropped.

    >>> make_board("nurikabe", clues=[[2, -1, -1], [-1, -1, -1], [2, -1, -1]])
    <Nurikabe: 3 rows, 3 columns>
    """
    return puzzle_type(puzzle)(without=without, **layers)
