"""`reduce gadgets paper`: a tile set's proof, written out."""

from __future__ import annotations

import shlex
from pathlib import Path

import click

from gadgets.tiles import TileSet
from reductions.cli import options
from reductions.cli.output_options import guard
from reductions.cli.terminal import note
from reductions.constructions import registry
from reductions.constructions.tilesets import is_shipped, one_set, require_exact, sets_called
from reductions.formats.pictures.convert import require_extra
from reductions.layout.offers import Offers
from reductions.puzzles import plugins
from reductions.support.errors import InputError, RejectedError, UndecidedError
from reductions.support.files import write_files
from reductions.teaching.paper.prose import Paper
from reductions.teaching.paper.typesetting import as_latex, as_pdf

_WRITERS = {".tex": as_latex, ".pdf": as_pdf}


@click.command()
@click.argument("name", metavar="PUZZLE | SET | FILE")
@click.option("-o", "--output", "files", multiple=True, required=True, metavar="FILE", help="A .tex or a .pdf.")
@options.without_option
@options.monochrome_option
def paper(name: str, files: tuple[str, ...], without: list[str], monochrome: bool) -> None:
    """Prove a tile set, and write the theorem and its proof as a paper."""
    guard(files, [name])
    for path in map(Path, files):
        if path.suffix.lower() not in _WRITERS:
            raise InputError("a paper is written as .tex or .pdf", str(path))
        if path.suffix.lower() == ".pdf":
            require_extra()

    tiles = _square_tiles(name, frozenset(without))
    dropped = registry.stamper_of(tiles).kind.rulebook.dropped(without) or min(tiles.variants, key=len)
    require_exact(tiles, dropped)
    proof = registry.prove(tiles)
    if not proof:
        raise (UndecidedError if proof.undecided else RejectedError)(proof.complaint)
    if lacking := Offers.of(proof.tiles.tiles).lacking():
        cause = f"the tile set {tiles.name} lacks these tiles: {', '.join(lacking)}"
        raise InputError(f"{cause}; `reduce gadgets discover --from` may find them")

    what = tiles.name if is_shipped(tiles) else Path(name).name
    loaded = [word for file in plugins.files for word in ("--plugin", file.name)]
    command = shlex.join(["reduce", "gadgets", "prove", what, *loaded])
    written = Paper(registry.stamper_of(proof.tiles), dropped, command, not monochrome)
    write_files({Path(path): [_WRITERS[Path(path).suffix.lower()](written)] for path in files})
    note(f"wrote {', '.join(files)}")


def _square_tiles(name: str, without: frozenset[str]) -> TileSet:
    """The first set of square tiles with this name, if possible one that is made for just these rules."""
    square_sets = [tiles for tiles in sets_called(name) if tiles.listed]
    exact_sets = [tiles for tiles in square_sets if without in tiles.variants]
    candidates = exact_sets or square_sets
    tiles = candidates[0] if candidates else one_set(name)
    if not tiles.listed:
        raise InputError(f"{tiles.name} is not a set of square tiles, and only those have the proof that a paper gives")
    return tiles
