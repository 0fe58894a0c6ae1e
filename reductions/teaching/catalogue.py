"""Finds the gadget that a user names, in any kind of construction, and puts it on a board of its own."""

from __future__ import annotations

from collections.abc import Iterable

from gadgets.heyawake import port_rows
from gadgets.tiles import Tile, TileError, TileSet
from reductions.boards.puzzle import Puzzle
from reductions.constructions import specimens
from reductions.constructions.heyawake import Paper
from reductions.constructions.specimens import Specimen
from reductions.errors import InputError, listed, quoted, rules_text
from reductions.puzzles import puzzle_type, tiling_of
from reductions.search.goal import tile_with_relation

# What a construction without tiles has a gadget for: the kind of relation, and its width.
_EQUATIONS = {"clause": ("or", 3), "or2": ("or", 2), "or3": ("or", 3), "one3": ("one", 3), "not": ("xor", 2)}
_PIECE_NAMES = {"clause": "or3", "not": "differ"}


def tile_called(tiles: TileSet, word: str) -> Tile:
    """The words that a search knows stand for any tile with that relation."""
    try:
        return tiles[word]
    except TileError:
        if tile := tile_with_relation(tiles, word):
            return tile
        if (piece := _PIECE_NAMES.get(word.lower())) in tiles.pieces:
            return tiles.pieces[piece or ""]
        raise


def specimen_called(source: TileSet | type[Puzzle], word: str, without: Iterable[str] = ()) -> tuple[str, Specimen]:
    """Its label too. `source` is a tile set, or a puzzle whose boards are equations."""
    if not isinstance(source, TileSet):
        source.dropped(without)
        if word.lower() not in _EQUATIONS:
            raise InputError(f"{source.title} has gadgets for {listed(list(_EQUATIONS))}, and none for {quoted(word)}")
        relation, width = _EQUATIONS[word.lower()]
        return word.lower(), specimens.equation_specimen(relation, [False] * width, source)
    kind = puzzle_type(source.puzzle)
    dropped = kind.dropped(without) or source.variants[0]
    if dropped not in source.variants:
        raise InputError(f"the tile set {source.name} is exact only {' or '.join(map(rules_text, source.variants))}")
    if source.name == Paper.kind and word.lower() in ("clause", "or4"):
        return "or4", specimens.paper_specimen(source, [False] * 4, kind, dropped)
    tile = tile_called(source, word)
    if tile.name not in source.pieces:
        return tile.label, specimens.tile_specimen(tiling_of(source), tile, dropped)
    if source.name == Paper.kind or not port_rows(tile):
        raise InputError(f"the piece {tile.name} reads no wire, so it has no rows to explain")
    return tile.label, specimens.piece_specimen(source, tile, kind, dropped)
