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
    """The part of a gadget's board that is explained, ready to be drawn with this signal."""
    specimen = explainer.specimen
    return SignalBoard(specimen.puzzle, signal, next(iter(specimen.painted.values())), explainer.window, fading)


def with_coordinates(board: BoardPicture, colour: str, unnamed_lines: int = 0) -> BoardPicture:
    """Add letters above a board's columns and numbers beside its rows. The first `unnamed_lines` get none."""
    row_names, column_names = line_names(board.height, board.width, unnamed_lines)
    columns = Texts([(x + 0.5, -0.6) for x in range(board.width)], column_names, 0.55, colour)
    rows = Texts([(-0.65, y + 0.5) for y in range(board.height)], row_names, 0.55, colour)
    return board._replace(rulers=[Group("ruler columns", [columns]), Group("ruler rows", [rows])])


class GadgetFigure:
    """Draws a gadget at any stage of an argument.

    Unless `board` is given, no coloured band joins its moving places, as that would tint fixed cells.
    """

    def __init__(self, explainer: Explainer, colour: bool = True, board: SignalBoard | None = None) -> None:
        specimen = explainer.specimen
        self.explainer = explainer
        self.colour = colour
        if board is None:
            without_bands = trace_specimen(specimen)._replace(paths={})
            board = board_of(explainer, without_bands, IN_AN_ARGUMENT)
        self.board: SignalBoard = board
        self.places: list[Place] = [(plane, row, column) for plane, row, column in self.board.places.tolist()]
        self.height: int = self.board.window[2]
        self.width: int = self.board.window[3]
        self.size = max(self.width / 24, self.height / 32, 0.42)  # of the labels' type, in cells

    def values(self, known: Mapping[Place, Fact]) -> Array:
        """The value of each moving place, or `UNKNOWN` if the facts leave it several."""
        decided = {place: fact.values[0] for place, fact in known.items() if fact.decides}
        return np.array([decided.get(place, UNKNOWN) for place in self.places], int)

    def broken(self, cells: Sequence[tuple[int, int]]) -> list[Item]:
        """The marks of a broken rule, on those of the cells that are in the window."""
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
        """A pencil mark: the values that are left, on one line or two, each with its offset below the centre."""
        looks = self.board.puzzle.answer.looks
        names = ["no", *((look.icon or look.text).removeprefix("triangle-") for look in looks)]
        words = [names[value] if looks else str(value) for value in fact.values]
        first, second = "/".join(words[:2]), "/".join(words[2:])
        return [(-0.18, first + "/"), (0.18, second)] if second else [(0, first)]

    def emphasis(self, step: Inference | None, known: Mapping[Place, Fact]) -> Iterator[Item]:
        """The marks for a step: the cells of its rules, a frame round what it concludes, and the pencil marks."""
        if step and step.instances:
            yield from self.broken([cell for instance in step.instances for cell in instance.cells])
        if step and step.conclusions:
            concluded = np.array([fact.place for fact in step.conclusions])
            yield from marks.frames(self.board.puzzle, concluded, self.board.offset)
        narrowed = [fact for fact in known.values() if 1 < len(fact.values) <= _MOST_PENCIL_MARKS]
        for centre, fact in zip(self._centres(narrowed), narrowed):
            for down, text in self._pencil(fact):
                yield Texts([np.add(centre, (0, down))], [text], min(0.34, _PENCIL_ROOM / text_width(text, 1)))

    def plain(self, values: Array | None, emphasis: Sequence[Item] = ()) -> BoardPicture:
        """The board with these values on its moving places, and marks. Without values, those places are left out."""
        moving = [] if values is None else self.board.moving_items(values, self.colour)
        return self.board.draw(moving, self.colour).marked([Group("emphasis", emphasis)])

    def numbered(self, explanation: Explanation) -> BoardPicture:
        """The board at the end of an argument. Each place has the number of the step that settles it."""
        steps = explanation.steps
        *_, known = explanation.known()
        settled = [
            (fact.place, number)
            for number, step in enumerate(steps, 1)
            if step.depth == 0
            for fact in step.conclusions
            if fact.decides
        ]
        numbers = {self.places.index(place): number for place, number in settled if place in self.places}
        picture = self.board.draw_numbered(self.values(known), numbers, self.colour)
        return picture.marked(self.emphasis(steps[-1] if explanation.refuted else None, known))

    def panel(self, picture: BoardPicture, ports: Sequence[str] = ()) -> Drawing:
        """Add the names of a picture's rows, columns and ports. `ports` replaces the ports' own names."""
        with_rulers = with_coordinates(picture, GREY, self.explainer.unnamed_lines)
        return self.with_ports(with_rulers, ports or self.explainer.ports)

    def with_ports(self, picture: BoardPicture, names: Sequence[str]) -> Drawing:
        """Add a label in the margin for each port, with a line that leads to it."""
        labels = []
        for port, name in enumerate(names):
            anchors = self.board.anchors(self.explainer.specimen.shows(port)[self.board.moving])
            owner = self.board.signal.owners[port]
            labels.append(Label(f"name {owner.tag}", [name], anchors, owner.colour(self.colour), is_round=True))
        return with_labels(picture, labels, self.size, gap=0.4 if picture.rulers else 0.9)


def port_names(explanation: Explanation) -> list[str]:
    """A label for each port: "E = 0", or just "E" if it is left open."""
    pairs = zip(explanation.explainer.ports, explanation.given)
    return [name if value is None else f"{name} = {value}" for name, value in pairs]


def _numbered_steps(explanation: Explanation) -> list[str]:
    return [f"{number}. {text}" for number, text in enumerate(explanation.step_texts(), 1)]


def key_to_steps(puzzle: Puzzle) -> str:
    """The sentences that say what the marks in the picture of a step mean, for this kind of puzzle."""
    is_open = "A dotted edge" if puzzle.answer.on_edges else "An empty frame"
    pencil = {
        "digits": "A small white one is that for its wire's other value. 1/3 means 1 or 3.",
        "choice": "A / stands between the values that are left.",
    }
    triangles = "With north at the top, nw is the top-left triangle." if puzzle.answer.thing == "triangle" else ""
    edges = ", and c3|d3 the edge between two cells" if puzzle.answer.on_edges else ""
    sentences = (
        "What is faded is given.",
        givens_text(puzzle),
        f"{is_open} is not known yet.",
        states_text(puzzle),
        pencil.get(puzzle.answer.name, ""),
        triangles,
        "A tinted box marks where a rule would break.",
        f"c3:e4 is the box with those corners{edges}.",
    )
    return " ".join(filter(None, sentences))


def _finished(drawing: Drawing, title: str, colour: bool) -> Drawing:
    drawing.title = title
    return drawing if colour else in_grey(drawing)


def _panels(explanation: Explanation, figure: GadgetFigure) -> Iterator[tuple[Drawing, str]]:
    """For the start and for each step: the board, and what is said of it."""
    texts = explanation.captions(_numbered_steps(explanation))
    for step, known, text in zip([None, *explanation.steps], explanation.known(), texts):
        picture = figure.plain(figure.values(known), list(figure.emphasis(step, known)))
        yield figure.panel(picture, port_names(explanation)), text


def draw_steps(explanation: Explanation, title: str, colour: bool = True, key: bool = True) -> Drawing:
    """One picture with a panel for the start and for each step. `key` adds what the marks mean."""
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
    margin = 1
    column = 22  # the width of the text, which stands to the right of the board
    heading_height = 3
    left = SLIDE_WIDTH - margin - column
    height = SLIDE_HEIGHT - 2 * margin
    key_text = f"{key_to_steps(figure.board.puzzle)} {_FOLLOWS}" if key else ""
    legend = paragraph(key_text, 0.8, column, GREY)
    room = height - heading_height - legend.height
    slides = []
    for number, (panel, text) in enumerate(_panels(explanation, figure)):
        heading = f"Step {number} of {len(explanation.steps)}" if number else "Given"
        unnumbered = text.removeprefix(f"{number}. ")
        largest_first = (paragraph(unnumbered, tenths / 10, column) for tenths in range(14, 0, -1))
        caption = next(candidate for candidate in largest_first if candidate.height <= room)
        items: list[Item] = [
            fitted(panel, margin, margin, left - 3 * margin, height),
            Texts([(left, margin + 1.5)], [heading], 1.7, anchor="start", bold=True),
            Placed(caption, [(left, margin + heading_height)]),
            Placed(legend, [(left, margin + height - legend.height)]),
        ]
        slides.append(_finished(Drawing(SLIDE_WIDTH, SLIDE_HEIGHT, items), title, colour))
    return slides


def draw_overview(explanation: Explanation, title: str, colour: bool = True, key: bool = True) -> Drawing:
    """One board with the steps' numbers on it, and the whole argument beside it."""
    figure = GadgetFigure(explanation.explainer, colour)
    board = figure.panel(figure.numbered(explanation), port_names(explanation))
    words = Drawing(1.4 * board.width, 0)
    for text in explanation.opening, *_numbered_steps(explanation), explanation.closing:
        words = with_paragraph(words, text, 0.9 * figure.size)
    if key:
        place = "on an edge" if figure.board.puzzle.answer.on_edges else "at the side of a cell"
        numbers = f"The small number {place} is that of the step that settles it."
        board = with_paragraph(board, f"{key_to_steps(figure.board.puzzle)} {numbers}", 0.75 * figure.size, GREY)
    return _finished(in_rows([board, words], 2, figure.size).padded(0.5), title, colour)
