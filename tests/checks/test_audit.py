import json
import re
from itertools import product
from pathlib import Path
from random import Random

import numpy as np
import pytest
from common import DATA, ROOT, SMALL, TARGETS, TILED, Target, random_formula, sample, small, thorough

import reductions
from reductions.constructions.flaws import FlawError
from reductions.constructions.replay import Replay
from reductions.formula import lowering
from reductions.formula.model import Clause
from reductions.formula.network import Network, Relation, Step
from reductions.tiles.proof.window import proving


@pytest.fixture
def audited(run):
    """Saves a reduction, lets `edit` at the JSON, and audits the file."""

    def audited(reduction, edit, restamp=False):
        reduction.save("s.json")
        assert run("audit s.json").status == 0
        document = json.loads(Path("s.json").read_text())
        edit(document)
        Path("s.json").write_text(json.dumps(document))
        if restamp:  # the forger takes care that the board fits the changed plan
            forged = reductions.load("s.json")
            del forged.puzzle
            forged.save("s.json")
        status, out, _ = run("audit s.json")
        assert status == 1
        return out

    return audited


@pytest.mark.parametrize("target", [target for target in TARGETS if target.to in TILED], ids=str)
def test_one_changed_cell(audited, target):
    reduction = target.reduce(reductions.read(SMALL / "one-clause.cnf"))
    layer = reduction.kind.layer_names[0]

    def edit(document):
        rows = document["board"][layer]
        old = rows[4][3]
        if layer == "symbols":
            rows[4] = rows[4][:3] + ("3" if old != "3" else "2") + rows[4][4:]
        else:
            rows[4][3] = not old if layer == "blocks" else 3 if layer == "clues" and old != 3 else 9999

    assert re.match(r"rejected: cell \([34], [23]\)", audited(reduction, edit))


@pytest.mark.parametrize("restamp", [False, True])
@pytest.mark.parametrize("to", [to for to in TILED if to != "tapa"])  # whose clauses are several tiles
def test_one_swapped_tile(audited, to, restamp):
    reduction, (r, c) = small("cube", to), np.argwhere(small("cube", to).plan.part == 0)[0].tolist()
    out = audited(reduction, lambda document: document["construction"]["squares"][r].__setitem__(c, 0), restamp)
    assert out.startswith(f"rejected: square ({r}, {c})" if restamp else "rejected: cell")


@pytest.mark.parametrize("to", ["kakuro", "norinori", "lits", "fivecells"])  # Nurikabe has a tile for 'false'
def test_one_dropped_not(to):
    """The forger also renames the port, so that the square itself is a perfectly good wire."""
    good = Target(to).reduce([[1], [-1]], effort=0)
    plan, tiles = good.plan, good.construction.tiles
    (square,) = [s for s, code in np.ndenumerate(good.construction.codes) if tiles.tiles[code].name == "not"]
    plan.east[:], plan.south[:] = np.abs(plan.east), np.abs(plan.south)
    good.construction.codes[square] = plan.codes(good.network.relations)[square]
    assert re.match(r"square \(\d, \d\): the tile true:. is not relation", reductions.audit(good).flaw)


def test_one_dropped_negation_in_heyawake(audited):
    def edit(document):
        gate = next(gate for gate in document["construction"]["gates"] if gate[0] == "or3-ppn")
        gate[0] = "or3-pnn"

    assert re.search("breaks the rule|nowhere on", audited(small("cube", "heyawake"), edit, restamp=True))


def test_two_heyawake_wires_that_are_not_tied(audited):
    def edit(document):
        gate = next(gate for gate in document["construction"]["gates"] if gate[0] == "differ")
        gate[:] = next(gate for gate in document["construction"]["gates"] if gate[0] == "or3")

    assert "wires that nothing ties" in audited(reductions.load(DATA / "format-1/heyawake.json.gz"), edit, restamp=True)


@pytest.mark.parametrize(("key", "to", "tiles"), [("clauses", "heyawake", "paper"), ("equations", "tilepaint", None)])
def test_one_flipped_literal(audited, key, to, tiles):
    def edit(document):
        entry = document["construction"][key][0]
        (entry if key == "clauses" else entry[1])[0] *= -1

    assert re.search("breaks the rule|nowhere on", audited(small("one-clause", to, tiles=tiles), edit, restamp=True))


@pytest.mark.parametrize(
    "target",
    [target for target in TARGETS if target.tiles not in ("paper", "numbered") and target.to != "tapa"],
    ids=str,
)
def test_one_dropped_clause(audited, target):
    reduction = target.reduce(reductions.read(SMALL / "cube.cnf"))
    out = audited(reduction, lambda document: document["formula"]["clauses"].pop())
    assert re.search("holds relation 3, which|what no relation does", out)
    extra = {"literals": [1, 4], "kind": "or", "line": 0}
    out = audited(reduction, lambda document: document["formula"]["clauses"].append(extra))
    assert "clause 5, (x1 ∨ x4), is nowhere" in out


def test_a_wire_in_two_pieces():
    reduction = reductions.reduce([[1], [2]], "nurikabe")
    for layer in reduction.plan.east, reduction.plan.south:
        layer[layer == 2] = 1
    reduction.formula = reductions.Formula([[1], [1]])
    reduction.steps = [Step("free-end", adds=(Relation("free", (1,)),))] * 2
    assert "variable 1 lies in separate pieces" in reductions.audit(reduction).flaw


def test_a_forged_tile(audited):
    def edit(document):
        lines = document["construction"]["tiles"]
        for index in [i + 7 for i, line in enumerate(lines) if line.startswith("tile or3")]:
            lines[index] = lines[index][0] + "." * 11 + lines[index][12:]

    assert "rejected: tile or3" in audited(small("cube"), edit, restamp=True)


def test_a_triple_moved(audited):
    def edit(document):
        document["construction"]["triples"][0][0] = 2

    assert "of clause 1, one(t1, t2), is nowhere" in audited(small("iwamoto-ide", "tilepaint"), edit, restamp=True)


@pytest.mark.parametrize(
    "step",
    [
        Step("textbook split", (5,), (Relation("or", (1, 2, -5)),), 0, (1, 2), (5,)),
        Step("padding", (5,), (Relation("or", (5, 1)),)),
        Step("drop", target=0),
        Step("shorten", target=0, drop=(1,), put=()),
        Step("absent", target=0, drop=(-1, 1)),
        Step("rename", renames=((0, 1, 2),)),
        Step("strengthen", adds=(Relation("or", (1,)),)),
    ],
    ids=lambda step: step.rule,
)
def test_a_step_that_changes_the_count_is_caught(step):
    with pytest.raises(FlawError, match=r"step 0"):
        Replay(reductions.Formula([[1, 2, 3, 4]]), [step])


@pytest.mark.parametrize("offered", [(), ("one",), ("xor",)], ids=str)
def test_every_lowering_passes_its_truth_table(offered):
    for seed in range(30):
        formula = random_formula(Random(seed), 6, 3, kinds=("or", "xor", "one"), widths=range(9))
        network = Network.of(formula)
        lowering.tidy(network)
        lowering.split_wide(network, 3)
        lowering.compose(network, lambda kind, width: kind == "or" or (kind in offered and width == 3))
        shapes = {
            number: (r.kind, sorted(r.literals)) for number, r in Replay(formula, network.steps).relations.items()
        }
        assert shapes == {number: (r.kind, sorted(r.literals)) for number, r in network.relations.items()}
        assert all(kind in ("or", *offered) and len(literals) <= 3 for kind, literals in shapes.values())


@pytest.mark.parametrize("to", sample(TILED, ["akari"]))
def test_a_thousand_clauses(run, to):
    assert run(f"--to {to} --effort 0 -o s.json", ROOT / "formulas/mesh/mesh-1000.cnf").status == 0
    assert run("audit s.json").out.startswith("accepted")


@pytest.mark.parametrize(
    ("name", "flaw"),
    [
        ("matching-changed", "clause 1, one(t1, t2), does not choose one of the triples [6, 7]"),
        ("paper-contract", "the gadget at cell (3, 10) does not enforce or[1, 2, 3]"),
        ("paper-dropped-not", "cell (60, 21) breaks the rule one-border"),
        ("paper-without-connected", "the gadget at cell (19, 5) does not enforce or[1, 2]"),
        ("tilepaint-dup-literal", "the sum from cell (0, 0) to (8, 0) demands"),
    ],
)
def test_files_that_the_first_release_accepted(run, name, flaw):
    status, out, _ = run("audit", DATA / "false-proofs" / f"{name}.json.gz")
    assert (status, out.startswith(f"rejected: {flaw}")) == (1, True), out


def test_a_board_of_tiles_that_the_first_release_proved(monkeypatch, tmp_path):
    monkeypatch.setattr("reductions.constructions.tilesets.is_shipped", lambda tiles: True)
    (tmp_path / "forced.plan").write_text("true --- a\n")
    reduction = reductions.reduce(
        reductions.read(tmp_path / "forced.plan"), "kakuro", tiles=DATA / "false-proofs" / "kakuro-full-row.txt"
    )
    assert list(reductions.solutions(reduction.puzzle)) == []
    assert reductions.audit(reduction).flaw.startswith("tile true:")


def test_a_cut_wire_is_refused_where_white_must_be_connected():
    """Each such board keeps all local rules, and for some of them the white cells fall apart."""
    verdicts = set()
    for seed in range(40):
        loose = reductions.reduce(random_formula(Random(seed), 7, 4, widths=[3]), "heyawake", without=["connected"])
        strict = reductions.Reduction(loose.formula, loose.steps, loose.construction, loose.kind, frozenset(), True)
        is_right = not any(strict.encode(model).violations() for model in reductions.models(strict.formula))
        result = reductions.audit(strict)
        assert is_right or "the rule connected" in result.flaw
        verdicts.add(is_right)
        if not is_right:
            break
    assert False in verdicts


@pytest.mark.parametrize(
    "clauses",
    [
        [("xor", 2, -4), ("or", -1, -4, -3)],
        [("xor", 1, 4, 2), ("one", -4, -2, -1), ("or", -4, -3)],
        [("xor", -1, -2, 3), ("xor", 1, -3, 2), ("or", 4, -2, -3), ("xor", -1, 2, 3)],
    ],
    ids=["two literals tied", "no model by one count", "no model by two parities"],
)
def test_honest_tilepaints_whose_sums_can_be_read_in_several_orders(clauses):
    formula = reductions.Formula([Clause(tuple(literals), kind) for kind, *literals in clauses])
    assert reductions.audit(reductions.reduce(formula, "tilepaint")).flaw is None


def test_honest_tilepaints_of_random_formulas():
    for rng in map(Random, range(100)):
        formula = random_formula(rng, rng.randint(2, 6), rng.randint(1, 7), kinds=("or", "or", "xor", "one"))
        assert reductions.audit(reductions.reduce(formula, "tilepaint")).flaw is None, formula.clauses


def sign_patterns(width):
    return [[sign * variable for variable, sign in enumerate(signs, 1)] for signs in product((1, -1), repeat=width)]


def widths(target):
    """The paper's Heyawake is large. A test below has its clause of four."""
    is_paper = target.tiles == "paper"
    return [pytest.param(target, it, marks=[thorough] * (is_paper or it == 4)) for it in range(1, 5 - is_paper)]


@pytest.mark.parametrize(("target", "width"), [case for target in TARGETS for case in widths(target)], ids=str)
def test_every_clause_with_every_signs(target, width):
    for clause in sign_patterns(width):
        assert reductions.audit(target.reduce([clause], effort=0)).flaw is None, clause


@thorough
@pytest.mark.parametrize("clause", [[-1, -2, -3], [-1], [1, -2, 3, -4]], ids=str)
def test_a_negative_first_literal_on_the_papers_heyawake(clause):
    assert reductions.audit(reductions.reduce([clause], "heyawake", tiles="paper"))


@pytest.mark.usefixtures("nothing_proved")
@pytest.mark.parametrize("to", sample(TILED, ["akari"]))
def test_an_audit_proves_the_tiles_that_it_meets(to):
    assert reductions.audit(reductions.reduce([[1, -2]], to))
    assert [stamper.kind.name for stamper in proving.proved] == [to]


def test_a_programming_error_is_no_rejection(monkeypatch):
    monkeypatch.setattr("reductions.constructions.tiled.audit.read_back", lambda *_: [][0])
    with pytest.raises(IndexError):
        reductions.audit(small("cube"))


@pytest.mark.parametrize(
    ("path", "value", "message"),
    [
        (("steps", 0, "target"), "x", "Expected `int`, got `str` - at `$.steps[0].target`"),
        (("formula", "clauses", 0, "kind"), "nand", "at `$.formula.clauses[0].kind`"),
        (("construction", "kind"), "magic", "not one of Nurikabe: Invalid enum value 'magic'"),
        (("construction", "squares", 0, 0), 99, "a square has a tile that does not exist"),
        (("construction", "tiles", 0), "tiles", "in `construction.tiles`: line 1: expected 'tileset 2'"),
        (("construction", "east", 0), [0], "differ in length"),
        (("board", "clues", 0, 0), 1.5, "got `float` - at `$.clues[0][0]`"),
    ],
)
def test_a_malformed_file_gets_its_place(run, path, value, message):
    small("wide").save("s.json")
    holder = document = json.loads(Path("s.json").read_text())
    for key in path[:-1]:
        holder = holder[key]
    holder[path[-1]] = value
    Path("s.json").write_text(json.dumps(document))
    status, _, err = run("audit s.json")
    assert (status, message in err) == (2, True), err


def bypassed():
    """Helper 4 is the OR of 2 and 3, and 1 is tied to it. The step hands the gate to 1."""
    formula = reductions.parse("c = a | b")
    steps = reductions.reduce(formula, "fivecells").network.steps
    assert steps[-1].rule != "bypass" and [step.rule for step in steps].count("bypass") == 1
    return formula, list(steps), [step.rule for step in steps].index("bypass")


def test_an_honest_bypass_takes_its_helper_out():
    formula, steps, _ = bypassed()
    assert Replay(formula, steps).gone == {4}


@pytest.mark.parametrize(
    "forge",
    [
        lambda step: step._replace(gone=()),
        lambda step: step._replace(gone=(1,)),
        lambda step: step._replace(gone=(4, 4)),
        lambda step: step._replace(absorbs=()),
        lambda step: step._replace(adds=(Relation("gate", (2, 3, -1)),)),
        lambda step: step._replace(adds=()),
    ],
    ids=["keeps the helper", "takes an input", "takes it twice", "keeps the link", "negates the output", "no gate"],
)
def test_a_forged_bypass_is_caught(forge):
    formula, steps, index = bypassed()
    steps[index] = forge(steps[index])
    with pytest.raises(FlawError):
        Replay(formula, steps)


def test_a_helper_that_another_relation_reads_cannot_be_taken_out():
    formula, steps, index = bypassed()
    twin = Step("twin", (5,), (Relation("xor", (4, 5)),))
    assert Replay(formula, [*steps[:index], twin]).variables == 5
    with pytest.raises(FlawError, match="taken out"):
        Replay(formula, [*steps[:index], twin, steps[index]])
