"""Reads a formula from a file, telling the languages apart by their lines."""

from __future__ import annotations

import re

from reductions.errors import InputError
from reductions.files import MIB, FilePath, read_text, source_name
from reductions.formula.dimacs import parse_dimacs
from reductions.formula.expression import parse_named
from reductions.formula.grammar import plain
from reductions.formula.model import Formula

MAX_BYTES = 16 * MIB
_LOOKED_AT = MIB  # characters
_OTHERS = {
    "OPB, whose constraints are linear": r"\*\s*#variable=|(min:\s*)?[-+]?[0-9]+ +\*? *~?x[0-9]+\b.*;",
    "AIGER, a circuit": r"a[ai]g( [0-9]+){5}",
    ".bench, a circuit": r"(IN|OUT)PUT *\(\w.*\)",
    "SMT-LIB": r"\((set-(logic|info|option)|declare-(fun|const|sort)|assert|check-sat)\b",
}
# A header, or a line that starts with two numbers. No expression has either.
_DIMACS = r"p[ \t]+\w\S*[ \t]+[-+]?[0-9]|[xhae]?[ \t]*[-+]?[0-9]+[^\S\n]+[-+]?[0-9]"
_NO_EXPRESSION = r"(c(\s+[^\s&|^<=>∧∨⊕→↔)-].*)?|[-+]?[0-9]+|p .*)?"  # comments, or one number to a line
_COMMENT = re.compile(r"^[^\S\n]*(#|//|%).*", re.MULTILINE)


def _has_line(pattern: str, text: str) -> bool:
    return bool(re.search(rf"^[^\S\n]*({pattern})", text, re.MULTILINE | re.IGNORECASE))


def read(path: FilePath, *, one_in_three: bool = False) -> Formula:
    """Read a DIMACS CNF or 3DM file, or an expression, compressed or not; `-` is standard input."""
    text, source = read_text(path, MAX_BYTES), source_name(path)
    start = plain(text[:_LOOKED_AT])
    for name, pattern in {} if _has_line(r"p +(cnf|3dm)", start) else _OTHERS.items():
        if _has_line(pattern, start):
            raise InputError(f"this is {name}; give a DIMACS CNF, or an expression", source)
    if not _has_line(_DIMACS, start):
        words = _COMMENT.sub("", start).splitlines()
        if not all(re.fullmatch(_NO_EXPRESSION, line.strip(), re.IGNORECASE) for line in words) or _is_infix(words):
            return parse_named(_COMMENT.sub("", text).rstrip(), source, one_in_three)
    return parse_dimacs(text, source, one_in_three=one_in_three)


def _is_infix(lines: list[str]) -> bool:
    """Whether a text that starts like a comment or a header is `c or d`, say."""
    return bool(re.match(r"\s*[cp]\s+([&|^<=∧∨⊕→↔]|->|(and|or|xor|iff|implies)\s)", "\n".join(lines), re.IGNORECASE))
