"""Reads a formula from a file, telling the languages apart by their lines."""

from __future__ import annotations

import re
from contextlib import suppress

from reductions.errors import InputError
from reductions.files import MIB, FilePath, read_text, source_name
from reductions.formula.bench import parse_bench
from reductions.formula.dimacs import parse_dimacs
from reductions.formula.drawn import parse_plan
from reductions.formula.expression import parse_named
from reductions.formula.grammar import plain
from reductions.formula.model import Formula

MAX_BYTES = 16 * MIB
_LOOKED_AT = MIB  # characters
_OTHERS = {
    "OPB, whose constraints are linear": r"\*\s*#variable=|(min:\s*)?[-+]?[0-9]+ +\*? *~?x[0-9]+\b.*;",
    "AIGER": r"aag( [0-9]+){5}",
    "BLIF": r"\.(model|names|inputs)\s",
    "PLA": r"\.(i|o|ilb)\s",
    "Verilog": r"endmodule\b\s*$|module\s+(?!(x?n?or|v|n?and|iff|implies)\b)\S+\s*[(;#]",
    "SMT-LIB": r"\((set-(logic|info|option)|declare-(fun|const|sort)|assert|check-sat)\b",
}
_CIRCUITS = ("AIGER", "BLIF", "PLA", "Verilog")
_PLAN = r"plan +[0-9]+ *(#.*)?$"
_HEADER = r"p[ \t]+(cnf|3dm)\b"
_BENCH = r"(IN|OUT)PUT *\("
# A header, or a line that starts with two numbers. No expression has either.
_DIMACS = r"p[ \t]+(?!(x?n?or|v|n?and|iff|implies)\s)\w\S*[ \t]+[-+]?[0-9]|[xhae]?[ \t]*[-+]?[0-9]+[^\S\n]+[-+]?[0-9]"
_COMMENT_OR_NUMBER = r"((c\s|#|//|%).*|c|[-+]?[0-9]+)?"


def _has_line(pattern: str, text: str) -> bool:
    return bool(re.search(rf"^[^\S\n]*({pattern})", text, re.MULTILINE | re.IGNORECASE))


def read(path: FilePath, *, one_in_three: bool = False, lenient: bool = False, encoding: str | None = None) -> Formula:
    """Read DIMACS CNF, 3DM, .bench, an expression or a drawn plan, compressed or not; `-` is standard input.

    A file is refused if its count of models would not be the one that it means. `lenient` reads it, with a warning.
    """
    return parse_any(read_text(path, MAX_BYTES, encoding), source_name(path), one_in_three, lenient)


def parse_any(text: str, source: str, one_in_three: bool = False, lenient: bool = False) -> Formula:
    start = plain(text[:_LOOKED_AT])
    if source.lower().endswith(".plan") or _has_line(_PLAN, start):
        if one_in_three:
            raise InputError("a plan says itself which of its clauses are exactly-ones, by the word one", source)
        return parse_plan(text, source)
    if not _has_line(_HEADER, start):
        for name, pattern in _OTHERS.items():
            if _has_line(pattern, start):
                instead = "a DIMACS CNF, a .bench circuit or an expression"
                instead = "the circuit as .bench, which ABC's write_bench makes" if name in _CIRCUITS else instead
                raise InputError(f"this is {name}; give {instead}", source)
        if _has_line(_BENCH, start):
            return parse_bench(text, source, one_in_three)
        if not _has_line(_DIMACS, start):
            if not all(re.fullmatch(_COMMENT_OR_NUMBER, line.strip(), re.IGNORECASE) for line in start.split("\n")):
                return parse_named(text + "\n", source, one_in_three)
            with suppress(InputError):  # `c or d` looks like a comment
                if _has_line(r"c\s+\S", start):
                    return parse_named(text + "\n", source, one_in_three)
    return parse_dimacs(text, source, one_in_three=one_in_three, lenient=lenient)
