"""Where a command writes: the checks on its output files, and the options for a board's destination."""

from __future__ import annotations

import os
import shutil
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import click

from reductions.cli.options import bundle, monochrome_option
from reductions.cli.terminal import emit, note, say
from reductions.constructions.reduction import Reduction
from reductions.formats import output, text_board
from reductions.puzzles import plugins
from reductions.puzzles.board.puzzle import Puzzle
from reductions.puzzles.board.solution import Solution
from reductions.puzzles.codecs.codec import require_codec
from reductions.support.errors import InputError
from reductions.support.files import is_file, write_files


def guard(outputs: Iterable[str | Path], inputs: Iterable[str | None] = ()) -> None:
    """Refuse, before any work is done, an output that would replace an input or that has no folder."""
    sources = [path for path in (*inputs, *map(str, plugins.files)) if path and is_file(path)]
    sources = [path for path in sources if path != "-" or sys.stdin]
    for path in map(str, outputs):
        if not is_file(os.path.dirname(path) or "."):  # noqa: PTH120
            raise InputError("cannot write it: its folder does not exist", path)
        if is_file(path) and any(os.path.samestat(os.stat(path), _stat(source)) for source in sources):  # noqa: PTH116
            raise InputError("this is an input, and will not be written over", path)


def _stat(path: str) -> os.stat_result:
    """The status of a file, or for `-` of what standard input is redirected from."""
    return os.fstat(0) if path == "-" else Path(path).stat()


@dataclass
class Destination:
    """Where a board goes."""

    files: tuple[str, ...]
    form: str | None  # the format for standard output, if one was asked for
    monochrome: bool

    @property
    def forms(self) -> set[str]:
        """All formats that will be written."""
        forms = set(map(output.format_of, self.files))
        if self._printed_form:
            forms.add(self._printed_form)
        return forms

    @property
    def _printed_form(self) -> str:
        """The format for standard output. Empty if only files are written."""
        if self.form:
            return self.form
        return "" if self.files else "text"

    def guard(self, inputs: Iterable[str | None] = ()) -> None:
        """Refuse, before any work is done, files that cannot be written, or that need a missing library."""
        guard(self.files, inputs)
        if {"png", "pdf"} & self.forms:
            from reductions.formats.pictures.convert import require_extra

            require_extra()

    def require_codec(self, kind: type[Puzzle]) -> None:
        """Refuse a link or a pzprv3 file for a puzzle that has none."""
        for form in {"url", "pzprv3"} & self.forms:
            require_codec(kind, "puzz.link URL" if form == "url" else "pzprv3 file")

    def deliver(self, thing: object, solution: Solution | None = None, **style: Any) -> None:
        """Write the files, and print the board. Text that is too wide for the terminal gives way to a hint."""

        def rendered(form: str) -> Iterable[bytes]:
            return output.render(thing, form, solution=solution, colour=not self.monochrome, **style)

        shown = self._printed_form
        chunks = rendered(shown) if shown else ()
        write_files({Path(path): rendered(output.format_of(path)) for path in self.files})
        if self.files:
            note(f"wrote {', '.join(self.files)}")
        if shown == "text" and sys.stdout and sys.stdout.isatty():
            if isinstance(thing, Reduction) and style.get("assignment") is not None:
                solution = thing.paint(style["assignment"])
            board = output.board_of(thing, solution)
            room = shutil.get_terminal_size().columns
            needed = text_board.columns_needed(board)
            if needed > room:
                say(f"{repr(board.puzzle)[1:-1]}. As text it needs {needed:,} characters a line, and there are {room}.")
                note("Add -o board.svg for a picture, -o board.txt for the text, or --format url to play it.")
                return
        emit(chunks)


target_options = bundle(
    "target",
    Destination,
    click.option("-o", "--output", "files", multiple=True, metavar="FILE", help=f"Write {' '.join(output.SUFFIXES)}."),
    click.option(
        "--format",
        "form",
        type=click.Choice([form for form in output.FORMATS if form not in ("png", "pdf")], case_sensitive=False),
        help="For standard output; default text.",
    ),
    monochrome_option,
)
