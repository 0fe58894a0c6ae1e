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
_MARGIN = 1.0
_TOP = 7.2  # of the upper panels, below the title and the gadgets' names
_PANEL_HEIGHT = 13.2
_BOARD_HEIGHT = _PANEL_HEIGHT - 1.2  # the rest is for "no filling"
_INNER_WIDTH = SLIDE_WIDTH - 2 * _MARGIN


def usual_labels(sets: Sequence[TileSet]) -> tuple[str, ...]:
    """The gadgets that a slide shows by default.

    The last is the gadget that makes a set hard: a clause of three literals, or else an exactly-one.
    """
    every_tile = (tile for tile_set in sets for tile in tile_set.tiles.values())
    tiles = [tile for tile in every_tile if tile.role in ("clause", "one") and len(tile.ports) >= 3]
    if not tiles or any(tile.name == "or3" for tile in tiles):
        return ON_A_SLIDE
    hardest = min(tiles, key=lambda tile: (len(tile.ports), tile.role, len(tile.name)))
    return *ON_A_SLIDE[:-1], hardest.label


def _two_rows(specimen: Specimen) -> list[TruthRow]:
    """The truth rows to show: the first that is allowed, and the last.

    For a clause or an exactly-one, the second is the first that it forbids.
    """
    allowed = sorted(specimen.allowed)
    forbidden = [row for row in specimen.painted if row not in allowed]
    width = len(specimen.ports)
    is_clause = len(forbidden) == 1
    is_exactly_one = width > 2 and len(allowed) == width and len(forbidden) > width + 1  # judged by the counts alone
    return [allowed[0], forbidden[0] if is_clause or is_exactly_one else allowed[-1]]


def _panel(figure: GadgetFigure, row: TruthRow) -> Drawing:
    """A gadget filled in for one truth row, with any broken rule marked."""
    specimen = figure.explainer.specimen
    cells = specimen.painted[row]
    broken = [cell for violation in specimen.puzzle.violations(cells) for cell in violation.cells]
    drawing = figure.plain(figure.board.values_in(cells), figure.broken(broken))
    return figure.with_ports(drawing, [f"{port} = {value}" for port, value in zip(specimen.ports, row)])


def _line(x: float, y: float, text: str, size: float, room: float, colour: str = INK, bold: bool = False) -> Texts:
    """A line of text, in smaller type if it would be wider than `room`."""
    return Texts([(x, y)], [text], min(size, room / text_width(text, 1)), colour, bold=bold)


def _figure(specimen: Specimen, colour: bool) -> GadgetFigure:
    signal = trace_specimen(specimen)
    if len(specimen.allowed) == 2:  # one value runs through it, so it gets one colour
        lines = [line for path in signal.paths.values() for line in path]
        signal = signal._replace(owners=[Owner(1)] * len(signal.owners), paths={Owner(1): lines} if lines else {})
    explainer = Explainer(specimen)
    figure = GadgetFigure(explainer, colour, board_of(explainer, signal))
    figure.size = max(figure.width, figure.height) / 15
    return figure


def draw_slide(specimens: Sequence[Specimen], title: str, colour: bool = True, key: bool = True) -> Drawing:
    """Draw a slide with a column for each gadget: its name, its equation, and its board for two truth rows.

    Args:
        specimens: the gadgets, at least one, all of one puzzle.
        title: the heading.
        colour: false for shades of grey.
        key: whether to say what the marks mean.

    Returns:
        A drawing in the format 16:9.
    """
    column = _INNER_WIDTH / len(specimens)
    room = column - 0.6
    items: list[Item] = [_line(SLIDE_WIDTH / 2, 1.9, title, 1.8, _INNER_WIDTH, bold=True)]
    boards = []
    for index, specimen in enumerate(specimens):
        x = _MARGIN + column * (index + 0.5)
        name, equation = describe(specimen.ports, specimen.allowed) or ("a gadget", " ".join(specimen.ports) or "blank")
        without_article = name.split(maxsplit=1)[1]
        items.append(_line(x, 4.6, without_article, 1.3, room, bold=True))
        items.append(_line(x, 6.1, equation, 1, room))
        figure = _figure(specimen, colour)
        boards.append(figure.board)
        for level, row in enumerate(_two_rows(specimen)):
            panel = _panel(figure, row)
            scale = min(room / panel.width, _BOARD_HEIGHT / panel.height)
            size = scale * np.array([panel.width, panel.height])
            middle = np.array([x, _TOP + _PANEL_HEIGHT * level + _BOARD_HEIGHT / 2])
            items.append(Placed(panel, [middle - size / 2], scale))
            if row not in specimen.allowed:
                items.append(_line(x, middle[1] + size[1] / 2 + 0.7, "no filling", 1, room, FAULT, bold=True))
    if key:
        entries = list(signal_entries(boards, True, colour))
        legend = draw_key(entries, 0.9, 2 * SLIDE_WIDTH)
        items.append(fitted(legend, _MARGIN, SLIDE_HEIGHT - 2, _INNER_WIDTH, 1.8, most=1))
    drawing = Drawing(SLIDE_WIDTH, SLIDE_HEIGHT, items, title)
    return drawing if colour else in_grey(drawing)
