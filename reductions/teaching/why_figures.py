"""Pictures of an explanation: a panel for each step, or one board with the steps' numbers on it."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from reductions.board.puzzle import Puzzle
from reductions.board.sheet import NOTHING
from reductions.grid import Array
from reductions.pictures.boards import outline, rim, run_boxes
from reductions.pictures.drawing import (
    FAULT,
    GREY,
    INK,
    PAPER,
    Badge,
    Drawing,
    Group,
    Item,
    Lines,
    Rects,
    Texts,
    in_grey,
    in_rows,
    with_paragraph,
)
from reductions.pictures.margins import WIDEST_LINE, Label, with_labels
from reductions.pictures.signals import (
    BEHIND_THE_SIGNAL,
    IN_AN_ARGUMENT,
    UNKNOWN,
    Fading,
    SignalBoard,
    givens_text,
    states_text,
)
from reductions.pictures.tracing import Signal, trace_specimen
from reductions.reasoning.facts import Fact, Inference, Place
from reductions.reasoning.wording import line_names
from reductions.teaching.why import Explainer, Explanation

_MOST_PENCIL_MARKS = 4
_COLUMNS = 4
# Where a step's number stands, from the centre of its place, and its size.
_ON_A_MARK, _ON_A_VALUE, _ON_AN_EDGE = ((0.22, 0.22), 0.4), ((0.3, -0.3), 0.26), ((0.0, 0.0), 0.36)


def board_of(explainer: Explainer, signal: Signal, fading: Fading = BEHIND_THE_SIGNAL) -> SignalBoard:
    specimen = explainer.specimen
    return SignalBoard(specimen.puzzle, signal, next(iter(specimen.painted.values())), explainer.window, fading)


def with_coordinates(drawing: Drawing, colour: str, unnamed: int = 0) -> Drawing:
    """The names of a board's columns and rows, in a margin of one cell."""
    width, height = int(drawing.width), int(drawing.height)
    row_names, column_names = line_names(height, width, unnamed)
    columns = Texts([(x + 0.5, -0.45) for x in range(width)], column_names, 0.55, colour)
    rows = Texts([(-0.55, y + 0.5) for y in range(height)], row_names, 0.55, colour)
    rulers = Group("ruler columns", [columns]), Group("ruler rows", [rows])
    return Drawing(width, height, [*drawing.items, *rulers]).padded(1)


class GadgetFigure:
    """The part of a specimen that is explained. By default no band joins its places, as it would hide fixed cells."""

    def __init__(self, explainer: Explainer, colour: bool = True, board: SignalBoard | None = None) -> None:
        specimen = explainer.specimen
        self.explainer = explainer
        self.colour = colour
        self.board: SignalBoard = board or board_of(
            explainer, trace_specimen(specimen)._replace(paths={}), IN_AN_ARGUMENT
        )
        self.places: list[Place] = [(plane, row, column) for plane, row, column in self.board.places.tolist()]
        self.height: int = self.board.window[2]
        self.width: int = self.board.window[3]
        self.size = max(self.width / 24, self.height / 32, 0.42)
        # A frame round a whole cell would strike through the clues on its corners.
        has_vertex_clues = (specimen.puzzle.sheet().vertex != NOTHING).any()
        self._frame_side = 0.6 if has_vertex_clues else 0.7 if specimen.puzzle.answer.on_edges else 1

    def values(self, known: Mapping[Place, Fact]) -> Array:
        decided = {place: fact.values[0] for place, fact in known.items() if fact.decides}
        return np.array([decided.get(place, UNKNOWN) for place in self.places], int)

    def cells_mask(self, cells: Sequence[tuple[int, int]] | Array) -> Array:
        mask = np.zeros((self.height, self.width), bool)
        for row, column in np.reshape(cells, (-1, 2)) + self.board.offset[::-1]:
            if 0 <= row < self.height and 0 <= column < self.width:
                mask[row, column] = True
        return mask

    def _centres(self, facts: Sequence[Fact]) -> Array:
        places = np.array([fact.place for fact in facts], int).reshape(-1, 3)
        points: Array = self.board.puzzle.answer.centres(places) + self.board.offset
        return points

    def _pencil(self, fact: Fact) -> list[tuple[float, str]]:
        """The values that are left, on one line or two, each line with its step down from the centre."""
        looks = self.board.puzzle.answer.looks
        names = ["no", *((it.icon or it.text).removeprefix("triangle-") for it in looks)]
        words = [names[value] if looks else str(value) for value in fact.values]
        first, second = "/".join(words[:2]), "/".join(words[2:])
        return [(-0.18, first + "/"), (0.18, second)] if second else [(0, first)]

    def emphasis(self, step: Inference | None, known: Mapping[Place, Fact]) -> Iterator[Item]:
        """The pencil marks so far, the cells of a step's rules, and a frame round what it concludes."""
        marks = [fact for fact in known.values() if 1 < len(fact.values) <= _MOST_PENCIL_MARKS]
        if marks:
            lines = [(centre, line) for centre, fact in zip(self._centres(marks), marks) for line in self._pencil(fact)]
            yield Texts(
                [np.add(centre, (0, down)) for centre, (down, _) in lines], [text for _, (_, text) in lines], 0.34
            )
        if step and step.instances:
            yield from marked_as_broken(
                self.cells_mask([cell for instance in step.instances for cell in instance.cells])
            )
        if step and step.conclusions:
            side = self._frame_side
            frames = [outline(x, y, side, side) for x, y in self._centres(step.conclusions) - side / 2]
            yield Lines(np.reshape(frames, (-1, 4)), INK, WIDEST_LINE)

    def panel(self, values: Array | None, over: Sequence[Item] = (), ports: Sequence[str] = ()) -> Drawing:
        """With the names of its rows and columns, and of its ports. Without values, the moving places are left out."""
        drawing = with_coordinates(self.plain(values, over), GREY, self.explainer.unnamed)
        return self.with_ports(drawing, ports or self.explainer.ports, margin=1)

    def plain(self, values: Array | None, over: Sequence[Item] = ()) -> Drawing:
        moving = [] if values is None else self.board.moving_items(values, self.colour)
        drawing = self.board.draw(moving, self.colour)
        drawing.items.append(Group("emphasis", over))
        return drawing

    def with_ports(self, drawing: Drawing, names: Sequence[str], margin: int = 0) -> Drawing:
        labels = []
        for port, name in enumerate(names):
            own = self.explainer.specimen.shows(port)[self.board.moving]
            steps = [(1, 1)] if self.board.puzzle.answer.on_edges else [(0, 0), (1, 1)]
            anchors = np.concatenate([self.board.corners[own] + step for step in steps]) + margin
            owner = self.board.signal.owners[port]
            labels.append(Label(f"name {owner.tag}", [name], anchors, owner.colour(self.colour), is_round=True))
        return with_labels(drawing, labels, self.size, gap=0.4 if margin else 0.9)

    def numbers(self, steps: Sequence[Inference]) -> Iterator[Item]:
        """On each place, the number of the step that settles it."""
        answer = self.board.puzzle.answer
        aside, size = _ON_AN_EDGE if answer.on_edges else _ON_A_VALUE if answer.highest > 1 else _ON_A_MARK
        for number, step in enumerate(steps, 1):
            for x, y in self._centres([it for it in step.conclusions if it.decides and not step.depth]) + aside:
                yield Badge(x, y, 1.4 * size, 1.2 * size, size / 2, PAPER, INK, 0.03)
                yield Texts([(x, y)], [str(number)], size, bold=True)


def marked_as_broken(mask: Array) -> list[Item]:
    return [Rects(run_boxes(mask), FAULT, 0.18), Lines(rim(mask), FAULT, WIDEST_LINE)] if mask.any() else []


def _port_names(explanation: Explanation) -> list[str]:
    pairs = zip(explanation.explainer.ports, explanation.given)
    return [name if value is None else f"{name} = {value}" for name, value in pairs]


def _numbered(explanation: Explanation) -> list[str]:
    return [f"{number}. {explanation.explainer.words.step(step)}" for number, step in enumerate(explanation.steps, 1)]


def key_to_steps(puzzle: Puzzle) -> str:
    is_open = "A dotted edge" if puzzle.answer.on_edges else "An empty frame"
    pencil = {
        "digits": "A small one is that for its wire's other value. 1/3 means 1 or 3.",
        "choice": "A / stands between the values that are left.",
    }
    sentences = (
        "What is faded is given.",
        givens_text(puzzle),
        f"{is_open} is not known yet.",
        states_text(puzzle),
        pencil.get(puzzle.answer.name, ""),
        "With north at the top, nw is the top-left triangle." * (puzzle.answer.thing == "triangle"),
        "A tinted box marks where a rule would break.",
        f"c3:e4 is the box with those corners{', and c3|d3 the edge between two cells' * puzzle.answer.on_edges}.",
    )
    return " ".join(filter(None, sentences))


def _finished(drawing: Drawing, title: str, colour: bool) -> Drawing:
    drawing = drawing.padded(0.5)
    drawing.title = title
    return drawing if colour else in_grey(drawing)


def draw_steps(explanation: Explanation, title: str, colour: bool = True) -> Drawing:
    figure = GadgetFigure(explanation.explainer, colour)
    texts = [explanation.opening, *_numbered(explanation)]
    texts[-1] += f" {explanation.closing}"
    panels = []
    for step, known, text in zip([None, *explanation.steps], explanation.known(), texts):
        panel = figure.panel(figure.values(known), list(figure.emphasis(step, known)), _port_names(explanation))
        panels.append(with_paragraph(panel, text, 1.1 * figure.size))
    key = f"{key_to_steps(figure.board.puzzle)} A black frame marks what follows."
    whole = with_paragraph(in_rows(panels, _COLUMNS, 2 * figure.size), key, 1.1 * figure.size, GREY)
    return _finished(whole, title, colour)


def draw_overview(explanation: Explanation, title: str, colour: bool = True) -> Drawing:
    figure = GadgetFigure(explanation.explainer, colour)
    *_, known = explanation.known()
    over = figure.emphasis(explanation.steps[-1] if explanation.refuted else None, known)
    board = figure.panel(figure.values(known), [*over, *figure.numbers(explanation.steps)], _port_names(explanation))
    words = Drawing(1.4 * board.width, 0)
    for text in explanation.opening, *_numbered(explanation), explanation.closing:
        words = with_paragraph(words, text, 0.9 * figure.size)
    board = with_paragraph(board, key_to_steps(figure.board.puzzle), 0.75 * figure.size, GREY)
    return _finished(in_rows([board, words], 2, figure.size), title, colour)
