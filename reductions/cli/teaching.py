"""The commands for a class: `explain` and `worksheet`."""

from __future__ import annotations

from pathlib import Path

import click

from reductions.cli import options
from reductions.cli.options import Job, count
from reductions.cli.terminal import emit, note
from reductions.errors import InputError
from reductions.files import write_files


@click.command()
@options.job_options
@click.option("--title", metavar="TEXT", help="The page's heading.")
@click.option("-o", "--output", "file", metavar="FILE", help="The .html file to write; default standard output.")
def explain(job: Job, title: str | None, file: str | None) -> None:
    """Write an interactive lesson: one HTML file that works offline."""
    from reductions.teaching.lesson import lesson_page, require_small

    options.guard([file] if file else [], job.inputs)
    if file and Path(file).suffix.lower() not in (".html", ".htm"):
        raise InputError("a lesson is written as .html", file)
    require_small(formula := job.formula())
    page = [lesson_page(job.reduce(formula), title, job.expression).encode()]
    if file:
        write_files({Path(file): page})
        note(f"wrote {file}; open it in a browser")
    else:
        emit(page)


@click.command()
@options.to_option
@options.seed_option
@click.option("--students", type=count(1, 500), default=1, metavar="N", help="Make N different sheets; default 1.")
@click.option(
    "--exercises", metavar="KINDS", default="read,count,solve,recover", help="Some of read,count,solve,recover."
)
@click.option("--title", metavar="TEXT", help="The sheet's heading.")
@click.option("-o", "--output", "files", multiple=True, required=True, metavar="FILE", help="A .pdf or .tex file.")
@click.option("--key", metavar="FILE", help="Where the answer key goes; default FILE-key beside each FILE.")
def worksheet(
    to: str, seed: int, students: int, exercises: str, title: str | None, files: tuple[str, ...], key: str | None
) -> None:
    """Write exercises, and a separate answer key."""
    from reductions.teaching import pages
    from reductions.teaching.exercises import make_sheets

    sheets = list(map(Path, files))
    writers = {path: pages.writer_for(path) for path in sheets}
    keys = [Path(key)] if key else [path.with_stem(f"{path.stem}-key") for path in sheets]
    if {path.resolve() for path in sheets} & {path.resolve() for path in keys}:
        raise InputError("the answer key needs a file of its own")
    writers |= {path: pages.writer_for(path) for path in keys}
    options.guard(writers)
    made = make_sheets(to, range(seed, seed + students), exercises.replace(",", " ").split(), title)
    write_files({path: [write(made, path in keys)] for path, write in writers.items()})
    note(f"wrote {', '.join(files)}, and the answers to {', '.join(map(str, keys))}")
