"""One slide with a few gadgets side by side, each in two states."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from gadgets.relations import TruthRow, describe
from gadgets.tiles import TileSet
from reductions.constructions.specimens import Specimen
from reductions.formats.pictures.drawing import FAULT, INK, Drawing, Item, Placed, Texts, fitted, in_grey, text_width
from reductions.formats.pictures.key import draw_key, signal_entries
from reductions.formats.pictures.moving_places import trace_specimen
from reductions.formats.pictures.owners import Owner
from reductions.teaching.explainer import Explainer
from reductions.teaching.why_figures import SLIDE_HEIGHT, SLIDE_WIDTH, GadgetFigure, board_of

ON_A_SLIDE = ("wire", "not", "orgate", "splitter", "clause")
_MARGIN, _TOP, _PANEL_HEIGHT = 1.0, 7.2, 13.2


def usual_labels(sets: Sequence[TileSet]) -> tuple[str, ...]:
    """The last is the gadget that makes a set hard: a clause of three literals, or else an exactly-one."""
    tiles = [tile for it in sets for tile in it.tiles.values() if tile.role in ("clause", "one") and tile.ports[2:]]
    if not tiles or any(tile.name == "or3" for tile in tiles):
        return ON_A_SLIDE
    hardest = min(tiles, key=lambda tile: (len(tile.ports), tile.role, len(tile.name)))
    return *ON_A_SLIDE[:-1], hardest.label


def _two_rows(specimen: Specimen) -> list[TruthRow]:
    """The first allowed row, and the last. A clause or an exactly-one is shown with the first row that it forbids."""
    allowed = sorted(specimen.allowed)
    forbidden = [row for row in specimen.painted if row not in allowed]
    is_demand = len(forbidden) == 1 or 2 < len(allowed) == len(specimen.ports) < len(forbidden) - 1
    return [allowed[0], forbidden[0] if is_demand else allowed[-1]]


def _panel(figure: GadgetFigure, row: TruthRow) -> Drawing:
    specimen = figure.explainer.specimen
    cells = specimen.painted[row]
    broken = [cell for violation in specimen.puzzle.violations(cells) for cell in violation.cells]
    drawing = figure.plain(figure.board.values_in(cells), figure.broken(broken))
    return figure.with_ports(drawing, [f"{port} = {value}" for port, value in zip(specimen.ports, row)])


def _line(x: float, y: float, text: str, size: float, room: float, colour: str = INK, bold: bool = False) -> Texts:
    return Texts([(x, y)], [text], min(size, room / text_width(text, 1)), colour, bold=bold)


def draw_slide(specimens: Sequence[Specimen], title: str, colour: bool = True, key: bool = True) -> Drawing:
    column = (SLIDE_WIDTH - 2 * _MARGIN) / len(specimens)
    room = column - 0.6
    items: list[Item] = [_line(SLIDE_WIDTH / 2, 1.9, title, 1.8, SLIDE_WIDTH - 2 * _MARGIN, bold=True)]
    boards = []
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
        boards.append(figure.board)
        figure.size = max(figure.width, figure.height) / 15
        for place, row in enumerate(_two_rows(specimen)):
            panel = _panel(figure, row)
            scale = min(room / panel.width, (_PANEL_HEIGHT - 1.2) / panel.height)
            size = scale * np.array([panel.width, panel.height])
            middle = np.array([x, _TOP + _PANEL_HEIGHT * place + (_PANEL_HEIGHT - 1.2) / 2])
            items.append(Placed(panel, [middle - size / 2], scale))
            if row not in specimen.allowed:
                items.append(_line(x, middle[1] + size[1] / 2 + 0.7, "no filling", 1, room, FAULT, bold=True))
    if key:
        entries = list(signal_entries(boards, True, colour))
        items.append(
            fitted(
                draw_key(entries, 0.9, 2 * SLIDE_WIDTH),
                _MARGIN,
                SLIDE_HEIGHT - 2,
                SLIDE_WIDTH - 2 * _MARGIN,
                1.8,
                most=1,
            )
        )
    drawing = Drawing(SLIDE_WIDTH, SLIDE_HEIGHT, items, title)
    return drawing if colour else in_grey(drawing)
