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
    graph = nx.parse_gml(text, label="id")
    labels = nx.get_node_attributes(graph, "label")
    return nx.relabel_nodes(graph, labels) if len(set(labels.values())) == len(graph) else graph


def _node_link(text: str) -> Any:
    data = json.loads(text)
    return nx.node_link_graph(data, edges="links" if "links" in data else "edges")


# By suffix: the format's name, how a text starts that is in it, and its reader.
_FORMATS: dict[str, tuple[str, str, Callable[[str], Any]]] = {
    "gml": ("GML", r"(.*\n){0,3}\s*graph\s*\[", _gml),
    "graphml": ("GraphML", r"(<[?!][^>]*>\s*)*<graphml", lambda text: nx.parse_graphml(text.lstrip())),
    "gexf": (
        "GEXF",
        r"(<[?!][^>]*>\s*)*<gexf",
        lambda text: nx.read_gexf(io.BytesIO(_DECLARATION.sub("", text).encode())),
    ),
    "json": ("node-link JSON", r'\{\s*"', _node_link),
    "net": ("Pajek", r"\*(network|vertices)", lambda text: nx.parse_pajek(text.strip())),
    "g6": ("graph6", ">>graph6<<", lambda text: nx.from_graph6_bytes(text.strip().encode())),
    "s6": ("sparse6", ">>sparse6<<", lambda text: cast(Any, nx).from_sparse6_bytes(text.strip().encode())),
    "adjlist": ("an adjacency list", "(?!)", lambda text: nx.parse_adjlist(filter(str.strip, text.split("\n")))),
}
_WITH_COLUMNS = ("edgelist", "edges")


def parse_graph(text: str, source: str, lenient: bool = False) -> Graph:
    """The suffix of `source` names the format. Without a known one, the text must show it."""
    suffix = re.sub(r"\.(gz|bz2|xz)$", "", source.lower()).rpartition(".")[2]
    shown = (name for name, (_, start, _) in _FORMATS.items() if re.match(start, text.lstrip()[:2000], re.IGNORECASE))
    if kind := suffix if suffix in _FORMATS else next(shown, ""):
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


def from_networkx(graph: Any, source: str, lenient: bool = False) -> Graph:
    if graph.is_directed():
        refuse_unless(
            lenient, "the graph is directed, and the problem takes an undirected one", "each arc is an edge", source
        )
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
