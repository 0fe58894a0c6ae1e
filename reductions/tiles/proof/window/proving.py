"""Proves a set of square tiles from its puzzle's rules and its stamper's blocks, and from nothing else."""

from __future__ import annotations

from collections import deque
from collections.abc import Container, Iterator
from dataclasses import replace
from functools import partial
from itertools import combinations, islice

import numpy as np

import gadgets
from gadgets.tiles import Tile
from reductions.puzzles.board.solution import Solution
from reductions.puzzles.catalogue import is_plugin, rules_key
from reductions.puzzles.solve.default import answer_cells
from reductions.rules.expressions import GLOBAL
from reductions.support import cache, parallel, progress
from reductions.support.errors import rules_text
from reductions.support.sat import Sat
from reductions.tiles.proof import trial
from reductions.tiles.proof.evidence import Exhibit, Fault, FaultError, Filling, FillingTable, Proof
from reductions.tiles.proof.truth_tables import table_faults, with_all_fillings
from reductions.tiles.proof.window.queries import Counterexample, Queries, WindowQuery
from reductions.tiles.proof.window.square_options import INSIDE, Option, options_of
from reductions.tiles.proof.window.view import CENTRE, Window
from reductions.tiles.stamper import Stamper

CHECKED = "among all neighbours and at the frame, the stored fillings break no rule, and nothing else fits"
CHECKED_CONNECTED = "; what must be connected is joined to an earlier square"
CHECKED_BY_TRIAL = f"; {trial.BOARDS} small whole boards have just the solutions that this gives"
_MOST_FAULTS = 5
_REACHES = (2, 3, 5)
_FOR_STRAYS_ONLY = 3  # it is seldom enough for another query that the smallest window leaves open
_WORTH_TWO_CORES = 5000  # cells of all tiles, times their values
_WIDEST_REACH = 9
_REACH_INTO_REGIONS = 4


proved: list[Stamper] = []
"""The sets that this process has proved. A part of one needs no proof of its own."""


def prove_once(stamper: Stamper) -> Proof:
    """As `prove`, but an earlier run's proof of these very tiles and rules will do."""
    key = cache.digest("proof", rules_key(stamper.kind), type(stamper).__name__, gadgets.dump(stamper.tiles))
    if filled := cache.recall(key, str):
        stamper = type(stamper)(stamper.kind, gadgets.parse(filled))
        return Proof(stamper.tiles, _checked_for(stamper), is_recalled=True)
    if proof := prove(stamper):
        cache.keep(key, gadgets.dump(proof.tiles))
    return proof


def prove(stamper: Stamper) -> Proof:
    """Show that every board of these tiles has one solution for each choice of rows whose values match."""
    tiles = stamper.tiles
    proof = Proof(tiles, _checked_for(stamper), undecided=stamper.unprovable)
    repeated = [tile for tile in tiles.listed if tiles.tiles[tile.code] is not tile]
    proof.faults += [Fault("an earlier tile has the same ports and rows", tile) for tile in repeated]
    proof.faults += [Fault("it needs its filling beside it", it) for it in tiles.pieces.values() if not it.fillings]
    if proof and not any(_is_part_of(stamper, whole) for whole in proved):
        try:
            stamper = with_all_fillings(stamper)
            proof.tiles = stamper.tiles
            proof.faults += filter(None, (_unreadable(tile, stamper) for tile in stamper.tiles.tiles.values()))
            if not proof.faults and not _passes_on_all_cores(stamper):
                proof.faults += islice(_window_faults(stamper), _MOST_FAULTS)
            if not proof.faults:
                with progress.showing(f"testing {tiles.name} on small boards"):
                    proof.faults += islice(trial.trial_faults(stamper), 1)
        except FaultError as error:
            proof.faults += error.args
        proved.extend([stamper] if proof else [])
    if proof:
        proof.tables = _proved_tables(stamper)
    return proof


def _is_part_of(part: Stamper, whole: Stamper) -> bool:
    """Whether each board of one set is a board of the other."""
    seam, same_seam = (replace(it.tiles, name="", symmetries=(), variants=(), listed=()) for it in (part, whole))
    return (
        (part.kind, seam) == (whole.kind, same_seam)
        and set(part.tiles.variants) <= set(whole.tiles.variants)
        and part.tiles.tiles.items() <= whole.tiles.tiles.items()
    )


def _checked_for(stamper: Stamper) -> str:
    statements = stamper.kind.rulebook.statements(frozenset.intersection(*stamper.tiles.variants))
    connects = any(node.operation in GLOBAL for node in statements.values())
    return CHECKED + CHECKED_CONNECTED * connects + CHECKED_BY_TRIAL


def _proved_tables(stamper: Stamper) -> list[FillingTable]:
    """What a proof has shown: each row has its stored filling, and there is no other."""
    return [
        FillingTable(tile, rules_text(without), list(map(Filling, tile.rows, tile.fillings)))
        for tile in stamper.tiles.tiles.values()
        for without in stamper.tiles.variants
    ]


def _unreadable(tile: Tile, stamper: Stamper) -> Fault | None:
    """The values that a tile hands on must show in its filling, or two models would share a solution."""
    for first, second in combinations(range(len(tile.rows)), 2):
        hand_on_the_same = all(tile.value(first, side) == tile.value(second, side) for side in "ES")
        shown = [stamper.shown(tile, row) for row in (first, second)]
        if not hand_on_the_same and np.array_equal(shown[0], shown[1]):
            return Fault("two of its rows have the same filling", tile, tile.fillings[first], tile.rows[first])
    return None


def _reaches(stamper: Stamper, options: list[Option]) -> list[int]:
    """The windows to try, as cells round the centre. A proof in any of them is sound; a small one is quicker."""
    widest = stamper.tiles.pitch + 1
    if "joined_right" in options[0].planes:  # a region may well run through a whole tile
        return [widest] if widest <= _WIDEST_REACH else [_REACH_INTO_REGIONS, widest]
    return sorted({*_REACHES, widest} if widest <= _WIDEST_REACH else _REACHES)


def _questions(stamper: Stamper, options: list[Option], in_any_variant: tuple[str, ...]) -> list[deque[WindowQuery]]:
    """Each query, for every option that can stand on the centre."""
    variants = stamper.tiles.variants
    # What fewer rules leave unique, more rules do too.
    loosest = [without for without in variants if not any(without < other for other in variants)]
    asked = [("broken", in_any_variant), ("apart", in_any_variant)]
    asked += [("stray", tuple(stamper.kind.rulebook.statements(without))) for without in loosest]
    centres = [index for index, option in enumerate(options) if option.on_board.any()]
    return [deque(WindowQuery(query, centre, rules) for centre in centres) for query, rules in asked]


def _passes_on_all_cores(stamper: Stamper) -> bool:
    """The quick way for a large set. What it does not pass is proved again in one piece, which names the faults."""
    tiles = stamper.tiles
    is_large = len(tiles.tiles) * tiles.pitch**2 * stamper.kind.answer.highest > _WORTH_TWO_CORES
    if not is_large or is_plugin(stamper.kind) or parallel.cores() < 2:
        return False
    return all(parallel.spread(partial(_passes, stamper), [("stray",), ("broken", "apart")], f"proving {tiles.name}"))


def _passes(stamper: Stamper, queries: Container[str]) -> bool:
    try:
        return next(_window_faults(stamper, queries), None) is None
    except FaultError:
        return False


def _window_faults(stamper: Stamper, only: Container[str] = ("broken", "apart", "stray")) -> Iterator[Fault]:
    """A query moves on to a wider window as soon as it meets a counterexample. In the widest, that is a fault."""
    options = options_of(stamper)
    rules = tuple(stamper.kind.rulebook.statements(frozenset.intersection(*stamper.tiles.variants)))
    waiting = [questions for questions in _questions(stamper, options, rules) if questions[0].query in only]
    reaches = _reaches(stamper, options)
    for reach in reaches:
        if not any(waiting):
            return
        if reach == _FOR_STRAYS_ONLY != reaches[-1] and "stray" not in only:
            continue
        status = f"proving {stamper.tiles.name} in a window of reach {reach}"
        with Sat(light=True) as sat:
            with progress.showing(status):
                window = Window(sat, options, stamper.kind.answer, reach)
                with_strays = any(questions[0].query == "stray" for questions in waiting if questions)
                queries = Queries(window, stamper.kind, set(rules), with_strays)
            for questions in waiting:
                while questions:
                    with progress.showing(f"{status}: {sum(map(len, waiting))} questions left"):
                        if found := queries.ask(questions[0]):
                            _look_for_certain_fault(stamper, window, found)
                    if found and reach != reaches[-1]:
                        break
                    if found:
                        yield _fault(stamper, window, questions[0], found)
                    questions.popleft()


def _look_for_certain_fault(stamper: Stamper, window: Window, found: Counterexample) -> None:
    """What a window shows may be due to its edge. A wrong truth table on a whole board ends the proof at once."""
    standing = window.standing(found.values)
    for tile in dict.fromkeys(option.tile for option in (standing[CENTRE], *standing.values())):
        if tile and (faults := table_faults(stamper, tile)):
            raise FaultError(*faults)


def _fault(stamper: Stamper, window: Window, question: WindowQuery, found: Counterexample) -> Fault:
    centre = window.options[question.option]
    if question.query == "stray":
        dropped = frozenset(stamper.kind.rulebook.statements()) - set(question.rules)
        cause = f"a filling that is not stored fits as far as {window.reach} cells round it ({rules_text(dropped)})"
    elif question.query == "apart":
        cause = (
            f"the rule {found.rule} is not sure to hold: a stored filling has cells with no way to an earlier square"
        )
    elif found.rule:
        cause = f"a stored filling breaks the rule {found.rule}"
    else:
        cause = "a stored filling differs from its neighbour's on the line that they share"
    cells = answer_cells(window.answers, window.answer, found.values)
    exhibit = _exhibit(stamper, window, window.standing(found.values), cells)
    if centre.tile is None:
        return Fault(f"{centre}: {cause}", exhibit=exhibit)
    rows, columns = window.centre
    filling = stamper.filling(centre.tile, window.answers.planes(cells), (rows.start, columns.start))
    return Fault(cause, centre.tile, filling, exhibit=exhibit)


def _exhibit(stamper: Stamper, window: Window, standing: dict[tuple[int, int], Option], cells: np.ndarray) -> Exhibit:
    """The tiles of the window as a real board, with the counterexample on it."""
    near = (-1, 0, 1)
    rows = [row for row in near if standing[row, 0].place[0] == INSIDE]
    columns = [column for column in near if standing[0, column].place[1] == INSIDE]
    codes = np.array([[tile.code for column in columns if (tile := standing[row, column].tile)] for row in rows])
    puzzle = stamper.board(codes)
    top, left = stamper.corner(-rows[0], -columns[0])
    offset = np.array([top, left]) - [span.start for span in window.centre]
    seen = np.argwhere(window.known)
    seen = seen[((seen + offset >= 0) & (seen + offset < puzzle.extent)).all(axis=1)]
    answer = np.zeros(puzzle.extent, np.uint8)
    answer[*(seen + offset).T] = cells[*seen.T]
    labels = tuple(tuple(str(standing[row, column]) for column in near) for row in near)
    return Exhibit(Solution(puzzle, answer), (top, left), window.picture_size, window.reach, labels)
