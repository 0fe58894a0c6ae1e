"""The promise: the solutions that the rules give, decoded, are exactly the models."""

from random import Random

import numpy as np
import pytest
from common import (
    COUNTS,
    NAMES,
    ROOT,
    SMALL,
    TARGETS,
    Target,
    assignments,
    brute_models,
    decoded,
    outside,
    random_formula,
    sample,
    small,
    thorough,
)

import reductions
from benchmarks import circuits
from reductions.support.grid import runs

PAPER = Target("heyawake", "paper")
EXAMPLES = sorted(SMALL.iterdir())
QUICK_EXAMPLES = {"cube", "k33", "all-eight", "unique", "empty-clause", "nothing"}
TOO_LARGE_ON_PAPER = {"wide", "iwamoto-ide"}


def examples_for(target):
    return [path for path in EXAMPLES if target != PAPER or path.stem not in TOO_LARGE_ON_PAPER]


def case(target, path):
    marks = [] if path.stem in QUICK_EXAMPLES and target != PAPER else [thorough]
    return pytest.param(target, path, id=f"{target}-{path.stem}", marks=marks)


def assert_one_to_one(reduction):
    models = brute_models(reduction.formula)
    assert decoded(reduction) == models
    assert [reduction.decode(reduction.encode(model)) for model in models[:8]] == models[:8]
    others = [assignment for assignment in assignments(reduction.formula.variables) if assignment not in models]
    assert all(reduction.paint(assignment).violations() for assignment in others[:8])
    return len(models)


@pytest.mark.parametrize(("target", "path"), [case(it, path) for it in TARGETS for path in examples_for(it)])
def test_example_formulas(target, path):
    count = assert_one_to_one(target.reduce(reductions.read(path)))
    assert count == int(COUNTS.get(path.stem, 2))


@thorough
@pytest.mark.parametrize("target", TARGETS, ids=str)
def test_the_audit_accepts_the_examples(target):
    for path in [SMALL / "cube.cnf", SMALL / "k33.cnf"] if target == PAPER else EXAMPLES:
        assert reductions.audit(target.reduce(reductions.read(path), effort=0)).flaw is None, path.name


def seeded_formulas(seed, planar):
    """One satisfiable formula and one that is not."""
    rng, found = Random(seed), {}
    while len(found) < 2:
        formula = random_formula(rng, 4, rng.randint(3, 5) if planar else 6, kinds=("or", "or", "or", "xor", "one"))
        if reductions.reduce(formula, "tilepaint").planar == planar:
            found.setdefault(bool(brute_models(formula)), formula)
    return found.values()


@pytest.mark.parametrize("seed", sample([0, 1], [0]))
@pytest.mark.parametrize("planar", sample([True, False], [True]), ids=["planar", "crossed"])
@pytest.mark.parametrize(
    "target", [pytest.param(it, marks=[thorough] * (it.to == "heyawake")) for it in TARGETS if it != PAPER], ids=str
)
def test_random_formulas(target, planar, seed):
    for formula in seeded_formulas(f"{target} {seed}", planar):
        reduction = target.reduce(formula)
        assert_one_to_one(reduction)
        assert reductions.audit(reduction)
        assert reduction.plan is None or (reduction.stats["crossings"] == 0) == planar


def satisfies(circuit, values):
    """Python reads the gates' signs as we do, on the lowest bit."""
    *gates, output = circuit.splitlines()
    equations = (gate.split(" = ") for gate in gates)
    return values[output] and all(values[name] == eval(gate, {}, values) & 1 for name, gate in equations)


@pytest.mark.parametrize("to", sample(NAMES, ["nurikabe", "akari", "norinori"]))
def test_random_circuits(to):
    for seed in range(2):
        circuit = circuits.random_circuit(4, seed)
        formula = reductions.parse(circuit)
        models = [
            assignment
            for assignment in assignments(formula.variables)
            if satisfies(circuit, {formula.name(abs(x)): int(x > 0) for x in assignment})
        ]
        reduction = reductions.reduce(formula, to, effort=0.2)
        assert decoded(reduction) == models
        assert reductions.audit(reduction)


@pytest.mark.parametrize("seed", range(6))
def test_random_formulas_on_the_papers_heyawake(seed):
    assert_one_to_one(PAPER.reduce(random_formula(Random(seed), 1 + seed // 2, 2, widths=[1 + seed // 2])))


@pytest.mark.parametrize("to", NAMES)
def test_one_in_three(to):
    formula = reductions.Formula([[1, 2, 3], [-1, 2, 4], [3, 4, 4]], one_in_three=True)
    assert_one_to_one(reductions.reduce(formula, to, effort=0.2))
    assert assert_one_to_one(reductions.reduce(reductions.Formula([[1, 2, 3], [3, 4, 5]], one_in_three=True), to)) == 5


@pytest.mark.parametrize("path", [*SMALL.glob("*.cnf"), ROOT / "formulas/mesh/mesh-10.cnf"], ids=lambda path: path.stem)
def test_verify_gives_the_known_counts(run, path):
    status, out, _ = run("verify --to nurikabe", path)
    assert (status, out.split()[:2]) == (0, ["equal:", COUNTS[path.stem]])


@pytest.mark.parametrize(("name", "count"), {"mode0": 3, "freevars": 8, "units": 1, "projected": 4, "h": 1}.items())
def test_verify_on_ganaks_files(run, name, count):
    status, out, _ = run(
        "verify --to nurikabe" + " --lenient" * (name in ("projected", "h")),
        outside(f"formulas/public/ganak-{name}.cnf"),
    )
    assert (status, out.split()[:2]) == (0, ["equal:", str(count)])


@pytest.mark.parametrize("without", [(), ("connected",), ("no-2x2",), ("connected", "no-2x2")])
def test_nurikabe_has_only_the_clues_1_and_2(without):
    assert set(np.unique(small("k33", without=without).puzzle.clues)) == {-1, 1, 2}


@pytest.mark.parametrize(("tiles", "longest"), [("kakuro4", 4), ("kakuro3", 3)])
def test_kakuro_runs_are_short(tiles, longest):
    puzzle = small("k33", "kakuro", tiles=tiles).puzzle
    lengths = np.bincount(runs(puzzle.blocks, puzzle.across, puzzle.down)[0].ravel())
    assert (lengths.min(), lengths.max()) == (2, longest)


def test_the_heyawake_papers_example():
    reduction = small("two-wide", "heyawake", tiles="paper")
    assert (reduction.puzzle.shape, len(decoded(reduction))) == ((91, 105), 14)


def test_the_tilepaint_papers_example():
    reduction = small("iwamoto-ide", "tilepaint")
    assert reduction.puzzle.shape == (7, 28)
    assert [[t for t in model if t > 0] for model in decoded(reduction)] == [[2, 4, 5], [1, 3, 7]]


def test_every_line_of_a_tilepaint_has_its_number():
    puzzle = small("wide", "tilepaint").puzzle
    assert min(puzzle.across[1:, 0].min(), puzzle.down[0, 1:].min()) >= 0


def test_heyawake_reuses_columns_only_where_cycles_are_allowed():
    chain = [[v, v + 1] for v in range(1, 7)]
    plain, reusing = (reductions.reduce(chain, "heyawake", without=rules) for rules in ([], ["connected"]))
    assert reusing.puzzle.shape[1] < plain.puzzle.shape[1]
    assert assert_one_to_one(reusing) == 34
    assert reductions.audit(reusing)


@pytest.mark.parametrize(
    ("to", "sets"), [("nurikabe", ["nurikabe12", "nurikabe18"]), ("norinori", ["norinori", "norinori8"])]
)
@pytest.mark.parametrize("name", ["cube", "all-eight"])
@thorough
def test_the_default_set_gives_the_smallest_board(to, sets, name):
    assert small(name, to).stats["cells"] == min(small(name, to, tiles=tiles).stats["cells"] for tiles in sets)
