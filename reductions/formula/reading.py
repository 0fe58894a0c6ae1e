"""The way in for formulas: `read` a file in any of the input languages, or `parse` an expression."""

from __future__ import annotations

import re
from contextlib import suppress
from typing import TypeGuard

from reductions.formula.bench import parse_bench
from reductions.formula.dimacs import parse_dimacs
from reductions.formula.drawn import parse_plan
from reductions.formula.expression import parse_expression
from reductions.formula.grammar import plain
from reductions.formula.model import Formula
from reductions.formula.pairs import Given
from reductions.support.errors import InputError, require_type
from reductions.support.files import MIB, FilePath, read_text, source_name

MAX_BYTES = 16 * MIB
_LOOKED_AT = MIB  # characters
# The patterns below each match the start of a line that gives a language away.
_UNSUPPORTED = {
    "OPB, whose constraints are linear": r"\*\s*#variable=|(min:\s*)?[-+]?[0-9]+ +\*? *~?x[0-9]+\b.*;",
    "AIGER": r"aag( [0-9]+){5}",
    "BLIF": r"\.(model|names|inputs)\s",
    "PLA": r"\.(i|o|ilb)\s",
    "Verilog": r"endmodule\b\s*$|module\s+(?!(x?n?or|v|n?and|iff|implies)\b)\S+\s*[(;#]",
    "SMT-LIB": r"\((set-(logic|info|option)|declare-(fun|const|sort)|assert|check-sat)\b",
}
_UNSUPPORTED_CIRCUITS = ("AIGER", "BLIF", "PLA", "Verilog")
_PLAN = r"plan +[0-9]+ *(#.*)?$"
_HEADER = r"p[ \t]+(cnf|3dm)\b"
_BENCH = r"(IN|OUT)PUT *\("
# A header, or a line that starts with two numbers. No expression has either.
_DIMACS = r"p[ \t]+(?!(x?n?or|v|n?and|iff|implies)\s)\w\S*[ \t]+[-+]?[0-9]|[xhae]?[ \t]*[-+]?[0-9]+[^\S\n]+[-+]?[0-9]"
_COMMENT_OR_NUMBER = r"((c\s|#|//|%).*|c|[-+]?[0-9]+)?"


def _has_line(pattern: str, text: str) -> bool:
    return bool(re.search(rf"^[^\S\n]*({pattern})", text, re.MULTILINE | re.IGNORECASE))


def read(
    path: FilePath,
    *,
    one_in_three: bool = False,
    lenient: bool = False,
    encoding: str | None = None,
    problem: str | None = None,
    k: int | None = None,
    given: Given = None,
) -> Formula:
    """Read a formula from a file with DIMACS CNF, 3DM, a .bench circuit, an expression or a drawn plan.

    Args:
        path: the file, compressed or not. `-` is standard input.
        one_in_three: read each plain clause as "exactly one of these is true".
        lenient: only warn where the count of models may not be the one that the file means.
        encoding: of the file's text. By default it is detected.
        problem: the name of a problem, such as "colouring". The file then holds its graph or grid.
        k: as for `pose`.
        given: as for `pose`.

    Returns:
        The formula.

    Raises:
        InputError: if the file cannot be read, is malformed or too large, or its count of models is in doubt.
    """
    text = read_text(path, MAX_BYTES, encoding)
    source = source_name(path)
    if has_problem(problem, k, given, one_in_three):
        from reductions.formula.problems.posing import Document, pose

        return pose(problem, Document(text, source), k=k, given=given, lenient=lenient)
    return parse_any(text, source, one_in_three, lenient)


def parse(
    text: str, *, one_in_three: bool = False, problem: str | None = None, k: int | None = None, given: Given = None
) -> Formula:
    """Make a formula from a Boolean expression.

    Args:
        text: the expression, or several with a line break or `;` between them.
        one_in_three: read each clause as "exactly one of these is true".
        problem: the name of a problem, such as "colouring". The text is then its graph or grid.
        k: as for `pose`.
        given: as for `pose`.

    Returns:
        The formula. An expression's variables are numbered in the order in which they first appear.

    Raises:
        InputError: if the text is malformed, too large, or can be read in two ways.

    >>> print(parse("(a | ~b) & (b -> c) & (a ^ c)"))
    (a ∨ ¬b) ∧ (¬b ∨ c) ∧ (a ⊕ c)
    >>> print(parse("exactly(2, a, ~b, c | d)"))
    (exactly(2, a, ¬b, c ∨ d))
    >>> print(parse("carry = a * b; carry v Nor(a, b)"))
    (carry = a ∧ b) ∧ (carry ∨ nor(a, b))
    """
    require_type(text, str, "an expression", "`read` takes a file, and `Formula` a list of clauses")
    if has_problem(problem, k, given, one_in_three):
        from reductions.formula.problems.posing import pose

        return pose(problem, text, k=k, given=given)
    return parse_expression(text, "the expression", one_in_three)


def has_problem(problem: str | None, k: int | None, given: Given, one_in_three: bool = False) -> TypeGuard[str]:
    """Whether the input is a problem's instance. Raises `InputError` for options that do not go together."""
    if problem is None and (k is not None or given):
        option = "k" if k is not None else "what is given"
        raise InputError(f"{option} needs a problem", advice="; name one with --problem")
    if problem is not None and one_in_three:
        raise InputError("one-in-three is a way to read clauses, and does not go with a problem")
    return problem is not None


def parse_any(text: str, source: str, one_in_three: bool = False, lenient: bool = False) -> Formula:
    """Tell a text's language by its lines, and parse it. `source` names the text in messages; the rest is as `read`."""
    start = plain(text[:_LOOKED_AT])
    if source.lower().endswith(".plan") or _has_line(_PLAN, start):
        if one_in_three:
            raise InputError("a plan says itself which of its clauses are exactly-ones, by the word one", source)
        return parse_plan(text, source)
    if not _has_line(_HEADER, start):
        _refuse_unsupported(start, source)
        if _has_line(_BENCH, start):
            return parse_bench(text, source, one_in_three)
        if not _has_line(_DIMACS, start):
            if not _has_only_comments_and_numbers(start):
                return parse_expression(text + "\n", source, one_in_three)
            if _has_line(r"c\s+\S", start):  # `c or d` looks like a comment
                with suppress(InputError):
                    return parse_expression(text + "\n", source, one_in_three)
    return parse_dimacs(text, source, one_in_three=one_in_three, lenient=lenient)


def _refuse_unsupported(text: str, source: str) -> None:
    for language, pattern in _UNSUPPORTED.items():
        if _has_line(pattern, text):
            if language in _UNSUPPORTED_CIRCUITS:
                instead = "the circuit as .bench, which ABC's write_bench makes"
            else:
                instead = "a DIMACS CNF, a .bench circuit or an expression"
            raise InputError(f"this is {language}; give {instead}", source)


def _has_only_comments_and_numbers(text: str) -> bool:
    return all(re.fullmatch(_COMMENT_OR_NUMBER, line.strip(), re.IGNORECASE) for line in text.split("\n"))
