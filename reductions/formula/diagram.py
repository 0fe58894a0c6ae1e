"""Finds the squares of a drawing in text, and the wires between them. It does not know what the words mean.

a --+-- or          Each word or sign stands on a square. Those that stand above each other share a column.
    |    |          Dashes join two of them along a line, and bars join them down a column.
b --|---or          Dashes and bars pass straight through the squares on their way, and where they meet they cross.
"""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from reductions.support.errors import InputError, TooLargeError, quoted
from reductions.support.grid import Cell

NAME = r"\"[^\"]+\"|\w+(?:\[[\w,]+\])*'*"
DASHES, BAR, BLANK = "-", "|", "."
MOST_SQUARES = 4_000_000
_SIGN = re.compile(rf"[ \xa0]+|#.*|(?P<dashes>-+)|(?P<word>~?(?:{NAME})(?::\w+)?(?:~\w+)?|[+~.|])")


class Word(NamedTuple):
    """A word, a sign or a run of dashes in the drawing, with its line and its span of characters."""

    text: str
    line: int
    start: int
    stop: int


@dataclass
class TextDiagram:
    """A drawing as a grid of squares, with the wires between neighbours.

    Attributes:
        source: what messages call the text.
        shape: the numbers of rows and columns of squares.
        signs: what stands on each square that is not empty. Dashes and bars stand on those that they pass through.
        east: the squares from which a wire leads east.
        south: the squares from which a wire leads south.
    """

    source: str
    shape: tuple[int, int] = (0, 0)
    signs: dict[Cell, Word] = field(default_factory=dict)
    east: set[Cell] = field(default_factory=set)
    south: set[Cell] = field(default_factory=set)

    def error(self, cause: str, sign: Word) -> InputError:
        return InputError(cause, self.source, sign.line, sign.start + 1)

    def sides(self, square: Cell) -> str:
        """The sides on which a square has a wire, in the order NESW."""
        row, column = square
        has_wire = (
            (row - 1, column) in self.south,
            square in self.east,
            square in self.south,
            (row, column - 1) in self.east,
        )
        return "".join(side for side, has in zip("NESW", has_wire) if has)


def read_diagram(lines: Iterable[tuple[int, str]], source: str) -> TextDiagram:
    """Find the squares and wires in the lines of a drawing, each of which comes with its number."""
    diagram = TextDiagram(source)
    signs = [found for number, line in lines if (found := list(_signs_in(line, number, source)))]
    if not signs:
        raise InputError("the plan has no drawing", source)
    columns = _TextColumns(diagram, [sign for line in signs for sign in line])
    height = sum(any(sign.text != BAR for sign in line) for line in signs)
    if height * len(columns.starts) > MOST_SQUARES:
        raise TooLargeError(f"the drawing is over the size limit of {MOST_SQUARES:,} squares", source)
    diagram.shape = height, len(columns.starts)

    row = -1
    between: list[dict[int, Word]] = []  # the lines of nothing but bars since the last row
    above: dict[int, Word] = {}
    for line in signs:
        by_column = columns.of_line(line)
        if all(sign.text == BAR for sign in line):
            between.append(by_column)
            continue
        row += 1
        by_column = _join_across(diagram, row, line, by_column, columns)
        _join_down(diagram, row, above, between, by_column)
        above, between = by_column, []
    _join_down(diagram, row + 1, above, between, {})
    return diagram


def _signs_in(line: str, number: int, source: str) -> Iterator[Word]:
    position = 0
    line = line.rstrip()
    while position < len(line):
        found = _SIGN.match(line, position)
        if not found:
            hint = "; its width is not known, so write spaces" if line[position] == "\t" else ""
            raise InputError(f"did not expect {quoted(line[position])} in a plan{hint}", source, number, position + 1)
        if found["dashes"] or found["word"]:
            yield Word(found["word"] or DASHES, number, *found.span())
        position = found.end()


class _TextColumns:
    """The columns of squares. Each is a stretch of characters in which words of different lines overlap."""

    def __init__(self, diagram: TextDiagram, signs: Iterable[Word]) -> None:
        self._diagram = diagram
        self.starts: list[int] = []
        self.stops: list[int] = []
        for start, stop in sorted({(sign.start, sign.stop) for sign in signs if sign.text not in (DASHES, BAR)}):
            if self.stops and start < self.stops[-1]:
                self.stops[-1] = max(self.stops[-1], stop)
            else:
                self.starts.append(start)
                self.stops.append(stop)

    def of(self, sign: Word) -> int:
        """The column in which a sign stands."""
        column = bisect_right(self.starts, sign.start) - 1
        if column < 0 or sign.start >= self.stops[column]:
            raise self._diagram.error("this wire is loose: nothing stands above it or below it", sign)
        return column

    def of_line(self, line: Iterable[Word]) -> dict[int, Word]:
        """The signs of a line by their columns, without the dashes."""
        found: dict[int, Word] = {}
        for sign in line:
            if sign.text == DASHES:
                continue
            other = found.setdefault(self.of(sign), sign)
            if other is not sign:
                both = f"{quoted(other.text)} and {quoted(sign.text)}"
                raise self._diagram.error(f"{both} fall into one column, as a word above or below spans both", sign)
        return found


def _join_across(
    diagram: TextDiagram, row: int, line: list[Word], by_column: dict[int, Word], columns: _TextColumns
) -> dict[int, Word]:
    """Add a row's signs and level wires to the diagram, and return what stands in each of its columns."""
    standing = dict(by_column)
    for before, sign, after in zip([None, *line], line, [*line[1:], None]):
        if sign.text == DASHES:
            if not before or not after or not {before.text, after.text}.isdisjoint((DASHES, BLANK)):
                raise diagram.error("this wire is loose: it needs a word or a + at each end", sign)
            first, last = columns.of(before), columns.of(after)
            diagram.east.update((row, column) for column in range(first, last))
            standing |= {column: sign._replace(start=columns.starts[column]) for column in range(first + 1, last)}
    standing = {column: sign for column, sign in sorted(standing.items()) if sign.text != BLANK}
    diagram.signs |= {(row, column): sign for column, sign in standing.items()}
    return standing


def _join_down(
    diagram: TextDiagram, row: int, above: dict[int, Word], between: list[dict[int, Word]], below: dict[int, Word]
) -> None:
    """Add the upright wires that lead down to a row. Each bar must touch something above it and below it."""
    for upper, lower in pairwise([above, *between, below]):
        for own, other in (upper, lower), (lower, upper):
            for column, sign in own.items():
                if sign.text == BAR:
                    if column not in other:
                        raise diagram.error("this wire is loose: it needs a word or a + at each end", sign)
                    diagram.south.add((row - 1, column))
