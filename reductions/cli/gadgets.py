"""`reduce gadgets list`, `show` and `prove`: look at tiles, and prove them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

import gadgets
from gadgets.library import PAPERS
from gadgets.relations import describe
from gadgets.tiles import TileSet
from reductions.checks import gadget_proofs
from reductions.cli import options, rebuilt
from reductions.cli.output_options import guard
from reductions.cli.terminal import note, say
from reductions.constructions.tilesets import one_set, sets_called, with_fillings
from reductions.formats import output
from reductions.support.errors import UndecidedError, listed, rules_text
from reductions.support.files import write_files
from reductions.tiles.proof.evidence import Fault

if TYPE_CHECKING:
    from reductions.formats.pictures.drawing import Drawing

picture_option = click.option(
    "-o", "--output", "files", multiple=True, metavar="FILE", help="Draw to .svg .tex .png .pdf."
)


def guard_pictures(files: Iterable[str], source: str | None) -> None:
    """Refuse, before any work is done, files that cannot be written or whose suffix is no picture's."""
    guard(files, [source])
    for path in files:
        output.picture_format(path)


def write_pictures(drawing: Drawing, files: tuple[str, ...], slides: Sequence[Drawing] = ()) -> None:
    """Write a drawing to each file, in the format of its suffix."""
    write_files({Path(path): [output.picture(drawing, output.format_of(path), slides)] for path in files})
    note(f"wrote {', '.join(files)}")


@click.command("list")
@click.argument("name", metavar="[PUZZLE | SET | FILE]", required=False)
def list_(name: str | None) -> None:
    """List tile sets, and each tile with its relation; or a paper's own gadgets."""
    if name and name.lower() in PAPERS:
        return rebuilt.list_figures(name.lower())
    for tiles in sets_called(name) or [one_set(name or "")]:
        rules = " or ".join(map(rules_text, tiles.variants))
        say(f"{tiles.name}: {tiles.puzzle}, pitch {tiles.pitch}, {rules}")
        for tile in (*tiles.tiles.values(), *tiles.pieces.values()):
            truth_rows = " ".join("".join(map(str, truth_row)) for truth_row in tile.rows)
            described = describe(tile.ports, tile.rows) if tile.ports else None
            _, equation = described or ("", "")
            say(f"  {tile.name:<16}{tile.ports:<6}{equation:<28}{truth_rows}".rstrip())
        if tiles.symmetries:
            say(f"  {len(tiles.listed)} are stored, and the rest are their images under {listed(tiles.symmetries)}")
    for paper, puzzle in PAPERS.items():
        if not name or name.lower() == puzzle:
            say(f"{paper}: {puzzle}, the paper's own gadgets; `reduce gadgets list {paper}` names them")


@click.command()
@click.argument("name", metavar="PUZZLE | SET | FILE")
@click.argument("labels", metavar="[TILE]...", nargs=-1)
@picture_option
@options.monochrome_option
def show(name: str, labels: tuple[str, ...], files: tuple[str, ...], monochrome: bool) -> None:
    """Show tiles with each of their fillings.

    TILE is a name, such as or3, or a name with ports, such as or3:NES. Without one, the whole set is printed in
    the tile format. A picture in colour tints the cells that differ between the fillings.
    """
    guard_pictures(files, name)
    if name.lower() in PAPERS:
        if files:
            return write_pictures(rebuilt.drawn(name.lower(), labels, not monochrome), files)
        return rebuilt.show_figures(name.lower(), labels)
    tiles = with_fillings(one_set(name))
    chosen = [tiles[label] for label in labels]
    if files:
        from reductions.formats.pictures.gadget_pictures import draw_gadgets

        write_pictures(draw_gadgets(tiles, chosen, not monochrome).padded(0.5), files)
    else:
        shown = (f"{'piece' if tile in tiles.pieces.values() else 'tile'} {tile}" for tile in chosen)
        say("\n\n".join(shown) or gadgets.dump(tiles).rstrip())


@click.command()
@click.argument("name", metavar="[PUZZLE | SET | FILE]", required=False)
@click.option("-q", "--quiet", is_flag=True, help="Leave out the truth tables.")
@picture_option
def prove(name: str | None, quiet: bool, files: tuple[str, ...]) -> int:
    """Prove tile sets from the rules; -o draws the first fault among its neighbours."""
    guard_pictures(files, name)
    report = gadget_proofs.prove(name)
    say("\n".join(report.lines(with_tables=not quiet)))
    drawable = [(proof.tiles, fault) for proof in report.proofs for fault in proof.faults if has_picture(fault)]
    if files and drawable:
        write_pictures(fault_picture(*drawable[0]), files)
    elif files:
        note("no tile is faulty, so no picture was written")
    return {"proved": 0, "faulty": 1, "undecided": UndecidedError.status}[report.verdict]


def has_picture(fault: Fault) -> bool:
    """Whether `fault_picture` can draw a fault."""
    return bool(fault.tile or fault.exhibit)


def fault_picture(tiles: TileSet, fault: Fault) -> Drawing:
    """Draw a proof's counterexample: among its neighbours if it has them, and otherwise as one tile."""
    from reductions.formats.pictures.gadget_pictures import draw_among_neighbours, draw_tile

    if fault.exhibit:
        return draw_among_neighbours(*fault.exhibit)
    assert fault.tile
    return draw_tile(tiles, fault.tile, fault.filling, fault.row)
