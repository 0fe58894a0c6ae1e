"""A puzzle's link and file in pzprjs, each as a row of parts that both write and read."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from reductions.puzzles.board.planes import Layers
from reductions.puzzles.board.puzzle import Puzzle
from reductions.puzzles.board.solution import Board
from reductions.puzzles.codecs import links, pzprv3
from reductions.puzzles.codecs.pencilbox import BoxSpelling
from reductions.support.errors import InputError, quoted, refuse_unless


@dataclass(frozen=True)
class Codec:
    """It names each form that the puzzle has. A reader refuses all others."""

    name: str
    link: Sequence[links.LinkPart]
    file: Sequence[pzprv3.FilePart]
    link_name: str = ""  # if links do not use the other
    pencilbox: BoxSpelling | None = None  # of PencilBox's files and of Kanpen's links
    spelling_flags: str = ""  # the flags of a link that say only how its data is spelt
    variant_flags: Mapping[str, str] = field(default_factory=dict, hash=False)  # those that add a rule, with that rule

    def require_usual_rules(self, flags: str, lenient: bool, source: str, line: int = 0) -> None:
        """Refuse a link or a file with a flag that may change the rules."""
        for flag in (flag for flag in flags if flag not in self.spelling_flags):
            known = flag in self.variant_flags
            meaning = f"says that {self.variant_flags[flag]}" if known else "is unknown, and may change the rules"
            refuse_unless(
                lenient, f"the flag {quoted(flag)} {meaning}", "it is read with the usual rules", source, line
            )

    def lost(self, puzzle: Puzzle) -> str:
        """What a board has that neither a link nor a file can hold, if anything."""
        return ""

    def write_link(self, puzzle: Puzzle) -> str:
        """What follows the puzzle's name."""
        height, width = puzzle.shape
        return f"{width}/{height}/{''.join(part.write(puzzle.layers) for part in self.link)}"

    def read_link(self, link: links.LinkReader) -> Layers:
        layers: Layers = {}
        for part in self.link:
            layers |= part.read(link, layers)
        return layers

    def blank(self, kind: type[Puzzle], shape: tuple[int, int]) -> Layers:
        """The board of a link that has a size and no data."""
        return kind.layers_from(kind.empty_planes((shape[0] + kind.margin, shape[1] + kind.margin)))

    def write_file(self, board: Board) -> Iterator[bytes]:
        """What follows the board's size."""
        layers = board.layers
        if board.puzzle.answer.on_cells:
            height, width = board.puzzle.shape
            layers["answer"] = board.answer[:height, :width]
        for part in self.file:
            yield from part.write(layers)

    def read_file(self, file: pzprv3.FileReader) -> Layers:
        return {name: layer for part in self.file for name, layer in part.read(file).items()}


def codec_of(kind: type[Puzzle]) -> Codec | None:
    """A variant does not have its parent's: pzprjs would open it with the parent's rules."""
    codec = vars(kind).get("codec")
    return codec if isinstance(codec, Codec) else None


def require_codec(kind: type[Puzzle], form: str, source: str = "") -> Codec:
    if not (codec := codec_of(kind)):
        raise InputError(f"{kind.title} has no codec for a {form}; its boards are kept as .txt or .json", source)
    return codec
