"""`reduce worksheet` and `reduce mark`: set homework, and mark the answers."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from glob import glob
from pathlib import Path
from typing import TYPE_CHECKING

import click

from reductions.cli import options
from reductions.cli.input_options import FormulaInput, reading_options
from reductions.cli.options import count
from reductions.cli.output_options import guard
from reductions.cli.terminal import emit, note
from reductions.support.errors import InputError, listed, plural
from reductions.support.files import is_file, refuse_to_replace, write_files
from reductions.teaching.homework import marking, spreadsheets

if TYPE_CHECKING:
    from reductions.teaching.homework.sheets import Worksheet

_EXERCISES = "read,count,solve,recover,why"


def _writer(path: Path, is_key: bool) -> Callable[[Sequence[Worksheet], bool], bytes]:
    """The function that writes sheets, or their key, in the format of a file's suffix."""
    from reductions.formats.pictures.convert import require_extra
    from reductions.teaching.homework import keys, printing, webpage

    own = {".csv": keys.key_table} if is_key else {".html": webpage.as_html}
    writers = {".pdf": printing.as_pdf, ".tex": printing.as_latex, **own}
    suffix = path.suffix.lower()
    if suffix not in writers:
        raise InputError(f"a {'key' if is_key else 'worksheet'} is written as {listed(list(writers), 'or')}", str(path))
    if suffix == ".pdf":
        require_extra()
    return writers[suffix]


def _key_files(sheets: list[Path], named: list[Path]) -> list[Path]:
    """The files for the answer key: those that were `named`, and then one beside each sheet that lacks its kind.

    A sheet on paper gets a key on paper, and a web page gets a table.
    """
    has_table = any(path.suffix.lower() == ".csv" for path in named)
    has_paper = any(path.suffix.lower() != ".csv" for path in named)
    keys = list(named)
    for path in sheets:
        is_page = path.suffix.lower() == ".html"
        if not (has_table if is_page else has_paper):
            keys.append(path.with_name(f"{path.stem}-key{'.csv' if is_page else path.suffix}"))
    return keys


@click.command()
@click.argument("path", metavar="[INPUT]", required=False)
@options.to_option
@click.option("-e", "--expression", metavar="EXPR", help="Your own formula, in place of INPUT.")
@click.option("--tiles", metavar="NAME", help="A tile set, or a tile file. Default: the smallest.")
@options.seed_option
@click.option("--students", type=count(1, 500), default=1, metavar="N", help="Make N different sheets; default 1.")
@click.option("--exercises", metavar="KINDS", default=_EXERCISES, help=f"Some of {_EXERCISES}.")
@click.option(
    "--difficulty",
    type=click.Choice(["easy", "medium", "hard"], case_sensitive=False),
    default="easy",
    help="Default easy.",
)
@click.option("--title", metavar="TEXT", help="The sheet's heading.")
@click.option("-o", "--output", "files", multiple=True, required=True, metavar="FILE", help=".pdf, .tex or .html.")
@click.option("--key", multiple=True, metavar="FILE", help="A .csv, .pdf or .tex key; default FILE-key beside FILE.")
@options.force_option
@reading_options
def worksheet(
    path: str | None,
    to: str,
    expression: str | None,
    tiles: str | None,
    seed: int,
    students: int,
    exercises: str,
    difficulty: str,
    title: str | None,
    files: tuple[str, ...],
    key: tuple[str, ...],
    force: bool,
    reading: FormulaInput,
) -> None:
    """Write exercises, and a separate answer key.

    With INPUT or -e, the boards to read and to solve are those of your formula.
    """
    from reductions.teaching.homework.sheets import make_sheets

    sheets = list(map(Path, files))
    writers = {file: _writer(file, is_key=False) for file in sheets}
    keys = _key_files(sheets, list(map(Path, key)))
    if {file.resolve() for file in sheets} & {file.resolve() for file in keys}:
        raise InputError("the answer key needs a file of its own")
    writers |= {file: _writer(file, is_key=True) for file in keys}
    guard(writers, [path, tiles])
    unnamed_keys = keys[len(key) :]
    refuse_to_replace(unnamed_keys, force)

    has_formula = path is not None or expression is not None or reading.problem is not None
    formula = reading.formula(path, expression) if has_formula else None
    kinds = exercises.replace(",", " ").split()
    made = make_sheets(to, range(seed, seed + students), kinds, title, difficulty, formula, tiles)
    write_files({file: [write(made, file in keys)] for file, write in writers.items()})
    note(f"wrote {', '.join(files)}, and the answers to {', '.join(map(str, keys))}")


@click.command()
@click.argument("key", metavar="KEY.csv")
@click.argument("answers", metavar="ANSWERS.csv...", nargs=-1, required=True)
@click.option("-o", "--output", "file", metavar="FILE", help="The .csv file to write; default standard output.")
@options.encoding_option
def mark(key: str, answers: tuple[str, ...], file: str | None, encoding: str | None) -> None:
    """Mark answers to a worksheet, and say why each wrong one is wrong."""
    paths = [path for pattern in answers for path in _matching(pattern)]
    guard([file] if file else [], [key, *paths])
    sheets = marking.mark(key, paths, encoding)
    marks = [mark for sheet in sheets for mark in sheet]
    table = spreadsheets.written([marking.Mark._fields, *marks])
    if file:
        write_files({Path(file): [spreadsheets.csv_bytes(table)]})
    else:
        emit([table.encode(errors="replace")])
    verdicts = Counter(mark.verdict for mark in marks)
    counts = [f"{verdicts[verdict]} {verdict}" for verdict in marking.VERDICTS]
    if marking.UNMARKED in verdicts:
        counts.append(f"{verdicts[marking.UNMARKED]} {marking.UNMARKED}")
    marked = sum(any(mark.verdict != marking.UNMARKED for mark in sheet) for sheet in sheets)
    note(f"marked {plural(marked, 'sheet')}: {', '.join(counts)}" + (f"; wrote {file}" if file else ""))


def _matching(pattern: str) -> list[str]:
    """The files that an argument names, since the shells of Windows leave `*.csv` to the program."""
    if is_file(pattern):
        return [pattern]
    return sorted(glob(pattern)) or [pattern]  # noqa: PTH207
