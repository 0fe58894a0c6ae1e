"""Files as other programs and people write them. Each row of data/failing-input/EXPECTED.tsv is held here."""

import csv
import stat
import subprocess

import pytest
from common import DATA, ROOT, brute_models, program

import reductions
from reductions import InputError

FOLDER = DATA / "failing-input"
RESULTS = {
    "inner-wall-heyawake.url": (0, "3\n", ""),
    "inner-wall-lits.url": (0, "26\n", ""),
    "state-link.url": (0, "solved", ""),
    "link-prefix.url": (0, "1\n", ""),
    "heyawacky.url": (0, "4\n", ""),
    "variant-flag.url": (1, "", "marked as a variant"),
    "cross-marks.pzprv3": (0, "solved", ""),
    "wall-with-line.pzprv3": (0, "solved", ""),
    "plain-grid.txt": (0, "1\n", ""),
    "foreign-link.url": (2, "", "not a link of puzz.link's kind"),
    "solver-log.out": (0, "reductions text 1", ""),
    "short-model.out": (0, "reductions text 1", "x4 is in no clause and is set to false"),
    "after-percent.cnf": (0, "equal: 3 models", ""),
    "weights.cnf": (0, "equal: 3 models", "weights"),
    "expression-file.txt": (0, "equal: 2 models", ""),
    "other-formula.opb": (2, "", "OPB"),
}
INTERRUPTS = {"count-interrupt.cnf", "second-interrupt.py"}  # in test_limits.py and test_sat.py
with (FOLDER / "EXPECTED.tsv").open() as file:
    COMMANDS = {row[0]: row[1] for row in list(csv.reader(file, delimiter="\t", quoting=csv.QUOTE_NONE))[1:]}


@pytest.mark.parametrize("name", sorted(COMMANDS.keys() - INTERRUPTS))
def test_each_expected_result(run, monkeypatch, name):
    monkeypatch.chdir(FOLDER)
    command = COMMANDS[name].replace("$(cat FILE)", (FOLDER / name).read_text().strip()).replace("FILE", name)
    result = run(command.removeprefix("reduce "))
    status, out, err = RESULTS[name]
    assert (result.status, result.out[: len(out)]) == (status, out)
    assert err in result.err


def test_a_plain_grid_asks_for_its_puzzle(run):
    result = run("solve", FOLDER / "plain-grid.txt")
    assert result.status == 2
    assert "--puzzle" in result.err


@pytest.mark.parametrize(
    ("name", "text", "link"),
    [
        ("nurikabe", "2 3\n2 - -\n- - 1\n", "nurikabe/3/2/2j1"),
        ("nurikabe", "2..\n..1", "nurikabe/3/2/2j1"),
        ("nurikabe", "2,,\n,,1\n", "nurikabe/3/2/2j1"),
        ("nurikabe", "2\t0\t0\n0\t0\t1\n", "nurikabe/3/2/2j1"),
        ("norinori", "2 3\n1 1 2\n1 1 2\n", "norinori/3/2/a0"),
        ("lits", "aab\naab\n", "lits/3/2/a0"),
        ("heyawake", "2 3\n2 - 0\n- - -\n1 1 2\n1 1 2\n", "heyawake/3/2/a020"),
        ("akari", "2 3\n- x -\n1 - -\n", "akari/3/2/g.g1h"),
        ("kakuro", "3 3\n- 3, 4,\n,4 0 0\n,3 0 0\n", "kakuro/2/2/n3443"),
        ("fivecells", "3 . . . .\n", "fivecells/5/1/3d"),
    ],
)
def test_plain_grids(tmp_path, name, text, link):
    (tmp_path / "grid.txt").write_text(text)
    assert reductions.read_board(tmp_path / "grid.txt", puzzle=name) == reductions.read_board(link)


@pytest.mark.parametrize("size", ["2 3\n", ""])
def test_a_plain_tilepaint_has_the_columns_first(tmp_path, size):
    (tmp_path / "grid.txt").write_text(f"{size}1 1 0\n2 0\n1 1 2\n3 4 2\n")
    (solution,) = reductions.solutions(reductions.read_board(tmp_path / "grid.txt", puzzle="tilepaint"))
    assert solution.cells.tolist() == [[1, 1, 0], [0, 0, 0]]


def test_a_ragged_grid_is_refused_with_its_line(tmp_path):
    (tmp_path / "grid.txt").write_text("2 . . .\n. . .\n. . . 1\n")
    with pytest.raises(InputError, match=r"grid\.txt(:|, line )2"):
        reductions.read_board(tmp_path / "grid.txt", puzzle="nurikabe")


@pytest.mark.parametrize("suffix", ["txt", "json", "pzprv3", "url"])
def test_inner_walls_are_written_and_kept(tmp_path, suffix):
    puzzle = reductions.read_board(FOLDER / "inner-wall-lits.url")
    reductions.write(puzzle, tmp_path / f"board.{suffix}")
    assert len(list(reductions.solutions(reductions.read_board(tmp_path / f"board.{suffix}")))) == 26


def test_a_board_of_format_3_opens_whole():
    assert reductions.read_board(DATA / "format-3" / "lits.json") == reductions.read_board("lits/3/3/g000")


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("aag 3 2 0 1 1\n2\n4\n6\n6 2 4\n", "AIGER"),
        ("(set-logic QF_UF)\n(declare-const a Bool)\n", "SMT-LIB"),
        ("+1 x1 +1 x2 >= 1 ;\n", "OPB"),
    ],
)
def test_other_languages_are_refused_by_name(tmp_path, text, name):
    (tmp_path / "f").write_text(text)
    with pytest.raises(InputError, match=f"this is {name}"):
        reductions.read(tmp_path / "f")


@pytest.mark.parametrize("text", ["a", "c | ~p", "p & c", "c or d", "# why\n(a -> b) &\n  ~b\n"])
def test_an_expression_in_a_file(tmp_path, text):
    (tmp_path / "f.txt").write_text(text)
    expected = reductions.parse(text.removeprefix("# why"))
    assert sorted(reductions.models(reductions.read(tmp_path / "f.txt"))) == sorted(reductions.models(expected))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize("name", ["café", "Größe", "año"])
@pytest.mark.filterwarnings("ignore::UnicodeWarning")
def test_names_with_accents(tmp_path, encoding, name):
    (tmp_path / "f.cnf").write_text(f"c varname 1 {name}\np cnf 2 1\n1 -2 0\n", encoding)
    assert reductions.read(tmp_path / "f.cnf").name(1) == name


@pytest.mark.parametrize("solver", ["cadical", "minisat"])
@pytest.mark.parametrize("name", ["small/cube", "small/unused", "small/pigeons-3-2"])
def test_the_output_of_real_solvers(run, tmp_path, solver, name):
    path, output = ROOT / "formulas" / f"{name}.cnf", tmp_path / "model.out"
    log = subprocess.run([program(solver), path, *[output] * (solver == "minisat")], capture_output=True).stdout
    if solver == "cadical":
        output.write_bytes(log)
    models = brute_models(reductions.read(path))
    assert run("--to kakuro -o board.json --model model.out", path).status == (0 if models else 1)
    if models:
        assert reductions.load("board.json").decode(reductions.read_board("board.json")) in models


def test_control_characters_never_reach_the_terminal(run, tmp_path):
    (tmp_path / "f.cnf").write_text("c varname 1 a\x1b[2Jb\x07\np cnf 1 1\n1 0\n")
    run("--to kakuro f.cnf --solved -o s.json")
    for result in run("decode s.json s.json"), run("--to kakuro f.cnf --model=-1"):
        assert "[2Jb" in result.out + result.err
        assert not {"\x1b", "\x07"} & set(result.out + result.err)


def test_overwriting_keeps_the_mode(run, tmp_path):
    (tmp_path / "board.txt").touch(0o600)
    assert run("--to kakuro -e a -o board.txt").status == 0
    assert stat.S_IMODE((tmp_path / "board.txt").stat().st_mode) == 0o600
