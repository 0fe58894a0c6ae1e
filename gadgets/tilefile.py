"""Reads and writes tile files of version 2, which docs/formats.md describes. `migration.py` opens older ones too."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from gadgets.pictures import TileError, side_by_side
from gadgets.tiles import SIDES, SYMMETRIES, Tile, TileSet

FORMAT = 2
MAX_PITCH = 64


@dataclass
class _Section:
    """A tile or a piece as the file has it: the words and the number of its first line, and its numbered rows."""

    words: list[str]
    line: int
    rows: list[tuple[int, list[str]]] = field(default_factory=list)


def _error(line: int, cause: str) -> TileError:
    return TileError(f"line {line}: {cause}")


def read(text: str) -> TileSet:
    """Read a tile file of the present version. Raises `TileError` if it is malformed."""
    header: dict[str, tuple[int, str]] = {}
    blocks: list[_Section] = []
    for number, line in enumerate(text.splitlines(), 1):
        if not (words := line.partition(";")[0].split()):
            continue
        if not header and words != ["tileset", str(FORMAT)]:
            if words[0] == "tileset":
                raise _error(number, "this tile format needs a newer release")
            raise _error(number, f"expected 'tileset {FORMAT}'")
        if not all(map(str.isascii, words)):
            raise _error(number, "only ASCII characters may stand outside a comment")
        if words[0] in ("tile", "piece") and len(words) > 1:
            blocks.append(_Section(words, number))
        elif blocks:
            blocks[-1].rows.append((number, words))
        elif words[0] in header:
            raise _error(number, f"{words[0]!r} is given twice")
        else:
            header[words[0]] = number, " ".join(words[1:])
    return _tile_set(header, blocks)


def _tile_set(header: dict[str, tuple[int, str]], blocks: list[_Section]) -> TileSet:
    def take(key: str, pattern: str, wanted: str, default: str | None = None) -> str:
        """Take a line out of the header. Its value must match `pattern`, which `wanted` puts into words."""
        line, value = header.pop(key, (0, default))
        if value is None:
            raise TileError(f"the header has no {key!r} line")
        if not re.fullmatch(pattern, value):
            raise _error(line, f"{key} must be {wanted}")
        return value

    take("tileset", ".*", "")
    name = take("name", r"[\w.-]+", "one word")
    puzzle = take("puzzle", r"\w+", "one word").lower()
    pitch = int(take("pitch", r"[1-9]|[1-5][0-9]|6[0-4]", f"a number from 1 to {MAX_PITCH}"))
    planes = tuple(take("planes", r"[\w -]+", "the names of some planes").split())
    overlap = int(take("overlap", "[01]", "0 or 1", "0"))
    any_symmetry = "|".join(SYMMETRIES)
    moves = take("symmetries", f"(({any_symmetry})(:[NESW]+)? ?)*", f"among {', '.join(SYMMETRIES)}", "")
    rules = take("without", r"[\w+ -]+", "lists of dropped rules, such as 'nothing connected+no-2x2'", "nothing")
    variants = tuple(frozenset(word.split("+")) - {"nothing"} for word in rules.split())
    tiles = tuple(_tile(block, puzzle, len(planes)) for block in blocks if block.words[0] == "tile")
    pieces = {block.words[1]: _tile(block, puzzle, len(planes)) for block in blocks if block.words[0] == "piece"}
    settings = {key: value for key, (_, value) in header.items()}
    return TileSet(name, puzzle, pitch, planes, overlap, tuple(moves.split()), variants, settings, tiles, pieces)


def _tile(block: _Section, puzzle: str, planes: int) -> Tile:
    _, name, *fields = block.words
    if not all("=" in word for word in fields):
        raise _error(block.line, "after the name, expected KEY=VALUE, as in 'ports=EW rows=00,11'")
    notes = dict(word.split("=", 1) for word in fields)
    ports = notes.pop("ports", "").replace(",", "")
    if not set(ports) <= set(SIDES) or len(set(ports)) < len(ports):
        raise _error(block.line, "ports must be different letters among N, E, S and W")
    rows = notes.pop("rows", "").split(",")
    width = len(ports) if block.words[0] == "tile" else len(rows[0])
    if not all(re.fullmatch(f"[01]{{{width}}}", row) for row in rows) or len(set(rows)) < len(rows):
        raise _error(block.line, f"rows must be different, each with one 0 or 1 for each of the {width} ports")
    if not block.rows:
        raise _error(block.line, f"{name} has no picture")
    first = block.rows[0][1]
    if len(first) not in (planes, planes + len(rows)):
        raise _error(block.rows[0][0], f"expected the picture alone, or with {len(rows)} fillings beside it")
    for line, words in block.rows:
        if list(map(len, words)) != list(map(len, first)):
            raise _error(line, f"the rows of {name} differ in length")
    pictures = list(zip(*(words for _, words in block.rows)))
    truth_rows = tuple(tuple(map(int, row)) for row in rows)
    return Tile(puzzle, name, ports, truth_rows, side_by_side(pictures[:planes]), tuple(pictures[planes:]), notes)


def dump(tiles: TileSet) -> str:
    """Write a tile set in the present format.

    Args:
        tiles: the set. Its pieces and its listed tiles are written, and their images are not.

    Returns:
        The text of a tile file, which `parse` reads back.
    """
    header = {
        "tileset": FORMAT,
        "name": tiles.name,
        "puzzle": tiles.puzzle,
        "pitch": tiles.pitch,
        "planes": " ".join(tiles.planes),
        "overlap": tiles.overlap,
        "symmetries": " ".join(tiles.symmetries),
        "without": " ".join("+".join(sorted(variant)) or "nothing" for variant in tiles.variants),
        **tiles.settings,
    }
    blocks = ["\n".join(f"{key} {value}" for key, value in header.items() if value)]
    blocks += [f"piece {piece}" for piece in tiles.pieces.values()]
    blocks += [f"tile {tile}" for tile in tiles.listed]
    return "\n\n".join(blocks) + "\n"
