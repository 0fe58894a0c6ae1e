"""A short, seeded run of each fuzzer, and the test on whole boards that follows a proof."""

from collections import Counter
from dataclasses import replace

import fuzzing
import pytest
from common import DATA, thorough

import gadgets
import reductions
from reductions.constructions.registry import prove, stamper_of
from reductions.tiles.proof.trial import trial_faults
from reductions.tiles.proof.window import proving


def test_the_solver_agrees_with_the_checker_on_random_rules():
    assert Counter(map(fuzzing.solver, range(60)))["some answers"] >= 15


@thorough
def test_what_is_proved_under_random_rules_has_the_right_count():
    outcomes = Counter(map(fuzzing.prover, range(30)))
    assert min(outcomes[it] for it in ("proved with ports", "proved without ports", "refused")) >= 2


@pytest.fixture
def blind_window(monkeypatch, nothing_proved):
    monkeypatch.setattr(proving, "_window_faults", lambda _: iter(()))


@pytest.mark.parametrize(("name", "cause"), [("pairs", "should have 1"), ("lamps", "has 0 solutions")])
@pytest.mark.usefixtures("blind_window")
def test_whole_boards_catch_what_a_window_would_miss(name, cause):
    reductions.load_plugin(DATA / "guessed" / "proofs" / f"{name}.py")
    proof = prove(gadgets.parse((DATA / "guessed" / "proofs" / f"{name}.txt").read_text()))
    assert not proof
    assert cause in str(proof.faults[0])


def test_whole_boards_show_fillings_that_are_stored_for_the_wrong_rows():
    tiles = gadgets.load("akari")
    swapped = [replace(it, fillings=it.fillings[::-1]) if it.ports == "W" else it for it in tiles.tiles.values()]
    assert list(trial_faults(stamper_of(tiles))) == []
    assert "other solutions" in str(next(trial_faults(stamper_of(replace(tiles, listed=tuple(swapped))))))


def test_a_rule_cannot_need_a_plane_that_the_puzzle_lacks(tmp_path):
    (tmp_path / "p.py").write_text((DATA / "guessed/proofs/lamps.py").read_text().replace('"symbols"', '"total"'))
    with pytest.raises(reductions.InputError, match="line 7: the rule 'no-bulb' needs 'total'"):
        reductions.load_plugin(tmp_path / "p.py")
