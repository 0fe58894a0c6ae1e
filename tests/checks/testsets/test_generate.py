import json
from functools import cache
from itertools import islice, product
from math import ceil
from pathlib import Path
from random import Random

import numpy as np
import pytest
from common import CUBE, EXAMPLES, LINKED, NAMES, ROOT, brute_models, sample, thorough

import gadgets
import reductions
from reductions.checks.testsets.few_regions import sparse_board
from reductions.checks.testsets.hardness import hardness
from reductions.checks.testsets.planted import formula_with
from reductions.checks.testsets.threshold import hard_formula_with
from reductions.puzzles.catalogue import PUZZLES
from reductions.support.grid import around


def is_unique(puzzle):
    return len(list(islice(reductions.solutions(puzzle), 2))) == 1


def stated_regions(name, long, short):
    if name == "lits":
        return None if long < 10 or short < 2 else min(short, 3)
    if short == 1:
        return (long + 1) // 3 if long % 3 == 2 else None
    if short == 2:
        return None if long in (2, 4) else ceil(long / 4) + 1
    return 3 if long >= 5 else None


@pytest.mark.parametrize("name", ["norinori", "lits"])
def test_sparse_boards_are_unique_with_the_stated_regions(name):
    sizes = {*product(range(1, 15), range(1, 9)), *product(range(15, 42), [2]), (40, 30)}
    for width, height in sizes | {size[::-1] for size in sizes}:
        if (regions := stated_regions(name, max(width, height), min(width, height))) is None:
            with pytest.raises(gadgets.TileError, match="no "):
                sparse_board(name, width, height)
        else:
            puzzle = sparse_board(name, width, height)
            assert (puzzle.shape, puzzle.regions.max() + 1) == ((height, width), regions)
            assert is_unique(puzzle), (width, height)


@cache
def two_row_partitions(length, most):
    """Every division of a 2 by `length` board into at most so many regions."""
    cells = list(product(range(2), range(length)))

    def grown(part, frontier, free):
        yield part
        for index, cell in enumerate(frontier):
            left = free - set(frontier[: index + 1])
            beside = [other for other in around(cell) if other in left and other not in frontier]
            yield from grown(part | {cell}, frontier[index + 1 :] + beside, left)

    def divided(free, parts):
        if not free:
            yield []
        elif parts:
            for part in filter(None, grown(frozenset(), [min(free)], free)):
                yield from ([part, *rest] for rest in divided(free - part, parts - 1))

    found = divided(frozenset(cells), most)
    return [np.reshape([next(i for i, p in enumerate(parts) if c in p) for c in cells], (2, length)) for parts in found]


@pytest.mark.parametrize(("length", "most"), [(2, 2), (4, 4), *((n, ceil(n / 4)) for n in range(3, 9))])
def test_the_papers_bound_for_two_rows_fails(length, most):
    partitions = two_row_partitions(length, most)
    assert partitions
    assert not any(is_unique(PUZZLES["norinori"](regions=regions)) for regions in partitions)


def test_two_regions_suffice_for_a_lits_of_10_by_2():
    assert is_unique(PUZZLES["lits"](regions=[[0] * 10, [0] + [1] * 9]))


@pytest.mark.parametrize("count", range(17))
def test_a_planted_formula_has_its_count(count):
    assert len(brute_models(formula_with(count, 4 + count % 3, Random(count)))) == count


@pytest.mark.parametrize("to", sample(NAMES, ["minesweeper"]))
def test_every_generated_board_is_as_the_manifest_says(run, to):
    assert run(f"generate --to {to} --solutions 0,1,2,5 --count 2 --size 4 --seed 7 -o set").status == 0
    entries = [json.loads(line) for line in Path("set/manifest.jsonl").read_text().splitlines()]
    assert [entry["solutions"] for entry in entries] == [0, 0, 1, 1, 2, 2, 5, 5]
    for entry in entries:
        puzzle = reductions.read_board(f"set/{entry['file']}")
        found = list(reductions.solutions(puzzle))
        assert len(found) == entry["solutions"]
        assert set(found) == {reductions.read_board(f"set/{answer['file']}") for answer in entry["answers"]}
        assert brute_models(reductions.read(f"set/{entry['formula']}")) == [
            answer["model"] for answer in entry["answers"]
        ]
        assert reductions.read_board(entry["url"]) == puzzle if to in LINKED else entry["url"] is None
        if found:
            assert {miss["rule"] for miss in entry["near_misses"]} == {rule.name for rule in puzzle.rules} - {
                "open-cells"
            }
        for miss in entry["near_misses"]:
            answer = reductions.read_board(f"set/{miss['file']}")
            assert [violation.rule for violation in answer.violations()] == [miss["rule"]]
            assert (answer.puzzle == puzzle) == miss["same_board"]


def test_a_board_depends_on_its_seed_alone(run):
    for folder, options in ("a", "--solutions 2"), ("b", "--solutions 0,2 --count 2"), ("c", "--solutions 2 --seed 1"):
        run(f"generate --to tilepaint {options} -o {folder}")
    a, b, c = (Path(folder, "tilepaint-2-001.pzprv3").read_text() for folder in "abc")
    assert a == b != c


@thorough
def test_no_board_comes_twice_or_is_too_large(run):
    assert run("generate --to minesweeper --solutions 1,2 --count 8 --size 3 --max-side 17 -o set").status == 0
    entries = [json.loads(line) for line in Path("set/manifest.jsonl").read_text().splitlines()]
    boards = {reductions.read_board(f"set/{entry['file']}") for entry in entries}
    assert len(boards) == 16
    assert max(max(board.shape) for board in boards) <= 17


@thorough
@pytest.mark.parametrize(
    ("options", "message"),
    [("--size 1 --count 4", "different board"), ("--size 3 --max-side 5", "sides of at most 5 cells")],
)
def test_a_set_that_cannot_be_made_is_refused(run, options, message):
    status, _, err = run(f"generate --to tilepaint {options} -o set")
    assert (status, message in err, list(Path().iterdir())) == (2, True, [])


def variables_used(formula):
    return len({abs(literal) for clause in formula.clauses for literal in clause.literals})


@thorough
@pytest.mark.parametrize("make", [formula_with, hard_formula_with])
def test_every_variable_is_used_and_the_count_is_kept(make):
    for count, size in product((0, 1, 2, 4, 6, 16), (6, 9)):
        formula = make(count, size, Random(count))
        assert (variables_used(formula), len(brute_models(formula))) == (size, count)


@thorough
def test_hard_formulas_take_ten_times_the_conflicts():
    def conflicts(make):
        return sum(hardness(make(count, 50, Random(seed)))["conflicts"] for count in (0, 1, 2) for seed in range(3))

    assert conflicts(hard_formula_with) >= 10 * conflicts(formula_with) > 0
    assert variables_used(formula_with(0, 150, Random(0))) == 150


def test_hard_boards_and_ones_own(run):
    Path("own.txt").write_text("exactly(2, a, b, c, d)")
    assert run("generate --to minesweeper --hard --size 5 --solutions 0,3 -o hard").status == 0
    assert run(f"generate --to minesweeper --from own.txt --from {CUBE} --from own.txt -o own").status == 0
    assert (
        run(f"generate --to minesweeper --from {EXAMPLES / 'museum.txt'} --problem vertex-cover -k 3 -o set").status
        == 0
    )
    for folder, counts in ("hard", [0, 3]), ("own", [6, 9, 6]), ("set", [4]):
        entries = list(map(json.loads, Path(folder, "manifest.jsonl").read_text().splitlines()))
        boards = [reductions.read_board(Path(folder, entry["file"])) for entry in entries]
        formulas = [reductions.read(Path(folder, entry["formula"])) for entry in entries]
        assert [entry["solutions"] for entry in entries] == counts
        assert [len(list(reductions.solutions(board))) for board in boards] == counts
        assert [len(list(reductions.models(formula))) for formula in formulas] == counts
        assert all(entry["hardness"].keys() == {"variables", "clauses", "conflicts"} for entry in entries)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (f"--from {CUBE} --solutions 1,2", "it has 9 models, not 1 or 2"),
        (f"--from {CUBE} --hard", "do not go with your own"),
        (f"--from {CUBE} --max-side 5", "its board has a side of"),
        (f"--from {ROOT / 'formulas/mesh/mesh-100.cnf'}", "more than 1,000 models"),
        ("--hard --size 3", "from 4 to 200 variables"),
        ("-k 3", "name one with --from"),
    ],
)
def test_a_set_of_ones_own_that_cannot_be_made_is_refused(run, options, message):
    status, _, err = run(f"generate --to tilepaint {options} -o set")
    assert (status, message in err, list(Path().iterdir())) == (2, True, [])
