"""How a puzzle's class declares a rule."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any, NamedTuple

from reductions.rules.expressions import GLOBAL, Mask, Node, in_order
from reductions.rules.views import Grid

Statement = Callable[[Any, Grid, Any], Mask]
"""A rule's method: from the puzzle, its board and its answer to the cells that break the rule."""


class Declaration(NamedTuple):
    """A rule as `rule` leaves it in a class, not yet run. The other fields are that function's arguments."""

    name: str
    text: str
    optional: bool
    statement: Statement
    otherwise: str = ""
    needs: str = ""

    def stated(self, puzzle: object, board: Grid, answer: object) -> Node:
        """Run the statement, and return the root of the graph that it records."""
        violations = self.statement(puzzle, board, answer)
        if not isinstance(violations, Mask):
            raise RuleError(self, f"must return a mask of the cells that break it, not {type(violations).__name__}")
        for node in in_order(violations.node.inputs):
            if node.operation in GLOBAL:
                method = "not_one_loop" if node.operation == "loop" else node.operation
                raise RuleError(self, f"may use {method} only as its last step")
        return violations.node


class RuleError(TypeError):
    """Raised for a rule that ran, but gave something that cannot be used. `code` locates its source."""

    def __init__(self, declaration: Declaration, cause: str) -> None:
        super().__init__(f"the rule {declaration.name!r} {cause}")
        self.code = declaration.statement.__code__


def rule(
    name: str, text: str, *, optional: bool = False, otherwise: str = "", needs: str = ""
) -> Callable[[Statement], Declaration]:
    """Declare a method `(self, board, answer)` that marks the cells which break a rule.

    Args:
        name: what commands and messages call the rule, such as `no-2x2`.
        text: a sentence that says what the rule demands.
        optional: whether `--without` can drop it.
        otherwise: what a deduction says would go wrong, with `{at}` for the place and `{clue}` for the clue there.
        needs: an optional plane, such as `total`. The rule is in force only on a board that has it.

    Returns:
        The decorator. The method is run when the puzzle's class is made, and not for each board.

    Raises:
        TypeError: if the name is malformed or is `nothing`, or if `text` or `otherwise` is no string.
    """
    if not isinstance(name, str) or not re.fullmatch(r"[a-z0-9]+(-[a-z0-9]+)*", name) or name == "nothing":
        raise TypeError(f"a rule's name is like 'no-2x2', in small letters, digits and hyphens, unlike {name!r}")
    if not isinstance(text, str):
        raise TypeError(f"the text of the rule {name!r} must be a sentence")
    if not isinstance(otherwise, str):
        raise TypeError(f"`otherwise` of the rule {name!r} must be a phrase, such as '{{at}} would stay dark'")
    return lambda statement: Declaration(name, text, optional, statement, otherwise, needs)
