"""Graphs and grids as people and programs write them."""

import json
from pathlib import Path

import networkx as nx
import numpy as np
import pytest

import reductions

PAW = nx.Graph([("1", "2"), ("2", "3"), ("3", "1"), ("3", "4")])
GRID = {"r1c1": "1", "r2c3": "2", "r3c2": "3"}
WRITERS = {
    "gml": nx.write_gml,
    "graphml": nx.write_graphml,
    "gexf": nx.write_gexf,
    "net": nx.write_pajek,
    "adjlist": nx.write_adjlist,
    "edgelist": nx.write_edgelist,
    "edges": nx.write_weighted_edgelist,
    "g6": nx.write_graph6,
    "s6": nx.write_sparse6,
    "gml.gz": nx.write_gml,
    "json": lambda graph, path: Path(path).write_text(json.dumps(nx.node_link_data(graph, edges="links"))),
}


def graph_of(formula):
    problem = formula.problem
    graph = nx.empty_graph(problem.vertices)
    graph.add_edges_from((problem.vertices[a], problem.vertices[b]) for a, b in problem.edges)
    return graph


@pytest.mark.parametrize(
    "text",
    [
        "1-2 2-3 3-1 3-4",
        "1-2-3-1, 3 – 4; 2--1  # a paw",
        "1 2\n2 3\n3 1\n3 4\n",
        "source,target\n1,2\n2,3\n3,1\n3,4\n",
        "4\n1-2 2-3\n\n3-1 3-4",
        "c a paw\np edge 4 4\ne 1 2\ne 2 3\ne 3 1\ne 3 4\n",
        "P COL 4 5\nE 1 2\nE 2 1\nE 2 3\nE 3 1\nE 03 4\n",
    ],
)
def test_a_graph_in_text(text):
    assert nx.utils.graphs_equal(graph_of(reductions.parse(text, problem="colouring")), PAW)


@pytest.mark.parametrize("suffix", WRITERS)
def test_a_file_that_networkx_writes(tmp_path, suffix):
    WRITERS[suffix](PAW, str(tmp_path / f"paw.{suffix}"))
    graph = graph_of(reductions.read(tmp_path / f"paw.{suffix}", problem="colouring"))
    assert nx.is_isomorphic(graph, PAW) if suffix in ("g6", "s6") else nx.utils.graphs_equal(graph, PAW)
    if suffix not in ("adjlist", "gml.gz"):  # the text shows what it is
        assert len(graph_of(reductions.parse((tmp_path / f"paw.{suffix}").read_text(), problem="colouring")).edges) == 4


def test_names_with_spaces_and_vertices_called_p_and_e():
    formula = reductions.parse('"New York"-p\np - e x\ne-São_Paulo', problem="colouring")
    assert formula.problem.vertices == ("New York", "p", "e", "x", "São_Paulo")


@pytest.mark.parametrize(
    "grid",
    [
        "1.....2..3......",
        "1000 0020 0300 0000",
        "1 . | . .\n. . | 2 .\n----+----\n. 3 | . .\n. . | . .",
        "1,,,\n,,2,\n,3,,\n,,,\n",
        "1\t\t\t\n\t\t2\t\n\t3\t\t\n\t\t\t\n",
        "1.0,,,,\n,,2.0,,\n,3.0,,,\n,,,,\n",
        "1---\n--2-\n-3--\n----",
        [[1, 0, 0, 0], [0, 0, 2, 0], [0, 3, 0, 0], [None] * 4],
        np.array([[1, 0, 0, 0], [0, 0, 2, 0], [0, 3, 0, 0], [0] * 4]),
    ],
)
def test_a_grid(grid):
    problem = reductions.pose("sudoku", grid).problem
    assert {problem.items[item]: problem.values[value] for item, value in problem.given.items()} == GRID


@pytest.mark.parametrize(
    ("options", "text", "message"),
    [
        ("colouring", "a-b b-b", "column 7: an edge from 'b' to itself is a loop"),
        ("colouring", "p edge 2 1\ne 2 2\n", "line 2: an edge from '2' to itself is a loop"),
        ("colouring", "p edge 2 1\ne 1 3\n", "line 2: the vertices are 1 to 2, and '3' is out of that range"),
        ("colouring", "p edge 2 1\ne 0 1\n", "line 2: the vertices are 1 to 2, and '0' is out"),
        ("colouring", "c\np edge 3 2\ne 1 2\n", "line 2: the header promises 2 edges, and the file has 1"),
        ("colouring", "p edge 3\ne 1 2\n", "line 1: expected the header 'p edge VERTICES EDGES'"),
        ("colouring", "e 1 2\n", "line 1: the header 'p edge VERTICES EDGES' must come first"),
        ("colouring", "p edge 3 1\ne 1 2 5\n", "line 2: expected an edge such as 'e 1 2'"),
        ("colouring", "p cnf 2 1\n1 2 0\n", "line 1: this is a formula, not a graph"),
        ("colouring", "p edge 999999999 0\n", "over the size limit"),
        ("colouring", "a-b\nb->c", "line 2, column 2: the graph must be undirected"),
        ("colouring", "a-b c-", "column 6: a vertex must follow"),
        ("colouring", "a & b | c", "column 3: did not expect '&'"),
        ("colouring", "3 2\n1 2\n2 3\n", "line 1: this line may be an edge, or count"),
        ("colouring", "New-York Boston\nBoston Salem\n", "line 2: these two words may be an edge or two lone"),
        ("colouring", "0 1 1\n1 0 1\n1 1 0\n", "line 1: expected edges such as a-b"),
        ("colouring", "graph [ node [ id", "networkx cannot read it as GML"),
        ("colouring", "graph [ directed 1 node [ id 1 ] ]", "the graph is directed"),
        ("colouring -k 0", "a-b", "the number of colours must be from 1"),
        ("colouring --given c=red", "a-b", "'c' is not one of a and b"),
        ("colouring --given a=pink", "a-b", "a can be red, green or blue, not 'pink'"),
        ("colouring --given a=red,a=blue", "a-b", "a is red already"),
        ("colouring --given a", "a-b", "expected NAME=VALUE, found 'a'"),
        ("vertex-cover", "a-b", "vertex-cover needs k, the size of the set: give -k N"),
        ("hamiltonian-cycle -k 3", "a-b", "hamiltonian-cycle takes no k"),
        ("queens -k 4", "a-b", "queens takes only k"),
        ("tsp", "a-b", "there is no problem 'tsp'"),
        ("sudoku", "1..1\n....\n....\n....", "line 1, column 4: row 1 has the digit 1 twice"),
        ("sudoku", "1...\n....\n1...\n....", "line 3, column 1: column 1 has the digit 1 twice"),
        ("sudoku", "1...\n.1..\n....\n....", "line 2, column 2: a box has the digit 1 twice"),
        ("sudoku", "1...\n..5.\n....\n....", "line 2, column 3: the digits are 1 to 4, not 5"),
        ("sudoku", "1...\n...\n....\n....", "line 2: this row has 3 cells, and should have 4"),
        ("sudoku", "1...\n....\n....", "line 3: a Sudoku has 4 or 9 rows, and this has 3"),
        ("sudoku", "1,,,\n,,#REF!,\n,,,\n,,,", "line 2, column 3: expected a digit"),
        ("sudoku", "1..a............", "column 4: expected a digit"),
    ],
)
def test_bad_input_gets_its_place_and_cause(run, options, text, message):
    Path("input.txt").write_text(text)
    status, out, err = run(f"--to akari input.txt --problem {options}")
    assert (status, out, message in err, err.count("\n")) == (2, "", True, 1), err


def test_a_graph_without_a_problem_says_what_to_add(run):
    Path("g.col").write_text("p edge 2 1\ne 1 2\n")
    assert "with --problem" in run("--to akari g.col").err
    assert "name a problem" in run("--to akari -e 'WA-NT NT-SA'").err
    assert "needs a problem" in run("--to akari -e a -k 2").err
    with pytest.raises(TypeError, match="name a problem"):
        reductions.reduce(PAW, "akari")


@pytest.mark.parametrize(
    ("graph", "message"),
    [
        (nx.DiGraph(PAW), "directed"),
        (nx.MultiGraph([(1, 2), (1, 2)]), "2 edges join"),
        (nx.Graph([(1, "1")]), "two vertices"),
    ],
)
def test_a_graph_that_is_not_simple_is_refused(graph, message):
    with pytest.raises(reductions.InputError, match=message):
        reductions.reduce(graph, "akari", problem="colouring")
