"""Draws every picture of the docs again: python docs/gallery.py"""

from __future__ import annotations

from pathlib import Path

from loop_picture import draw_loop_proof

import gadgets
import reductions
from reductions.checks.probing import probe
from reductions.checks.testsets.few_regions import sparse_board
from reductions.cli import rebuilt
from reductions.constructions.registry import design_of
from reductions.formats.output import picture
from reductions.formats.pictures.dispatch import draw
from reductions.formats.pictures.drawing import Drawing, Placed, captioned, in_rows
from reductions.formats.pictures.gadget_pictures import draw_gadgets
from reductions.formats.pictures.probes import draw_truth_table
from reductions.puzzles.catalogue import PUZZLES
from reductions.teaching.explainer import Explainer
from reductions.teaching.slide import ON_A_SLIDE, draw_slide
from reductions.teaching.why_figures import draw_overview

DOCS = Path(__file__).parent
TILES = {
    "nurikabe12": ("wire", "or3"),
    "nurikabe18": ("cross",),
    "kakuro4": ("wire", "or3"),
    "kakuro3": ("wire",),
    "norinori": ("wire", "or3"),
    "lits10": ("wire", "or3"),
    "fivecells": ("wire", "or3"),
    "minesweeper": ("wire", "or3"),
    "akari": ("wire", "or3"),
    "slitherlink": ("wire",),
    "shakashaka": ("wire",),
    "compact": ("or3", "or3-ppn"),
    "paper": ("solder",),
    "numbered": ("wire", "one3"),
}


def save(name: str, drawing: Drawing) -> None:
    (DOCS / "pictures" / f"{name}.svg").write_bytes(picture(drawing, "svg"))


def scaled(drawing: Drawing, height: float) -> Drawing:
    scale = height / drawing.height
    return Drawing(drawing.width * scale, height, [Placed(drawing, [(0, 0)], scale)])


def stages(reduction: reductions.Reduction, board: Drawing) -> Drawing:
    before = {"the formula": draw(reduction.formula), "its layout": draw(reduction, view="layout")}
    column = in_rows([captioned(scaled(drawing, 11), caption, 0.75) for caption, drawing in before.items()], 1, 1)
    return in_rows([column, scaled(board, column.height)], 2, 0.8).padded(0.3)


def explained() -> None:
    tiles = gadgets.load("nurikabe12")
    specimens = [design_of(tiles).specimen([tiles], word, frozenset())[1] for word in ON_A_SLIDE]
    save("slide", draw_slide(specimens, "Gadgets for Nurikabe"))
    save("why", draw_overview(Explainer(specimens[-1]).explain((0, 0, 0)), "Why a false clause has no filling"))
    adder = reductions.reduce(reductions.read(DOCS.parent / "formulas/examples/half-adder.cnf"), "kakuro")
    save("half-adder", draw(adder, adder.encode([1, 2, -3, 4]), tint=True))


def problems() -> None:
    examples = DOCS.parent / "formulas/examples"
    australia = reductions.read(examples / "australia.txt", problem="colouring", given="SA=red, T=red")
    museum = reductions.read(examples / "museum.txt", problem="vertex-cover", k=3)
    for name, formula in ("australia", australia), ("museum", museum):
        save(name, draw(reductions.reduce(formula, "minesweeper"), tint=True))


def drawn_wire() -> None:
    folder = DOCS / "examples/puzzles"
    reductions.load_plugin(folder / "chocona.py")
    tiles = reductions.prove(folder / "chocona-wire.txt").proofs[0].tiles
    save("chocona-wire", draw_gadgets(tiles, [tiles["wire"]]).padded(0.5))


def first_steps() -> None:
    tiny = reductions.reduce(reductions.read(DOCS / "examples/tiny.cnf"), "akari")
    plan, board = draw(tiny, view="layout"), draw(tiny, tiny.encode([1, -2]), tint=True)
    save("tiny", in_rows([scaled(plan, 0.6 * board.height), board], 2, 0.5))


def main() -> None:
    (DOCS / "pictures").mkdir(exist_ok=True)
    cube = reductions.read(DOCS.parent / "formulas/small/cube.cnf")
    for name in PUZZLES:
        reduction = reductions.reduce(cube, name)
        save(f"cube-{name}", board := draw(reduction, reduction.encode([1, -2, -3, 4]), tint=True))
        if name == "nurikabe":
            save("stages", stages(reduction, board))
    explained()
    save("paper-nurikabe", rebuilt.drawn("nurikabe-paper", ["not", "or"], colour=True))
    save("paper-kakuro", rebuilt.drawn("kakuro-paper", ["or"], colour=True))
    first_steps()
    save("loop", draw_loop_proof())
    problems()
    for name, labels in TILES.items():
        tiles = gadgets.load(name)
        save(f"tiles-{name}", draw_gadgets(tiles, [tiles[label] for label in labels]).padded(0.5))
    wire = reductions.read_board(DOCS / "examples/wire.txt")
    assert isinstance(wire, reductions.Puzzle)
    probes = {"in": (3, 2), "out": (3, 8)}
    table = probe(wire, probes, "", limit=10, timeout=None)
    save(
        "wire",
        draw_truth_table(wire, probes, {row: (it, table.counts[row]) for row, it in table.examples.items()}, "", True),
    )
    matching = reductions.reduce(reductions.read(DOCS.parent / "formulas/small/iwamoto-ide.3dm"), "tilepaint")
    save("matching", draw(matching.encode([-1, 2, -3, 4, 5, -6, -7])))
    sparse = [
        sparse_board(*size) for size in (("norinori", 7, 4), ("norinori", 12, 2), ("lits", 10, 4), ("lits", 10, 2))
    ]
    save("sparse", in_rows([draw(next(reductions.solutions(board))) for board in sparse], 2, 0.5))
    drawn_wire()


if __name__ == "__main__":
    main()
