"""Reads a graph in any of its forms. networkx reads those of other programs."""

from __future__ import annotations

import io
import json
import re
from collections import Counter
from collections.abc import Callable
from typing import Any, cast

import networkx as nx

from reductions.formula.problems.graph_text import Graph, GraphBuilder, is_dimacs, parse_col, parse_edges
from reductions.support.errors import InputError, quoted, refuse_unless

_DECLARATION = re.compile(r"^\s*<\?xml[^>]*>")  # it names an encoding, which no longer holds


def _gml(text: str) -> Any:
    """Read GML. The vertices go by their labels if each has one of its own, and else by their ids."""
    graph = nx.parse_gml(text, label="id")
    labels = nx.get_node_attributes(graph, "label")
    return nx.relabel_nodes(graph, labels) if len(set(labels.values())) == len(graph) else graph


def _node_link(text: str) -> Any:
    data = json.loads(text)
    return nx.node_link_graph(data, edges="links" if "links" in data else "edges")


def _gexf(text: str) -> Any:
    return nx.read_gexf(io.BytesIO(_DECLARATION.sub("", text).encode()))


_NO_MARK = "(?!)"  # a pattern that never matches
_LOOKED_AT = 2000  # characters
# By suffix: the format's name, how a text starts that is in it, and its reader.
_FORMATS: dict[str, tuple[str, str, Callable[[str], Any]]] = {
    "gml": ("GML", r"(.*\n){0,3}\s*graph\s*\[", _gml),
    "graphml": ("GraphML", r"(<[?!][^>]*>\s*)*<graphml", lambda text: nx.parse_graphml(text.lstrip())),
    "gexf": ("GEXF", r"(<[?!][^>]*>\s*)*<gexf", _gexf),
    "json": ("node-link JSON", r'\{\s*"', _node_link),
    "net": ("Pajek", r"\*(network|vertices)", lambda text: nx.parse_pajek(text.strip())),
    "g6": ("graph6", ">>graph6<<", lambda text: nx.from_graph6_bytes(text.strip().encode())),
    "s6": ("sparse6", ">>sparse6<<", lambda text: cast(Any, nx).from_sparse6_bytes(text.strip().encode())),
    "adjlist": ("an adjacency list", _NO_MARK, lambda text: nx.parse_adjlist(filter(str.strip, text.split("\n")))),
}
_WITH_COLUMNS = ("edgelist", "edges")  # the suffixes of files in which each line starts with an edge


def parse_graph(text: str, source: str, lenient: bool = False) -> Graph:
    """Read a graph from text. The suffix of `source` names the format; without a known one, the text must show it."""
    suffix = re.sub(r"\.(gz|bz2|xz)$", "", source.lower()).rpartition(".")[2]
    kind = suffix if suffix in _FORMATS else _format_shown(text)
    if kind:
        title, _, read = _FORMATS[kind]
        try:
            graph = read(text)
        except Exception as error:  # networkx's readers fail in many ways on a damaged file
            raise InputError(f"networkx cannot read it as {title}: {quoted(str(error), 200)[1:-1]}", source) from None
        return from_networkx(graph, source, lenient)
    if suffix == "col" or is_dimacs(text):
        return parse_col(text, source, lenient)
    if suffix in ("dot", "gv"):
        raise InputError("this is Graphviz; give a list of edges such as a-b b-c, or GML, which gv2gml makes", source)
    return parse_edges(text, source, suffix in _WITH_COLUMNS)


def _format_shown(text: str) -> str:
    """The suffix of the format in which the text starts, or empty."""
    beginning = text.lstrip()[:_LOOKED_AT]
    for suffix, (_, start, _) in _FORMATS.items():
        if re.match(start, beginning, re.IGNORECASE):
            return suffix
    return ""


def from_networkx(graph: Any, source: str, lenient: bool = False) -> Graph:
    """Take over a networkx graph. One that is directed or has parallel edges is refused, unless `lenient`."""
    if graph.is_directed():
        cause = "the graph is directed, and the problem takes an undirected one"
        refuse_unless(lenient, cause, "each arc is an edge", source)
    builder = GraphBuilder(source)
    for name, count in Counter(map(str, graph)).items():
        if count > 1:
            raise InputError(f"two vertices are called {quoted(name)}", source)
        builder.vertex(name)
    for (first, second), count in Counter(list(graph.edges())).items():
        builder.edge(str(first), str(second))
        if count > 1:
            cause = f"{count} edges join {quoted(str(first))} and {quoted(str(second))}"
            refuse_unless(lenient, cause, "they count as one", source)
    return builder.finished()
