"""`reduce gadgets`: look at tiles, and prove them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

import gadgets
from gadgets.library import PAPERS
from gadgets.relations import describe
from gadgets.tiles import TileSet
from reductions import output, registry
from reductions.checks.audit import audit
from reductions.cli import options, papers
from reductions.cli.terminal import note, say
from reductions.compiler import reduce
from reductions.errors import InputError, UndecidedError, listed, plural, rules_text
from reductions.files import is_file, write_files
from reductions.formula.model import CLAUSE_KINDS, Clause, Formula
from reductions.proof.evidence import Fault, Proof
from reductions.puzzles import PUZZLES, find_puzzle, puzzle_type
from reductions.tilesets import SHIPPED, find_tiles, no_tiles_error, own_sets

if TYPE_CHECKING:
    from reductions.pictures.drawing import Drawing

_FAULTS_SHOWN = 5
picture_option = click.option(
    "-o", "--output", "files", multiple=True, metavar="FILE", help="Draw to .svg .tex .png .pdf."
)


def sets_called(name: str | None) -> list[TileSet]:
    """All shipped sets, those of a puzzle, or one by its name or file."""
    if name is None:
        return list(map(gadgets.load, SHIPPED))
    if name.lower() in PAPERS:
        raise InputError(f"{name} has single gadgets and no tile set; it goes with list, show, table, why and slide")
    is_other_set = name.lower() in SHIPPED or is_file(name)
    if name.lower() in PUZZLES or (not is_other_set and find_puzzle(name)):
        return own_sets(puzzle_type(name))
    return [find_tiles(name)]


def one_set(name: str) -> TileSet:
    if not (found := sets_called(name)):
        raise no_tiles_error(puzzle_type(name))
    return found[0]


def with_fillings(tiles: TileSet, must_hold: bool = False) -> TileSet:
    """The proof finds any fillings that a file leaves out."""
    if not must_hold and all(tile.fillings for tile in tiles.listed):
        return tiles
    proof = registry.prove(tiles)
    if must_hold and not proof:
        raise InputError(proof.complaint)
    return proof.tiles


def guard_pictures(files: Iterable[str], source: str | None) -> None:
    options.guard(files, [source])
    for path in files:
        if output.format_of(path) not in output.PICTURES:
            raise InputError("a picture is written as .svg, .tex, .png or .pdf", path)


def write_pictures(drawing: Drawing, files: tuple[str, ...], slides: Sequence[Drawing] = ()) -> None:
    write_files({Path(path): [output.picture(drawing, output.format_of(path), slides)] for path in files})
    note(f"wrote {', '.join(files)}")


@click.command("list")
@click.argument("name", metavar="[PUZZLE | SET | FILE]", required=False)
def list_(name: str | None) -> None:
    """List tile sets, and each tile with its relation; or a paper's own gadgets."""
    if name and name.lower() in PAPERS:
        return papers.list_figures(name.lower())
    for tiles in sets_called(name) or [one_set(name or "")]:
        rules = " or ".join(map(rules_text, tiles.variants))
        say(f"{tiles.name}: {tiles.puzzle}, pitch {tiles.pitch}, {rules}")
        for tile in (*tiles.tiles.values(), *tiles.pieces.values()):
            rows = " ".join("".join(map(str, row)) for row in tile.rows)
            _, equation = (tile.ports and describe(tile.ports, tile.rows)) or ("", "")
            say(f"  {tile.name:<16}{tile.ports:<6}{equation:<28}{rows}".rstrip())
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
            return write_pictures(papers.drawn(name.lower(), labels, not monochrome), files)
        return papers.show_figures(name.lower(), labels)
    tiles = with_fillings(one_set(name))
    chosen = [tiles[label] for label in labels]
    if files:
        from reductions.pictures.tiles import draw_gadgets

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
    if not (sets := sets_called(name)):
        return _prove_by_clauses(puzzle_type(name or "").name)
    proofs = [registry.prove(tiles) for tiles in sets]
    for proof in proofs:
        say("\n".join([*([] if quiet or proof.undecided else _tables(proof)), *_verdict(proof)]) + "\n")
    drawable = [(proof.tiles, fault) for proof in proofs for fault in proof.faults if fault.tile or fault.exhibit]
    if files and drawable:
        write_pictures(fault_picture(*drawable[0]), files)
    elif files:
        note("no tile is faulty, so no picture was written")
    return 1 if any(proof.faults for proof in proofs) else 0 if all(proofs) else UndecidedError.status


def fault_picture(tiles: TileSet, fault: Fault) -> Drawing:
    from reductions.pictures.tiles import draw_among_neighbours, draw_tile

    if fault.exhibit:
        return draw_among_neighbours(*fault.exhibit)
    assert fault.tile
    return draw_tile(tiles, fault.tile, fault.filling, fault.row)


def _prove_by_clauses(puzzle: str) -> int:
    """A construction without tiles has each kind of clause audited as a whole board."""

    if registry.design_of(puzzle_type(puzzle)).needs_tiles:
        raise no_tiles_error(puzzle_type(puzzle))
    clauses = [Clause((1, -2, 3, -4, 5)[:width], kind) for kind in CLAUSE_KINDS for width in range(6)]
    results = [audit(reduce(Formula([clause]), puzzle)) for clause in clauses]
    for clause, result in zip(clauses, results):
        say(f"{clause.kind} of {len(clause.literals)}: {result.flaw or 'one to one'}")
    say(f"{puzzle}: {'proved' if all(results) else 'faulty'}")
    say("argued: that clauses combine at any size. For any one board, `reduce audit` checks that too.")
    return int(not all(results))


def _tables(proof: Proof) -> list[str]:
    """One line for each tile: the number of fillings in each port state, unless that depends on the setting."""
    lines: dict[str, list[str]] = {}
    for table in proof.tables:
        counts = " ".join(f"{''.join(map(str, row)) or '-'}:{found}" for row, found in table.counts.items())
        lines.setdefault(f"  {table.tile.label:<16} {counts}", []).append(table.setting)
    return [f"{proof.tiles.name}: fillings for each port state", *lines]


def _verdict(proof: Proof) -> list[str]:
    name = proof.tiles.name
    if proof.undecided:
        return [f"{name}: undecided: {proof.undecided}"]
    if proof:
        rules = " and ".join(map(rules_text, proof.tiles.variants))
        argued = [f"argued, not checked: {proof.argued}"] if proof.argued else []
        return [f"{name}: proved, {rules}", f"checked: {proof.checked}", *argued]
    return [f"{name}: {plural(len(proof.faults), 'fault')}", *map(_shown, proof.faults[:_FAULTS_SHOWN])]


def _shown(fault: Fault) -> str:
    pictures = [picture for picture in (fault.tile and fault.tile.picture, fault.filling) if picture]
    lines = ["  ".join(row) for row in zip(*pictures)]
    if fault.exhibit:
        lines += ["among:", *("  ".join(f"{label:<14}" for label in row).rstrip() for row in fault.exhibit.labels)]
    return "\n  ".join([str(fault), *lines])
