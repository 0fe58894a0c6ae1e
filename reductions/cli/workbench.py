"""`reduce gadgets`: look at tiles, prove them, and search for new ones."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

import gadgets
from gadgets.tilefile import dump_tile
from gadgets.tiles import Picture, TileSet
from reductions import output
from reductions.cli import options
from reductions.cli.options import count
from reductions.cli.terminal import note, say
from reductions.errors import InputError, UndecidedError, plural
from reductions.files import MIB, is_file, read_text, source_name, write_files
from reductions.library import SHIPPED, find_tiles
from reductions.proof.evidence import Fault, Proof, rules_text
from reductions.puzzles import PUZZLES, puzzle_type

if TYPE_CHECKING:
    from reductions.pictures.drawing import Drawing

_FAULTS_SHOWN = 5
_picture_option = click.option(
    "-o", "--output", "files", multiple=True, metavar="FILE", help="Draw to .svg .tex .png .pdf."
)


@click.group("gadgets", invoke_without_command=True)
@click.pass_context
def gadgets_(ctx: click.Context) -> None:
    """Look at tiles, prove them, or search for new ones."""
    if not ctx.invoked_subcommand:
        say(ctx.get_help())


def _sets(name: str | None) -> list[TileSet]:
    """All shipped sets, those of a puzzle, or one by its name or file."""
    if name is None:
        return list(map(gadgets.load, SHIPPED))
    if name.lower() in PUZZLES:
        return list(map(gadgets.load, gadgets.SETS.get(name.lower(), ())))
    return [find_tiles(name)]


def _one_set(name: str) -> TileSet:
    if not (found := _sets(name)):
        raise InputError(f"{puzzle_type(name).title} has no tiles: its boards are equations")
    return found[0]


def _guard_pictures(files: Iterable[str], source: str | None) -> None:
    options.guard(files, [source])
    for path in files:
        if output.format_of(path) not in output.PICTURES:
            raise InputError("a picture is written as .svg, .tex, .png or .pdf", path)


def _write_pictures(drawing: Drawing, files: tuple[str, ...]) -> None:
    write_files({Path(path): [output.picture(drawing, output.format_of(path))] for path in files})
    note(f"wrote {', '.join(files)}")


@gadgets_.command("list")
@click.argument("name", metavar="[PUZZLE | SET | FILE]", required=False)
def list_(name: str | None) -> None:
    """List tile sets, and each tile with its relation."""
    for tiles in _sets(name) or [_one_set(name or "")]:
        rules = " or ".join(map(rules_text, tiles.variants))
        say(f"{tiles.name}: {tiles.puzzle}, pitch {tiles.pitch}, {tiles.contract} contract, {rules}")
        relations: dict[tuple[str, str], list[str]] = {}
        for tile in (*tiles.listed, *tiles.pieces.values()):
            rows = " ".join("".join(map(str, row)) for row in tile.rows)
            relations.setdefault((tile.name, rows), []).append(tile.ports)
        for (tile_name, rows), ports in relations.items():
            say(f"  {tile_name:<14}{' '.join(ports):<20}{rows}".rstrip())
        if tiles.symmetries:
            say(f"  and their images under {' and '.join(tiles.symmetries)}: {len(tiles.tiles)} tiles in all")


@gadgets_.command()
@click.argument("name", metavar="PUZZLE | SET | FILE")
@click.argument("labels", metavar="[TILE]...", nargs=-1)
@_picture_option
@options.monochrome_option
def show(name: str, labels: tuple[str, ...], files: tuple[str, ...], monochrome: bool) -> None:
    """Show tiles with each of their fillings.

    TILE is a name, such as or3, or a name with ports, such as or3:NES. Without one, the whole set is printed in
    the tile format. A picture in colour tints the cells that differ between the fillings.
    """
    _guard_pictures(files, name)
    tiles = _one_set(name)
    if not all(tile.fillings for tile in tiles.listed):
        from reductions.proof.tiles import prove

        tiles = prove(tiles).tiles
    chosen = [tiles[label] for label in labels]
    if files:
        from reductions.pictures.tiles import draw_gadgets

        _write_pictures(draw_gadgets(tiles, chosen, not monochrome).padded(0.5), files)
    else:
        shown = (dump_tile(tile, "piece" if tile in tiles.pieces.values() else "tile") for tile in chosen)
        say("\n\n".join(shown) or gadgets.dump(tiles).rstrip())


@gadgets_.command()
@click.argument("name", metavar="[PUZZLE | SET | FILE]", required=False)
@click.option("-q", "--quiet", is_flag=True, help="Leave out the truth tables.")
@_picture_option
def prove(name: str | None, quiet: bool, files: tuple[str, ...]) -> int:
    """Prove tile sets from the rules; -o draws the first faulty filling."""
    from reductions.proof.tiles import prove

    _guard_pictures(files, name)
    if not (sets := _sets(name)):
        return _prove_equations()
    proofs = [prove(tiles) for tiles in sets]
    for proof in proofs:
        say("\n".join([*([] if quiet else _tables(proof)), *_verdict(proof)]) + "\n")
    drawable = [(proof.tiles, fault) for proof in proofs for fault in proof.faults if fault.tile]
    if files and drawable:
        from reductions.pictures.tiles import draw_tile

        tiles, (_, tile, filling, row) = drawable[0]
        assert tile
        _write_pictures(draw_tile(tiles, tile, filling, row), files)
    elif files:
        note("no tile is faulty, so no picture was written")
    return int(not all(proofs))


def _prove_equations() -> int:
    """Tilepaint has no tiles, so each kind of clause is tried as a whole board."""
    from reductions.compiler import reduce
    from reductions.formula.model import CLAUSE_KINDS, Clause, Formula
    from reductions.proof.audit import TILEPAINT_ARGUED
    from reductions.proof.verify import verify

    clauses = [Clause((1, -2, 3, -4, 5)[:width], kind) for kind in CLAUSE_KINDS for width in range(6)]
    reports = [verify(reduce(Formula([clause]), "tilepaint")) for clause in clauses]
    for clause, report in zip(clauses, reports):
        say(f"{clause.kind} of {len(clause.literals)}: {report}")
    say(f"tilepaint: {'proved' if all(reports) else 'faulty'}\nargued: {TILEPAINT_ARGUED}")
    return int(not all(reports))


def _tables(proof: Proof) -> list[str]:
    """One line for each tile: the number of fillings in each port state, unless that depends on the setting."""
    lines: dict[str, list[str]] = {}
    for table in proof.tables:
        counts = " ".join(f"{''.join(map(str, row)) or '-'}:{found}" for row, found in table.counts.items())
        lines.setdefault(f"  {table.tile.label:<16} {counts}", []).append(table.setting)
    return [f"{proof.tiles.name}: fillings for each port state", *lines]


def _verdict(proof: Proof) -> list[str]:
    name = proof.tiles.name
    if proof:
        rules = " and ".join(map(rules_text, proof.tiles.variants))
        return [f"{name}: proved, {rules}", f"checked: {proof.checked}", f"argued, not checked: {proof.argued}"]
    return [f"{name}: {plural(len(proof.faults), 'fault')}", *map(_shown, proof.faults[:_FAULTS_SHOWN])]


def _shown(fault: Fault) -> str:
    pictures = [picture for picture in (fault.tile and fault.tile.picture, fault.filling) if picture]
    return "\n".join([str(fault), *("  " + "  ".join(row) for row in zip(*pictures))])


def _pattern(path: str) -> Picture:
    rows = [(number, line.strip()) for number, line in enumerate(read_text(path, MIB).split("\n"), 1) if line.strip()]
    for number, row in rows:
        if len(row) != len(rows) or not row.isascii():
            cause = f"a pattern is a square, so each of its {len(rows)} rows needs {len(rows)} ASCII characters"
            raise InputError(cause, source_name(path), number)
    return tuple(row for _, row in rows)


@gadgets_.command()
@click.argument("name", metavar="PUZZLE | SET | FILE")
@click.argument("relation")
@click.option("--ports", default="", metavar="SIDES", help="Where the ports are, such as NES.")
@click.option("--negate", default="", metavar="SIDES", help="The ports that are negated.")
@click.option("--name", "tile_name", metavar="WORD", help="What to call the tile.")
@click.option("--pattern", metavar="FILE", help="Search as the Kakuro paper does, through the ?s of this picture.")
@options.seed_option
@click.option("--tries", type=count(1, 10_000), default=32, metavar="N", help="Seeds to try; default 32.")
@click.option("--steps", type=count(), metavar="N", help="The bound for each seed.")
@click.option("--jobs", type=count(1, 256), metavar="N", help="Processes; default one for each core.")
@click.option("-o", "--output", "path", metavar="FILE", help="Write the set with the new tile in it, for --tiles.")
def find(
    name: str, relation: str, ports: str, negate: str, tile_name: str | None, pattern: str | None,
    seed: int, tries: int, steps: int | None, jobs: int | None, path: str | None,
) -> None:  # fmt: skip
    """Search for a tile that fits the seam of a set, and prove it.

    RELATION is end, true, wire, turn, not, or2, split, or3, one3, xor3 or cross, or the allowed rows of a truth
    table, such as 001,010,100, with one digit for each of --ports.
    """
    from reductions.proof import search
    from reductions.proof.search.goal import Goal
    from reductions.proof.tiles import prove

    options.guard([path] if path else [], [name, pattern])
    tiles = _one_set(name)
    if not gadgets.has_square_tiles(tiles.puzzle):
        raise InputError(f"there is no search for the pieces of {tiles.puzzle}")
    if is_file(name) and not (proof := prove(tiles)):
        raise InputError(f"the tile set is faulty: {proof.faults[0]}", source_name(name))
    tiles = proof.tiles if is_file(name) else tiles
    goal = Goal.of(tiles, relation, ports, negate, _pattern(pattern) if pattern else (), tile_name)
    method = search.method_for(goal)
    if not (found := search.find(goal, range(seed, seed + tries), steps, jobs)):
        bound = f"{plural(tries, 'seed')} of {plural(steps or method.steps, 'step')}"
        raise UndecidedError(f"{method.name} found no tile in {bound}; that does not show that there is none")
    grown = replace(goal.set_with(found.tile), name=f"{tiles.name.removesuffix('-own')}-own")
    if not (proof := prove(grown)):
        raise UndecidedError(f"the tile from seed {found.seed} does not fit the rest of the set: {proof.faults[0]}")
    if path:
        write_files({Path(path): [gadgets.dump(grown).encode()]})
    say(dump_tile(found.tile))
    note(f"found by {method.name} from seed {found.seed}, and proved: {plural(len(found.tile.rows), 'filling')}")
    if path:
        note(f"wrote {path}; compile with --tiles {path}")
