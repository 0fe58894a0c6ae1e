"""SATLIB's files, as they are published."""

import json

import pytest
from common import NAMES, outside, thorough

import reductions

MOST_CELLS = {"heyawake": 130_000, "tilepaint": 250_000, "norinori": 2_000_000, "lits": 12_000_000}
pytestmark = thorough
OTHERS = "uf20-02 uuf50-01 hole6 par8-1-c ssa0432-003 aim-50-1_6-yes1-1 aim-50-1_6-no-1 dubois20 dubois100"


def public(name):
    return next(outside("formulas/public").glob(f"{name}.cnf*"))


@pytest.mark.parametrize("to", NAMES)
def test_uf20_compiles_checks_decodes_and_audits(run, to):
    status, out, _ = run(f"--to {to} --solved -o s.json -o s.txt --format stats", public("uf20-01"))
    assert status == 0
    assert json.loads(out)["cells"] <= MOST_CELLS.get(to, 2_000_000)
    assert run("check s.txt").status == 0
    model = list(map(int, run("decode s.json s.txt").out.split()[1:-1]))
    assert reductions.read(public("uf20-01")).broken(model) == []
    assert run("audit s.json").out.startswith("accepted")


def test_uf20_in_squares():
    assert (
        reductions.reduce(reductions.read(public("uf20-01")), "nurikabe", tiles="nurikabe18").stats["squares"] <= 6000
    )


@pytest.mark.parametrize("effort", [0, 1])
@pytest.mark.parametrize("name", OTHERS.split())
def test_every_other_file_compiles(name, effort):
    assert reductions.audit(reductions.reduce(reductions.read(public(name)), "nurikabe", effort=effort))


@pytest.mark.parametrize("to", ["nurikabe", "kakuro"])
@pytest.mark.parametrize(("name", "count"), [("uf20-01", 8), ("uf20-02", 29)])
def test_counts_from_the_rules_alone(to, name, count):
    report = reductions.verify(reductions.reduce(reductions.read(public(name)), to))
    assert (report.verdict, report.puzzle_solutions) == ("equal", count)
