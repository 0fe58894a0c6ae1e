"""What every puzzle is: layers on a grid, a kind of answer, and named rules."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar, Literal, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from reductions.boards.answers import ANSWERS, WALLS, AnswerKind
from reductions.boards.layers import LAYERS, Layer, checked_total, integer_grid
from reductions.boards.links import LinkReader
from reductions.boards.pzprv3 import FileReader
from reductions.boards.sheet import Look, Sheet
from reductions.boards.spelling import ClueSpelling, Spelling
from reductions.boards.story import Story
from reductions.boards.walls import only_inner
from reductions.errors import InputError, plural, quoted, require_type
from reductions.grid import Array, Cell
from reductions.hooks import Drawable
from reductions.rules import booleans
from reductions.rules.declaring import Declaration
from reductions.rules.expressions import EVERYWHERE, Mask, Node
from reductions.rules.reading import Grid
from reductions.sat import Sat

_CELLS_NAMED = 8
_LARGEST_ANSWER = 255


class Rule(NamedTuple):
    name: str
    text: str
    guilty: Callable[[Any, Array], Array]  # (puzzle, answer) -> a mask of the cells that break it


@dataclass(frozen=True)
class Stated:
    """The `guilty` of a rule that is written in the rule layer."""

    node: Node
    otherwise: str = ""

    def __call__(self, puzzle: Puzzle, cells: Array) -> Array:
        return puzzle.evaluate([self.node], cells)[0]


@dataclass(frozen=True, eq=False)
class Violation:
    rule: str
    text: str
    mask: Array

    @property
    def cells(self) -> list[Cell]:
        return [(r, c) for r, c in np.argwhere(self.mask).tolist()]

    def __str__(self) -> str:
        found = np.argwhere(self.mask)
        shown = [f"({r}, {c})" for r, c in found[:_CELLS_NAMED].tolist()]
        if len(found) > _CELLS_NAMED:
            shown.append("...")
        return f"{self.rule}: {self.text} Broken at {plural(len(found), 'cell')}: {' '.join(shown)}"


class Puzzle(Drawable):
    """A board. Its class is the puzzle: a subclass names some layers, and declares rules with `@rule`.

    The layers are attributes and keyword arguments; `boards/layers.py` says what each holds.
    """

    name: ClassVar[str]
    title: ClassVar[str]
    aliases: ClassVar[tuple[str, ...]] = ()
    layer_names: ClassVar[tuple[str, ...]]
    answer_kind: ClassVar[Literal["shading", "digits", "walls"]] = "shading"
    mark: ClassVar[Look | None] = None  # how a marked cell is drawn, if it is not shaded
    shaded_word: ClassVar[str] = "shaded"
    story: ClassVar[Story]
    tile_file: ClassVar[str | None] = None  # of a plug-in, beside its source
    spelling: ClassVar[Spelling] = ClueSpelling()
    pzpr_name: ClassVar[str | None] = None  # a puzzle with one has the four methods of the codec
    link_name: ClassVar[str | None] = None  # if links do not use that

    all_rules: ClassVar[tuple[Rule, ...]] = ()
    total_rules: ClassVar[tuple[Rule, ...]] = ()  # the further ones of a board that has a `total`
    optional_rules: ClassVar[tuple[str, ...]] = ()
    clue_rules: ClassVar[tuple[str, ...]] = ()

    clues: Array
    regions: Array
    blocks: Array
    across: Array
    down: Array
    symbols: Array
    inner_walls: Array | None = None  # a board with regions may have these too; see `boards/walls.py`
    total: int | None = None

    def __init_subclass__(cls) -> None:
        if "name" in vars(cls):
            cls._take_name()
        if hasattr(cls, "name"):
            cls._check_declarations()
            cls._state_rules()

    @classmethod
    def _take_name(cls) -> None:
        """A variant keeps its parent's rules. It does not keep what is true of the parent alone."""
        if not isinstance(cls.name, str) or not re.fullmatch("[a-z][a-z0-9]*", cls.name):
            raise TypeError(f"a puzzle's name is one word of small letters and digits, unlike {cls.name!r}")
        title = vars(cls).get("title", cls.name.title())
        own = {"title": title, "aliases": (), "story": Story.plain(title)}
        own |= {"tile_file": None, "pzpr_name": None, "link_name": None}
        for attribute, default in own.items():
            setattr(cls, attribute, vars(cls).get(attribute, default))

    @classmethod
    def _check_declarations(cls) -> None:
        names = getattr(cls, "layer_names", ())
        if not names or not set(names) <= set(LAYERS):
            raise TypeError(f"{cls.__name__} needs `layer_names`: a tuple of some of {', '.join(LAYERS)}")
        if cls.answer_kind not in ANSWERS:
            raise TypeError(f"the `answer_kind` of {cls.__name__} must be one of {', '.join(ANSWERS)}")
        expected: dict[str, Any] = {"title": str, "aliases": tuple, "story": Story, "mark": Look | None}
        for attribute, kind in expected.items():
            if not isinstance(getattr(cls, attribute), kind):
                raise TypeError(f"the `{attribute}` of {cls.__name__} must be a {getattr(kind, '__name__', 'Look')}")

    @classmethod
    def _state_rules(cls) -> None:
        """Record the rules of the class and of its parents. One with the name of an earlier one replaces it."""
        members = {name: member for parent in reversed(cls.__mro__) for name, member in vars(parent).items()}
        declared = {member.name: member for member in members.values() if isinstance(member, Declaration | Rule)}
        cls.all_rules = tuple(cls._stated(it) for it in declared.values() if not getattr(it, "needs", ""))
        cls.total_rules = tuple(cls._stated(it) for it in declared.values() if getattr(it, "needs", ""))
        optional = [it.name for it in declared.values() if isinstance(it, Declaration) and it.optional]
        kept = [name for name in cls.optional_rules if isinstance(declared.get(name), Rule)]
        cls.optional_rules = (*kept, *optional)

    @classmethod
    def _stated(cls, rule: Declaration | Rule) -> Rule:
        if isinstance(rule, Rule):
            return rule
        guilty = rule.stated(cls.blank_instance(), cls.grid(), cls.answers().view())
        return Rule(rule.name, rule.text, Stated(guilty, rule.otherwise))

    @classmethod
    def blank_instance(cls) -> Self:
        """The `self` of a rule. It has the class's attributes and methods, and no board."""
        return object.__new__(cls)

    @classmethod
    def grid(cls) -> Grid:
        return Grid(cls.layer_names)

    @classmethod
    def answers(cls) -> AnswerKind:
        return ANSWERS[cls.answer_kind]

    @classmethod
    def layer_kinds(cls) -> list[Layer]:
        return [LAYERS[name] for name in cls.layer_names]

    @classmethod
    def header(cls) -> int:
        """The rows, and the columns, that are printed in front of the board."""
        return max(layer.header for layer in cls.layer_kinds())

    @classmethod
    def dropped(cls, without: Iterable[str]) -> frozenset[str]:
        """The names of dropped rules, once it is clear that this puzzle can do without them."""
        names = frozenset(name.lower() for name in ([without] if isinstance(without, str) else without))
        if unknown := names - set(cls.optional_rules):
            can = f"only {' and '.join(cls.optional_rules)}" if cls.optional_rules else "no rule"
            raise InputError(f"{cls.title} cannot be played without {quoted(min(unknown))}; {can} can be dropped")
        return names

    @classmethod
    def statements(cls, without: Collection[str] = ()) -> dict[str, Node]:
        """Each rule that is in force, as the graph that was recorded."""
        nodes = {}
        for name, _, guilty in cls.all_rules:
            if not isinstance(guilty, Stated):
                raise InputError(f"this needs the rule {name!r} of {cls.title} to be written with reductions.rules")
            if name not in without:
                nodes[name] = guilty.node
        return nodes

    @classmethod
    def layers_from(cls, planes: Mapping[str, Array]) -> dict[str, Array]:
        return {layer.name: layer.from_planes(planes) for layer in cls.layer_kinds()}

    def __init__(self, *, without: Iterable[str] = (), **layers: ArrayLike) -> None:
        self.without = self.dropped(without)
        walls = layers.pop("inner_walls", None) if "regions" in self.layer_names else None
        if self.total_rules and (total := layers.pop("total", None)) is not None:
            self.total = checked_total(total)
        if set(layers) != set(self.layer_names):
            raise InputError(f"a {self.title} board consists of {' and '.join(self.layer_names)}")
        arrays = {layer: layer.checked(layers[layer.name]) for layer in self.layer_kinds()}
        shapes = {layer.name: tuple(side - layer.header for side in array.shape) for layer, array in arrays.items()}
        height, width = shapes[self.layer_names[0]]
        self.shape = height, width
        for name, shape in shapes.items():
            if shape != self.shape:
                raise InputError(f"the board's {name} do not fit its size of {height} by {width}")
        vars(self).update({layer.name: array for layer, array in arrays.items()})
        if walls is not None:
            self.inner_walls = only_inner(walls, self.regions)

    @property
    def layers(self) -> dict[str, Array]:
        layers = {name: getattr(self, name) for name in (*self.layer_names, "inner_walls", "total")}
        return {name: layer for name, layer in layers.items() if layer is not None}

    @property
    def planes(self) -> dict[str, Array]:
        """The board as the rules read it."""
        planes: dict[str, Array] = {}
        for layer in self.layer_kinds():
            planes |= layer.planes(self.layers[layer.name])
        if self.inner_walls is not None:
            planes |= {f"wall_{side}": walls for side, walls in WALLS.planes(self.inner_walls).items()}
        if self.total is not None:
            planes["total"] = np.broadcast_to(self.total, self.shape)
        return planes

    @property
    def rules(self) -> list[Rule]:
        rules = self.all_rules if self.total is None else self.all_rules + self.total_rules
        return [rule for rule in rules if rule.name not in self.without]

    def dropping(self, without: Iterable[str]) -> Self:
        return type(self)(without=self.without | self.dropped(without), **self.layers)

    def takes_answer(self, board: Grid) -> Mask:
        """The cells that a solver may fill in. For shading and digits, some rule must keep all others empty."""
        return EVERYWHERE

    def glow(self, board: Grid, answer: Any) -> Mask | None:
        """Cells that a picture tints, to help whoever solves it."""
        return None

    @cached_property
    def open_cells(self) -> Array:
        mask = self.takes_answer(self.grid())
        return booleans.evaluate([mask.node], self.planes, {}, self.shape)[0]

    def evaluate(self, nodes: list[Node], cells: Array) -> list[Array]:
        """The values of some expressions under an answer."""
        return booleans.evaluate(nodes, self.planes, self.answers().completed(cells, self.open_cells), self.shape)

    def violations(self, cells: Array) -> list[Violation]:
        nodes = {rule.name: rule.guilty.node for rule in self.rules if isinstance(rule.guilty, Stated)}
        masks = dict(zip(nodes, self.evaluate(list(nodes.values()), cells)))  # together, as they share their parts
        answer = cells.astype(bool) if self.answer_kind == "shading" else cells
        found = []
        for name, text, guilty in self.rules:
            mask = masks[name] if name in masks else guilty(self, answer)
            if mask.any():
                found.append(Violation(name, text, mask))
        return found

    def refitted(self, cells: Array) -> Self:
        """The board with its clues changed so that an answer keeps the `clue_rules`. It serves to make near misses."""
        return self

    def search(self, sat: Sat) -> Iterator[Array]:
        """A tuned solver: every answer that keeps the rules, once each. No puzzle needs one."""
        raise NotImplementedError

    def sheet(self, cells: Array | None = None) -> Sheet:
        """The board as it is printed, with an answer if there is one."""
        header = self.header()
        largest = max(layer.largest_number(self.layers[layer.name]) for layer in self.layer_kinds())
        sheet = Sheet.empty(self.shape[0] + header, self.shape[1] + header, largest)
        for layer in self.layer_kinds():
            layer.draw(self.layers[layer.name], sheet, header)
        body = sheet.cropped(header, header, *self.shape)
        cells = np.zeros(self.shape, np.uint8) if cells is None else cells
        if self.inner_walls is not None:
            for side, walls in WALLS.planes(self.inner_walls).items():
                getattr(body, side)[walls] = 1
        if self.mark:
            body.mark[cells > 0] = self.mark.number
        else:
            self.answers().draw(cells, body)
        return sheet

    def beyond_pzpr(self) -> str:
        """What this board has that neither a link nor a pzprv3 file can hold, if anything."""
        return ""

    def write_link(self) -> str:
        """What follows the puzzle's name in a puzz.link URL."""
        raise NotImplementedError

    @classmethod
    def read_link(cls, link: LinkReader) -> dict[str, Array]:
        raise NotImplementedError

    @classmethod
    def blank_layers(cls, shape: tuple[int, int]) -> dict[str, Array]:
        """The board of a link that has a size and no data."""
        return {it.name: np.full(np.add(shape, it.header), it.blank) for it in cls.layer_kinds()}

    def write_pzprv3(self, answer: Array) -> Iterator[bytes]:
        """What follows the board's size in a pzprv3 file."""
        raise NotImplementedError

    @classmethod
    def read_pzprv3(cls, file: FileReader) -> tuple[dict[str, Array], Array]:
        """The layers, and the answer."""
        raise NotImplementedError

    def answer_in(self, solution: Solution) -> Array | None:
        """The cells of a solution, or None if it belongs to another board."""
        return solution.cells if solution.puzzle.same_board(self) else None

    def same_board(self, other: Puzzle) -> bool:
        if type(self) is not type(other) or self.layers.keys() != other.layers.keys():
            return False
        return all(map(np.array_equal, self.layers.values(), other.layers.values()))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Puzzle) and self.same_board(other) and self.without == other.without

    def __hash__(self) -> int:
        return hash((self.name, self.shape, self.without))

    def __repr__(self) -> str:
        return f"<{self.title}: {self.shape[0]:,} rows, {self.shape[1]:,} columns>"


@dataclass(frozen=True, eq=False, repr=False)
class Solution(Drawable):
    """A filled board, right or wrong.

    `cells` holds 1 for a shaded or marked cell; or the digit; or 1 for a wall on the right plus 2 for a wall below.
    """

    puzzle: Puzzle
    cells: Array

    def __post_init__(self) -> None:
        require_type(self.puzzle, Puzzle, "the board of a Solution")
        cells = integer_grid(self.cells, "answers")
        if cells.dtype != np.uint8 and not 0 <= cells.min() <= cells.max() <= _LARGEST_ANSWER:
            row, column = np.argwhere((cells < 0) | (cells > _LARGEST_ANSWER))[0]
            raise InputError(f"cell ({row}, {column}) of the answer holds {cells[row, column]}, which no cell can")
        object.__setattr__(self, "cells", cells.astype(np.uint8, copy=False))
        if self.cells.shape != self.puzzle.shape:
            raise InputError(f"an answer of shape {self.cells.shape} does not fit a board of {self.puzzle.shape}")

    def violations(self) -> list[Violation]:
        return self.puzzle.violations(self.cells)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Solution) and self.puzzle == other.puzzle and np.array_equal(self.cells, other.cells)

    def __hash__(self) -> int:
        return hash(self.cells.tobytes())

    def __repr__(self) -> str:
        return f"<Solution of {repr(self.puzzle)[1:]}"


class Board(NamedTuple):
    """A puzzle and whatever has been filled in."""

    puzzle: Puzzle
    cells: Array | None = None

    @classmethod
    def of(cls, thing: Puzzle | Solution) -> Board:
        return cls(thing.puzzle, thing.cells) if isinstance(thing, Solution) else cls(thing)

    @classmethod
    def read(
        cls, kind: type[Puzzle], layers: Mapping[str, Array], answer: Array, source: str, without: Iterable[str] = ()
    ) -> Board:
        """From what a reader found. An answer with nothing in it is none."""
        try:
            return cls(kind(without=without, **layers), answer.astype(np.uint8) if answer.any() else None)
        except InputError as error:
            raise InputError(str(error), source) from None

    @property
    def answer(self) -> Array:
        return np.zeros(self.puzzle.shape, np.uint8) if self.cells is None else self.cells
