"""How a puzzle's class declares a rule."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any, NamedTuple

from reductions.rules.expressions import GLOBAL, Mask, Node, in_order
from reductions.rules.views import Grid

Statement = Callable[[Any, Grid, Any], Mask]


class Declaration(NamedTuple):
    name: str
    text: str
    optional: bool
    statement: Statement
    otherwise: str = ""
    needs: str = ""

    def stated(self, puzzle: object, board: Grid, answer: object) -> Node:
        """Run the statement once, which records it."""
        violations = self.statement(puzzle, board, answer)
        if not isinstance(violations, Mask):
            raise RuleError(self, f"must return a mask of the cells that break it, not {type(violations).__name__}")
        for node in in_order(violations.node.inputs):
            if node.operation in GLOBAL:
                method = "not_one_loop" if node.operation == "loop" else node.operation
                raise RuleError(self, f"may use {method} only as its last step")
        return violations.node


class RuleError(TypeError):
    """A rule that ran, but gave something that cannot be used. `code` says where it stands."""

    def __init__(self, declaration: Declaration, cause: str) -> None:
        super().__init__(f"the rule {declaration.name!r} {cause}")
        self.code = declaration.statement.__code__


def rule(
    name: str, text: str, *, optional: bool = False, otherwise: str = "", needs: str = ""
) -> Callable[[Statement], Declaration]:
    """Declare a method `(self, board, answer)` that marks the cells which break a rule.

    `text` says what the rule demands. An optional rule can be dropped with `--without`. In a deduction,
    `otherwise` says what would go wrong, with `{at}` for the place and `{clue}` for the clue that stands there.
    A rule that `needs` the `total` is in force only on a board that gives one.
    """
    if not isinstance(name, str) or not re.fullmatch(r"[a-z0-9]+(-[a-z0-9]+)*", name) or name == "nothing":
        raise TypeError(f"a rule's name is like 'no-2x2', in small letters, digits and hyphens, unlike {name!r}")
    if not isinstance(text, str):
        raise TypeError(f"the text of the rule {name!r} must be a sentence")
    if not isinstance(otherwise, str):
        raise TypeError(f"`otherwise` of the rule {name!r} must be a phrase, such as '{{at}} would stay dark'")
    return lambda statement: Declaration(name, text, optional, statement, otherwise, needs)
