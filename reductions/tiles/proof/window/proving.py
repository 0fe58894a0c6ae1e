"""Proves a set of square tiles from its puzzle's rules and its stamper's blocks, and from nothing else.

The theorem: every board of the set has one solution for each choice of truth rows whose values match. The steps:

1. Each truth row has a stored filling. Missing ones are guessed (`with_all_fillings`), and then proved like the rest.
2. Different choices give different solutions (`_unreadable`).
3. Each choice gives a solution: no window has a counterexample to the queries `broken` and `apart` (`_window_faults`).
4. Each solution is such a choice: no window has a counterexample to the query `stray` (`_window_faults` too).

Steps 3 and 4 reach a whole board by induction over its squares, which docs/how-it-works.md gives. Last, a few small
boards are solved outright (`trial.py`). That is no part of the argument, but a guard against a fault in this prover.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Container, Iterator, Mapping
from dataclasses import replace
from functools import partial
from itertools import combinations, islice

import numpy as np

import gadgets
from gadgets.tiles import Tile, TileSet
from reductions.puzzles.board.solution import Solution
from reductions.puzzles.catalogue import is_plugin, rules_key
from reductions.puzzles.solve.default import answer_cells
from reductions.rules.expressions import GLOBAL, Node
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
_WORTH_TWO_CORES = 5000  # cells of all tiles, times their values

# A window's reach is how many cells it shows on each side of its centre square.
_REACHES = (2, 3, 5)
_FOR_STRAYS_ONLY = 3  # this reach seldom settles another query that the smallest window leaves open
_WIDEST_REACH = 9  # up to which it is cheap enough to show the centre's neighbours whole
_REACH_INTO_REGIONS = 4  # tried first, for tiles with regions whose pitch is too large for that


proved: list[Stamper] = []
"""The sets that this process has proved. A part of one needs no proof of its own."""


def prove_once(stamper: Stamper) -> Proof:
    """Prove a set, unless the cache has an earlier run's proof of these very tiles and rules.

    Args:
        stamper: the set, read as the planes of its puzzle.

    Returns:
        As `prove`. A proof from the cache has `is_recalled` set, and no tables.
    """
    key = cache.digest("proof", rules_key(stamper.kind), type(stamper).__name__, gadgets.dump(stamper.tiles))
    if filled := cache.recall(key, str):
        stamper = type(stamper)(stamper.kind, gadgets.parse(filled))
        return Proof(stamper.tiles, _what_is_checked(stamper), is_recalled=True)
    if proof := prove(stamper):
        cache.keep(key, gadgets.dump(proof.tiles))
    return proof


def prove(stamper: Stamper) -> Proof:
    """Show that every board of these tiles has one solution for each choice of truth rows whose values match.

    Args:
        stamper: the set, read as the planes of its puzzle.

    Returns:
        A `Proof`, which is true if the set is proved. If not, it has the faults, or says why no proof was tried.
    """
    tiles = stamper.tiles
    proof = Proof(tiles, _what_is_checked(stamper), undecided=stamper.unprovable)
    repeated = [tile for tile in tiles.listed if tiles.tiles[tile.code] is not tile]
    proof.faults += [Fault("an earlier tile has the same ports and rows", tile) for tile in repeated]
    unfilled = [piece for piece in tiles.pieces.values() if not piece.fillings]
    proof.faults += [Fault("it needs its filling beside it", piece) for piece in unfilled]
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
        if proof:
            proved.append(stamper)
    if proof:
        proof.tables = _proved_tables(stamper)
    return proof


def _is_part_of(part: Stamper, whole: Stamper) -> bool:
    """Whether each board of one set is a board of the other, under rules for which the other is exact."""

    def pitch_and_frame(tiles: TileSet) -> TileSet:
        return replace(tiles, name="", symmetries=(), variants=(), listed=())

    return (
        part.kind == whole.kind
        and pitch_and_frame(part.tiles) == pitch_and_frame(whole.tiles)
        and set(part.tiles.variants) <= set(whole.tiles.variants)
        and part.tiles.tiles.items() <= whole.tiles.tiles.items()
    )


def _rules_of_any_variant(stamper: Stamper) -> Mapping[str, Node]:
    """Each rule that is in force in at least one of the set's variants, by name."""
    always_dropped = frozenset.intersection(*stamper.tiles.variants)
    return stamper.kind.rulebook.statements(always_dropped)


def _what_is_checked(stamper: Stamper) -> str:
    """The sentence in which a report says what the proof of this set covers."""
    if any(node.operation in GLOBAL for node in _rules_of_any_variant(stamper).values()):
        return CHECKED + CHECKED_CONNECTED + CHECKED_BY_TRIAL
    return CHECKED + CHECKED_BY_TRIAL


def _proved_tables(stamper: Stamper) -> list[FillingTable]:
    """What a proof has shown, as tables: each truth row has its stored filling, and there is no other."""
    return [
        FillingTable(tile, rules_text(without), list(map(Filling, tile.rows, tile.fillings)))
        for tile in stamper.tiles.tiles.values()
        for without in stamper.tiles.variants
    ]


def _unreadable(tile: Tile, stamper: Stamper) -> Fault | None:
    """Step 2: the values that a tile hands on, at E and S, must show in its filling, or two models share a solution."""
    for first, second in combinations(range(len(tile.rows)), 2):
        hand_on_the_same = all(tile.value(first, side) == tile.value(second, side) for side in "ES")
        shown = [stamper.shown(tile, row) for row in (first, second)]
        if not hand_on_the_same and np.array_equal(shown[0], shown[1]):
            return Fault("two of its rows have the same filling", tile, tile.fillings[first], tile.rows[first])
    return None


def _reaches(stamper: Stamper, options: list[Option]) -> list[int]:
    """The reaches of the windows to try, in order. A proof in any of them is sound, and a small one is quicker."""
    past_neighbours = stamper.tiles.pitch + 1
    is_cheap = past_neighbours <= _WIDEST_REACH
    has_regions = "joined_right" in options[0].planes
    if has_regions:  # a region may well run through a whole tile
        return [past_neighbours] if is_cheap else [_REACH_INTO_REGIONS, past_neighbours]
    return sorted({*_REACHES, past_neighbours} if is_cheap else _REACHES)


def _questions(stamper: Stamper, options: list[Option], all_rules: tuple[str, ...]) -> list[deque[WindowQuery]]:
    """All that has to be asked: a queue for each query, with a question for every option that can be the centre.

    What breaks none of `all_rules` breaks no rule of any variant. And what fewer rules leave unique, more rules do
    too. So `broken` and `apart` are asked once, and `stray` only of the variants that drop the most.
    """
    variants = stamper.tiles.variants
    loosest = [without for without in variants if not any(without < other for other in variants)]
    asked = [("broken", all_rules), ("apart", all_rules)]
    asked += [("stray", tuple(stamper.kind.rulebook.statements(without))) for without in loosest]
    centres = [index for index, option in enumerate(options) if option.on_board.any()]
    return [deque(WindowQuery(query, centre, rules) for centre in centres) for query, rules in asked]


def _passes_on_all_cores(stamper: Stamper) -> bool:
    """Try steps 3 and 4 side by side, which is quicker for a large set. False if they fail, or are not tried.

    What does not pass here is proved again in one piece, which names the faults.
    """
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
    """Steps 3 and 4: put each question to wider and wider windows, until one has no counterexample.

    A question leaves its queue only when it is settled, or when the widest window has a counterexample, which is a
    fault. After a counterexample in a narrower window, the whole rest of that queue waits for the next one.
    """
    options = options_of(stamper)
    rules = tuple(_rules_of_any_variant(stamper))
    queues = [queue for queue in _questions(stamper, options, rules) if queue[0].query in only]
    reaches = _reaches(stamper, options)
    for reach in reaches:
        if not any(queues):
            return
        is_widest = reach == reaches[-1]
        if reach == _FOR_STRAYS_ONLY and not is_widest and "stray" not in only:
            continue
        status = f"proving {stamper.tiles.name} in a window of reach {reach}"
        with Sat(light=True) as sat:
            with progress.showing(status):
                window = Window(sat, options, stamper.kind.answer, reach)
                with_strays = any(queue[0].query == "stray" for queue in queues if queue)
                queries = Queries(window, stamper.kind, set(rules), with_strays)
            for queue in queues:
                while queue:
                    with progress.showing(f"{status}: {sum(map(len, queues))} questions left"):
                        found = queries.ask(queue[0])
                        if found:
                            _look_for_certain_fault(stamper, window, found)
                    if found:
                        if not is_widest:
                            break
                        yield _fault(stamper, window, queue[0], found)
                    queue.popleft()


def _look_for_certain_fault(stamper: Stamper, window: Window, found: Counterexample) -> None:
    """End the proof at once, with `FaultError`, if a tile of a counterexample has a wrong truth table on a whole board.

    The counterexample alone may be due to the window's edge.
    """
    standing = window.standing(found.values)
    for tile in dict.fromkeys(option.tile for option in (standing[CENTRE], *standing.values())):
        if tile and (faults := table_faults(stamper, tile)):
            raise FaultError(*faults)


def _fault(stamper: Stamper, window: Window, question: WindowQuery, found: Counterexample) -> Fault:
    """Put a counterexample into words and pictures."""
    centre = window.options[question.option]
    if question.query == "stray":
        dropped = frozenset(stamper.kind.rulebook.statements()) - set(question.rules)
        cause = f"a filling that is not stored fits as far as {window.reach} cells round it ({rules_text(dropped)})"
    elif question.query == "apart":
        reason = "a stored filling has cells with no way to an earlier square"
        cause = f"the rule {found.rule} is not sure to hold: {reason}"
    elif found.rule:
        cause = f"a stored filling breaks the rule {found.rule}"
    else:
        cause = "a stored filling differs from its neighbour's on the line that they share"
    cells = answer_cells(window.answers, window.answer, found.values)
    exhibit = _exhibit(stamper, window, window.standing(found.values), cells)
    if centre.tile is None:
        return Fault(f"{centre}: {cause}", exhibit=exhibit)
    filling = stamper.filling(centre.tile, window.answers.planes(cells), window.centre_corner)
    return Fault(cause, centre.tile, filling, exhibit=exhibit)


def _exhibit(stamper: Stamper, window: Window, standing: dict[tuple[int, int], Option], cells: np.ndarray) -> Exhibit:
    """The tiles of the window as a real board, with the counterexample on it."""
    near = (-1, 0, 1)
    rows = [row for row in near if standing[row, 0].place[0] == INSIDE]
    columns = [column for column in near if standing[0, column].place[1] == INSIDE]
    codes = np.array([[tile.code for column in columns if (tile := standing[row, column].tile)] for row in rows])
    puzzle = stamper.board(codes)
    corner = stamper.corner(-rows[0], -columns[0])  # of the centre, on that board

    in_window = np.argwhere(window.known)
    on_board = in_window - window.centre_corner + corner
    fits = ((on_board >= 0) & (on_board < puzzle.extent)).all(axis=1)
    answer = np.zeros(puzzle.extent, np.uint8)
    answer[*on_board[fits].T] = cells[*in_window[fits].T]
    labels = tuple(tuple(str(standing[row, column]) for column in near) for row in near)
    return Exhibit(Solution(puzzle, answer), corner, window.picture_size, window.reach, labels)
