"""Reads a plan that is drawn in text. Each wire is a variable, and each gadget on them a clause.

docs/plans.md describes the format.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import count
from typing import NamedTuple

from reductions.formula.circuit import Gate, Statement, Term, formula_of, negation
from reductions.formula.diagram import BAR, DASHES, NAME, TextDiagram, Word, read_diagram
from reductions.formula.model import Formula, check_variable_limit
from reductions.support.errors import InputError, listed, plural, quoted
from reductions.support.grid import Cell

FORMAT = 1
SIDES = "NESW"
JOINT, NOT, END = "+", "~", "end"
CLAUSES = ("or", "xor", "one")
CONSTANTS = ("true", "false")
GATES = ("or", "nor", "and", "nand", "xor", "xnor")
WORDS = {END, *CLAUSES, *CONSTANTS, *GATES}
Edge = tuple[int, int, str]
"""The east or the south side of a square."""

_GADGET = re.compile(rf"(?P<word>{'|'.join(WORDS)})(?::(?P<output>\w+))?(?:~(?P<negated>\w+))?", re.IGNORECASE)
_OPPOSITE = {"N": "S", "E": "W", "S": "N", "W": "E"}
_GATE_WIRES = 3  # two inputs and the output
_WIRE_COUNTS = {NOT: 2, END: 1, "true": 1, "false": 1}  # a clause takes any number
_LABEL = re.compile(rf"(~?)({NAME})")
_HEADER = {
    "plan": r"([0-9]{1,9})",
    "tiles": r"(\S+)",
    "variables": rf"((?:{NAME})(?: +(?:{NAME}))*)",
    "name": rf"(~?(?:{NAME})) +([0-9]{{1,9}}) +([0-9]{{1,9}}) +([NESW])",
}


class DrawnPlan(NamedTuple):
    """What a drawn formula knows of its plan."""

    diagram: TextDiagram
    literals: dict[Edge, int]  # what the wire carries on each edge that it crosses
    clauses: dict[Cell, int]  # the index of each gadget's clause
    tiles: str  # the set that it was written for, if it says so


class DrawnFormula(Formula):
    """A formula that brings its own layout."""

    drawing: DrawnPlan


def edge_at(square: Cell, side: str) -> Edge:
    """The edge on one side of a square. A north or west side is the south or east side of a neighbour."""
    row, column = square
    if side == "N":
        return row - 1, column, "S"
    if side == "W":
        return row, column - 1, "E"
    return row, column, side


def parse_plan(text: str, source: str) -> DrawnFormula:
    """The formula that a plan means, with its drawing. `source` names the text in messages."""
    header, lines = _header_and_drawing(text, source)
    diagram = read_diagram(lines, source)
    wires = _Wires(diagram)
    for line, label, row, column, side in header["name"]:
        square = int(row) - 1, int(column) - 1
        if side not in diagram.sides(square):
            raise InputError(f"no wire leaves row {row}, column {column} to the {side}", source, int(line))
        wires.name(edge_at(square, side), Word(label, int(line), 0, 0))
    declared = [(name.strip('"'), int(line)) for line, names in header["variables"] for name in re.findall(NAME, names)]
    for name, number in declared:
        if name not in wires.by_name:
            raise InputError(f"no wire is called {quoted(name)}", source, number)
    names = wires.names([name for name, _ in declared])
    check_variable_limit(len(names), source)

    first_literals = {wire: wires.polarities.get(wire, 1) * number for number, wire in enumerate(names, 1)}
    literals = {edge: polarity * first_literals[wire] for edge, (wire, polarity) in wires.of_edge.items()}
    gadgets = {square: found for square, sign in diagram.signs.items() if (found := _gadget(diagram, square, sign))}
    formula = _formula(diagram, gadgets, literals, list(names.values()))
    tiles = next((name for _, name in header["tiles"]), "")
    vars(formula)["drawing"] = DrawnPlan(diagram, literals, dict(zip(gadgets, count())), tiles)
    return formula


def _header_and_drawing(text: str, source: str) -> tuple[dict[str, list[tuple[str, ...]]], list[tuple[int, str]]]:
    """The lines that start with a keyword, each as its number and its fields; and those of the drawing."""
    header: dict[str, list[tuple[str, ...]]] = {keyword: [] for keyword in _HEADER}
    lines = []
    for number, line in enumerate(text.split("\n"), 1):
        found = re.match(r"\s*(plan)\s+(?=[0-9])|\s*(tiles|variables|name):\s*", line)
        if not found:
            lines.append((number, line))
            continue
        keyword = found[1] or found[2]
        fields = re.fullmatch(rf"{_HEADER[keyword]}\s*(?:#.*)?", line[found.end() :])
        if not fields:
            raise InputError(f"this is no line {keyword!r} of a plan, as docs/plans.md shows them", source, number)
        if keyword == "plan" and int(fields[1]) != FORMAT:
            raise InputError(f"plan format {fields[1]} needs a newer release", source, number)
        header[keyword].append((str(number), *fields.groups()))
    return header, lines


class _Wires:
    """The wires of a drawing, traced through joints, NOTs and crossings. A wire is known by its first edge.

    Attributes:
        of_edge: each edge's wire and its polarity: 1, or -1 if it carries the opposite of the wire's first edge.
        by_name: the wire that has each name.
        polarities: for each named wire, 1 if its first edge carries the variable, and -1 if its negation.
    """

    def __init__(self, diagram: TextDiagram) -> None:
        self.diagram = diagram
        self.of_edge: dict[Edge, tuple[Edge, int]] = {}
        self.by_name: dict[str, Edge] = {}
        self.polarities: dict[Edge, int] = {}
        self._labels: dict[Edge, Word] = {}
        for square, sign in diagram.signs.items():
            _require_wires(diagram, square, sign)
        for square in diagram.signs:
            for side in diagram.sides(square):
                self._follow(edge_at(square, side))
        for square, sign in diagram.signs.items():
            if sign.text not in (JOINT, NOT, BAR, DASHES) and not _GADGET.fullmatch(sign.text):
                self.name(edge_at(square, diagram.sides(square)[0]), sign)
            elif sign.text not in (NOT, JOINT):
                self._require_different(square, sign)

    def _follow(self, first: Edge) -> None:
        """Flood the wire that crosses an edge, unless it is known."""
        if first in self.of_edge:
            return
        waiting = [(first, 1)]
        while waiting:
            edge, polarity = waiting.pop()
            row, column, side = edge
            if self.of_edge.setdefault(edge, (first, polarity)) != (first, polarity):
                cause = "this wire runs in a circle, and meets its opposite"
                raise self.diagram.error(cause, self.diagram.signs[row, column])
            neighbour = (row + 1, column) if side == "S" else (row, column + 1)
            for square, entry in ((row, column), side), (neighbour, _OPPOSITE[side]):
                for onward, factor in self._onward(square, entry):
                    if self.of_edge.get(onward) != (first, polarity * factor):
                        waiting.append((onward, polarity * factor))

    def _onward(self, square: Cell, entry: str) -> Iterator[tuple[Edge, int]]:
        """The edges by which a wire leaves a square that it enters on one side, each with -1 if it is negated."""
        text = self.diagram.signs[square].text
        if text in (BAR, DASHES):
            yield edge_at(square, _OPPOSITE[entry]), 1
        elif not _GADGET.fullmatch(text):
            others = self.diagram.sides(square).replace(entry, "")
            yield from ((edge_at(square, side), -1 if text == NOT else 1) for side in others)

    def _require_different(self, square: Cell, sign: Word) -> None:
        """Refuse a gadget or a crossing that one wire comes to twice."""
        sides = self.diagram.sides(square)
        if sign.text in (BAR, DASHES):
            sides = sides[: len(sides) // 2]  # one side for each wire that passes through
        if len({self.of_edge[edge_at(square, side)][0] for side in sides}) < len(sides):
            raise self.diagram.error("one wire comes here twice; a gadget or a crossing takes different wires", sign)

    def name(self, edge: Edge, label: Word) -> None:
        """Name the wire on an edge by a label such as `a` or `~a`, which must agree with all earlier ones."""
        found = _LABEL.fullmatch(label.text)
        if not found:
            raise self.diagram.error(f"{quoted(label.text)} is no name, and none of {', '.join(sorted(WORDS))}", label)
        tilde, spelt = found.groups()
        name = spelt.strip('"')
        wire, polarity = self.of_edge[edge]
        if tilde:
            polarity = -polarity
        earlier = self._labels.setdefault(wire, label)
        if earlier.text.strip('~"') != name or self.polarities.setdefault(wire, polarity) != polarity:
            cause = f"{quoted(label.text)} does not agree with {quoted(earlier.text)} on line {earlier.line}"
            raise self.diagram.error(f"{cause}, which is on the same wire", label)
        other = self.by_name.setdefault(name, wire)
        if other != wire:
            cause = f"the wire {quoted(name)} on line {self._labels[other].line} is not joined to this one"
            raise self.diagram.error(f"{cause}; draw the wire between them", label)

    def names(self, first: Sequence[str]) -> dict[Edge, str]:
        """The name of each wire, in the order of the variables: `first`, the other names, then w1, w2 and so on."""
        names = {self.by_name[name]: name for name in (*first, *self.by_name)}
        unused = (name for number in count(1) if (name := f"w{number}") not in self.by_name)
        unnamed = dict.fromkeys(wire for wire, _ in self.of_edge.values() if wire not in names)
        return names | dict(zip(unnamed, unused))


def _require_wires(diagram: TextDiagram, square: Cell, sign: Word) -> None:
    """Refuse a sign that has too few or too many wires."""
    sides = diagram.sides(square)
    found = _GADGET.fullmatch(sign.text)
    if sign.text in (BAR, DASHES):
        if sides not in ("NS", "EW", SIDES):
            raise diagram.error("a wire ends on the side of another here; write + to join them", sign)
    elif not sides or (sign.text == JOINT and len(sides) == 1):
        raise diagram.error(f"{quoted(sign.text)} is loose: {'only one' if sides else 'no'} wire leads to it", sign)
    elif sign.text == NOT or found:
        word = found["word"].lower() if found else NOT
        wanted = _GATE_WIRES if found and found["output"] else _WIRE_COUNTS.get(word, len(sides))
        if len(sides) != wanted:
            raise diagram.error(f"{quoted(sign.text)} takes {plural(wanted, 'wire')}, and has {len(sides)}", sign)


class _GadgetWord(NamedTuple):
    """The parts of a gadget as it is written, such as `or:E~NW`."""

    word: str
    output: str  # the side of a gate's output, or empty
    negated: str  # the sides whose wires count negated


def _gadget(diagram: TextDiagram, square: Cell, sign: Word) -> _GadgetWord | None:
    """The gadget on a square, or None if its sign makes no clause."""
    found = _GADGET.fullmatch(sign.text)
    if not found or sign.text.lower() == END:
        return None
    gadget = _GadgetWord(found["word"].lower(), (found["output"] or "").upper(), (found["negated"] or "").upper())
    sides = diagram.sides(square)
    if not set(gadget.output + gadget.negated) <= set(sides) or len(gadget.output) > 1:
        raise diagram.error(f"{quoted(sign.text)} can name only its own wires: {listed(sides)}", sign)
    if gadget.word not in (GATES if gadget.output else CLAUSES + CONSTANTS):
        cause = "has no output" if gadget.output else f"needs the side of its output, as in {gadget.word}:{sides[-1]}"
        raise diagram.error(f"{gadget.word} {cause}", sign)
    return gadget


def _formula(
    diagram: TextDiagram, gadgets: dict[Cell, _GadgetWord], literals: dict[Edge, int], names: list[str]
) -> DrawnFormula:
    """The formula with one clause for each gadget."""

    def term(square: Cell, side: str) -> Term:
        literal = literals[edge_at(square, side)]
        name = names[abs(literal) - 1]
        if side in gadgets[square].negated:
            literal = -literal
        return negation(name) if literal < 0 else name

    def statement(square: Cell, relation: str) -> Statement:
        word, output, _ = gadgets[square]
        inputs = tuple(term(square, side) for side in diagram.sides(square) if side != output)
        whole: Term
        if output:
            result = term(square, output)
            if isinstance(result, str):
                whole = Gate(relation, (result, Gate(word, inputs)))
            else:  # only a plain variable can be defined, so the NOT moves to the other side
                whole = Gate(relation, (negation(result), negation(Gate(word, inputs))))
        elif word == "false":
            whole = Gate("or", (negation(inputs[0]),))
        else:  # a `one` is read as a clause here, and gets its kind below
            whole = Gate("xor" if word == "xor" else "or", inputs)
        return Statement(whole, diagram.signs[square].line)

    try:
        plain = formula_of([statement(square, "defines") for square in gadgets], names, diagram.source, False)
    except InputError:  # two gates drive one wire, or they form a loop; a board does not mind
        plain = formula_of([statement(square, "iff") for square in gadgets], names, diagram.source, False)
    clauses = [
        clause._replace(kind="one") if gadget.word == "one" else clause
        for clause, gadget in zip(plain.clauses, gadgets.values(), strict=True)
    ]
    return DrawnFormula(clauses, plain.variables, names=plain.names, helpers=plain.helpers, wording=plain.wording)
