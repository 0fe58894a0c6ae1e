"""Imports point one way, those inside functions too, and no part asks which puzzle or construction it has."""

import ast
import re
import subprocess
import sys

import networkx as nx
import pytest
from common import CUBE, NAMES, ROOT

import gadgets
import reductions

SOURCES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path.read_text(encoding="utf-8")
    for package in ("reductions", "gadgets")
    for path in (ROOT / package).rglob("*.py")
}
# An object draws itself in Jupyter, and a reduction saves itself. The docs promise both, and both must reach up.
REACHING_UP = {"_repr_svg_", "save"}


def imports_in(node, upwards=False):
    for child in ast.iter_child_nodes(node):
        for alias in child.names if isinstance(child, ast.Import | ast.ImportFrom) else ():
            package = getattr(child, "module", "")
            if found := [name for name in (f"{package}.{alias.name}", package or alias.name) if name in SOURCES]:
                yield found[0], upwards
        yield from imports_in(child, upwards or getattr(child, "name", "") in REACHING_UP)


IMPORTS = [(module, *found) for module, text in SOURCES.items() for found in imports_in(ast.parse(text))]
GRAPH = nx.DiGraph((module, used) for module, used, upwards in IMPORTS if not upwards)


def package_of(module):
    return module.split(".")[1 if module.startswith("reductions.") else 0]


def test_no_modules_form_a_circle():
    assert list(nx.simple_cycles(GRAPH)) == []


def test_the_parts_of_a_folder_form_no_circle():
    def part_of(module):
        return ".".join(module.split(".")[:3])

    parts = nx.DiGraph((part_of(module), part_of(used)) for module, used in GRAPH.edges)
    parts.remove_edges_from(list(nx.selfloop_edges(parts)))
    assert list(nx.simple_cycles(parts)) == []


def test_each_folder_imports_only_those_below_it_in_the_map():
    page = (ROOT / "docs/contributing.md").read_text(encoding="utf-8")
    table = page.partition("## The folders")[2].partition("\n## ")[0]
    order = ["__main__", *re.findall(r"^\| `(\w+)(?:/|\.py)` \|", table, re.MULTILINE)]
    assert set(order) == set(map(package_of, SOURCES)) - {"reductions"}
    edges = [(module, used) for module, used in GRAPH.edges if "reductions" not in (module, used)]
    assert [it for it in edges if order.index(package_of(it[0])) > order.index(package_of(it[1]))] == []


def test_an_import_inside_a_function_is_seen():
    assert GRAPH.has_edge("reductions.formats.output", "reductions.formats.saved")
    assert {(module, used) for module, used, upwards in IMPORTS if upwards} == {
        ("gadgets.tiles", "reductions.formats.pictures.dispatch"),
        ("reductions.support.drawable", "reductions.formats.pictures.dispatch"),
        ("reductions.constructions.reduction", "reductions.formats.saved"),
    }


def reached_from(prefix):
    return {used for module in GRAPH if module.startswith(prefix) for used in nx.descendants(GRAPH, module)}


@pytest.mark.parametrize("package", ["puzzles", "rules"])
def test_rules_and_solvers_see_no_tile_plan_or_formula(package):
    seen = reached_from(f"reductions.{package}")
    assert set(map(package_of, seen)) == {package, "rules", "support"}


def test_a_board_has_no_solver_and_no_codec():
    barred = ("reductions.puzzles.solve", "reductions.puzzles.codecs", "reductions.support.sat")
    assert [it for it in reached_from("reductions.puzzles.board") if it.startswith(barred)] == []


def test_only_the_registry_names_a_construction():
    for name in "tiled", "heyawake", "tilepaint":
        folder = f"reductions.constructions.{name}"
        users = {module for module, used in GRAPH.edges if used.startswith(folder) and not module.startswith(folder)}
        assert users == {"reductions.constructions.registry"}


@pytest.mark.parametrize("name", NAMES)
def test_only_its_own_modules_and_the_lists_name_a_puzzle(name):
    """The link of an applet that knew only Heyawake is a fact of that format."""
    lists = {
        "reductions.puzzles.catalogue",
        "reductions.constructions.registry",
        "gadgets.library",
        "reductions.formats.url",
    }
    asks = re.compile(rf"""["']{name}["']|reductions\.puzzles\.{name} import""")
    code = {module: re.sub(r'(?s)""".*?"""', "", text) for module, text in SOURCES.items()}
    naming = {module for module, text in code.items() if asks.search(text)} - lists
    assert [it for it in naming if name not in it and not it.endswith((".migration", ".discovered"))] == []


def modules_after(*args):
    code = "import sys, reductions.cli; reductions.cli.main(sys.argv[1:]); print(*sys.modules, file=sys.stderr)"
    return set(subprocess.run([sys.executable, "-c", code, *args], capture_output=True, text=True).stderr.split())


def test_a_small_job_does_not_import_what_it_does_not_use():
    modules = modules_after("--to", "nurikabe", CUBE)
    assert "networkx" in modules
    assert not modules & {"scipy", "rich", "pysat", "typst"}
    unused = {f"reductions.{it}" for it in ("formats.pictures", "tiles.proof.window", "checks", "tiles.search")}
    assert unused <= SOURCES.keys() - modules


def test_solving_a_small_link_imports_no_compiler():
    modules = modules_after("solve", "https://puzz.link/p?nurikabe/3/3/2k2h")
    assert "pysat" in modules
    assert not modules & {"scipy", "networkx", "lark", "rich", "msgspec", "reductions.layout.engine"}


def test_the_public_names_stay():
    names = "Formula InputError InputWarning Puzzle Reduction ReductionsError RejectedError Solution UndecidedError"
    names += " audit load models parse read read_board reduce solutions verify write"
    names += " Look Story SymbolPuzzle compare_counts load_plugin register"
    assert all(callable(getattr(reductions, name)) for name in reductions.__all__)
    assert set(reductions.__all__) >= set(names.split())
    assert set(gadgets.__all__) >= {"SETS", "Tile", "TileError", "TileSet", "dump", "load", "parse"}
