"""Planes on vertices and edges, and cells with several values: from the rules to the files, the proof and the page."""

from dataclasses import replace
from itertools import islice
from pathlib import Path
from random import Random

import numpy as np
import pytest
from assembling import miscounted, random_plan
from common import ROOT, thorough
from looking import shapes
from toys import PLAIN_RULES, Brook, Fences, Weights, all_answers, random_board

import gadgets
import reductions
from gadgets.pictures import doubled, drawn
from reductions import Numbers, Puzzle, Solution
from reductions.constructions.registry import prove, stamper_of
from reductions.formats.pictures.dispatch import draw
from reductions.formats.pictures.drawing import INK, Polygon, Segments, Texts
from reductions.rules import rule
from reductions.teaching.page_rules import puzzle_data

each_toy = pytest.mark.parametrize("kind", PLAIN_RULES, ids=lambda kind: kind.name)


@pytest.fixture(autouse=True)
def _registered():
    for kind in PLAIN_RULES:
        reductions.register(kind)


@each_toy
def test_the_solver_and_the_checker_agree_with_plain_loops(kind):
    rng, counts = np.random.default_rng(1), []
    for _ in range(10):
        puzzle = random_board(kind, rng)
        verdicts = [(cells, bool(PLAIN_RULES[kind](puzzle, cells))) for cells in all_answers(puzzle)]
        wanted = sorted(cells.tolist() for cells, right in verdicts if right)
        assert sorted(solution.cells.tolist() for solution in reductions.solutions(puzzle)) == wanted
        for cells, right in verdicts[:: len(verdicts) // 20]:
            assert right == (not Solution(puzzle, cells).violations())
        counts.append(len(wanted))
    assert len(set(counts)) > 2


@each_toy
@pytest.mark.parametrize("suffix", ["txt", "json"])
def test_a_board_and_its_answer_read_back(kind, suffix, tmp_path):
    puzzle = random_board(kind, np.random.default_rng(0))
    for thing in puzzle, *(Solution(puzzle, cells) for cells in islice(all_answers(puzzle), 1, None, 333)):
        reductions.write(thing, tmp_path / f"board.{suffix}")
        assert reductions.read_board(tmp_path / f"board.{suffix}") == thing


def test_a_violation_on_a_vertex_marks_the_cells_round_it():
    puzzle = Brook(corners=[[-1, -1, -1], [-1, -1, 1], [-1, -1, -1]])
    assert [it.cells for it in Solution(puzzle, np.zeros((2, 2), int)).violations()] == [[(0, 1), (1, 1)]]


def test_the_border_is_for_the_solver_to_draw():
    (solution,) = reductions.solutions(Fences(clues=[[4, 1]]))
    drawn_shapes = [
        item for item, _, _ in shapes(draw(solution).items) if isinstance(item, Segments) and item.colour == INK
    ]
    lines = np.concatenate([item.segments for item in drawn_shapes]).tolist()
    assert sorted(lines) == [[0, 0, 0, 1], [0, 0, 1, 0], [0, 1, 1, 1], [1, 0, 1, 1]]


def test_each_value_and_each_vertex_is_drawn():
    marks = [item for item, _, _ in shapes(draw(Solution(Weights(clues=[[-1] * 3]), [[2, 1, 2]])).items)]
    assert sum(isinstance(item, Polygon) for item in marks) == 2
    numbers = [
        (it.words, at) for it, at, _ in shapes(draw(Brook(corners=[[-1, -1], [-1, 1]])).items) if isinstance(it, Texts)
    ]
    assert [(words, (at + 0.31 - 0.5).round(2).tolist()) for words, at in numbers] == [(["1"], [1, 1])]


def test_a_rule_cannot_mix_cells_and_vertices():
    with pytest.raises(TypeError, match=r"the rule 'mixed' cannot be used: this mixes cells and vertices"):

        class Mixed(Puzzle):
            name = "mixed"
            corners = Numbers(on="vertices")

            @rule("mixed", "")
            def mixed(self, board, shaded):
                return board.corners.given & shaded


def test_a_rule_may_have_the_name_of_a_plane():
    class Parent(Puzzle):
        name = "parent"
        layer_names = ("clues",)

        @rule("clues", "")
        def clues(self, board, shaded):
            return shaded ^ board.clues.given

    class Child(Parent):
        name = "child"

    assert [it.cells.tolist() for it in reductions.solutions(Child(clues=[[1, -1]]))] == [[[1, 0]]]


def brook_picture(ports):
    """Every second vertex of row 2 has its cells above it free. A 1 ties two of them, and 0s close all others."""
    live = {"": (), "E": (2, 3), "W": (0, 1), "EW": (0, 1, 2, 3)}[ports]
    ties = {"": (), "E": (3, 4), "W": (0, 1), "EW": (0, 1, 2, 3, 4)}[ports]

    def word(place):
        row, column = (it // 2 for it in place)
        if place[0] % 2 or place[1] % 2:
            return "."
        touches = row in (1, 2) and {column - 1, column} & set(live)
        return "1" if row == 2 and column in ties else "." if touches else "0"

    return drawn(9, 9, word)


PICTURES = {
    Brook: {ports: brook_picture(ports) for ports in ("", "E", "W", "EW")},
    Fences: {
        ports: doubled(("0000", row, "0000", "0000"))
        for ports, row in {"": "0000", "E": "00.1", "W": "1.00", "EW": "1111"}.items()
    },
    Weights: {"": ("0200", "2.20", "0200", "0000")},
}


def row_of_tiles(kind):
    """A blank, and for two of the toys two free ends and a wire. They have no fillings."""
    head = f"tileset 2\nname row\npuzzle {kind.name}\npitch 4\nplanes {kind.layer_names[0]}\n"
    head += f"without {'+'.join(kind.rulebook.optional) or 'nothing'}\n"
    rows = {"": "", "E": " ports=E rows=0,1", "W": " ports=W rows=0,1", "EW": " ports=EW rows=00,11"}
    names = {"": "blank", "E": "end", "W": "end", "EW": "wire"}
    tiles = [f"tile {names[ports]}{rows[ports]}\n" + "\n".join(picture) for ports, picture in PICTURES[kind].items()]
    return gadgets.parse(head + "\n".join(tiles))


@thorough
@pytest.mark.parametrize("kind", PICTURES, ids=lambda kind: kind.name)
def test_the_window_proof_passes_just_the_sets_that_count_rightly(kind):
    proof = prove(row_of_tiles(kind))
    assert proof.faults == []
    assert gadgets.parse(gadgets.dump(proof.tiles)) == proof.tiles
    (without,) = proof.tiles.variants
    verdicts = set()
    for rng in map(Random, range(16)):
        old = rng.choice(proof.tiles.listed)
        clues = [(r, c) for r, row in enumerate(old.picture) for c, char in enumerate(row) if char.isdigit()]
        changed, clue = rng.choice(clues), rng.choice("..01")
        size = len(old.picture)
        picture = drawn(size, size, lambda at: clue if at == changed else old.picture[at[0]][at[1]])  # noqa: B023
        new = replace(old, picture=picture)
        tiles = replace(proof.tiles, listed=tuple(new if it is old else it for it in proof.tiles.listed))
        stamper = stamper_of(tiles)
        plans = [stamper.among_ends(new), *(random_plan(tiles, new, rng) for _ in range(4))]
        verdicts.add((bool(prove(tiles)), any(miscounted(stamper, codes, without) for codes in plans)))
    assert verdicts >= {(True, False), (False, True)}
    assert (True, True) not in verdicts


@pytest.mark.parametrize("kind", [Brook, Fences], ids=lambda kind: kind.name)
def test_a_gadget_is_shown_and_explained(run, kind):
    Path("row.txt").write_text(gadgets.dump(row_of_tiles(kind)))
    assert run("gadgets show row.txt wire -o wire.svg").status == 0
    status, out, _ = run("gadgets why row.txt wire --given 01 -o why.svg --json")
    assert (status, '"fillings": 0' in out) == (0, True)
    assert "That is a contradiction" in run("gadgets why row.txt wire --given 10").out


@each_toy
def test_the_page_judges_as_the_checker_does(kind, visit):
    checker = (ROOT / "reductions/teaching/page/checker.js").read_text()
    page = visit(f"<script>{checker}</script>")
    judge = "([puzzle, answer]) => violations(puzzle, answer).map(({ name, cells }) => [name, cells])"
    puzzle = random_board(kind, np.random.default_rng(0))
    for cells in islice(all_answers(puzzle), 0, None, 37):
        broken = {it.rule: np.flatnonzero(it.mask).tolist() for it in puzzle.violations(cells)}
        assert dict(page.evaluate(judge, [puzzle_data(puzzle), kind.answer.stacked(cells).ravel().tolist()])) == broken
