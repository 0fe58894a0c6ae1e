"""Reads DIMACS CNF, with XOR lines and variable names, and 3DM files, which share its line syntax.

A first pass sorts the lines into a `_DimacsScan`. A second joins their numbers to clauses, which may span lines.
Whatever puts the count of models in doubt, such as weights or a file that is cut short, is refused unless `lenient`.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from lark import Token, UnexpectedInput

from reductions.formula.grammar import parser, plain, word_at
from reductions.formula.model import Clause, Formula, Matching, check_variable_limit
from reductions.support.errors import InputError, TooLargeError, plural, quoted, refuse_unless, warn

MAX_CLAUSES = 500_000
MAX_LITERALS = 2_000_000
_MAX_DIGITS = 18

_WCNF = "this is WCNF (MaxSAT), whose clauses have weights; give a plain CNF"
_QDIMACS = "this is QDIMACS, whose variables are quantified; give a plain CNF"
_GRAPH = "this is a graph, not a formula; name a problem on it, such as colouring"
_OTHER_HEADERS = {"wcnf": _WCNF, "edge": _GRAPH, "edges": _GRAPH, "col": _GRAPH, "sp": _GRAPH, "tw": _GRAPH}
_HEADERS = {("cnf", 4), ("cnf", 5), ("pcnf", 5), ("3dm", 4)}  # with their numbers of words
_OTHER_LINES = {"h": _WCNF, "a": _QDIMACS, "e": _QDIMACS}
_NAME = re.compile(r"c\s+varname\s+([0-9]{1,9})\s+(\S.*?)\s*$", re.IGNORECASE)
_PROJECTION = re.compile(r"(?:c\s*p\s+show|c\s*ind|vp)((?:\s+[0-9]{1,18})+)\s*$", re.IGNORECASE)
_WEIGHT = re.compile(r"(c\s+p\s+weight|c\s+weights?|w)\s+[-+]?[0-9.]+\s+[-+]?[0-9.]", re.IGNORECASE)
_FACTOR = re.compile(r"c\s+must\s+multiply\s+by\s+(?!(?:1|2\s*(?:\*\*|\^)\s*0)(?:\s+0)?\s*$)", re.IGNORECASE)
_MISSPELT_HEADER = re.compile(r"cnf\s+[0-9]+\s+[0-9]+\s*$", re.IGNORECASE)
_END = re.compile(r"^[^\S\n]*%[^\S\n]*0?[^\S\n]*$", re.MULTILINE)
_CLAUSE_LINE = re.compile(r"^[^\S\n]*x?([^\S\n]|0)*[-+]?[1-9]", re.MULTILINE | re.IGNORECASE)


class _Header(NamedTuple):
    kind: str  # cnf, pcnf or 3dm
    size: int  # the number of variables, or in 3DM of the elements in each set
    entries: int  # the number of clauses or triples
    line: int
    shown: int | None = None  # model counters may add how many variables are projected on


class _ClauseLine(NamedTuple):
    numbers: list[int]
    xor: bool
    line: int


@dataclass
class _DimacsScan:
    """The lines of a file, sorted into the header, lines of numbers and the comments that mean something."""

    source: str
    lenient: bool
    header: _Header | None = None
    clause_lines: list[_ClauseLine] = field(default_factory=list)
    names: dict[int, str] = field(default_factory=dict)
    shown: set[int] = field(default_factory=set)  # the variables of a projection
    first_line_of: dict[str, int] = field(default_factory=dict)  # each kind of comment that changes the count

    def error(self, cause: str, line: int = 0, column: int = 0) -> InputError:
        return InputError(cause, self.source, line, column)

    def refuse(self, cause: str, reading: str, line: int) -> None:
        """Raise `InputError`, or if lenient warn, and say which `reading` is taken."""
        refuse_unless(self.lenient, cause, reading, self.source, line)


def parse_dimacs(text: str, source: str = "", *, one_in_three: bool = False, lenient: bool = False) -> Formula:
    """The formula of a DIMACS CNF or 3DM text. `source` names the text in messages."""
    scan = _DimacsScan(source, lenient)
    _read_lines(_before_end_mark(text, scan) + "\n", scan)
    if scan.header and scan.header.kind == "3dm":
        return _matching(scan, scan.header)
    if not scan.header and not scan.clause_lines:
        raise scan.error("the file has neither a header nor a clause")
    if not scan.header:
        _refuse_bare_counts(scan)
    clauses = _clauses(scan, ends_whole=text.rstrip(" \t").endswith("\n"))
    variables = _variable_count(scan, clauses)
    _refuse_modified_counts(scan, variables)
    names = {variable: name for variable, name in scan.names.items() if 0 < variable <= variables}
    return Formula(clauses, variables, names=names, one_in_three=one_in_three)


def _before_end_mark(text: str, scan: _DimacsScan) -> str:
    """The text up to a line `%`, with which SATLIB's files end. Others write `%` for an empty comment."""
    end = _END.search(text)
    if not end:
        return text
    if clause := _CLAUSE_LINE.search(plain(text), end.end()):
        end_line, line = (text.count("\n", 0, found.start()) + 1 for found in (end, clause))
        cause = f"clauses follow the % on line {end_line}, which may end the file or be a comment"
        scan.refuse(cause, "nothing after it is read", line)
    return text[: end.start()]


def _refuse_bare_counts(scan: _DimacsScan) -> None:
    """Refuse a file without a header, if a line looks like one that lacks its `p` or `p cnf`."""
    first = scan.clause_lines[0]
    are_counts = not first.xor and len(first.numbers) <= 2 and min(first.numbers) > 0
    cause = "there is no header 'p cnf VARIABLES CLAUSES', and this line looks like its counts"
    if "header" in scan.first_line_of:
        scan.refuse(cause, "it is read as a comment", scan.first_line_of["header"])
    elif are_counts and any(len(numbers) > 1 and numbers[-1] == 0 for numbers, _, _ in scan.clause_lines):
        scan.refuse(f"{cause}, as it has no 0", "it is read as the start of a clause", first.line)


def _refuse_modified_counts(scan: _DimacsScan, variables: int) -> None:
    """Refuse a projected, weighted or multiplied count. A board has one solution for each whole model."""
    if "projection" in scan.first_line_of:
        shown = sum(0 < variable <= variables for variable in scan.shown)
        line = scan.first_line_of["projection"]
    elif scan.header and scan.header.shown is not None:
        shown, line = scan.header.shown, scan.header.line
    else:
        shown, line = variables, 0
    if shown < variables:
        cause = f"the file asks for a count that is projected on {shown:,} of its {plural(variables, 'variable')}"
        scan.refuse(cause, "whole models are counted", line)
    if "weights" in scan.first_line_of:
        scan.refuse("the file gives weights to its literals", "each model counts once", scan.first_line_of["weights"])
    if "factor" in scan.first_line_of:
        cause = "the file asks to multiply its count by a factor"
        scan.refuse(cause, "the factor is left out", scan.first_line_of["factor"])


def _tokens(text: str, scan: _DimacsScan) -> Iterator[Token]:
    """Tokens as the parser accepts them, so that a header is judged before the rest is read."""
    text = plain(text)
    try:
        yield from parser("dimacs").parse_interactive(text).iter_parse()
    except UnexpectedInput as error:
        position = error.pos_in_stream or 0
        word = word_at(text, position)
        line_start = text.rfind("\n", 0, position) + 1
        is_first_word = not text[line_start:position].strip()
        if is_first_word and word in _OTHER_LINES:
            raise scan.error(_OTHER_LINES[word], error.line) from None
        raise scan.error(f"expected an integer, found {quoted(word)}", error.line, error.column) from None


def _read_lines(text: str, scan: _DimacsScan) -> None:
    """The first pass: fill the scan from the text."""
    source = scan.source
    xor_line = 0  # the last that began with an x
    room = MAX_LITERALS  # for further literals
    if text.count("\n") > 2 * MAX_CLAUSES:
        raise TooLargeError(f"the file is over the size limit of {2 * MAX_CLAUSES:,} lines", source)
    for token in _tokens(text, scan):
        line = token.line or 0
        if token.type == "NUMBERS":
            words = token.split(maxsplit=room + MAX_CLAUSES)
            room -= len(words) - words.count("0")
            if room < 0:
                raise TooLargeError(f"the formula is over the size limit of {MAX_LITERALS:,} literals", source, line)
            numbers = [_integer(word, scan, line) for word in words]
            scan.clause_lines.append(_ClauseLine(numbers, xor_line == line, line))
        elif token.type == "XOR":
            xor_line = line
        elif token.type == "HEADER":
            scan.header = _header(token.split(), scan, line)
        elif name := _NAME.match(text[token.start_pos : token.end_pos]):  # the token has lost any fancy dashes
            scan.names[int(name[1])] = name[2]
        elif shown := _PROJECTION.match(token):
            scan.first_line_of.setdefault("projection", line)
            scan.shown.update(map(int, shown[1].split()))
        else:
            for kind, pattern in ("weights", _WEIGHT), ("factor", _FACTOR), ("header", _MISSPELT_HEADER):
                if pattern.match(token):
                    scan.first_line_of.setdefault(kind, line)


def _integer(word: str, scan: _DimacsScan, line: int) -> int:
    if len(word) > _MAX_DIGITS:
        raise TooLargeError(f"the number {quoted(word)} is over the size limit", scan.source, line)
    return int(word)


def _header(words: list[str], scan: _DimacsScan, line: int) -> _Header:
    kind = words[1].lower()
    if kind in _OTHER_HEADERS:
        advice = ", with --problem" if _OTHER_HEADERS[kind] == _GRAPH else ""
        raise InputError(_OTHER_HEADERS[kind], scan.source, line, advice=advice)
    if scan.header:
        raise scan.error(f"a second header (the first is on line {scan.header.line}); give one formula a file", line)
    if scan.clause_lines:
        raise scan.error(f"the header must come before the data on line {scan.clause_lines[0].line}", line)
    if (kind, len(words)) not in _HEADERS or not all(word.isascii() and word.isdigit() for word in words[2:]):
        raise scan.error("the header must read 'p cnf VARIABLES CLAUSES' or 'p 3dm SIZE TRIPLES'", line)
    size, entries, *shown = (_integer(word, scan, line) for word in words[2:])
    variables, clauses = (entries, 3 * size) if kind == "3dm" else (size, entries)
    check_variable_limit(variables, scan.source, line)
    _check_clause_limit(clauses, scan, line)
    return _Header(kind, size, entries, line, *shown)


def _check_clause_limit(count: int, scan: _DimacsScan, line: int) -> None:
    if count > MAX_CLAUSES:
        raise TooLargeError(f"{count:,} clauses are over the size limit of {MAX_CLAUSES:,}", scan.source, line)


def _clauses(scan: _DimacsScan, ends_whole: bool) -> list[Clause]:
    """The second pass: cut the numbers into clauses at each 0. `ends_whole` says that the last line has its end."""
    clauses: list[Clause] = []
    literals: list[int] = []
    kind = "or"
    start = 0  # the line on which the current clause began
    for numbers, xor, line in scan.clause_lines:
        if xor:
            if literals:
                raise scan.error("the clause has no closing 0 before the XOR line that follows it", start)
            kind = "xor"
        for number in numbers:
            if not literals:
                start = line
            if number:
                check_variable_limit(abs(number), scan.source, line)
                literals.append(number)
            else:
                clauses.append(Clause(tuple(literals), kind, start))
                _check_clause_limit(len(clauses), scan, line)
                literals = []
                kind = "or"
    if literals:
        if not clauses and len(scan.clause_lines) > 1 and not (scan.header and scan.header.entries == 1):
            raise scan.error("each clause must end with 0, and none does", start)
        if not scan.header or scan.header.entries != len(clauses) + 1:
            raise scan.error("the clause has no closing 0; the file may be cut short", start)
        if ends_whole and all(numbers[-1] == 0 for numbers, _, _ in scan.clause_lines[:-1]):
            warn("the last clause has no closing 0; it is a whole line, and the header counts it", scan.source, start)
        else:
            scan.refuse("the last clause has no closing 0, so it may be cut short", "it is read as it stands", start)
        clauses.append(Clause(tuple(literals), kind, start))
    return clauses


def _variable_count(scan: _DimacsScan, clauses: list[Clause]) -> int:
    """The header's number of variables, or the highest one in use. The header's counts are checked on the way."""
    uses = ((abs(literal), -clause.line) for clause in clauses for literal in clause.literals)
    highest, negated_line = max(uses, default=(0, 0))  # negated, so that the first use wins
    if not scan.header:
        return highest
    declared = scan.header.size
    if len(clauses) > scan.header.entries:
        empty = [clause for clause in clauses if not clause.literals]
        if empty:
            cause = "a 0 by itself is the empty clause, which has no model, but the header does not count it"
            scan.refuse(cause, "it is read as a clause", empty[-1].line)
    _compare_count(scan, scan.header, len(clauses), "clause")
    if highest > declared:
        cause = f"variable {highest} is past the header's {declared}; the formula is read with {highest} variables"
        warn(cause, scan.source, -negated_line)
    return max(highest, declared)


def _compare_count(scan: _DimacsScan, header: _Header, found: int, noun: str) -> None:
    """Refuse fewer clauses or triples than the header promises, and warn of more."""
    cause = f"the header promises {plural(header.entries, noun)}, the file has {found:,}"
    if found < header.entries:
        scan.refuse(f"{cause}, so it may be cut short", "those are read", header.line)
    elif found > header.entries:
        warn(f"{cause}; all are read", scan.source, header.line)


def _matching(scan: _DimacsScan, header: _Header) -> Formula:
    triples = []
    for numbers, xor, line in scan.clause_lines:
        triple = numbers[:3] if numbers[3:] == [0] else numbers  # a closing 0 is a habit from DIMACS
        if xor or len(triple) != 3:
            raise scan.error(f"a triple is three numbers on a line, found {len(numbers)}", line)
        if outside := [number for number in triple if not 1 <= number <= header.size]:
            raise scan.error(f"{outside[0]} is not between 1 and {header.size}", line)
        triples.append(tuple(triple))
    _compare_count(scan, header, len(triples), "triple")
    return matching_formula(Matching(header.size, tuple(triples)))


def matching_formula(matching: Matching) -> Formula:
    """The formula of a 3-dimensional matching.

    It has one variable per triple, and for each element a clause: exactly one of its triples is chosen.
    """
    holders: list[list[int]] = [[] for _ in range(3 * matching.size)]
    for variable, triple in enumerate(matching.triples, 1):
        for axis, element in enumerate(triple):
            holders[axis * matching.size + element - 1].append(variable)
    names = {variable: f"t{variable}" for variable in range(1, len(matching.triples) + 1)}
    return Formula(holders, len(matching.triples), names=names, one_in_three=True, matching=matching)
