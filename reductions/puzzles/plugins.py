"""Runs other people's puzzles: a file that the user names, or an installed package. No data file can cause this."""

from __future__ import annotations

import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from hashlib import sha256
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.util import module_from_spec
from pathlib import Path
from types import ModuleType

from reductions.puzzles.board.puzzle import Puzzle
from reductions.rules.decorator import RuleError
from reductions.support.errors import InputError, ReductionsError
from reductions.support.files import FilePath

ENTRY_POINTS = "reductions.puzzles"
Register = Callable[[type[Puzzle]], type[Puzzle]]

loaded: dict[Path, str] = {}
"""The source file of each plug-in, with the name by which the user knows it."""
files: list[Path] = []
"""The plug-ins that were named as files, which a worker process has to load again."""


def from_file(path: FilePath, register: Register) -> list[type[Puzzle]]:
    """Run a plug-in's file, and `register` and return its puzzles.

    The module is named by a hash of its path and its text, so an unchanged file runs only once.
    """
    file = Path(path).resolve()
    try:
        source = file.read_bytes()
    except OSError as error:
        raise InputError(f"cannot read it: {error.strerror}", str(path)) from None
    name = f"reductions_plugin_{sha256(bytes(file) + source).hexdigest()[:12]}"
    loaded[file] = str(path)
    with explaining(str(path)):
        module = sys.modules.get(name) or _run(name, file, source)
        kinds = _puzzles_in(module)
        if not kinds:
            raise InputError("it defines no puzzle: a subclass of SymbolPuzzle or Puzzle, with a `name`")
        files.append(file)
        return list(map(register, kinds))


def _run(name: str, file: Path, source: bytes) -> ModuleType:
    """Run a file's source as a new module. If it fails, no module is left behind."""
    module = sys.modules[name] = module_from_spec(ModuleSpec(name, SourceFileLoader(name, str(file))))
    module.__file__ = str(file)
    try:
        exec(compile(source, file, "exec", dont_inherit=True), vars(module))
    except BaseException:
        del sys.modules[name]
        raise
    return module


def _puzzles_in(module: ModuleType) -> list[type[Puzzle]]:
    """The puzzles with a name of their own that a module defines, and does not merely import."""
    classes = [member for member in vars(module).values() if isinstance(member, type)]
    own = [kind for kind in classes if kind.__module__ == module.__name__]
    return [kind for kind in own if issubclass(kind, Puzzle) and "name" in vars(kind)]


def from_entry_points(register: Register) -> None:
    """Register the puzzles of installed packages. Each entry point names a puzzle's class, or a module of them."""
    from importlib.metadata import entry_points

    for entry in entry_points(group=ENTRY_POINTS):
        with explaining(f"the plug-in {entry.name} ({entry.value})"):
            found = entry.load()
            kinds = _puzzles_in(found) if isinstance(found, ModuleType) else [found]
            for kind in kinds:
                register(kind)
                file = source_of(kind)
                loaded[file] = str(file)


def source_of(kind: type[Puzzle]) -> Path:
    """The file that defines a class. One that was typed into a notebook counts as lying in the current folder."""
    return Path(getattr(sys.modules[kind.__module__], "__file__", None) or kind.__name__).resolve()


@contextmanager
def explaining(plugin: str = "") -> Iterator[None]:
    """Turn an error into an `InputError` that has the plug-in's file and line.

    `plugin` names the one that is being loaded. Without it, only errors that passed through a known plug-in count.
    """
    try:
        yield
    except (Exception, SystemExit) as error:
        if not plugin and isinstance(error, ReductionsError | SystemExit):
            raise
        file, line = _place(error, any_file=bool(plugin))
        if not plugin and not file:
            raise
        own = isinstance(error, ReductionsError | RuleError)
        cause = error.msg if isinstance(error, SyntaxError) else str(error)
        raise InputError(cause if own else f"{type(error).__name__}: {cause}", file or plugin, line) from None


def _place(error: BaseException, any_file: bool) -> tuple[str, int]:
    """The file and line of the last plug-in through which an error passed, or `("", 0)`.

    If no known plug-in is among its frames, `any_file` accepts the last that is neither ours nor the import system's.
    """
    frames = [(frame.filename, frame.lineno) for frame in traceback.extract_tb(error.__traceback__)]
    if isinstance(error, RuleError):
        frames.append((error.code.co_filename, error.code.co_firstlineno))
    if isinstance(error, SyntaxError):
        frames.append((error.filename or "", error.lineno))
    for filename, line in reversed(frames):
        if name := loaded.get(Path(filename).resolve()):
            return name, line or 0
    if not any_file:
        return "", 0
    ours = (str(Path(__file__).parents[1]), str(Path(traceback.__file__).parent / "importlib"), "<")
    theirs = [(filename, line or 0) for filename, line in frames if not filename.startswith(ours)]
    return theirs[-1] if theirs else ("", 0)
