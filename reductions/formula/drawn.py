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
    literals: dict[Edge, int]
    clauses: dict[Cell, int]  # the index of each gadget's clause
    tiles: str  # the set that it was written for, if it says so


class DrawnFormula(Formula):
    """A formula that brings its own layout."""

    drawing: DrawnPlan


def edge_at(square: Cell, side: str) -> Edge:
    row, column = square
    return {"N": (row - 1, column, "S"), "W": (row, column - 1, "E")}.get(side, (row, column, side))


def parse_plan(text: str, source: str) -> DrawnFormula:
    header, lines = _split(text, source)
    diagram = read_diagram(lines, source)
    wires = _Wires(diagram)
    for line, label, *place, side in header["name"]:
        square = int(place[0]) - 1, int(place[1]) - 1
        if side not in diagram.sides(square):
            raise InputError(f"no wire leaves row {place[0]}, column {place[1]} to the {side}", source, int(line))
        wires.name(edge_at(square, side), Word(label, int(line), 0, 0))
    declared = [(name.strip('"'), int(line)) for line, names in header["variables"] for name in re.findall(NAME, names)]
    for name, number in declared:
        if name not in wires.by_name:
            raise InputError(f"no wire is called {quoted(name)}", source, number)
    names = wires.names([name for name, _ in declared])
    check_variable_limit(len(names), source)

    numbers = {wire: number for number, wire in enumerate(names, 1)}
    literals = {edge: sign * wires.signs.get(wire, 1) * numbers[wire] for edge, (wire, sign) in wires.of_edge.items()}
    gadgets = {square: found for square, sign in diagram.signs.items() if (found := _gadget(diagram, square, sign))}
    formula = _formula(diagram, gadgets, literals, list(names.values()))
    tiles = next((name for _, name in header["tiles"]), "")
    vars(formula)["drawing"] = DrawnPlan(diagram, literals, dict(zip(gadgets, count())), tiles)
    return formula


def _split(text: str, source: str) -> tuple[dict[str, list[tuple[str, ...]]], list[tuple[int, str]]]:
    """The lines that start with a keyword, each as its number and its fields; and those of the drawing."""
    header: dict[str, list[tuple[str, ...]]] = {keyword: [] for keyword in _HEADER}
    lines = []
    for number, line in enumerate(text.split("\n"), 1):
        found = re.match(r"\s*(plan)\s+(?=[0-9])|\s*(tiles|variables|name):\s*", line)
        if not found:
            lines.append((number, line))
            continue
        keyword = found[1] or found[2]
        if not (fields := re.fullmatch(rf"{_HEADER[keyword]}\s*(?:#.*)?", line[found.end() :])):
            raise InputError(f"this is no line {keyword!r} of a plan, as docs/plans.md shows them", source, number)
        if keyword == "plan" and int(fields[1]) != FORMAT:
            raise InputError(f"plan format {fields[1]} needs a newer release", source, number)
        header[keyword].append((str(number), *fields.groups()))
    return header, lines


class _Wires:
    """`of_edge` has the wire of each edge, and -1 where it carries the opposite of what its first edge does."""

    def __init__(self, diagram: TextDiagram) -> None:
        self.diagram = diagram
        self.of_edge: dict[Edge, tuple[Edge, int]] = {}
        self.by_name: dict[str, Edge] = {}
        self.signs: dict[Edge, int] = {}  # of a named wire's first edge
        self._labels: dict[Edge, Word] = {}
        for square, sign in diagram.signs.items():
            _require_wires(diagram, square, sign)
        for square in diagram.signs:
            for side in diagram.sides(square):
                self._follow(edge_at(square, side))
        for square, sign in diagram.signs.items():
            if sign.text not in (JOINT, NOT, BAR, DASHES) and not _GADGET.fullmatch(sign.text):
                self.name(edge_at(square, diagram.sides(square)[0]), sign)
            elif sign.text != NOT and sign.text != JOINT:
                self._require_different(square, sign)

    def _follow(self, first: Edge) -> None:
        waiting = [] if first in self.of_edge else [(first, 1)]
        while waiting:
            edge, value = waiting.pop()
            if self.of_edge.setdefault(edge, (first, value)) != (first, value):
                raise self.diagram.error(
                    "this wire runs in a circle, and meets its opposite", self.diagram.signs[edge[:2]]
                )
            row, column, side = edge
            for square, entry in (
                ((row, column), side),
                ((row + (side == "S"), column + (side == "E")), "WN"[side == "S"]),
            ):
                for onward, factor in self._onward(square, entry):
                    if self.of_edge.get(onward) != (first, value * factor):
                        waiting.append((onward, value * factor))

    def _onward(self, square: Cell, entry: str) -> Iterator[tuple[Edge, int]]:
        text = self.diagram.signs[square].text
        if text in (BAR, DASHES):
            yield edge_at(square, SIDES[SIDES.index(entry) ^ 2]), 1
        elif not _GADGET.fullmatch(text):
            others = self.diagram.sides(square).replace(entry, "")
            yield from ((edge_at(square, side), -1 if text == NOT else 1) for side in others)

    def _require_different(self, square: Cell, sign: Word) -> None:
        sides = self.diagram.sides(square)
        if sign.text in (BAR, DASHES):
            sides = sides[: len(sides) // 2]
        if len({self.of_edge[edge_at(square, side)][0] for side in sides}) < len(sides):
            raise self.diagram.error("one wire comes here twice; a gadget or a crossing takes different wires", sign)

    def name(self, edge: Edge, label: Word) -> None:
        if not (found := _LABEL.fullmatch(label.text)):
            raise self.diagram.error(f"{quoted(label.text)} is no name, and none of {', '.join(sorted(WORDS))}", label)
        wire, value = self.of_edge[edge]
        name, sign = found[2].strip('"'), -value if found[1] else value
        earlier = self._labels.setdefault(wire, label)
        if earlier.text.strip('~"') != name or self.signs.setdefault(wire, sign) != sign:
            cause = f"{quoted(label.text)} does not agree with {quoted(earlier.text)} on line {earlier.line}"
            raise self.diagram.error(f"{cause}, which is on the same wire", label)
        if (other := self.by_name.setdefault(name, wire)) != wire:
            cause = f"the wire {quoted(name)} on line {self._labels[other].line} is not joined to this one"
            raise self.diagram.error(f"{cause}; draw the wire between them", label)

    def names(self, first: Sequence[str]) -> dict[Edge, str]:
        """Of all wires, in the order of their variables. Those without a name come last, as w1, w2 and so on."""
        names = {self.by_name[name]: name for name in (*first, *self.by_name)}
        unused = (name for number in count(1) if (name := f"w{number}") not in self.by_name)
        unnamed = dict.fromkeys(wire for wire, _ in self.of_edge.values() if wire not in names)
        return names | dict(zip(unnamed, unused))


def _require_wires(diagram: TextDiagram, square: Cell, sign: Word) -> None:
    sides = diagram.sides(square)
    found = _GADGET.fullmatch(sign.text)
    if sign.text in (BAR, DASHES):
        if sides not in ("NS", "EW", SIDES):
            raise diagram.error("a wire ends on the side of another here; write + to join them", sign)
    elif not sides or (sign.text == JOINT and len(sides) == 1):
        raise diagram.error(f"{quoted(sign.text)} is loose: {'only one' if sides else 'no'} wire leads to it", sign)
    elif sign.text == NOT or found:
        word = found["word"].lower() if found else NOT
        wanted = 3 if found and found["output"] else {NOT: 2, END: 1, "true": 1, "false": 1}.get(word, len(sides))
        if len(sides) != wanted:
            raise diagram.error(f"{quoted(sign.text)} takes {plural(wanted, 'wire')}, and has {len(sides)}", sign)


class _GadgetWord(NamedTuple):
    word: str
    output: str
    negated: str


def _gadget(diagram: TextDiagram, square: Cell, sign: Word) -> _GadgetWord | None:
    if not (found := _GADGET.fullmatch(sign.text)) or sign.text.lower() == END:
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
    def term(square: Cell, side: str) -> Term:
        literal = literals[edge_at(square, side)]
        name = names[abs(literal) - 1]
        return negation(name) if (literal < 0) != (side in gadgets[square].negated) else name

    def statement(square: Cell, relation: str) -> Statement:
        word, output, _ = gadgets[square]
        inputs = tuple(term(square, side) for side in diagram.sides(square) if side != output)
        whole: Term
        if output:
            result = term(square, output)
            name = result if isinstance(result, str) else result.inputs[0]
            whole = Gate(relation, (name, Gate(word, inputs) if name is result else negation(Gate(word, inputs))))
        else:
            whole = Gate("xor" if word == "xor" else "or", (negation(inputs[0]),) if word == "false" else inputs)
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
