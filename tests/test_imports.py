"""Imports point one way."""

import ast
import subprocess
import sys

import pytest
from support import CUBE, ROOT

import gadgets
import reductions

PLUMBING = {"errors", "files", "progress", "display", "sat"}
FORMULA = PLUMBING | {"formula"}
COMPILED = FORMULA | {"layout", "constructions", "puzzles", "reduction", "gadgets"}
ALLOWED = {
    "gadgets": {"gadgets"},
    "reductions/puzzles": PLUMBING | {"puzzles"},
    "reductions/formula": FORMULA,
    "reductions/layout": FORMULA | {"layout"},
    "reductions/constructions": FORMULA | {"layout", "constructions", "gadgets"},
    "reductions/formats": COMPILED | {"formats"},
    "reductions/pictures": COMPILED | {"pictures"},
    "reductions/proof": COMPILED - {"layout"} | {"proof", "formats"},
}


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
    assert not modules & {"scipy", "rich", "pysat", "vl_convert", "reductions.pictures", "reductions.proof.audit"}


def test_the_public_names_stay():
    names = "Formula InputError InputWarning Puzzle Reduction ReductionsError RejectedError Solution UndecidedError"
    names += " audit load models parse read read_board reduce solutions verify write"
    assert all(callable(getattr(reductions, name)) for name in reductions.__all__)
    assert set(reductions.__all__) >= set(names.split())
    assert set(gadgets.__all__) >= {"SETS", "Tile", "TileError", "TileSet", "dump", "load", "parse"}
