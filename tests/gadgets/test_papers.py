"""Each gadget that a paper's package names is what its name says."""

from importlib import import_module

import pytest

ROLES = {"wire": "wire", "not_gate": "not", "or_gate": "gate", "splitter": "splitter", "clause": "clause"}
PREFIXES = {
    "nurikabe": [""],
    "kakuro": [""],
    "norinori_lits": ["norinori_", "lits_"],
    "fivecells_tilepaint": [""],
    "discovered": ["akari_", "minesweeper_"],
}


@pytest.mark.parametrize("package", PREFIXES)
def test_the_five_gadgets(package):
    module = import_module(f"gadgets.{package}")
    for prefix in PREFIXES[package]:
        assert {name: getattr(module, prefix + name)().role for name in ROLES} == ROLES


def test_the_heyawake_clauses_forbid_one_row():
    from gadgets import heyawake

    assert [len(it().rows) for it in (heyawake.clause, heyawake.compact_clause, heyawake.compact_not_gate)] == [
        15,
        7,
        2,
    ]


@pytest.mark.parametrize("package", ["nurikabe", "kakuro", "fivecells_tilepaint"])
def test_an_or_gate_is_no_and(package):
    """Its output is false in just the row in which all is false."""
    rows = import_module(f"gadgets.{package}").or_gate().rows
    assert sorted(map(sum, rows)) == [0, 2, 2, 3]
