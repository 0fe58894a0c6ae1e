"""`reduce gadgets find` and `discover`: search for a tile, or for a whole set, and prove it."""

from __future__ import annotations

import itertools
import re
import shlex
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import click

import gadgets
from gadgets.pictures import Picture
from gadgets.tilefile import MAX_PITCH
from gadgets.tiles import TileSet
from reductions.cli import options
from reductions.cli.gadgets import fault_picture, has_picture, write_pictures
from reductions.cli.options import count
from reductions.cli.output_options import guard
from reductions.cli.terminal import note, say
from reductions.constructions.registry import prove, proved_tile, stamper_of, tuned_search
from reductions.constructions.tilesets import find_tiles, is_shipped, one_set, require_exact
from reductions.puzzles.board.puzzle import Puzzle
from reductions.puzzles.catalogue import puzzle_type
from reductions.support.errors import InputError, UndecidedError, plural, printable
from reductions.support.files import MIB, read_text, source_name, write_files
from reductions.tiles.search import one_tile, whole_set
from reductions.tiles.search.attempts import Failure
from reductions.tiles.search.completion import Completion
from reductions.tiles.search.goal import Goal, wanted_tile
from reductions.tiles.search.search_space import SearchSpace, is_beyond_the_search

_jobs_option = click.option("--jobs", type=count(1, 256), metavar="N", help="Processes; default one for each core.")


def _pattern(path: str) -> Picture:
    """Read the picture for `--pattern`, which has a ? wherever the search may choose."""
    lines = enumerate(read_text(path, MIB).split("\n"), 1)
    rows = [(number, line.strip()) for number, line in lines if line.strip()]
    if not rows:
        raise InputError("the pattern is empty", source_name(path))
    _, first_row = rows[0]
    widths = list(map(len, first_row.split()))
    for number, row in rows:
        if list(map(len, row.split())) != widths or not row.isascii():
            cause = "the rows of a pattern must have one length, in ASCII characters"
            raise InputError(cause, source_name(path), number)
    return tuple("  ".join(row.split()) for _, row in rows)


@click.command()
@click.argument("name", metavar="PUZZLE | SET | FILE")
@click.argument("relation")
@click.option("--ports", default="", metavar="SIDES", help="Where the ports are, such as NES.")
@click.option("--negate", default="", metavar="SIDES", help="The ports that are negated.")
@click.option("--name", "tile_name", metavar="WORD", help="What to call the tile.")
@click.option("--pattern", metavar="FILE", help="Search as the Kakuro paper does, through the ?s of this picture.")
@options.seed_option
@click.option("--tries", type=count(1, 10_000), default=32, metavar="N", help="Seeds to try; default 32.")
@click.option("--steps", type=count(), metavar="N", help="The bound for each seed.")
@_jobs_option
@click.option("-o", "--output", "path", metavar="FILE", help="Write the set with the new tile in it, for --tiles.")
def find(
    name: str, relation: str, ports: str, negate: str, tile_name: str | None, pattern: str | None,
    seed: int, tries: int, steps: int | None, jobs: int | None, path: str | None,
) -> None:  # fmt: skip
    """Search for a tile that fits the seam of a set, and prove it.

    RELATION is end, true, wire, turn, not, or2, split, or3, orgate, one3, xor3 or cross, or the allowed rows of a
    truth table, such as 001,010,100, with one digit for each of --ports. An orgate's output is its second port.
    """
    guard([path] if path else [], [name, pattern])
    tiles = one_set(name)
    kind = stamper_of(tiles).kind
    wanted = wanted_tile(tiles.puzzle, relation, ports, negate, tile_name)
    if not is_shipped(tiles):
        proof = prove(tiles)
        if not proof:
            raise InputError(f"the tile set is faulty: {proof.faults[0]}", source_name(name))
        tiles = proof.tiles
    goal = Goal(stamper_of(tiles), replace(wanted, picture=_pattern(pattern) if pattern else ()))
    method = one_tile.method_for(goal, tuned_search(kind))
    found = one_tile.find(goal, method, proved_tile, range(seed, seed + tries), steps, jobs)
    if not found:
        bound = f"{plural(tries, 'seed')} of {plural(steps or method.steps, 'step')}"
        raise UndecidedError(f"{method.name} found no tile in {bound}; that does not show that there is none")
    if path:
        grown = replace(goal.set_with(found.tile), name=f"{tiles.name.removesuffix('-own')}-own")
        write_files({Path(path): [gadgets.dump(grown).encode()]})
    say(f"tile {found.tile}")
    note(f"found by {method.name} from seed {found.seed}, and proved: {plural(len(found.tile.rows), 'filling')}")
    if path:
        note(f"wrote {path}; compile with --tiles {path}")


@click.command()
@click.argument("puzzle")
@click.option("--from", "drawn", metavar="FILE", help="Keep the tiles in this file, and complete their set.")
@click.option("--pitch", type=count(2, MAX_PITCH), metavar="N", help="Default: the smallest of a few that works.")
@click.option("--need", multiple=True, metavar="RELATION", help="A further tile that the set must have, such as cross.")
@click.option("--only-needed", is_flag=True, help="Do not search for the tiles that only make boards smaller.")
@options.without_option
@options.seed_option
@click.option("--steps", type=count(), metavar="N", help="The first bound for a seam, and for each tile.")
@_jobs_option
@click.option("-o", "--output", "path", required=True, metavar="SET.txt", help="The tile file to write.")
def discover(
    puzzle: str, drawn: str | None, pitch: int | None, need: tuple[str, ...], only_needed: bool, without: list[str],
    seed: int, steps: int | None, jobs: int | None, path: str,
) -> None:  # fmt: skip
    """Find a whole tile set from a puzzle's rules, or complete one that you have begun, and prove it."""
    guard([path], [drawn])
    kind = puzzle_type(puzzle)
    dropped = kind.rulebook.dropped(without)
    tiles = None if drawn is None else _drawn_tiles(drawn, kind, pitch, dropped)
    if not tiles and is_beyond_the_search(kind):
        cause = f"{kind.title} has sums, which reach further than the search can see"
        raise InputError(f"{cause}; draw some tiles, and give them with --from")
    name = re.sub(r"[^\w.-]", "_", Path(path).stem, flags=re.ASCII)
    needed = tuple(wanted_tile(kind.name, relation) for relation in need)
    space = SearchSpace(kind, min(tiles.variants, key=len) if tiles else dropped)
    discovery = whole_set.Discovery(space, prove, needed, seed, steps or whole_set.usual_steps(space))

    # The tile file records the command that finds it again.
    flags = [("from", drawn and Path(drawn).name), ("pitch", pitch), *(("need", relation) for relation in need)]
    flags += [*(("without", rule) for rule in sorted(dropped)), ("seed", seed), ("steps", steps)]
    words = [word for flag, value in flags if value for word in (f"--{flag}", str(value))]
    if only_needed:
        words.append("--only-needed")
    command = shlex.join(["reduce", "gadgets", "discover", kind.name, *words])
    if tiles:
        found, missing = Completion(discovery, prove, tuned_search(kind), note).run(tiles, jobs, not only_needed)
        if missing:
            if len(found.listed) > len(tiles.listed):
                _keep_partial(replace(found, name=name), command, Path(path))
            raise UndecidedError(f"the tiles so far are proved, and these are still missing: {', '.join(missing)}")
    else:
        outcome = discovery.run([pitch] if pitch else whole_set.usual_pitches(space), jobs, note, not only_needed)
        if isinstance(outcome, Failure):
            if outcome.refused:
                _keep_refused(replace(outcome.refused, name=name), command, Path(path))
            limit = " with regions of up to three cells" if space.has_rooms else ""
            verdict = f"no set was found{limit}, which does not show that there is none"
            raise UndecidedError(f"{verdict}. The nearest was {outcome}")
        found = outcome
    write_files({Path(path): [_tile_file(replace(found, name=name), command)]})
    say(f"{name}: {plural(len(found.listed), 'tile')} for {kind.name} at pitch {found.pitch}, proved")
    if not only_needed and (lacking := whole_set.lacking(found)):
        note(f"not found, and not needed: {' '.join(lacking)}")
    note(f"wrote {path}; compile with --tiles {path}")


def _drawn_tiles(path: str, kind: type[Puzzle], pitch: int | None, without: frozenset[str]) -> TileSet:
    """Read the tiles for `--from`, and refuse them if they do not fit the other options."""
    tiles = find_tiles(path)
    if puzzle_type(tiles.puzzle) is not kind or not tiles.listed:
        raise InputError(f"these are not square tiles for {kind.name}", path)
    if pitch not in (None, tiles.pitch):
        raise InputError(f"these tiles have the pitch {tiles.pitch}, not {pitch}", path)
    if without:
        require_exact(tiles, without)
    return tiles


def _free_names(wanted: Path, word: str, suffixes: Sequence[str]) -> list[Path]:
    """Unused paths beside the wanted file, one for each suffix: `set-WORD.txt`, or else `set-WORD-2.txt` and so on."""
    stem = f"{wanted.stem}-{word}"
    numbers = itertools.count(2)
    while True:
        files = [wanted.with_name(stem + suffix) for suffix in suffixes]
        if not any(map(Path.exists, files)):
            return files
        stem = f"{wanted.stem}-{word}-{next(numbers)}"


def _keep_partial(tiles: TileSet, command: str, wanted: Path) -> None:
    """Save a set that still lacks tiles, beside the wanted file."""
    (file,) = _free_names(wanted, "partial", [".txt"])
    write_files({file: [_tile_file(tiles, command)]})
    note(f"wrote {file}, with the {plural(len(tiles.listed), 'tile')} so far")


def _tile_file(tiles: TileSet, command: str) -> bytes:
    """A set in the tile format, after a comment with the command that found it."""
    one_line = printable(command).replace("\n", " ")
    return f"; Found by: {one_line} -o {tiles.name}.txt\n{gadgets.dump(tiles)}".encode()


def _keep_refused(tiles: TileSet, command: str, wanted: Path) -> None:
    """Save a set that the proof refuses beside the wanted file, with a picture of its first fault that has one."""
    text, picture = _free_names(wanted, "refused", [".txt", ".svg"])
    write_files({text: [_tile_file(tiles, command)]})
    note(f"wrote {text}, a set that the proof refuses")
    proof = prove(tiles)
    fault = next(filter(has_picture, proof.faults), None)
    if fault is not None:
        write_pictures(fault_picture(proof.tiles, fault), (str(picture),))
        note(f"{picture} shows its fault: {fault}")
