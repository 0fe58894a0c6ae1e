"""Imports point one way."""

import ast
import subprocess
import sys

import networkx as nx
import pytest
from support import CUBE, NAMES, ROOT

import gadgets
import reductions
from reductions.puzzles import PUZZLES

PLUMBING = {"errors", "files", "progress", "hooks", "garbage", "sat", "grid"}
FORMULA = PLUMBING | {"formula"}
RULES = PLUMBING | {"rules", "boards"}
BUILT = FORMULA | RULES | {"layout", "constructions", "gadgets"}
COMPILED = BUILT | {"puzzles", "plugins", "tilesets", "reduction"}
ALLOWED = {
    "gadgets": {"gadgets"},
    "reductions/rules": PLUMBING | {"rules"},
    "reductions/boards": RULES,
    "reductions/reasoning": RULES | {"reasoning"},
    "reductions/formula": FORMULA,
    "reductions/layout": FORMULA | {"layout"},
    "reductions/constructions": BUILT,
    "reductions/formats": COMPILED | {"formats"},
    "reductions/pictures": COMPILED | {"pictures"},
    "reductions/search": COMPILED | {"search"},
    "reductions/proof": COMPILED - {"layout"} | {"proof", "formats"},
}
SOURCES = [path for package in ("reductions", "gadgets") for path in (ROOT / package).rglob("*.py")]


def module_name(path):
    return ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")


def import_graph():
    """What each module imports as it is loaded."""
    graph = nx.DiGraph()
    graph.add_nodes_from(map(module_name, SOURCES))
    for path in SOURCES:
        for node in ast.parse(path.read_text(encoding="utf-8")).body:
            for alias in node.names if isinstance(node, ast.Import | ast.ImportFrom) else ():
                package = getattr(node, "module", "")
                if found := [name for name in (f"{package}.{alias.name}", package or alias.name) if name in graph]:
                    graph.add_edge(module_name(path), found[0])
    return graph


def test_there_is_no_circle():
    assert list(nx.simple_cycles(import_graph())) == []


@pytest.mark.parametrize("name", NAMES)
def test_rules_and_solvers_see_no_tile_plan_or_formula(name):
    seen = nx.descendants(import_graph(), PUZZLES[name].__module__)
    assert {module.split(".")[1] for module in seen} <= RULES | {"puzzles"}
    assert all(module.startswith("reductions.") and module != "reductions.puzzles" for module in seen)


@pytest.mark.parametrize(("name", "most"), [("minesweeper", 3), ("akari", 3), ("nurikabe", 8)])
def test_a_puzzle_is_named_in_few_files(name, most):
    files = [*SOURCES, *(ROOT / "reductions/teaching/page").iterdir()]
    assert 0 < sum(name in path.read_text(encoding="utf-8").lower() for path in files) <= most


def imported(folder):
    for path in (ROOT / folder).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import | ast.ImportFrom):
                prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                yield from ((prefix + alias.name).split(".") for alias in node.names)


@pytest.mark.parametrize("folder", ALLOWED)
def test_a_part_imports_only_what_lies_below_it(folder):
    used = {parts[parts[0] == "reductions"] for parts in imported(folder) if parts[0] in ("reductions", "gadgets")}
    assert used
    assert used <= ALLOWED[folder]


def test_a_small_job_does_not_import_what_it_does_not_use():
    code = "import sys, reductions.cli; reductions.cli.main(sys.argv[1:]); print(*sys.modules, file=sys.stderr)"
    result = subprocess.run([sys.executable, "-c", code, "--to", "nurikabe", CUBE], capture_output=True, text=True)
    modules = set(result.stderr.split())
    assert "networkx" in modules
    assert not modules & {
        "scipy",
        "rich",
        "pysat",
        "vl_convert",
        "reductions.pictures",
        "reductions.proof",
        "reductions.search",
    }


def test_solving_a_small_link_imports_no_compiler():
    code = "import sys, reductions.cli; reductions.cli.main(sys.argv[1:]); print(*sys.modules, file=sys.stderr)"
    command = [sys.executable, "-c", code, "solve", "https://puzz.link/p?nurikabe/3/3/2k2h"]
    modules = set(subprocess.run(command, capture_output=True, text=True).stderr.split())
    assert "pysat" in modules
    assert not modules & {"scipy", "networkx", "lark", "rich", "msgspec", "reductions.layout.engine"}


def test_the_public_names_stay():
    names = "Formula InputError InputWarning Puzzle Reduction ReductionsError RejectedError Solution UndecidedError"
    names += " audit load models parse read read_board reduce solutions verify write"
    assert all(callable(getattr(reductions, name)) for name in reductions.__all__)
    assert set(reductions.__all__) >= set(names.split())
    assert set(gadgets.__all__) >= {"SETS", "Tile", "TileError", "TileSet", "dump", "load", "parse"}
