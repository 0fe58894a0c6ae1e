"""pzprjs, the program behind puzz.link, as an independent judge of our files and our rules."""

import json
import subprocess
from itertools import islice
from random import Random

import numpy as np
import pytest
from common import LINKED, ROOT, program, require, sample, small, solved, thorough
from plain_rules import PLAIN_RULES, random_board

import reductions
from reductions.checks.testsets.misses import near_misses
from reductions.formats import pzprv3_file, url
from reductions.formats.board_reading import open_board
from reductions.puzzles.board.regions import walls_of
from reductions.puzzles.board.solution import Board
from reductions.puzzles.tilepaint import with_clue_row


@pytest.fixture(scope="module")
def pzprjs():
    node = program("node")
    require(subprocess.run([node, "-e", "require('pzpr')"], capture_output=True).returncode == 0, "pzpr on NODE_PATH")
    return lambda script, jobs: json.loads(
        subprocess.check_output([node, ROOT / "tests" / script], input=json.dumps(jobs), text=True)
    )


@pytest.fixture(scope="module")
def judge(pzprjs):
    return lambda *texts: pzprjs("pzpr_judge.js", texts)


def file_of(thing):
    return b"".join(pzprv3_file.write(Board.of(thing))).decode()


CASES = [
    *(("cube", to, None) for to in LINKED),
    ("iwamoto-ide", "tilepaint", None),
    ("one-clause", "heyawake", "paper"),
    ("cube", "heyawake", "numbered"),
    ("cube", "heyawake", "heyawake13"),
]


@pytest.mark.parametrize(("name", "to", "tiles"), CASES)
@thorough
def test_it_reads_our_boards_and_judges_them_as_we_do(judge, name, to, tiles):
    reduction = small(name, to, tiles=tiles)
    solution = solved(reduction)
    misses = near_misses(reduction, [reduction.decode(solution)], Random(0)).values()
    from_url, from_file, *spoiled = judge(url.write(reduction.puzzle), file_of(solution), *map(file_of, misses))
    assert pzprv3_file.read(from_url["file"], "pzprjs").puzzle == reduction.puzzle
    assert reductions.read_board(from_url["url"]) == reduction.puzzle
    assert reductions.Solution(*pzprv3_file.read(from_file["file"], "pzprjs")) == solution
    assert from_file["verdict"] == "complete"
    assert spoiled
    assert "complete" not in [result["verdict"] for result in (from_url, *spoiled)]


def test_a_column_clue_of_16_or_more(judge):
    reduction = reductions.reduce([list(range(1, 21)), *([-v] for v in range(2, 21))], "tilepaint")
    assert reduction.puzzle.down.max() >= 16
    with pytest.warns(reductions.InputWarning, match="row"):
        link = url.write(reduction.puzzle)
    from_url, from_file = judge(link, file_of(solved(reduction)))
    assert from_file["verdict"] == "complete"
    opened = pzprv3_file.read(from_url["file"], "pzprjs").puzzle
    assert (opened, reductions.read_board(link)) == (with_clue_row(reduction.puzzle), reduction.puzzle)
    (solution,) = reductions.solutions(opened)
    assert reduction.decode(solution) == [1, *range(-2, -21, -1)]
    assert judge(file_of(solution))[0]["verdict"] == "complete"


SEEDS = range(40)
IN_PENCILBOX = {"nurikabe", "kakuro", "lits", "norinori", "heyawake", "akari", "slitherlink", "shakashaka"}


def answers_to_try(puzzle, rng):
    """Solutions of the board, and of the board without its inner walls, and each with one place changed."""
    boards = [puzzle] if "inner_walls" not in puzzle.layers else [puzzle, without_inner_walls(puzzle)]
    found = [solution.cells for board in boards for solution in islice(reductions.solutions(board), 6)]
    is_open = puzzle.open_places.any(axis=0)
    values = {"digits": range(1, 10), "walls": range(4), "lines": range(4), "choice": range(5)}.get(
        puzzle.answer.name, range(2)
    )
    for cells in found[:4] or [np.zeros(puzzle.extent, np.uint8)] * 2:
        changed = cells.copy()
        for place in rng.sample(np.flatnonzero(is_open).tolist(), min(is_open.sum(), 1 if found else 4)):
            changed.flat[place] = rng.choice(values)
        found.append(changed)
    return [cells for cells in found if cells.any()]


def without_inner_walls(puzzle):
    return type(puzzle)(without=(), **{name: puzzle.layers[name] for name in puzzle.layer_names})


def what_it_holds(form, puzzle):
    """pzprjs writes each form for each type, even one that cannot hold the board."""
    if form == "URL_PZPRV3" or (form == "URL_KANPENP" and puzzle.name in IN_PENCILBOX):
        return puzzle
    if form != "FILE_PZPR":
        if puzzle.name not in IN_PENCILBOX or (form == "URL_HEYAAPP" and puzzle.name != "heyawake"):
            return None
        if puzzle.name == "heyawake" and not is_boxed(puzzle):
            return None
        if form != "FILE_PBOX_XML" and puzzle.name == "slitherlink" and (puzzle.clues == -2).any():
            return None
        if puzzle.name == "nurikabe" and (puzzle.clues == -2).any():
            return None
    return puzzle if (form, puzzle.name) == ("URL_KANPEN", "lits") else without_inner_walls(puzzle)


def is_boxed(puzzle):
    rooms = [np.argwhere(puzzle.regions == room) for room in np.unique(puzzle.regions)]
    return all(len(room) == np.prod(np.ptp(room, axis=0) + 1) for room in rooms)


@pytest.mark.parametrize("name", sample(LINKED, ["nurikabe", "tilepaint"]))
def test_what_it_draws_we_read_in_every_form_and_judge_alike(pzprjs, tmp_path, name):
    def read(text):
        (tmp_path / "board").write_text(text)
        return open_board(tmp_path / "board", name)

    empty = pzprjs("pzpr_draw.js", [(name, seed, []) for seed in SEEDS])
    puzzles = [read(drawn["links"]["URL_PZPRV3"]).puzzle for drawn in empty]
    answers = [answers_to_try(puzzle, Random(seed)) for seed, puzzle in enumerate(puzzles)]
    jobs = [(name, seed, [cells.ravel().tolist() for cells in answers[seed]]) for seed in SEEDS]
    verdicts, forms = set(), set()
    for puzzle, drawn in zip(puzzles, pzprjs("pzpr_draw.js", jobs)):
        if name in ("lits", "heyawake", "norinori"):
            assert sum(walls.sum() for walls in walls_of(puzzle.layers)) == drawn["walls"]
        for form, link in drawn["links"].items():
            if held := what_it_holds(form, puzzle):
                assert reductions.read_board(link) == held, (form, link)
                forms.add(form)
        for tried in drawn["tried"]:
            own = read(tried["files"]["FILE_PZPR"])
            solution = reductions.Solution(puzzle, np.zeros(puzzle.shape, int) if own.cells is None else own.cells)
            assert (not solution.violations()) == tried["solved"], tried["files"]["FILE_PZPR"]
            verdicts.add(tried["solved"])
            for form, text in tried["files"].items():
                if held := what_it_holds(form, puzzle):
                    found = read(text)
                    assert found.puzzle == held, (form, text)
                    assert np.array_equal(found.cells, own.cells), (form, text)
                    forms.add(form)
    assert verdicts == {True, False}
    assert forms >= {"URL_PZPRV3", "FILE_PZPR"}
    assert name not in IN_PENCILBOX or forms >= {"URL_KANPEN", "FILE_PBOX", "FILE_PBOX_XML"}
    assert name not in ("lits", "heyawake") or any(puzzle.inner_walls is not None for puzzle in puzzles)


@pytest.mark.parametrize("name", [it for it in LINKED if it in PLAIN_RULES])
def test_it_reads_and_judges_random_boards_as_we_do(judge, name):
    rng, answers = np.random.default_rng(0), []
    for _ in range(25):
        puzzle = random_board(name, rng, (3, 4))
        found = [puzzle.answer.stacked(it.cells) for it in islice(reductions.solutions(puzzle), 3)]
        noise = rng.integers(puzzle.answer.highest + 1, size=puzzle.open_places.shape) * puzzle.open_places
        found += [np.where(rng.random(noise.shape) < 0.1, noise, it) for it in found] or [noise]
        answers += [reductions.Solution(puzzle, puzzle.answer.unstacked(it)) for it in found if it.any()]
    from_files = judge(*map(file_of, answers))
    for answer, from_file, from_link in zip(answers, from_files, judge(*(url.write(it.puzzle) for it in answers))):
        if name != "tapa" or "-" not in file_of(answer):  # pzpr 0.10.1 reads an unknown run, but lets nothing fit it
            assert (from_file["verdict"] == "complete") == (not answer.violations()), file_of(answer)
        assert reductions.Solution(*pzprv3_file.read(from_file["file"], "pzprjs")) == answer
        assert (
            reductions.read_board(from_file["url"])
            == pzprv3_file.read(from_link["file"], "pzprjs").puzzle
            == answer.puzzle
        )
    assert len({it["verdict"] for it in from_files}) > 2
