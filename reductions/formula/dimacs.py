"""Reads DIMACS CNF, with XOR lines and variable names, and 3DM files, which share its line syntax."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from lark import Token, UnexpectedInput

from reductions.errors import InputError, TooLargeError, plural, quoted, warn
from reductions.formula.grammar import parser, plain, word_at
from reductions.formula.model import Clause, Formula, Matching, check_variable_limit

MAX_CLAUSES = 500_000
MAX_LITERALS = 2_000_000

_WCNF = "this is WCNF (MaxSAT), whose clauses have weights; give a plain CNF"
_QDIMACS = "this is QDIMACS, whose variables are quantified; give a plain CNF"
_GRAPH = "this is a graph, not a formula"
_OTHER_HEADERS = {"wcnf": _WCNF, "edge": _GRAPH, "edges": _GRAPH, "col": _GRAPH, "sp": _GRAPH, "tw": _GRAPH}
_OTHER_LINES = {"h": _WCNF, "a": _QDIMACS, "e": _QDIMACS}
_NAME = re.compile(r"c\s+varname\s+([0-9]{1,9})\s+(\S.*?)\s*$", re.IGNORECASE)
_PROJECTION = re.compile(r"c\s+(p\s+show|ind)(\s+[0-9]+)+\s*$", re.IGNORECASE)
_WEIGHT = re.compile(r"(c\s+p\s+weight|c\s+weights?|w)\s+[-+]?[0-9.]+\s+[-+]?[0-9.]", re.IGNORECASE)
_END = re.compile(r"^[^\S\n]*%[^\S\n]*0?[^\S\n]*$", re.MULTILINE)


class _Header(NamedTuple):
    kind: str
    size: int
    entries: int
    line: int


class _Row(NamedTuple):
    numbers: list[int]
    xor: bool
    line: int


@dataclass
class _Scan:
    """The lines of a file, sorted into header, rows of numbers and the comments that mean something."""

    source: str
    header: _Header | None = None
    rows: list[_Row] = field(default_factory=list)
    names: dict[int, str] = field(default_factory=dict)
    projection: int = 0  # the first line that has one
    weights: int = 0

    def error(self, cause: str, line: int = 0, column: int = 0) -> InputError:
        return InputError(cause, self.source, line, column)


def parse_dimacs(text: str, source: str = "", *, one_in_three: bool = False) -> Formula:
    scan = _scan(_END.split(text, 1)[0] + "\n", source)
    if scan.header and scan.header.kind == "3dm":
        return _matching(scan, scan.header)
    if not scan.header and not scan.rows:
        raise scan.error("the file has neither a header nor a clause")
    clauses = _clauses(scan)
    variables = _variable_count(scan, clauses)
    if scan.projection:
        warn("the projection is ignored: whole models are counted, over all variables", source, scan.projection)
    if scan.weights:
        warn("the weights are ignored: each model counts once", source, scan.weights)
    names = {variable: name for variable, name in scan.names.items() if 0 < variable <= variables}
    return Formula(clauses, variables, names=names, one_in_three=one_in_three)


def _tokens(text: str, scan: _Scan) -> Iterator[Token]:
    """Tokens as the parser accepts them, so that a header is judged before the rest is read."""
    text = plain(text)
    try:
        yield from parser("dimacs").parse_interactive(text).iter_parse()
    except UnexpectedInput as error:
        position = error.pos_in_stream or 0
        word = word_at(text, position)
        first = not text[text.rfind("\n", 0, position) + 1 : position].strip()
        if first and word in _OTHER_LINES:
            raise scan.error(_OTHER_LINES[word], error.line) from None
        raise scan.error(f"expected an integer, found {quoted(word)}", error.line, error.column) from None


def _scan(text: str, source: str) -> _Scan:
    scan, xor_line, room = _Scan(source), 0, MAX_LITERALS
    if text.count("\n") > 2 * MAX_CLAUSES:
        raise TooLargeError(f"the file is over the size limit of {2 * MAX_CLAUSES:,} lines", source)
    for token in _tokens(text, scan):
        line = token.line or 0
        if token.type == "NUMBERS":
            words = token.split(maxsplit=room + MAX_CLAUSES)
            if (room := room - len(words) + words.count("0")) < 0:
                raise TooLargeError(f"the formula is over the size limit of {MAX_LITERALS:,} literals", source, line)
            scan.rows.append(_Row([_integer(word, scan, line) for word in words], xor_line == line, line))
        elif token.type == "XOR":
            xor_line = line
        elif token.type == "HEADER":
            scan.header = _header(token.split(), scan, line)
        elif name := _NAME.match(text[token.start_pos : token.end_pos]):
            scan.names[int(name[1])] = name[2]
        elif _PROJECTION.match(token):
            scan.projection = scan.projection or line
        elif _WEIGHT.match(token):
            scan.weights = scan.weights or line
    return scan


def _integer(word: str, scan: _Scan, line: int) -> int:
    if len(word) > 18:
        raise TooLargeError(f"the number {quoted(word)} is over the size limit", scan.source, line)
    return int(word)


def _header(words: list[str], scan: _Scan, line: int) -> _Header:
    kind = words[1].lower()
    if kind in _OTHER_HEADERS:
        raise scan.error(_OTHER_HEADERS[kind], line)
    if scan.header:
        raise scan.error(f"a second header (the first is on line {scan.header.line}); give one formula a file", line)
    if scan.rows:
        raise scan.error(f"the header must come before the data on line {scan.rows[0].line}", line)
    if kind not in ("cnf", "3dm") or len(words) != 4 or not all(w.isascii() and w.isdigit() for w in words[2:]):
        raise scan.error("the header must read 'p cnf VARIABLES CLAUSES' or 'p 3dm SIZE TRIPLES'", line)
    header = _Header(kind, _integer(words[2], scan, line), _integer(words[3], scan, line), line)
    check_variable_limit(header.size if kind == "cnf" else header.entries, scan.source, line)
    _check_clause_limit(header.entries if kind == "cnf" else 3 * header.size, scan, line)
    return header


def _check_clause_limit(count: int, scan: _Scan, line: int) -> None:
    if count > MAX_CLAUSES:
        raise TooLargeError(f"{count:,} clauses are over the size limit of {MAX_CLAUSES:,}", scan.source, line)


def _clauses(scan: _Scan) -> list[Clause]:
    clauses: list[Clause] = []
    literals: list[int] = []
    kind, start = "or", 0
    for numbers, xor, line in scan.rows:
        if xor:
            if literals:
                raise scan.error("the clause has no closing 0 before the XOR line that follows it", start)
            kind = "xor"
        for number in numbers:
            start = start if literals else line
            if number:
                check_variable_limit(abs(number), scan.source, line)
                literals.append(number)
            else:
                clauses.append(Clause(tuple(literals), kind, start))
                _check_clause_limit(len(clauses), scan, line)
                literals, kind = [], "or"
    if literals:
        if not clauses and len(scan.rows) > 1 and not (scan.header and scan.header.entries == 1):
            raise scan.error("each clause must end with 0, and none does", start)
        if not scan.header or scan.header.entries != len(clauses) + 1:
            raise scan.error("the clause has no closing 0; the file may be cut short", start)
        warn("the last clause has no closing 0; it is accepted because the header counts it", scan.source, start)
        clauses.append(Clause(tuple(literals), kind, start))
    return clauses


def _variable_count(scan: _Scan, clauses: list[Clause]) -> int:
    highest, line = max(((abs(literal), -c.line) for c in clauses for literal in c.literals), default=(0, 0))
    if not scan.header:
        return highest
    _, declared, entries, header_line = scan.header
    if entries != len(clauses):
        cause = f"the header announces {plural(entries, 'clause')}, the file has {len(clauses):,}; all are read"
        warn(cause, scan.source, header_line)
    if highest > declared:
        cause = f"variable {highest} is past the header's {declared}; the formula is read with {highest} variables"
        warn(cause, scan.source, -line)
    return max(highest, declared)


def _matching(scan: _Scan, header: _Header) -> Formula:
    triples = []
    for numbers, xor, line in scan.rows:
        triple = numbers[:3] if numbers[3:] == [0] else numbers  # a closing 0 is a habit from DIMACS
        if xor or len(triple) != 3:
            raise scan.error(f"a triple is three numbers on a line, found {len(numbers)}", line)
        if outside := [number for number in triple if not 1 <= number <= header.size]:
            raise scan.error(f"{outside[0]} is not between 1 and {header.size}", line)
        triples.append(tuple(triple))
    if len(triples) != header.entries:
        cause = f"the header announces {plural(header.entries, 'triple')}, the file has {len(triples):,}; all are read"
        warn(cause, scan.source, header.line)
    return matching_formula(Matching(header.size, tuple(triples)))


def matching_formula(matching: Matching) -> Formula:
    """One variable per triple, and for each element a clause: exactly one of its triples is chosen."""
    holders: list[list[int]] = [[] for _ in range(3 * matching.size)]
    for variable, triple in enumerate(matching.triples, 1):
        for axis, element in enumerate(triple):
            holders[axis * matching.size + element - 1].append(variable)
    names = {variable: f"t{variable}" for variable in range(1, len(matching.triples) + 1)}
    return Formula(holders, len(matching.triples), names=names, one_in_three=True, matching=matching)
