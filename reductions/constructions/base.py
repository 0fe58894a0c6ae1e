"""The interface of all constructions. A *design* is a way to build boards, and a *construction* is one board."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

from gadgets.pictures import Picture, TileError
from gadgets.tiles import Tile, TileSet
from reductions.constructions.specimens import Specimen, Zone
from reductions.constructions.tracing import OwnerNumbers, Trace, trace_by_sampling
from reductions.formula.network import Network, Relation
from reductions.layout.plan import Plan
from reductions.puzzles.board.puzzle import Puzzle
from reductions.puzzles.board.solution import Board
from reductions.support.grid import Array
from reductions.tiles.proof.evidence import Proof
from reductions.tiles.stamper import Stamper

if TYPE_CHECKING:
    from reductions.constructions.replay import Replay
    from reductions.layout.source import Source


class Gadget(NamedTuple):
    """One gadget on a board, as a lesson needs it."""

    zone: Zone
    role: str  # unless its zone serves a relation: crossing, wire, not, splitter or end
    literals: Sequence[int]  # of the network, on its ports
    key: Hashable  # the same for all that have the same specimen
    specimen: Callable[[frozenset[str]], Specimen]  # makes it on a board of its own, given the dropped rules
    square: tuple[int, int] | None = None  # in the plan


class Construction(ABC):
    """One board for one network, with the maps between the network's models and the board's solutions.

    Attributes:
        kind: its name in a saved reduction.
        argued: the step of its audit that no machine checks, if there is one.
        has_bands: whether wires run the length of the board, and pass over each other.
        wiring: what a lesson says of how the formula is laid out.
        signal: what a lesson says of how it carries a value, if the puzzle's own story does not fit.
        plan: its grid of squares, if it is made of square tiles.
    """

    kind: ClassVar[str]
    argued: ClassVar[str] = ""
    has_bands: ClassVar[bool] = True
    wiring: ClassVar[str] = (
        "Each variable becomes a band across the board. Each clause becomes a gadget that reads its variables."
    )
    signal: ClassVar[str] = ""
    plan: Plan | None

    @property
    @abstractmethod
    def shape(self) -> tuple[int, int]:
        """The board's size, which is known before the board is built."""

    @abstractmethod
    def layers(self) -> dict[str, Array]:
        """Build the board, as the arrays that the puzzle's class is made from."""

    @abstractmethod
    def fill(self, values: Sequence[int]) -> Array:
        """Encode: the board's answer in which each variable v of the network has the truth `values[v]`."""

    @abstractmethod
    def read(self, cells: Array) -> dict[int, int]:
        """Decode: the truth of each variable of the network, from the cells of a solution."""

    @abstractmethod
    def zones(self, relations: Mapping[int, Relation]) -> Iterator[Zone]:
        """The rectangles of the board that carry a variable, or serve one of the network's relations."""

    @abstractmethod
    def gadgets(self, relations: Mapping[int, Relation]) -> Iterator[Gadget]:
        """The gadgets on the board that can be explained, given the network's relations."""

    @abstractmethod
    def audit(self, puzzle: Puzzle, network: Replay) -> Iterator[str]:
        """Show that a board's solutions are a network's models, or raise `FlawError`. Yields what it has checked."""

    @abstractmethod
    def to_json(self) -> dict[str, Any]:
        """What a saved reduction holds of it, apart from `kind`. `Design.restore` reads that back."""

    def stats(self) -> dict[str, Any]:
        """Its own entries for `Reduction.stats`."""
        return {}

    def trace(self, numbering: OwnerNumbers) -> Trace:
        """Find the places of the board that change with the values, and what each belongs to."""
        return trace_by_sampling(self.fill, numbering)

    def unused_tiles(self) -> list[Tile]:
        """Those of a user's own tiles that stand nowhere on the board."""
        return []


class Probe(NamedTuple):
    """A cell that is shaded just when a literal is true."""

    row: int
    column: int
    literal: int


class Probed(Construction):
    """A construction whose solutions are read at single cells. Its audit shows from the board that this is right."""

    plan = None

    @abstractmethod
    def probes(self) -> list[Probe]:
        """The cell at which each wire is read."""

    def read(self, cells: Array) -> dict[int, int]:
        return {abs(literal): int(bool(cells[row, column]) == (literal > 0)) for row, column, literal in self.probes()}


class BuildRequest(NamedTuple):
    """What the compiler asks a design to build."""

    source: Source  # the formula, and what has been worked out about it
    sets: Sequence[TileSet]  # that may be used
    without: frozenset[str]  # the dropped rules
    effort: float  # scales the work spent on a small layout
    max_cells: int


Built = tuple[Network, Construction]
"""A board, after the network that the formula was lowered to for it."""


class Design(ABC):
    """A way to build one puzzle's boards. It also restores saved ones, proves its tile sets and shows its gadgets."""

    needs_tiles: ClassVar[bool] = True

    def __init__(self, kind: type[Puzzle]) -> None:
        self.kind = kind

    def for_set(self, tiles: TileSet) -> Design:
        """The design that these tiles belong to, if the puzzle has several."""
        return self

    @abstractmethod
    def build(self, request: BuildRequest) -> Iterator[Built]:
        """Build boards for a formula, of which the compiler takes the smallest."""

    def rivals(self, request: BuildRequest, cells: int) -> Iterator[Built]:
        """Build boards that may beat one of so many cells. It may give none, if that is unlikely."""
        return self.build(request)

    @abstractmethod
    def restore(self, saved: dict[str, Any], variables: int) -> Construction:
        """Make a construction from its `to_json`, for a network of so many variables. The data is not trusted."""

    @abstractmethod
    def specimen(self, sets: Sequence[TileSet], word: str, without: frozenset[str]) -> tuple[str, Specimen]:
        """The label and the specimen of the gadget that a user names, in the first set if tiles are used."""

    @abstractmethod
    def specimens(self, sets: Sequence[TileSet], width: int) -> list[Specimen]:
        """A specimen of each gadget that has `width` ports."""

    def stamper(self, tiles: TileSet) -> Stamper:
        """The stamper for a set of square tiles. Raises `TileError` if the set does not fit the puzzle."""
        raise TileError(f"{self.kind.title} boards are not made of square tiles")

    def prove(self, tiles: TileSet) -> Proof:
        """Prove a tile set from the puzzle's rules."""
        raise TileError(f"{self.kind.title} boards are built without tiles")

    def prove_once(self, tiles: TileSet) -> Proof:
        """Prove a tile set for the verdict alone, which may come from the cache."""
        return self.prove(tiles)

    def piece(self, tiles: TileSet, piece: Tile, filling: Picture | None) -> Board:
        """One of a set's pieces, as a board of its own."""
        stamper = self.stamper(tiles)
        puzzle = self.kind(without=(), **self.kind.layers_from(stamper.planes_of(piece)))
        return Board(puzzle, stamper.answer_in(filling) if filling else None)
