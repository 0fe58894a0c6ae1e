import json
from pathlib import Path
from random import Random

import numpy as np
import pytest
from common import DATA, LINKED, brute_models, decoded, each_format, small, solved, thorough

import gadgets
import reductions
from benchmarks import shapes
from reductions import InputError, Solution
from reductions.constructions.registry import prove
from reductions.formats import url

FORMAT_1 = DATA / "format-1"
SAVED = sorted([*DATA.glob("format-*/*.json.gz"), *DATA.glob("release-*/*.json.gz")])


@pytest.mark.parametrize(("to", "suffix"), each_format(["txt", "pzprv3", "json"]))
def test_boards_read_back_empty_and_solved(tmp_path, to, suffix):
    reduction, path = small("one-clause", to), tmp_path / f"board.{suffix}"
    for thing in reduction.puzzle, solved(reduction):
        reductions.write(thing, path)
        assert reductions.read_board(path) == thing
        path.write_text("\n" + path.read_text().replace("\n", "  \r\n") + "\r\n", encoding="utf-16")
        assert reductions.read_board(path) == thing


@pytest.mark.parametrize("start", ["https://puzz.link/p?", "http://pzv.jp/p.html?", "https://pzplus.tck.mn/p?"])
@pytest.mark.parametrize("to", LINKED)
def test_links_read_back(to, start):
    puzzle = small("one-clause", to).puzzle
    assert reductions.read_board(start + url.write(puzzle).partition("?")[2]) == puzzle


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("pzprv3\nnurikabe\n1\n3\n- . .\n", 3),
        ("pzprv3\nfivecells\n2\n3\n* . .\n. - .\n0 0 0 0\n0 0 0 0\n0 0 0\n0 0 0\n0 0 0\n", 1),
        ("pzprv3\nkakuro\n1\n2\n0 -1 1\n-1 . .\n. .\n", 8),
        ("pzprv3\ntilepaint\n1\n3\n2\n0 . 1\n0 -1 -1 -1\n1 . 0,-1 .\n. . .\n", 1),
        ("pzprv3.1\nnorinori\n1\n5\n0 0 1 0\n. . . . .\n", 1),
        ("pzprv3/norinori/1/2/1/0 0 /. . /", 1),
    ],
    ids=["question mark", "hole", "run without a sum", "clue block", "version 3.1", "one line"],
)
def test_boards_as_they_are_published(run, text, count):
    Path("board").write_text(text)
    assert run("solve board --count")[:2] == (0, f"{count}\n")


@pytest.mark.parametrize(("to", "suffix"), each_format(["txt", "pzprv3"]))
def test_a_cut_or_spoiled_file_gets_its_line(tmp_path, to, suffix):
    path = tmp_path / f"board.{suffix}"
    reductions.write(small("one-clause", to), path)
    lines = path.read_text().splitlines()
    path.write_text("\n".join(lines[:-2]))
    with pytest.raises(InputError, match=rf"line {len(lines) - 2}: .*cut short"):
        reductions.read_board(path)
    path.write_text("\n".join([*lines[:5], lines[5] + " @", *lines[6:]]))
    with pytest.raises(InputError, match="line 6: expected"):
        reductions.read_board(path)


@pytest.mark.parametrize(
    ("to", "suffix"),
    [  # an edit in a saved tile has its set proved anew, which is slow for Five Cells
        pytest.param(*case, marks=[thorough] if case == ("fivecells", "json") else [])
        for case in each_format(["txt", "pzprv3", "url", "json"])
    ],
)
def test_no_edit_of_a_file_gives_a_traceback(run, to, suffix):
    rng, path, statuses = Random(to + suffix), Path(f"board.{suffix}"), set()
    reductions.write(reductions.reduce([[1, -2]], to, effort=0), path)
    text = path.read_text()
    for _ in range(16):
        place = int(len(text) * rng.random() ** 3)
        path.write_text(
            text[:place] + rng.choice(["", "0", "9", "-", "x", "\n", "/", "99999"]) + text[place + rng.randrange(3) :]
        )
        statuses.add(run("audit" if suffix == "json" else "check", path).status)
    assert 2 in statuses
    assert statuses <= {0, 1, 2}


def test_a_board_without_a_rule_never_opens_unmarked_as_another(run):
    assert run("--to nurikabe -e a --without no-2x2 --solved -o b.txt -o b.json").status == 0
    assert [run(f"check b.{suffix}").status for suffix in ("txt", "json")] == [0, 0]
    for more in "-o b.pzprv3", "--solved -o b.url":
        status, _, err = run(f"--to nurikabe -e a --without no-2x2 {more}")
        assert (status, "cannot record that the board is played without no-2x2" in err) == (2, True)
    link = run("--to nurikabe -e a --without no-2x2,connected --format url").out.strip()
    assert link.startswith("https://puzz.link/p?nurikabe/v:without_connected_no-2x2/")
    assert reductions.read_board(link).without == {"connected", "no-2x2"}
    assert run("solve --count", link).out == "1\n"


@pytest.mark.parametrize("to", LINKED)
def test_a_link_of_a_solved_board_carries_its_answer(tmp_path, to):
    solution = solved(small("one-clause", to))
    reductions.write(solution, tmp_path / "board.url")
    assert reductions.read_board((tmp_path / "board.url").read_text().strip()) == solution


def test_an_answer_that_a_file_cannot_hold_is_not_dropped(tmp_path):
    for link, cells in ("nurikabe/2/1/1g", [[1, 1]]), ("pzprv3/kakuro/1/2/0 -1 -1/-1 5,0 ./. ./", [[5, 3]]):
        wrong = Solution(reductions.read_board(link), cells)
        with pytest.raises(InputError, match="an answer on a cell that takes none"):
            reductions.write(wrong, tmp_path / "board.pzprv3")
        reductions.write(wrong, tmp_path / "board.txt")
        assert reductions.read_board(tmp_path / "board.txt") == wrong


def test_a_total_is_a_rule_and_is_kept(run):
    Path("grid.txt").write_text("1 6 2\n- 1 - 1 - *\n")
    assert run("solve grid.txt --puzzle mines -o b.txt -o b.json") == (
        0,
        "",
        "wrote b.txt, b.json\nthe solution is unique\n",
    )
    assert [run(f"solve --count b.{suffix}").out for suffix in ("txt", "json")] == ["1\n", "1\n"]
    assert "cannot hold a total" in run("solve b.txt --format url").err
    Path("b.txt").write_text(Path("b.txt").read_text().replace("total 2", "total 3"))
    assert run("check b.txt").out.startswith("total: ")
    Path("grid.txt").write_text("1 4 2\n- 1 - -\n")
    assert "--lenient" in run("solve grid.txt --puzzle akari").err


def test_minesweeper_goes_to_and_from_puzz_link(run):
    link = "https://puzz.link/p?mines/3/2/.2.i"
    assert run("solve --count", link).out == "3\n"
    assert url.write(reductions.read_board(link)) == link
    assert run("solve -o b.pzprv3", link).status == 0
    assert Path("b.pzprv3").read_text().startswith("pzprv3\nmines\n2\n3\n- 2 -\n. . .\n. . .\n")
    assert run("check b.pzprv3").status == 0
    assert "cannot hold a known mine" in run("--to minesweeper -e a --format url").err
    assert "cannot record a known mine" in run("--to minesweeper -e a -o c.pzprv3").err


def test_a_long_url_is_warned_of(tmp_path):
    with pytest.warns(reductions.InputWarning, match="may not open"):
        reductions.write(reductions.reduce(shapes.mesh(100, 1), "nurikabe"), tmp_path / "board.url")


def test_save_writes_no_json_under_the_name_of_a_picture(tmp_path):
    with pytest.raises(InputError, match="`save` writes JSON"):
        small("cube").save(tmp_path / "r.svg")
    assert not (tmp_path / "r.svg").exists()


def test_the_saved_board_is_plain_json(tmp_path):
    small("cube").save(tmp_path / "s.json")
    document = json.loads((tmp_path / "s.json").read_text())
    assert document["format"] == 5
    assert np.array_equal(document["board"]["clues"], small("cube").puzzle.clues)
    (tmp_path / "s.json").write_text(json.dumps(document | {"format": 6}))
    with pytest.raises(InputError, match="newer release"):
        reductions.load(tmp_path / "s.json")


@pytest.mark.parametrize("path", SAVED, ids=lambda path: str(path.relative_to(DATA)))
def test_saved_reductions_of_each_format_open_whole(path):
    reduction = reductions.load(path)
    has_faces = reduction.stats.get("tiles") == "lits"
    audit = reductions.audit(reduction)
    assert (bool(audit), audit.undecided) == (not has_faces, has_faces)
    assert reductions.verify(reduction)
    assert reduction.formula.helpers or decoded(reduction) == brute_models(reduction.formula)
    assert reduction.decode(reductions.read_board(path)) in decoded(reduction)


@pytest.mark.parametrize("path", sorted(DATA.glob("release-*/*.txt.gz")), ids=lambda path: str(path.relative_to(DATA)))
def test_released_text_boards_open_whole(path):
    assert reductions.read_board(path) == reductions.read_board(str(path).replace(".txt", ".json"))


@pytest.mark.parametrize("path", [FORMAT_1 / "lits.json.gz", DATA / "release-2" / "lits-faces.json.gz"])
def test_the_retired_lits_tiles_draw_and_their_audit_points_to_verify(run, path):
    reduction = reductions.load(path)
    reductions.write(reduction, "board.svg", solution=solved(reduction), tint=True)
    reduction.save("again.json")
    assert run("decode again.json", path).status == 0
    status, out, _ = run("audit again.json")
    assert (status, out.startswith("undecided: "), "verify" in out) == (3, True, True)
    assert "name lits10" in run("gadgets show lits").out
    assert "retired" in run("--to lits --tiles lits -e a").err


@thorough
def test_the_other_files_of_format_1_open_whole():
    assert len(list(FORMAT_1.glob("*.json.gz"))) == 9
    assert prove(gadgets.parse((FORMAT_1 / "tiles.txt").read_text()))
    for name in "kakuro", "heyawake":
        assert reductions.read_board(FORMAT_1 / f"{name}.txt") == reductions.read_board(FORMAT_1 / f"{name}.json.gz")
    for entry in map(json.loads, (FORMAT_1 / "set" / "manifest.jsonl").read_text().splitlines()):
        found = set(reductions.solutions(reductions.read_board(FORMAT_1 / "set" / entry["file"])))
        assert found == {reductions.read_board(FORMAT_1 / "set" / answer["file"]) for answer in entry["answers"]}


def test_a_solution_must_fit_its_board():
    with pytest.raises(InputError, match="does not fit"):
        Solution(small("cube").puzzle, [[0]])
    with pytest.raises(InputError, match="not this reduction's"):
        small("cube").decode(solved(small("ring")))
