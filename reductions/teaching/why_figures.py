"""Pictures of an explanation: a panel or a slide for each step, or one board with the steps' numbers on it."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from reductions.formats.pictures import marks
from reductions.formats.pictures.board_picture import BoardPicture
from reductions.formats.pictures.drawing import (
    GREY,
    Drawing,
    Group,
    Item,
    Placed,
    Texts,
    fitted,
    in_grey,
    in_rows,
    paragraph,
    text_width,
    with_paragraph,
)
from reductions.formats.pictures.looks import UNKNOWN
from reductions.formats.pictures.margins import Label, with_labels
from reductions.formats.pictures.moving_places import Signal, trace_specimen
from reductions.formats.pictures.signals import (
    BEHIND_THE_SIGNAL,
    IN_AN_ARGUMENT,
    Fading,
    SignalBoard,
    givens_text,
    states_text,
)
from reductions.puzzles.board.puzzle import Puzzle
from reductions.puzzles.reasoning.facts import Fact, Inference, Place
from reductions.puzzles.reasoning.wording import line_names
from reductions.support.grid import Array
from reductions.teaching.explainer import Explainer, Explanation

SLIDE_WIDTH, SLIDE_HEIGHT = 64, 36  # 1280 by 720 pixels
_MOST_PENCIL_MARKS = 4
_PENCIL_ROOM = 0.8  # across a cell
_COLUMNS = 4
_FOLLOWS = "A black frame marks what follows."


def board_of(explainer: Explainer, signal: Signal, fading: Fading = BEHIND_THE_SIGNAL) -> SignalBoard:
    specimen = explainer.specimen
    return SignalBoard(specimen.puzzle, signal, next(iter(specimen.painted.values())), explainer.window, fading)


def with_coordinates(board: BoardPicture, colour: str, unnamed: int = 0) -> BoardPicture:
    """With the names of its columns and rows."""
    row_names, column_names = line_names(board.height, board.width, unnamed)
    columns = Texts([(x + 0.5, -0.6) for x in range(board.width)], column_names, 0.55, colour)
    rows = Texts([(-0.65, y + 0.5) for y in range(board.height)], row_names, 0.55, colour)
    return board._replace(rulers=[Group("ruler columns", [columns]), Group("ruler rows", [rows])])


class GadgetFigure:
    """The part of a specimen that is explained. By default no band joins its places, as it would tint fixed cells."""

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

    def values(self, known: Mapping[Place, Fact]) -> Array:
        decided = {place: fact.values[0] for place, fact in known.items() if fact.decides}
        return np.array([decided.get(place, UNKNOWN) for place in self.places], int)

    def broken(self, cells: Sequence[tuple[int, int]]) -> list[Item]:
        mask = np.zeros((self.height, self.width), bool)
        for row, column in np.reshape(cells, (-1, 2)) + self.board.offset[::-1]:
            if 0 <= row < self.height and 0 <= column < self.width:
                mask[row, column] = True
        return marks.broken(self.board.puzzle, mask)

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
        """The cells of a step's rules, a frame round what it concludes, and the pencil marks so far."""
        if step and step.instances:
            yield from self.broken([cell for instance in step.instances for cell in instance.cells])
        if step and step.conclusions:
            yield from marks.frames(
                self.board.puzzle, np.array([it.place for it in step.conclusions]), self.board.offset
            )
        narrowed = [fact for fact in known.values() if 1 < len(fact.values) <= _MOST_PENCIL_MARKS]
        for centre, fact in zip(self._centres(narrowed), narrowed):
            for down, text in self._pencil(fact):
                yield Texts([np.add(centre, (0, down))], [text], min(0.34, _PENCIL_ROOM / text_width(text, 1)))

    def plain(self, values: Array | None, emphasis: Sequence[Item] = ()) -> BoardPicture:
        """Without values, the moving places are left out."""
        moving = [] if values is None else self.board.moving_items(values, self.colour)
        return self.board.draw(moving, self.colour).marked([Group("emphasis", emphasis)])

    def numbered(self, explanation: Explanation) -> BoardPicture:
        """The end of an argument. Each place has the number of the step that settles it."""
        steps = explanation.steps
        *_, known = explanation.known()
        settled = [
            (it.place, n) for n, step in enumerate(steps, 1) for it in step.conclusions if it.decides and not step.depth
        ]
        numbers = {self.places.index(place): number for place, number in settled if place in self.places}
        picture = self.board.draw_numbered(self.values(known), numbers, self.colour)
        return picture.marked(self.emphasis(steps[-1] if explanation.refuted else None, known))

    def panel(self, picture: BoardPicture, ports: Sequence[str] = ()) -> Drawing:
        """With the names of its rows and columns, and of its ports."""
        return self.with_ports(with_coordinates(picture, GREY, self.explainer.unnamed), ports or self.explainer.ports)

    def with_ports(self, picture: BoardPicture, names: Sequence[str]) -> Drawing:
        labels = []
        for port, name in enumerate(names):
            anchors = self.board.anchors(self.explainer.specimen.shows(port)[self.board.moving])
            owner = self.board.signal.owners[port]
            labels.append(Label(f"name {owner.tag}", [name], anchors, owner.colour(self.colour), is_round=True))
        return with_labels(picture, labels, self.size, gap=0.4 if picture.rulers else 0.9)


def port_names(explanation: Explanation) -> list[str]:
    pairs = zip(explanation.explainer.ports, explanation.given)
    return [name if value is None else f"{name} = {value}" for name, value in pairs]


def _numbered(explanation: Explanation) -> list[str]:
    return [f"{number}. {explanation.explainer.words.step(step)}" for number, step in enumerate(explanation.steps, 1)]


def key_to_steps(puzzle: Puzzle) -> str:
    is_open = "A dotted edge" if puzzle.answer.on_edges else "An empty frame"
    pencil = {
        "digits": "A small white one is that for its wire's other value. 1/3 means 1 or 3.",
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
    drawing.title = title
    return drawing if colour else in_grey(drawing)


def _panels(explanation: Explanation, figure: GadgetFigure) -> Iterator[tuple[Drawing, str]]:
    """For the start and for each step: the board, and what is said of it."""
    texts = [explanation.opening, *_numbered(explanation)]
    texts[-1] += f" {explanation.closing}"
    for step, known, text in zip([None, *explanation.steps], explanation.known(), texts):
        picture = figure.plain(figure.values(known), list(figure.emphasis(step, known)))
        yield figure.panel(picture, port_names(explanation)), text


def draw_steps(explanation: Explanation, title: str, colour: bool = True, key: bool = True) -> Drawing:
    """All steps side by side."""
    figure = GadgetFigure(explanation.explainer, colour)
    size = 1.1 * figure.size
    panels = [with_paragraph(panel, text, size) for panel, text in _panels(explanation, figure)]
    whole = in_rows(panels, _COLUMNS, 2 * figure.size)
    if key:
        whole = with_paragraph(whole, f"{key_to_steps(figure.board.puzzle)} {_FOLLOWS}", size, GREY)
    return _finished(whole.padded(0.5), title, colour)


def draw_step_slides(explanation: Explanation, title: str, colour: bool = True, key: bool = True) -> list[Drawing]:
    """A slide for each step. The board stays in its place, so that only what the step changes is seen to move."""
    figure = GadgetFigure(explanation.explainer, colour)
    margin, column = 1, 22
    left, height = SLIDE_WIDTH - margin - column, SLIDE_HEIGHT - 2 * margin
    words = paragraph(f"{key_to_steps(figure.board.puzzle)} {_FOLLOWS}" * key, 0.8, column, GREY)
    slides = []
    for number, (panel, text) in enumerate(_panels(explanation, figure)):
        heading = f"Step {number} of {len(explanation.steps)}" if number else "Given"
        sizes = (paragraph(text.removeprefix(f"{number}. "), size / 10, column) for size in range(14, 0, -1))
        said = next(it for it in sizes if it.height <= height - 3 - words.height)
        items: list[Item] = [
            fitted(panel, margin, margin, left - 3 * margin, height),
            Texts([(left, margin + 1.5)], [heading], 1.7, anchor="start", bold=True),
            Placed(said, [(left, margin + 3)]),
            Placed(words, [(left, margin + height - words.height)]),
        ]
        slides.append(_finished(Drawing(SLIDE_WIDTH, SLIDE_HEIGHT, items), title, colour))
    return slides


def draw_overview(explanation: Explanation, title: str, colour: bool = True, key: bool = True) -> Drawing:
    figure = GadgetFigure(explanation.explainer, colour)
    board = figure.panel(figure.numbered(explanation), port_names(explanation))
    words = Drawing(1.4 * board.width, 0)
    for text in explanation.opening, *_numbered(explanation), explanation.closing:
        words = with_paragraph(words, text, 0.9 * figure.size)
    if key:
        place = "on an edge" if figure.board.puzzle.answer.on_edges else "at the side of a cell"
        numbers = f"The small number {place} is that of the step that settles it."
        board = with_paragraph(board, f"{key_to_steps(figure.board.puzzle)} {numbers}", 0.75 * figure.size, GREY)
    return _finished(in_rows([board, words], 2, figure.size).padded(0.5), title, colour)
