"""A puzzle's link and file in pzprjs, each as a sequence of parts that both write and read."""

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
    """How one puzzle is spelt in links and files. It names each form that the puzzle has; a reader refuses all others.

    Attributes:
        name: the puzzle's name in pzprjs.
        link: the parts of a link's data, in order.
        file: the parts of a pzprv3 file, in order.
        link_name: the name in a link, if that is not `name`.
        pencilbox: the spelling of PencilBox's files and of Kanpen's links, if there is one.
        spelling_flags: the flags of a link that say only how its data is spelt.
        variant_flags: the flags that add a rule, each with that rule.
    """

    name: str
    link: Sequence[links.LinkPart]
    file: Sequence[pzprv3.FilePart]
    link_name: str = ""
    pencilbox: BoxSpelling | None = None
    spelling_flags: str = ""
    variant_flags: Mapping[str, str] = field(default_factory=dict, hash=False)

    def require_usual_rules(self, flags: str, lenient: bool, source: str, line: int = 0) -> None:
        """Refuse a link or a file with a flag that may change the rules. If `lenient`, only warn."""
        for flag in flags:
            if flag in self.spelling_flags:
                continue
            if flag in self.variant_flags:
                cause = f"the flag {quoted(flag)} says that {self.variant_flags[flag]}"
            else:
                cause = f"the flag {quoted(flag)} is unknown, and may change the rules"
            refuse_unless(lenient, cause, "it is read with the usual rules", source, line)

    def lost(self, puzzle: Puzzle) -> str:
        """What a board has that neither a link nor a file can hold, if anything."""
        return ""

    def write_link(self, puzzle: Puzzle) -> str:
        """The part of a link after the puzzle's name: `width/height/data`.

        Raises:
            InputError: if the board has a number that a link cannot hold.
        """
        height, width = puzzle.shape
        data = "".join(part.write(puzzle.layers) for part in self.link)
        return f"{width}/{height}/{data}"

    def read_link(self, link: links.LinkReader) -> Layers:
        """The layers that a link's data gives.

        Raises:
            InputError: if the data is malformed, or ends too soon.
        """
        layers: Layers = {}
        for part in self.link:
            layers |= part.read(link, layers)
        return layers

    def blank(self, kind: type[Puzzle], shape: tuple[int, int]) -> Layers:
        """The board of a link that has a size and no data."""
        return kind.layers_from(kind.empty_planes((shape[0] + kind.margin, shape[1] + kind.margin)))

    def write_file(self, board: Board) -> Iterator[bytes]:
        """The lines of a pzprv3 file after the board's size, in chunks."""
        layers = board.layers
        if board.puzzle.answer.on_cells:
            height, width = board.puzzle.shape
            layers["answer"] = board.answer[:height, :width]
        for part in self.file:
            yield from part.write(layers)

    def read_file(self, file: pzprv3.FileReader) -> Layers:
        """The layers that a pzprv3 file gives after the board's size, with the `answer` among them.

        Raises:
            InputError: if a line is malformed, or the file ends too soon.
        """
        return {name: layer for part in self.file for name, layer in part.read(file).items()}


def codec_of(kind: type[Puzzle]) -> Codec | None:
    """A puzzle's own codec, or None.

    A variant does not have its parent's: pzprjs would open it with the parent's rules.
    """
    codec = vars(kind).get("codec")
    return codec if isinstance(codec, Codec) else None


def require_codec(kind: type[Puzzle], form: str, source: str = "") -> Codec:
    """A puzzle's own codec. If it has none, raises an `InputError` that names the `form` which was wanted."""
    if not (codec := codec_of(kind)):
        raise InputError(f"{kind.title} has no codec for a {form}; its boards are kept as .txt or .json", source)
    return codec
