"""The puzzles' side on its own: named rules, and solvers against brute force."""

import json
from itertools import islice, product
from unittest.mock import patch

import numpy as np
import pytest
from common import NAMES, outside, sample, small, thorough

import reductions
from reductions.formats import pzprv3_file, url
from reductions.puzzles.catalogue import PUZZLES
from reductions.puzzles.solve.default import search_by_rules
from reductions.puzzles.solve.tuned import nurikabe_islands as islands
from reductions.rules import DOWN, rule
from reductions.support.grid import patches, polyominoes
from reductions.support.sat import Sat

TUNED = [name for name in NAMES if "tuned_solver" in vars(PUZZLES[name])]


def grid(text):
    """Rows parted by spaces. A dot is -1, and a letter is a region."""
    return np.array([[-1 if char == "." else int(char, 36) for char in row] for row in text.split()])


def sums(across, down, **layers):
    """A board whose only sums stand in the header."""
    lines = np.full((2, len(across) + 1, len(down) + 1), -1)
    lines[0, 1:, 0], lines[1, 0, 1:] = across, down
    return {"blocks": np.zeros((len(across), len(down)), bool), "across": lines[0], "down": lines[1], **layers}


def five(clues):
    return {"clues": grid(clues), "blocks": np.zeros(grid(clues).shape, bool)}


ONE_BROKEN_RULE = {
    ("nurikabe", "one-clue"): ({"clues": grid("1..")}, "010"),
    ("nurikabe", "island-size"): ({"clues": grid("1..")}, "001"),
    ("nurikabe", "connected"): ({"clues": grid(".1.")}, "101"),
    ("nurikabe", "no-2x2"): ({"clues": grid("1.. ...")}, "011 111"),
    ("kakuro", "digits"): (sums([3], [-1, -1]), "30"),
    ("kakuro", "distinct"): (sums([4], [-1, -1]), "22"),
    ("kakuro", "sum"): (sums([4], [-1, -1]), "12"),
    ("norinori", "two-per-region"): ({"regions": grid("aabb")}, "1100"),
    ("norinori", "dominoes"): ({"regions": grid("aaa")}, "101"),
    ("lits", "tetromino"): ({"regions": grid("aaaa")}, "1110"),
    ("lits", "no-2x2"): ({"regions": grid("aaaaaa bbbbba bbbbbb")}, "111100 001110 000010"),
    ("lits", "no-twins"): ({"regions": grid("aaaabbbb")}, "11111111"),
    ("lits", "connected"): ({"regions": grid("aaaabbbbb")}, "111101111"),
    ("fivecells", "five-cells"): (five("..... ....."), "00000 00000"),
    ("fivecells", "no-dead-ends"): (five("..... ....."), "20300 01000"),
    ("fivecells", "wall-count"): (five("2.... ....."), "22222 00000"),
    ("heyawake", "no-adjacent"): ({"regions": grid("aaa"), "clues": grid("...")}, "110"),
    ("heyawake", "connected"): ({"regions": grid("aaa"), "clues": grid("...")}, "010"),
    ("heyawake", "room-count"): ({"regions": grid("aaa"), "clues": grid("2..")}, "100"),
    ("heyawake", "one-border"): ({"regions": grid("abc"), "clues": grid("...")}, "000"),
    ("tilepaint", "whole-tiles"): (sums([1], [-1, -1], regions=grid("aa")), "10"),
    ("tilepaint", "line-count"): (sums([1], [-1, -1], regions=grid("aa")), "11"),
    ("minesweeper", "open-cells"): ({"symbols": ["?*"]}, "01"),
    ("minesweeper", "number"): ({"symbols": ["?2", "*?"]}, "10 01"),
    ("akari", "open-cells"): ({"symbols": [".#"]}, "11"),
    ("akari", "lit"): ({"symbols": [".#."]}, "100"),
    ("akari", "no-clash"): ({"symbols": ["..."]}, "101"),
    ("akari", "number"): ({"symbols": [".1."]}, "101"),
    ("slitherlink", "loop"): ({"clues": grid("...")}, "3131 2020"),
    ("slitherlink", "number"): ({"clues": grid("3")}, "31 20"),
    ("shakashaka", "open-cells"): ({"symbols": ["#"]}, "1"),
    ("shakashaka", "rectangles"): ({"symbols": ["..", ".#"]}, "00 00"),
    ("shakashaka", "number"): ({"symbols": ["..1", "..#"]}, "000 000"),
    ("creek", "number"): ({"clues": grid("1. ..")}, "0"),
    ("creek", "connected"): ({"clues": grid(".... ....")}, "010"),
    ("mosaic", "number"): ({"symbols": ["1."]}, "11"),
    ("tapa", "open-cells"): ({"clues": grid("1.")}, "11"),
    ("tapa", "runs"): ({"clues": grid("2.")}, "01"),
    ("tapa", "no-2x2"): ({"clues": grid(".. ..")}, "11 11"),
    ("tapa", "connected"): ({"clues": grid("...")}, "101"),
}


@pytest.mark.parametrize(
    ("name", "rule"), [(name, rule.name) for name in NAMES for rule in small("nothing", name).puzzle.rules]
)
def test_each_rule_can_be_the_only_one_broken(name, rule):
    layers, answer = ONE_BROKEN_RULE[name, rule]
    (violation,) = reductions.Solution(PUZZLES[name](**layers), grid(answer)).violations()
    assert violation.rule == rule
    assert violation.cells
    if rule in PUZZLES[name].rulebook.optional:
        assert PUZZLES[name](**layers, without=[rule]).violations(grid(answer)) == []


def random_regions(rng, shape, joined):
    return patches(rng.random((shape[0], shape[1] - 1)) < joined, rng.random((shape[0] - 1, shape[1])) < joined)


@pytest.mark.parametrize("shape", [(1, 40), (40, 1), (12, 9), (13, 30)])
def test_regions_are_numbered_alike_in_bands(shape, monkeypatch):
    whole = random_regions(np.random.default_rng(0), shape, 0.5)
    monkeypatch.setattr("reductions.support.grid._CELLS_PER_BAND", 27)
    assert np.array_equal(random_regions(np.random.default_rng(0), shape, 0.5), whole)


def random_board(name, rng):
    shape = [(3, 3), (2, 5), (3, 4), (1, 5)][rng.integers(4)]
    some = lambda share, low, high: np.where(rng.random(shape) < share, rng.integers(low, high, shape), -1)  # noqa: E731
    if name == "nurikabe":
        clues = some(0.2, 0, 5)
        return {
            "clues": np.where(clues == 0, -2, clues),
            "without": [r for r in ("connected", "no-2x2") if rng.random() < 0.3],
        }
    if name in ("minesweeper", "akari"):
        return {"symbols": rng.choice(list("??????*012" if name == "minesweeper" else ".......#012"), shape)}
    if name == "kakuro":
        layers = sums(*np.where(rng.random((2, 2)) < 0.4, -1, rng.integers(3, 14, (2, 2))))
        layers["blocks"][1, 1] = rng.random() < 0.92
        return layers
    if name == "fivecells":
        shape = [(2, 5), (3, 4)][rng.integers(2)]
        holes = rng.permutation(np.arange(np.prod(shape)) >= 10).reshape(shape)
        return {"clues": np.where(holes, -1, some(0.15, 1, 4)), "blocks": holes}
    regions = random_regions(rng, shape, {"lits": 0.65, "norinori": 0.55}.get(name, 0.35))
    if name == "heyawake":
        return {
            "regions": regions,
            "clues": rng.choice([-1, -1, 0, 1, 2], 12)[regions],
            "without": ["connected"] * (rng.random() < 0.3),
        }
    if name == "tilepaint":
        return sums(rng.choice([-1, -1, 1, 2], shape[0]), rng.choice([-1, -1, 0, 1], shape[1]), regions=regions)
    return {"regions": regions}


def all_answers(puzzle):
    """Every answer of the right kind, or for walls and tetrominoes every one with the right number of cells."""
    if puzzle.answer_kind == "walls":
        cells = [tuple(cell) for cell in np.argwhere(~puzzle.blocks).tolist()]
        for shape in polyominoes(5):
            side = np.zeros(puzzle.shape, bool)
            block = [(cells[0][0] + r, cells[0][1] + c) for r, c in shape]
            if set(block) <= set(cells):
                side[*zip(*block)] = True
                answer, inside = np.zeros(puzzle.shape, np.uint8), ~puzzle.blocks
                answer[:, :-1][(side[:, 1:] != side[:, :-1]) & inside[:, 1:] & inside[:, :-1]] += 1
                answer[:-1][(side[1:] != side[:-1]) & inside[1:] & inside[:-1]] += 2
                yield answer
        return
    digits = puzzle.answer_kind == "digits"
    is_open = ~puzzle.blocks if digits else np.ones(puzzle.shape, bool)
    if "symbols" in puzzle.layers:
        is_open = np.isin(puzzle.symbols, list("?."))
    shaded = {"lits": 4, "norinori": 2}.get(puzzle.name, 0) * (puzzle.layers.get("regions", is_open).max() + 1)
    for values in product(range(1, 10) if digits else (0, 1), repeat=int(is_open.sum())):
        if not shaded or sum(values) == shaded:
            answer = np.zeros(puzzle.shape, np.uint8)
            answer[is_open] = values
            yield answer


def keeps_rules(puzzle, answer):
    return not puzzle.violations(answer)


def by_rules(puzzle):
    with Sat() as sat:
        return sorted(cells.tolist() for cells in search_by_rules(puzzle, sat))


def by_solver(puzzle):
    return sorted(solution.cells.tolist() for solution in reductions.solutions(puzzle))


def as_a_large_board(puzzle):
    """Nurikabe's islands by cuts."""
    with patch.object(islands, "_LAYERED_UP_TO", 1):
        return by_solver(puzzle)


@pytest.mark.parametrize("name", sample([*TUNED, "minesweeper", "akari"], ["norinori", "lits", "minesweeper", "akari"]))
def test_the_solver_agrees_with_brute_force(name):
    rng, counts = np.random.default_rng(len(name)), []
    for _ in range(14):
        puzzle = PUZZLES[name](**random_board(name, rng))
        wanted = sorted(answer.tolist() for answer in all_answers(puzzle) if keeps_rules(puzzle, answer))
        assert by_solver(puzzle) == wanted
        assert by_rules(puzzle) == wanted
        with patch("reductions.puzzles.solve.default.WORTH_TABLES", 0):
            assert by_rules(puzzle) == wanted
        if name in ("nurikabe", "kakuro"):
            assert as_a_large_board(puzzle) == wanted
        counts.append(len(wanted))
    assert min(counts) == 0
    assert max(counts) > 1


@pytest.mark.parametrize("to", TUNED)
def test_the_tuned_solver_agrees_with_the_rules_on_compiled_boards(to):
    for clauses, count in ([[1, -2]], 3), ([[1], [-1]], 0):
        puzzle = reductions.reduce(clauses, to, effort=0.2).puzzle
        tuned = by_solver(puzzle)
        assert (by_rules(puzzle), len(tuned)) == (tuned, count)
        assert as_a_large_board(puzzle) == tuned


def mines_fit(rows, flags):
    mines = np.pad((np.array(list(map(list, rows))) == "*") | (flags > 0), 1)
    numbers = [(r, c, int(char)) for r, row in enumerate(rows) for c, char in enumerate(row) if char.isdigit()]
    return all(mines[r : r + 3, c : c + 3].sum() == number for r, c, number in numbers)


def test_minesweeper_agrees_with_a_plain_statement_of_it():
    """It has no tuned solver and pzprjs lacks it, so this is its only second opinion."""
    rng, verdicts = np.random.default_rng(0), set()
    for _ in range(25):
        puzzle = PUZZLES["minesweeper"](**random_board("minesweeper", rng))
        for answer in islice(all_answers(puzzle), 64):
            verdicts.add(fits := mines_fit(puzzle.symbols.tolist(), answer))
            assert keeps_rules(puzzle, answer) == fits
    assert verdicts == {True, False}


def test_a_subclass_keeps_its_parents_rules_and_loses_a_solver_that_lacks_its_own():
    class Plain(PUZZLES["norinori"]):
        name = "plain"

    class Level(Plain):
        name = "level"

        @rule("level", "Dominoes lie along rows.")
        def level(self, board, shaded):
            return shaded & shaded.at(DOWN)

    assert [it.name for it in Level.rulebook.rules] == ["two-per-region", "dominoes", "level"]
    with patch("reductions.puzzles.solve.default.search_by_rules", side_effect=AssertionError):
        assert by_solver(Plain(regions=grid("aa")))
    assert [len(list(reductions.solutions(kind(regions=grid("aa aa"))))) for kind in (Plain, Level)] == [4, 2]


@pytest.mark.parametrize(("height", "count"), [(1, 1), (2, 5), (3, 56), (4, 501)])
def test_five_cells_counts_the_pentomino_tilings(height, count):
    assert len(list(reductions.solutions(PUZZLES["fivecells"](**five("..... " * height))))) == count


def test_a_million_cells():
    clues = np.full((1001, 1001), -1)
    clues[1::2, 1::2] = 1
    (solution,) = reductions.solutions(PUZZLES["nurikabe"](clues=clues))
    assert np.array_equal(solution.cells, clues < 0)


@pytest.mark.parametrize("name", TUNED)
@thorough
def test_published_puzzles_have_their_answers_and_no_other(name):
    lines = outside(f"real-puzzles/{name}.jsonl").read_text().splitlines()
    for entry in map(json.loads, lines[:21] if name == "nurikabe" else lines):  # the largest are in the benchmarks
        puzzle, answer = pzprv3_file.read(entry["pzprv3_solved"], entry["id"])
        assert url.open_link(entry["url"]).puzzle == puzzle
        assert puzzle.violations(answer) == []
        assert list(islice(reductions.solutions(puzzle), 2)) == [reductions.Solution(puzzle, answer)], entry["id"]
