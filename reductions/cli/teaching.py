"""`reduce explain`: a lesson for a class."""

from __future__ import annotations

from pathlib import Path

import click

from reductions.cli.input_options import Job, job_options
from reductions.cli.output_options import guard
from reductions.cli.terminal import emit, note
from reductions.support.errors import InputError
from reductions.support.files import write_files
from reductions.teaching.lesson import lesson_page, require_small


@click.command()
@job_options
@click.option("--title", metavar="TEXT", help="The page's heading.")
@click.option("-o", "--output", "file", metavar="FILE", help="The .html file to write; default standard output.")
def explain(job: Job, title: str | None, file: str | None) -> None:
    """Write an interactive lesson: one HTML file that works offline."""
    guard([file] if file else [], job.inputs)
    if file and Path(file).suffix.lower() not in (".html", ".htm"):
        raise InputError("a lesson is written as .html", file)
    formula = job.formula()
    require_small(formula)
    page = [lesson_page(job.reduce(formula), title, job.expression).encode()]
    if file:
        write_files({Path(file): page})
        note(f"wrote {file}; open it in a browser")
    else:
        emit(page)
