"""One slide with a few gadgets side by side, each in two states."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from gadgets.relations import Row, describe
from reductions.constructions.specimens import Specimen
from reductions.pictures.drawing import FAULT, INK, Drawing, Item, Placed, Texts, in_grey, text_width
from reductions.pictures.owners import Owner
from reductions.pictures.signals import key_text
from reductions.pictures.tracing import trace_specimen
from reductions.teaching.why import Explainer
from reductions.teaching.why_figures import GadgetFigure, board_of, marked_as_broken

ON_A_SLIDE = ("wire", "not", "orgate", "splitter", "clause")
WIDTH, HEIGHT = 64, 36  # 1280 by 720 pixels
_MARGIN, _TOP, _PANEL_HEIGHT = 1.0, 7.2, 13.2


def _two_rows(specimen: Specimen) -> list[Row]:
    """The first allowed row, and the last. A gadget that forbids just one row is shown with that."""
    allowed = sorted(specimen.allowed)
    forbidden = [row for row in specimen.painted if row not in allowed]
    return [allowed[0], forbidden[0] if len(forbidden) == 1 else allowed[-1]]


def _panel(figure: GadgetFigure, row: Row) -> Drawing:
    specimen = figure.explainer.specimen
    cells = specimen.painted[row]
    broken = [cell for violation in specimen.puzzle.violations(cells) for cell in violation.cells]
    drawing = figure.plain(figure.board.values_in(cells), marked_as_broken(figure.cells_mask(broken)))
    return figure.with_ports(drawing, [f"{port} = {value}" for port, value in zip(specimen.ports, row)])


def _line(x: float, y: float, text: str, size: float, room: float, colour: str = INK, bold: bool = False) -> Texts:
    return Texts([(x, y)], [text], min(size, room / text_width(text, 1)), colour, bold=bold)


def draw_slide(specimens: Sequence[Specimen], title: str, colour: bool = True) -> Drawing:
    column = (WIDTH - 2 * _MARGIN) / len(specimens)
    room = column - 0.6
    key = key_text(specimens[0].puzzle, filled=True)
    items: list[Item] = [
        _line(WIDTH / 2, 1.9, title, 1.8, WIDTH - 2 * _MARGIN, bold=True),
        _line(WIDTH / 2, HEIGHT - 1, key, 0.9, WIDTH - 2 * _MARGIN),
    ]
    for index, specimen in enumerate(specimens):
        x = _MARGIN + column * (index + 0.5)
        name, equation = describe(specimen.ports, specimen.allowed) or ("a gadget", " ".join(specimen.ports) or "blank")
        items.append(_line(x, 4.6, name.split(maxsplit=1)[1], 1.3, room, bold=True))
        items.append(_line(x, 6.1, equation, 1, room))
        signal = trace_specimen(specimen)
        if len(specimen.allowed) == 2:  # one value runs through it
            lines = [line for path in signal.paths.values() for line in path]
            signal = signal._replace(owners=[Owner(1)] * len(signal.owners), paths={Owner(1): lines} if lines else {})
        explainer = Explainer(specimen)
        figure = GadgetFigure(explainer, colour, board_of(explainer, signal))
        figure.size = max(figure.width, figure.height) / 15
        for place, row in enumerate(_two_rows(specimen)):
            panel = _panel(figure, row)
            scale = min(room / panel.width, (_PANEL_HEIGHT - 1.2) / panel.height)
            size = scale * np.array([panel.width, panel.height])
            middle = np.array([x, _TOP + _PANEL_HEIGHT * place + (_PANEL_HEIGHT - 1.2) / 2])
            items.append(Placed(panel, [middle - size / 2], scale))
            if row not in specimen.allowed:
                items.append(_line(x, middle[1] + size[1] / 2 + 0.7, "no filling", 1, room, FAULT, bold=True))
    drawing = Drawing(WIDTH, HEIGHT, items, title)
    return drawing if colour else in_grey(drawing)
