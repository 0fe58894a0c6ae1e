"""Opens tile files of version 1, in which each puzzle had a picture of its own kind. Nothing else knows these."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import replace
from string import ascii_letters

import numpy as np

from gadgets import tilefile
from gadgets.kakuro.seam_runs import links_of, with_sums
from gadgets.norinori_lits.region_ports import with_walls
from gadgets.pictures import Array, Picture, TileError, characters, doubled, picture_of, seam_edge, words_of
from gadgets.tiles import Tile, TileSet

_VERSION_1 = re.compile(r"\A((?:\s|;.*\n)*tileset[ \t]+)1\b")


def parse(text: str) -> TileSet:
    """Read a tile file of any version. This checks its syntax only; whether the tiles work is for a proof to say.

    Args:
        text: the file's contents.

    Returns:
        The set, in the present format.

    Raises:
        TileError: if the text is malformed, or needs a newer release.
    """
    if not _VERSION_1.match(text):
        return tilefile.read(text)
    # The syntax is the same. There was always one picture, and a `contract` of one word, which can stand for its plane.
    text = re.sub(r"(?m)^([ \t]*)contract\b", r"\1planes", _VERSION_1.sub(r"\g<1>2", text), count=1)
    old = tilefile.read(text)
    return _dialect(old)(old)


def _dialect(old: TileSet) -> Callable[[TileSet], TileSet]:
    """The function that converts a set of version 1. A plug-in drew like the shipped puzzle with its layers."""
    if old.puzzle == "heyawake":
        return lambda old: replace(old, planes=("rooms",))
    if old.puzzle == "kakuro" or "links" in old.settings:
        return _kakuro
    if old.puzzle == "nurikabe" or old.settings.get("port") in ("through", "along"):
        return _nurikabe
    if old.planes == ("symmetric",):
        return _faces if old.puzzle == "lits" else _five_cells
    return _regions if old.puzzle in ("norinori", "lits") or "corner" in old.pieces else _symbols


def _require(old: TileSet, size: int, alphabet: str = "", in_fillings: str = ".#") -> None:
    """Check the size of each tile. If an alphabet is given, check the characters of tiles and pieces too."""
    for tile in old.listed:
        if any(words_of(picture).shape != (size, size) for picture in (tile.picture, *tile.fillings)):
            raise TileError(f"tile {tile.label}: at pitch {old.pitch} a picture is {size} by {size}")
    if not alphabet:
        return
    for tile in *old.listed, *old.pieces.values():
        unknown = set("".join(tile.picture)) - set(alphabet)
        for filling in tile.fillings:
            unknown |= set("".join(filling)) - set(in_fillings)
        if unknown:
            raise TileError(f"tile {tile.label}: {min(unknown)!r} has no meaning in a {old.puzzle} tile")


def _frame(old: TileSet, picture: Picture, *fillings: Picture, **notes: int) -> dict[str, Tile]:
    """The `pieces` of a set that has just this frame."""
    written = {key: str(value) for key, value in notes.items()}
    return {"frame": Tile(old.puzzle, "frame", "", ((),), picture, fillings, written)}


def _mirror_negating(old: TileSet, sides: str) -> tuple[str, ...]:
    """The set's symmetries, with the ports that a mirror negates, which version 1 did not name."""
    return tuple(f"mirror:{sides}" if name == "mirror" else name for name in old.symmetries)


def _nurikabe(old: TileSet) -> TileSet:
    """Convert a Nurikabe set. Its frame was implied: a last line of sea, and a ring with a 1 on every second cell."""
    _require(old, old.pitch + 1, ".12")
    ring = np.zeros((old.pitch + 3, old.pitch + 3), bool)
    ring[[0, -1], ::2] = ring[::2, [0, -1]] = True
    frame = _frame(old, picture_of(np.where(ring, "1", ".")), picture_of(np.where(ring, ".", "#")), origin=1)
    symmetries = _mirror_negating(old, "NS" if old.settings.get("port") == "along" else "EW")
    return replace(old, planes=("clues",), overlap=1, symmetries=symmetries, pieces=frame)


def _symbols(old: TileSet) -> TileSet:
    """Convert a set with a symbol on each cell. Its frame had the same margin all round."""
    _require(old, old.pitch + 1)
    pieces = {
        name: replace(piece, notes={"origin": str((len(piece.picture) - old.pitch - 1) // 2)})
        for name, piece in old.pieces.items()
    }
    return replace(old, planes=("symbols",), overlap=1, symmetries=_mirror_negating(old, "EW"), pieces=pieces)


def _kakuro(old: TileSet) -> TileSet:
    """Convert a Kakuro set. A picture was any filling, whose digits gave the sums."""
    _require(old, old.pitch, "#123456789", "#123456789")
    listed = tuple(replace(tile, picture=with_sums(tile.picture, tile.ports, links_of(old))) for tile in old.listed)
    return replace(old, planes=("blocks", "across", "down"), listed=listed)


def _five_cells(old: TileSet) -> TileSet:
    """Convert a Five Cells set.

    A filling had a letter for each block. A port of 1 left the two middle edges of its side without a wall.
    """
    _require(old, old.pitch, ".01234", ascii_letters)

    def converted(tile: Tile) -> Tile:
        fillings = []
        for row, letters in zip(tile.rows, tile.fillings):
            open_sides = [side for side, value in zip(tile.ports, row) if value]
            gaps = [seam_edge(side, old.pitch // 2 - less, old.pitch) for side in open_sides for less in (0, 1)]
            fillings.append(doubled(tile.picture, characters(letters), gaps))
        return replace(tile, picture=doubled(tile.picture), fillings=tuple(fillings))

    return replace(old, planes=("clues",), listed=tuple(map(converted, old.listed)))


def _regions(old: TileSet) -> TileSet:
    """Convert a Norinori or LITS set.

    A picture had a letter for each region. The frame was three pieces, of which the corner could be a tile wider.
    """
    _require(old, old.pitch, ascii_letters)
    if old.pieces.keys() != {"right", "bottom", "corner"} or not all(piece.fillings for piece in old.pieces.values()):
        raise TileError("the frame needs the pieces right, bottom and corner, each with its filling")
    pieces = [old.pieces[name] for name in ("right", "bottom", "corner")]
    columns = 2 if len(old.pieces["corner"].picture[0]) > old.pitch else 1

    def round_blanks(blank: object, parts: list[Array]) -> Array:
        right, bottom, corner = parts
        try:
            return np.block([[np.full((old.pitch, columns * old.pitch), blank), right], [bottom, corner]])
        except ValueError:
            raise TileError("the pieces right, bottom and corner do not fit round a tile") from None

    # The same letter in two pieces is two regions.
    areas = round_blanks(0, [characters(piece.picture) + np.int32(256 * index) for index, piece in enumerate(pieces)])
    shading = picture_of(round_blanks(".", [words_of(piece.fillings[0]) for piece in pieces]))
    empty = tuple("." * len(row) for row in shading)
    notes = {"columns": columns} if columns > 1 else {}
    frame = _frame(old, doubled(empty, areas), doubled(shading, areas), **notes)
    listed = tuple(with_walls(tile, old) for tile in old.listed)
    return replace(old, planes=("regions",), listed=listed, pieces=frame)


def _faces(old: TileSet) -> TileSet:
    """Open the retired set `lits`. It keeps its letters, which only the tiled construction's migration can stamp."""
    _require(old, old.pitch, ascii_letters + ".*")
    empty = ("." * (old.pitch + 2),) * (old.pitch + 2)
    return replace(old, planes=("faces",), pieces=_frame(old, empty, empty, origin=1))
