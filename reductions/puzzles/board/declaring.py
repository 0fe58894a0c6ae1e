"""Reads what a puzzle's class declares, and works out its planes and its rules."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, ClassVar, Literal

from reductions.puzzles.board.answers import Answer, Choice, DigitAnswer, LineAnswer, ShadingAnswer, WallAnswer
from reductions.puzzles.board.planes import SIGNS, Blocks, Numbers, Plane, Sums, Symbols
from reductions.puzzles.board.printout import Look
from reductions.puzzles.board.regions import InnerWalls, Regions
from reductions.puzzles.board.rulebook import Rule, Rulebook
from reductions.puzzles.board.story import Story
from reductions.rules.decorator import Declaration, RuleError
from reductions.rules.expressions import EVERYWHERE, Mask, Number
from reductions.rules.implication import implies_one_of
from reductions.rules.sites import NEED_A_MARGIN, Site, confined
from reductions.rules.views import REGIONS, Grid

MARK = "@"
"""The sign of a marked cell on a board of symbols, where `#` could be one of those."""
CLOSED_CELLS = "takes-answer"
"""The name of the rule that `takes_answer` implies."""
_USUAL_PLANES: dict[str, Callable[[], Plane]] = {
    "clues": Numbers,
    "regions": Regions,
    "blocks": Blocks,
    "across": Sums,
    "down": Sums,
    "symbols": partial(Symbols, SIGNS),
}
_ANSWERS: dict[object, Answer] = {
    answer.name: answer for answer in (ShadingAnswer(), DigitAnswer(), WallAnswer(), LineAnswer())
}


def on_closed_cells(puzzle: Declared, board: Grid, answer: Number) -> Mask:
    """The statement of the rule `CLOSED_CELLS`: the cells that are filled in though they take no answer."""
    filled = answer if isinstance(answer, Mask) else answer > 0
    return filled & ~puzzle.takes_answer(board)


class Declared:
    """The part of `Puzzle` that concerns its class: defining a subclass lays out its planes and records its rules.

    docs/adding-a-puzzle.md explains the members that a subclass may set.
    """

    name: ClassVar[str]
    title: ClassVar[str]
    aliases: ClassVar[tuple[str, ...]] = ()
    layer_names: ClassVar[tuple[str, ...]] = ()
    answer_kind: ClassVar[Literal["shading", "digits", "walls", "lines"] | Choice] = "shading"
    mark: ClassVar[Look | None] = None
    shaded_word: ClassVar[str] = "shaded"  # what prose calls a shaded cell
    story: ClassVar[Story]
    tile_file: ClassVar[str | None] = None
    clue_rules: ClassVar[tuple[str, ...]] = ()

    # These are worked out.
    given: ClassVar[dict[str, Plane]]  # the planes by name, optional ones too
    answer: ClassVar[Answer]
    header: ClassVar[int]  # rows, and columns, that are printed in front of the board
    margin: ClassVar[int]  # rows, and columns, that its arrays have after the last cell
    rulebook: ClassVar[Rulebook]
    open_mask: ClassVar[Mask]  # what `takes_answer` gave
    glow_mask: ClassVar[Mask | None]  # what `glow` gave
    grid: ClassVar[Grid]  # the `board` that its rules get
    _members: ClassVar[dict[str, Any]]  # the class's body as written, before the names above overwrote any of it

    def takes_answer(self, board: Grid) -> Mask:
        """The cells that a solver may fill in. If no rule keeps the others empty, one is added."""
        return EVERYWHERE

    def glow(self, board: Grid, answer: Any) -> Mask | None:
        """Cells that a picture tints, to help whoever solves it."""
        return None

    def __init_subclass__(cls) -> None:
        cls._members = dict(vars(cls))
        members: dict[str, Any] = {}
        for ancestor in reversed(cls.__mro__):
            members.update(vars(ancestor).get("_members", vars(ancestor)))
        if "name" in vars(cls):
            cls._take_name()
        if hasattr(cls, "name"):
            cls._lay_planes(members)
            cls._record_rules(members)

    @classmethod
    def _take_name(cls) -> None:
        """Check the name of a new puzzle, and what goes with it.

        A variant keeps its parent's rules, but not what is true of the parent alone: title, aliases, story and tiles.
        """
        if not isinstance(cls.name, str) or not re.fullmatch("[a-z][a-z0-9]*", cls.name):
            raise TypeError(f"a puzzle's name is one word of small letters and digits, unlike {cls.name!r}")
        title = vars(cls).get("title", cls.name.title())
        own = {"title": title, "aliases": (), "story": Story.plain(title), "tile_file": None}
        for attribute, default in own.items():
            setattr(cls, attribute, vars(cls).get(attribute, default))
        expected: dict[str, Any] = {"title": str, "aliases": tuple, "story": Story, "mark": Look | None}
        for attribute, kind in expected.items():
            if not isinstance(getattr(cls, attribute), kind):
                raise TypeError(f"the `{attribute}` of {cls.__name__} must be a {getattr(kind, '__name__', 'Look')}")

    @classmethod
    def _lay_planes(cls, members: Mapping[str, Any]) -> None:
        """Set `given`, `layer_names`, `header` and `answer`, and make each plane an attribute."""
        own = {name: member for name, member in members.items() if isinstance(member, Plane)}
        named = members["layer_names"]
        if not (named or own) or not set(named) <= _USUAL_PLANES.keys():
            usual = f"a tuple of some of {', '.join(_USUAL_PLANES)}"
            raise TypeError(f"{cls.__name__} needs `layer_names`: {usual}; or a plane such as `clues = Numbers()`")
        cls.given = {name: _USUAL_PLANES[name]() for name in named} | own
        if "regions" in cls.given:
            cls.given["inner_walls"] = InnerWalls()
        for name, plane in cls.given.items():
            plane.__set_name__(cls, name)
            setattr(cls, name, plane)
        cls.layer_names = tuple(name for name, plane in cls.given.items() if not plane.is_optional)
        cls.header = max(plane.header for plane in cls.given.values())
        if isinstance(cls.answer_kind, Choice):
            cls.answer = cls.answer_kind
        elif cls.answer_kind == "shading":
            has_symbols = any(isinstance(plane, Symbols) for plane in cls.given.values())
            cls.answer = ShadingAnswer(cls.mark, MARK if has_symbols else "#")
        elif isinstance(cls.answer_kind, str) and cls.answer_kind in _ANSWERS:
            cls.answer = _ANSWERS[cls.answer_kind]
        else:
            raise TypeError(f"the `answer_kind` of {cls.__name__} must be one of {', '.join(map(str, _ANSWERS))}")

    @classmethod
    def _record_rules(cls, members: Mapping[str, Any]) -> None:
        """Run each rule once, and keep the graphs in `rulebook`. A rule replaces an earlier one of its name."""
        in_margin: dict[str, Site] = {}
        for domain in *cls.given.values(), cls.answer:
            in_margin |= {name: site for name, site in domain.sites.items() if site in NEED_A_MARGIN}
        on_board = partial(confined, sites=in_margin, fixed=REGIONS.node)
        # Symbols come last, so that `board.clues` means their digits.
        planes = sorted(cls.given.values(), key=lambda plane: isinstance(plane, Symbols))
        board = Grid({name: view for plane in planes for name, view in plane.views().items()})
        boardless = object.__new__(cls)  # the `self` of a rule has the class's members, and no board

        def recorded(rule: Declaration) -> Rule:
            violations = rule.stated(boardless, board, cls.answer.view())
            try:
                spread = on_board(violations)
                unspread = on_board(violations, spread=False)
            except TypeError as error:
                raise RuleError(rule, f"cannot be used: {error}") from None
            if rule.needs and rule.needs not in cls.given:
                raise RuleError(rule, f"needs {rule.needs!r}, which is not among the planes {', '.join(cls.given)}")
            needs = "" if rule.needs in cls.layer_names else rule.needs  # every board has those
            return Rule(rule.name, rule.text, spread, unspread, rule.optional, rule.otherwise, needs)

        declared = {member.name: member for member in members.values() if isinstance(member, Declaration)}
        rules = list(map(recorded, declared.values()))
        if cls.answer.on_cells:
            closing = Declaration(CLOSED_CELLS, "A cell that takes no answer stays empty.", False, on_closed_cells)
            wrongly_filled = closing.stated(boardless, board, cls.answer.view())
            always = [declared[rule.name] for rule in rules if not rule.optional and not rule.needs]
            forbidden = [rule.stated(boardless, board, cls.answer.view()) for rule in always]
            if not implies_one_of(wrongly_filled, forbidden):
                rules.append(recorded(closing))
        glow = boardless.glow(board, cls.answer.view())
        cls.open_mask = Mask(on_board(boardless.takes_answer(board).node))
        cls.glow_mask = None if glow is None else Mask(on_board(glow.node))
        cls.rulebook = Rulebook(cls.title, tuple(rules))
        cls.grid = board
        cls.margin = int(bool(in_margin))
