"""Every step of `gadgets why` follows from what it cites. The referee reads only the JSON, the board and the rules."""

import json
import re
from functools import cache
from pathlib import Path
from random import Random

import numpy as np
import pytest
from common import SQUARE_SETS, sample
from looking import shapes, texts_of, typeset

import gadgets
import reductions
from reductions.constructions.registry import design_of
from reductions.puzzles.catalogue import puzzle_type
from reductions.puzzles.reasoning.facts import Fact
from reductions.puzzles.solve.connectivity import add_connectivity_cuts
from reductions.puzzles.solve.default import RuleLiterals
from reductions.rules.gates import Circuit, constants
from reductions.rules.literals import Scene
from reductions.support.sat import Sat
from reductions.teaching.explainer import Explainer
from reductions.teaching.why_figures import GadgetFigure

ROLES = ["wire", "not", "splitter", "clause", "orgate"]
WITHOUT_GATES = "nurikabe32_pools kakuro3 norinori norinori8 fivecells tapa numbered heyawake13"
LACKING = {(name, "orgate") for name in WITHOUT_GATES.split()} | {("tapa", "clause"), ("numbered", "clause")}
GADGETS = [(name, role) for name in SQUARE_SETS for role in ROLES if (name, role) not in LACKING]
GADGETS += [("compact", "or3-pnn"), ("compact", "not"), ("tilepaint", "clause"), ("tilepaint", "one3")]
GADGETS += [("tapa", "one3"), ("numbered", "one3")]
QUICK = [it for it in GADGETS if it[0] in ("nurikabe12", "minesweeper", "akari", "compact", "tilepaint")]
QUICK += [("kakuro4", "clause"), ("lits10", "clause"), ("norinori", "clause"), ("fivecells", "not")]


@cache
def explainer_of(name, role):
    sets = [] if name == "tilepaint" else [gadgets.load(name)]
    design = design_of(sets[0] if sets else puzzle_type(name))
    return Explainer(design.specimen(sets, role, sets[0].variants[0] if sets else frozenset())[1])


class Referee:
    """A place is fixed if the puzzle's own solver finds it the same in all solutions. All others are free here."""

    def __init__(self, puzzle, corner):
        self.puzzle, self.corner, self.kind = puzzle, corner, puzzle.answer
        self.solutions = np.array([self.kind.stacked(it.cells) for it in reductions.solutions(puzzle)])
        self.free = (self.solutions != self.solutions[0]).any(axis=0)
        self.highest = self.kind.highest
        self.sat = Sat()
        self.circuit = circuit = Circuit(self.sat)
        levels = np.arange(self.highest)[:, None, None, None]
        self.levels = np.where(
            self.free, circuit.free(self.free & (levels >= 0)), constants(self.solutions[0] > levels)
        )
        self.sat.add(-self.levels[1:], self.levels[:-1])
        implied = puzzle.completed()
        answer = {
            name: circuit.unary(self.levels[:, plane]) | circuit.mask(constants(implied[name]))
            for plane, name in enumerate(self.kind.sites)
        }
        scene = Scene.of_board(circuit, puzzle.planes, answer, puzzle.extent)
        self.demands = RuleLiterals.of(puzzle.statements, scene)

    def cell(self, name):
        letters, number = re.fullmatch(r"([a-z]+)(\d+)", name).groups()
        column = (ord(letters[0]) - ord("a") + 1) * 26 * (len(letters) - 1) + ord(letters[-1]) - ord("a")
        return int(number) - 1 + self.corner[0], column + self.corner[1]

    def place(self, fact):
        cells = list(map(self.cell, fact["at"]))
        return cells[-1][0] - cells[0][0], *cells[-self.kind.between_dots]

    def literal(self, fact):
        levels = [1, *self.levels[:, *self.place(fact)], -1]
        return self.circuit.some(self.circuit.all_of(np.array([[levels[v], -levels[v + 1]] for v in fact["values"]]).T))

    def follows(self, step):
        """No answer has the premises, keeps the cited rules on the cited cells, and lacks a conclusion."""
        assumed = [self.literal(fact) for fact in step["premises"]]
        if step["conclusions"]:
            assumed.append(self.circuit.some(-np.array([self.literal(fact) for fact in step["conclusions"]])))
        connected = [self.demands.connected[rule].surely for rule in step["rules"] if rule in self.demands.connected]
        for rule, cells in zip(step["rules"], step["rule_cells"]):
            if rule in self.demands.violations:
                assumed += [-int(self.demands.violations[rule].surely[self.cell(name)]) for name in cells]
        assumed.append(switch := self.sat.fresh())
        while values := self.sat.solve(assumed):
            if not any(add_connectivity_cuts(_Under(self.sat, switch), values(mask), mask) for mask in connected):
                return False
        return True

    def survives_the_checker(self, step, rng):
        """The same by the plain checker, on one random answer that has the premises and lacks a conclusion."""
        answer = self.solutions[rng.randrange(len(self.solutions))].copy()
        for place in map(tuple, np.argwhere(self.free)):
            answer[place] = rng.randint(0, self.highest) if rng.random() < 0.3 else answer[place]
        for fact in rng.sample(step["conclusions"], len(step["conclusions"]))[:1]:
            answer[self.place(fact)] = rng.choice([v for v in range(self.highest + 1) if v not in fact["values"]])
        for fact in step["premises"]:
            if answer[self.place(fact)] not in fact["values"]:
                answer[self.place(fact)] = rng.choice(fact["values"])
        if step["conclusions"] and all(answer[self.place(fact)] in fact["values"] for fact in step["conclusions"]):
            return True
        broken = {violation.rule: violation.mask for violation in self.puzzle.violations(self.kind.unstacked(answer))}
        cited = [
            (rule, name) for rule, cells in zip(step["rules"], step["rule_cells"]) for name in cells if rule in broken
        ]
        return any(rule in self.demands.connected or broken[rule][self.cell(name)] for rule, name in cited)

    def check(self, report):
        """What is known at the end, or None after a contradiction."""
        rng = Random(0)
        stack = [{self.place(fact): set(fact["values"]) for fact in report["given"]}]
        supposed, refuted = [], False
        for step in report["steps"]:
            assert refuted == (step["kind"] == "conclude")
            assert all(stack[-1][self.place(fact)] <= set(fact["values"]) for fact in step["premises"])
            if step["kind"] == "suppose":
                stack.append(dict(stack[-1]))
                supposed += step["conclusions"]
            elif step["kind"] == "conclude":
                stack.pop()
                (fact,), wrong = step["conclusions"], supposed.pop()
                left = stack[-1].get(self.place(wrong), set(range(self.highest + 1))) - set(wrong["values"])
                assert (fact["at"], set(fact["values"])) == (wrong["at"], left)
            else:
                claim = step | {"conclusions": []} if step["kind"] == "contradiction" else step
                assert self.follows(claim), step
                assert all(self.survives_the_checker(claim, rng) for _ in range(2)), step
                cited = [name for fact in step["premises"] + step["conclusions"] for name in fact["at"]]
                assert set(step["cells"]) == {*cited, *(name for cells in step["rule_cells"] for name in cells)}
            stack[-1] |= {self.place(fact): set(fact["values"]) for fact in step["conclusions"]}
            refuted = step["kind"] == "contradiction"
        assert len(stack) == 1
        return None if refuted else stack[0]


class _Under:
    """A solver whose new clauses hold only while a switch is on."""

    def __init__(self, sat, switch):
        self.add = lambda *columns: sat.add(-switch, *columns)
        self.clause = lambda literals: sat.clause([-switch, *literals])
        self.fresh = sat.fresh


def referee_of(explainer):
    return Referee(explainer.specimen.puzzle, explainer.words.corner)


def report_of(explainer, row):
    return json.loads(json.dumps(explainer.explain(row).to_json()))


@pytest.mark.parametrize("gadget", sample(GADGETS, QUICK), ids="-".join)
def test_every_step_of_every_row_follows(gadget):
    explainer = explainer_of(*gadget)
    specimen, referee = explainer.specimen, referee_of(explainer)
    assert len(referee.solutions) == len(specimen.allowed)
    assert np.array_equal(referee.free, specimen.moving)
    for row, painted in zip(specimen.painted, specimen.stacked):
        known = referee.check(report := report_of(explainer, row))
        assert (known is not None) == (row in specimen.allowed) == report["fillings"]
        for place in map(tuple, np.argwhere(specimen.moving & specimen.inside).tolist()) if known else ():
            assert known[place] == {painted[place]}


@pytest.mark.parametrize("name", [name for to in ("nurikabe", "minesweeper", "akari") for name in gadgets.SETS[to]])
def test_the_forbidden_row_of_a_clause_is_short(run, name):
    steps = json.loads(run(f"gadgets why {name} clause --given 000 --json").out)["steps"]
    assert steps[-1]["kind"] == "contradiction"
    assert len(steps) <= 25
    assert max(len(step["rules"]) for step in steps) <= 4


@pytest.mark.parametrize("name", ["nurikabe12", "akari", "kakuro4", "lits10"])
def test_the_referee_refuses_a_step_that_lacks_a_premise_or_a_rule(name):
    explainer = explainer_of(name, "clause")
    referee = referee_of(explainer)
    steps = report_of(explainer, (0, 0, 0))["steps"]
    assert not any(referee.follows(step | {"rules": []}) for step in steps)
    assert not any(referee.follows(step | {"premises": []}) for step in steps if step["premises"])
    assert not all(referee.survives_the_checker(step | {"rules": []}, Random(n)) for n, step in enumerate(steps))


def test_some_rows_are_split_into_cases():
    explainer = explainer_of("kakuro4", "splitter")
    explanation = explainer.explain((1, None, None))
    assert referee_of(explainer).check(report_of(explainer, explanation.given))
    assert {"suppose", "conclude"} <= {step.kind for step in explanation.steps}
    assert "| Suppose that" in "\n".join(explanation.lines())


@pytest.mark.parametrize("to", ["nurikabe", "kakuro", "akari"])
def test_an_open_port_is_deduced_or_stays_open(run, to):
    assert "Port W must be 1." in run(f"gadgets why {to} clause --given 00-").out
    assert "Nothing more follows: 4 fillings are left." in run(f"gadgets why {to} clause --given -1-").out
    explainer = explainer_of(gadgets.SETS[to][0], "clause")
    assert referee_of(explainer).check(report_of(explainer, (0, None, 0)))


def test_the_words_of_a_step(run):
    lines = run("gadgets why minesweeper clause --given 000").out.splitlines()
    assert "  3 * * 6 ? * * *" in lines
    assert lines[-2:] == [
        "  3. But d3, d4 and d5 have a flag, so the 7 at e4 would count wrong.",
        "That is a contradiction, so there is no filling.",
    ]


@pytest.mark.parametrize("option", ["", "--overview", "--bw"])
def test_figures(run, option):
    assert run(f"gadgets why akari clause --given 000 {option} -o why.svg -o why.tex").status == 0
    steps = json.loads(run("gadgets why akari clause --given 000 --json").out)["steps"]
    words = " ".join(texts_of(Path("why.svg").read_text()))
    assert all(f"{number}. {step['text']}" in words for number, step in enumerate(steps, 1))
    assert "contradiction" in typeset(Path("why.tex").resolve())


def test_a_slide(run):
    assert run("gadgets slide nurikabe -o slide.svg").status == 0
    markup = Path("slide.svg").read_text()
    assert 'width="1280" height="720"' in markup
    assert {"wire", "NOT", "OR gate", "splitter", "clause", "E = N or S", "no filling"} <= set(texts_of(markup))
    assert "no gadget for wire, orgate or splitter" in run("gadgets slide tilepaint -o slide.svg").err


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("nurikabe clause --given 00", "a 0, 1 or - for each of the ports N, S and W"),
        ("nurikabe clause --given 00x", "not '00x'"),
        ("nurikabe pump --given 0", "has no tile 'pump'"),
        ("tilepaint wire", "has gadgets for clause"),
        ("heyawake top", "reads no wire"),
        ("nurikabe12 wire --without no-2x2", "is exact only"),
        ("akari wire -o why.txt", "a picture is written as"),
    ],
)
def test_bad_requests(run, line, message):
    status, out, err = run(f"gadgets why {line}")
    assert (status, out, message in err) == (2, "", True), err


def test_a_faulty_set_is_not_explained(run):
    Path("set.txt").write_text(
        gadgets.dump(gadgets.load("minesweeper")).replace(
            "tile wire ports=EW rows=00,11", "tile wire ports=EW rows=01,10"
        )
    )
    status, _, err = run("gadgets why set.txt clause")
    assert (status, "faulty" in err) == (2, True)


@pytest.mark.parametrize(
    "gadget", [("lits10", "not:NS"), ("lits10", "not:EW"), ("lits10", "clause"), ("nurikabe12", "not")], ids="-".join
)
def test_no_deduction_is_drawn_from_rules_that_are_broken_already(gadget):
    explainer = explainer_of(*gadget)
    referee = referee_of(explainer)
    for row in explainer.specimen.painted.keys() - explainer.specimen.allowed:
        explanation = explainer.explain(row)
        for step, known in zip(explanation.steps, explanation.known()):
            first = step._replace(parts=step.parts[:1])
            (claim,) = explanation._replace(steps=[first]).to_json()["steps"]
            facts = explanation._replace(facts=list(known.values())).to_json()["given"]
            if first.conclusions and first.instances:
                assert not referee.follows(claim | {"premises": facts, "conclusions": []}), claim["text"]


def test_a_step_cites_the_neighbour_and_not_a_distant_cell(run):
    out = " ".join(run("gadgets why nurikabe clause --given 100").out.split())
    assert "i5 is shaded, so h6 is white" in out


@pytest.mark.parametrize(("role", "row"), [("clause", (0, 0, 0)), ("orgate", (1, 0, 1))])
def test_a_loops_dead_end_is_told_at_its_dot_and_not_as_a_cut(role, row):
    last = report_of(explainer_of("slitherlink", role), row)["steps"][-1]
    assert (last["kind"], len(last["premises"]), len(last["cells"])) == ("contradiction", 3, 4)


def test_given_cells_and_pencil_marks_are_shown_as_such():
    figure = GadgetFigure(explainer_of("akari6", "crossing"))
    (crosses,) = [item for item, _, tags in shapes(figure.plain(None).items()) if "givens" in tags]
    crossed = {tuple(cell) for cell in np.reshape(crosses.segments, (-1, 2, 2)).mean(axis=1).astype(int).tolist()}
    assert {(4, 5), (5, 5), (6, 5)} <= crossed  # e6, f6 and g6, along which d6 would be lit
    explainer = explainer_of("kakuro4", "clause")
    (marks,) = GadgetFigure(explainer).emphasis(None, {explainer.places[0]: Fact(explainer.places[0], (1, 3))})
    assert marks.words == ["1/3"]
