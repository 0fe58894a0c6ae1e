"""Reads a graph from a DIMACS .col file, or from a list of edges."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from reductions.formula.grammar import plain, word_at
from reductions.formula.problems.problem import Edge
from reductions.support.errors import InputError, TooLargeError, plural, quoted, refuse_unless

MOST_VERTICES = 20_000
_NAME = r"""(?:"[^"\n]+"|\w[\w.'\u0300-\u036f]*)"""
_SIGN = re.compile(rf"(?P<gap>[\s,;]+)|(?P<name>{_NAME})|(?P<arrow><?-+>|<-+|[→←])|(?P<dash>-+)")
_COLUMN = re.compile(r'"[^"]+"|\{.*\}|[^\s,;]+')
_COMMENT = re.compile(r'("[^"]*")|(?:#|%|//).*')
_HEADINGS = (["source", "target"], ["from", "to"])
_WordLine = tuple[int, list[str]]
"""The number of a line, and its words."""


class Graph(NamedTuple):
    """A simple undirected graph: the names of its vertices, and its edges as pairs of their indices."""

    vertices: tuple[str, ...]
    edges: tuple[Edge, ...]


class GraphBuilder:
    """Collects a graph, in the order in which its parts first appear. An edge that is listed again counts once."""

    def __init__(self, source: str) -> None:
        self.source = source
        self.numbers: dict[str, int] = {}
        self.edges: dict[frozenset[int], Edge] = {}

    def vertex(self, name: str) -> int:
        """The index of a vertex, which is added if it is new."""
        if len(self.numbers) >= MOST_VERTICES and name not in self.numbers:
            raise TooLargeError(f"the graph is over the size limit of {MOST_VERTICES:,} vertices", self.source)
        return self.numbers.setdefault(name, len(self.numbers))

    def edge(self, first: str, second: str, line: int = 0, column: int = 0) -> None:
        if first == second:
            cause = f"an edge from {quoted(first)} to itself is a loop, and the graph must have none"
            raise InputError(cause, self.source, line, column)
        ends = self.vertex(first), self.vertex(second)
        self.edges.setdefault(frozenset(ends), ends)

    def finished(self) -> Graph:
        if not self.numbers:
            raise InputError("the graph has no vertex", self.source)
        return Graph(tuple(self.numbers), tuple(self.edges.values()))


def is_dimacs(text: str) -> bool:
    """Whether some line is the header or an edge of a DIMACS graph."""
    pattern = r"^[^\S\n]*(p\s+\w+\s+\S+\s+\S+|p\s+(edges?|col)\b.*|e\s+\d+\s+\d+)\s*$"
    lines = re.finditer(pattern, text, re.MULTILINE | re.IGNORECASE)
    # A line with a dash, such as `p q a-b c`, is a list of edges, unless its second word is `edge` or `col`.
    return any("-" not in line[0] or line[2] for line in lines)


def parse_col(text: str, source: str, lenient: bool) -> Graph:
    """Read a DIMACS graph: a header `p edge VERTICES EDGES`, then `e U V` for each edge. Vertices count from 1."""
    graph = GraphBuilder(source)
    header_line = promised = listed = 0
    for line, (kind, *words) in _dimacs_lines(text):
        if kind == "p":
            if header_line:
                cause = f"a second header (the first is on line {header_line}); give one graph a file"
                raise InputError(cause, source, line)
            size, promised = _header(words, source, line)
            header_line = line
            for vertex in range(size):
                graph.vertex(str(vertex + 1))
        elif not header_line:
            raise InputError("the header 'p edge VERTICES EDGES' must come first", source, line)
        elif kind == "e" and len(words) == 2:
            first, second = (word.lstrip("0") for word in words)
            for word in words:
                if word.lstrip("0") not in graph.numbers:
                    cause = f"the vertices are 1 to {len(graph.numbers)}, and {quoted(word)} is out of that range"
                    raise InputError(cause, source, line)
            graph.edge(first, second, line)
            listed += 1
        else:
            cause = f"expected an edge such as 'e 1 2', found {quoted(' '.join([kind, *words]))}"
            raise InputError(cause, source, line)
    # Where each edge is listed in both directions, some headers count it once and others twice.
    if promised not in (listed, len(graph.edges)):
        cause = f"the header promises {plural(promised, 'edge')}, and the file has {listed:,}"
        refuse_unless(lenient, cause, "the edges in the file are read", source, header_line)
    return graph.finished()


def _dimacs_lines(text: str) -> Iterator[_WordLine]:
    for line, content in enumerate(text.lower().split("\n"), 1):
        words = _without_comment(content).split()
        if words and not words[0].startswith("c"):
            yield line, words


def _header(words: list[str], source: str, line: int) -> tuple[int, int]:
    """The numbers of vertices and edges, from the words after the `p`."""
    if words[:1] == ["cnf"]:
        raise InputError("this is a formula, not a graph", source, line, advice="; leave out --problem")
    found = re.fullmatch(r"(?:edges?|col) ([0-9]{1,9}) ([0-9]{1,9})", " ".join(words))
    if not found:
        cause = f"expected the header 'p edge VERTICES EDGES', found {quoted(' '.join(['p', *words]))}"
        raise InputError(cause, source, line)
    return int(found[1]), int(found[2])


def _without_comment(line: str) -> str:
    return _COMMENT.sub(lambda found: found[1] or "", line)


def parse_edges(text: str, source: str, has_columns: bool = False) -> Graph:
    """Read edges such as `a-b b-c d`, or a pair on each line. With `has_columns`, each line starts with a pair."""
    lines = [(number, line) for number, line in enumerate(map(_without_comment, text.split("\n")), 1) if line.strip()]
    word_lines = [(number, words) for number, line in lines if (words := _COLUMN.findall(line))]
    if has_columns:
        return _from_pairs(word_lines, source)
    dashed = [any("-" in plain(word) for word in words[:2] if word[0] != '"') for _, words in word_lines]
    # networkx writes an edge's attributes in braces after the pair.
    are_pairs = all(len(words) == 2 or (len(words) == 3 and words[2][0] == "{") for _, words in word_lines)
    if not are_pairs or all(dashed):
        return _from_dashes(lines, source, is_one_line=len(lines) == 1)
    if any(dashed):
        cause = (
            "these two words may be an edge or two lone vertices; write a-b for an edge, and give a lone vertex a line"
        )
        raise InputError(cause, source, word_lines[dashed.index(False)][0])
    _refuse_bare_counts(word_lines, source)
    return _from_pairs(word_lines, source)


def _refuse_bare_counts(word_lines: list[_WordLine], source: str) -> None:
    """Refuse a first line that may give the numbers of vertices and edges, as programming contests have it."""
    (line, (size, edges, *_)), *rest = word_lines
    vertices = {word for _, words in rest for word in words[:2]}
    if edges == str(len(rest)) and re.fullmatch("[0-9]{1,9}", size) and 0 < len(vertices) <= int(size):
        cause = "this line may be an edge, or count the vertices and edges; delete it, or name the file .edgelist"
        raise InputError(cause, source, line)


def _from_pairs(word_lines: list[_WordLine], source: str) -> Graph:
    graph = GraphBuilder(source)
    for index, (line, words) in enumerate(word_lines):
        names = [word.strip('"') for word in words[:2]]
        is_heading = index == 0 and list(map(str.lower, names)) in _HEADINGS
        if len(names) < 2:
            graph.vertex(names[0])
        elif not is_heading:
            graph.edge(names[0], names[1], line)
    return graph.finished()


def _from_dashes(lines: list[tuple[int, str]], source: str, is_one_line: bool) -> Graph:
    graph = GraphBuilder(source)
    crowded_line = 0  # the first with several names
    for number, content in lines:
        line = 0 if is_one_line else number
        previous = ""
        has_dash = False
        names = 0
        for kind, start, end in _signs(content, source, line):
            if kind == "dash" and (has_dash or not previous):
                raise InputError("a vertex must stand before this dash", source, line, start + 1)
            if kind == "name":
                name = content[start:end].strip('"')
                graph.vertex(name)
                if has_dash:
                    graph.edge(previous, name, line, start + 1)
                previous = name
                names += 1
            has_dash = kind == "dash"
        if has_dash:
            raise InputError("a vertex must follow the last dash", source, line, len(content.rstrip()))
        if names > 1 and not crowded_line:
            crowded_line = number
    if crowded_line and not graph.edges:
        line = 0 if is_one_line else crowded_line
        raise InputError("expected edges such as a-b b-c, or one pair on each line", source, line)
    return graph.finished()


def _signs(content: str, source: str, line: int) -> Iterator[tuple[str, int, int]]:
    """Each name and dash of a line, with its start and end."""
    chars = plain(content)
    position = 0
    while position < len(chars):
        found = _SIGN.match(chars, position)
        if not found:
            cause = f"did not expect {quoted(word_at(content, position))}; a graph is a list of edges such as a-b b-c"
            raise InputError(cause, source, line, position + 1)
        if found["arrow"]:
            raise InputError("the graph must be undirected, so write an edge as a-b", source, line, position + 1)
        if not found["gap"]:
            yield str(found.lastgroup), *found.span()
        position = found.end()
