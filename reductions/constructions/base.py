"""What the rest of the compiler may ask. A *design* is a way to build boards, and a *construction* is one board."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

from gadgets.pictures import Picture, TileError
from gadgets.tiles import Tile, TileSet
from reductions.constructions.specimens import Specimen, Zone
from reductions.constructions.tracing import Numbering, Trace, trace_by_sampling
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
    """One on a board. Unless its zone serves a relation, its role is crossing, wire, not, splitter or end."""

    zone: Zone
    role: str
    literals: Sequence[int]  # of the network, on its ports
    key: Hashable  # the same for all that have the same specimen
    specimen: Callable[[frozenset[str]], Specimen]  # given the dropped rules
    square: tuple[int, int] | None = None  # in the plan


class Construction(ABC):
    kind: ClassVar[str]  # as a saved reduction names it
    argued: ClassVar[str] = ""  # the step of its audit that no machine checks
    has_bands: ClassVar[bool] = True  # whether wires run the length of the board, and pass over each other
    wiring: ClassVar[str] = (
        "Each variable becomes a band across the board. Each clause becomes a gadget that reads its variables."
    )
    signal: ClassVar[str] = ""  # how it carries a value, if the puzzle's story does not fit
    plan: Plan | None

    @property
    @abstractmethod
    def shape(self) -> tuple[int, int]:
        """The board's size, which is known before the board is built."""

    @abstractmethod
    def layers(self) -> dict[str, Array]:
        """Build the board."""

    @abstractmethod
    def fill(self, values: Sequence[int]) -> Array:
        """The answer for the truth of each variable of the network, which is indexed from 1."""

    @abstractmethod
    def read(self, cells: Array) -> dict[int, int]:
        """The truth of each variable, from a solution."""

    @abstractmethod
    def zones(self, relations: Mapping[int, Relation]) -> Iterator[Zone]: ...

    @abstractmethod
    def gadgets(self, relations: Mapping[int, Relation]) -> Iterator[Gadget]: ...

    @abstractmethod
    def audit(self, puzzle: Puzzle, network: Replay) -> Iterator[str]:
        """Show that a board's solutions are the network's models, or raise `FlawError`. Says what it has checked."""

    @abstractmethod
    def to_json(self) -> dict[str, Any]: ...

    def stats(self) -> dict[str, Any]:
        return {}

    def trace(self, numbering: Numbering) -> Trace:
        return trace_by_sampling(self.fill, numbering)

    def unused_tiles(self) -> list[Tile]:
        """Those of a user's own tiles that stand nowhere."""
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
        """One for each wire."""

    def read(self, cells: Array) -> dict[int, int]:
        return {abs(literal): int(bool(cells[row, column]) == (literal > 0)) for row, column, literal in self.probes()}


class BuildRequest(NamedTuple):
    """What is to be built."""

    source: Source
    sets: Sequence[TileSet]  # that may be used
    without: frozenset[str]
    effort: float
    max_cells: int


Built = tuple[Network, Construction]


class Design(ABC):
    needs_tiles: ClassVar[bool] = True

    def __init__(self, kind: type[Puzzle]) -> None:
        self.kind = kind

    def for_set(self, tiles: TileSet) -> Design:
        """The design that these tiles belong to, if the puzzle has several."""
        return self

    @abstractmethod
    def build(self, order: BuildRequest) -> Iterator[Built]:
        """Boards for a formula, of which the compiler takes the smallest."""

    def rivals(self, order: BuildRequest, cells: int) -> Iterator[Built]:
        """The same when a board of so many cells exists already. It may give none, if it is unlikely to do better."""
        return self.build(order)

    @abstractmethod
    def restore(self, saved: dict[str, Any], variables: int) -> Construction:
        """The inverse of `to_json`, for a network of so many variables."""

    @abstractmethod
    def specimen(self, sets: Sequence[TileSet], word: str, without: frozenset[str]) -> tuple[str, Specimen]:
        """The gadget that a user names, in the first of some sets if there are any, and its label."""

    @abstractmethod
    def specimens(self, sets: Sequence[TileSet], width: int) -> list[Specimen]:
        """All gadgets with so many ports."""

    def stamper(self, tiles: TileSet) -> Stamper:
        """Raises `TileError` if the set does not fit the puzzle."""
        raise TileError(f"{self.kind.title} boards are not made of square tiles")

    def prove(self, tiles: TileSet) -> Proof:
        raise TileError(f"{self.kind.title} boards are built without tiles")

    def prove_once(self, tiles: TileSet) -> Proof:
        """The verdict alone, which may come from the cache."""
        return self.prove(tiles)

    def piece(self, tiles: TileSet, piece: Tile, filling: Picture | None) -> Board:
        """One of a set's pieces, as a board of its own."""
        stamper = self.stamper(tiles)
        puzzle = self.kind(without=(), **self.kind.layers_from(stamper.planes_of(piece)))
        return Board(puzzle, stamper.answer_in(filling) if filling else None)
