"""The paper's words and figures, in order. Each lemma has its source in the proved set."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import count
from typing import NamedTuple

from gadgets.relations import TruthRow, describe
from gadgets.tiles import BLANK, Tile
from reductions.constructions.specimens import specimen_of
from reductions.formats.pictures.drawing import Drawing, captioned, in_rows
from reductions.formats.pictures.gadget_pictures import draw_frame, draw_tile, truth_row_text
from reductions.puzzles.catalogue import is_plugin
from reductions.support.errors import listed, plural, rules_text
from reductions.teaching.explainer import Explainer
from reductions.teaching.paper.theorem import has_rule_with, needed_tiles, restrictions
from reductions.teaching.why_figures import GadgetFigure, key_to_steps, port_names
from reductions.tiles.proof import trial
from reductions.tiles.stamper import Stamper

_PANELS_IN_A_ROW = 3
_LINES_UNDER_A_FIGURE = 20  # that fit its page
_LETTERS_IN_A_LINE = 80


class Heading(NamedTuple):
    """A section's heading. Two spaces part its number from its title."""

    text: str


class Paragraph(NamedTuple):
    """Running text."""

    text: str
    lead: str = ""  # in bold, such as "Theorem."


class Items(NamedTuple):
    """A numbered list."""

    lines: list[str]


class Command(NamedTuple):
    """A shell command, in typewriter type."""

    text: str


class Figure(NamedTuple):
    """A drawing with its caption, and any numbered steps that go with it."""

    drawing: Drawing
    caption: str
    share: float = 1  # of the width of a line
    steps: Sequence[str] = ()  # these stay on its page


Block = Heading | Paragraph | Items | Command | Figure
"""The Typst template in `typesetting.py` goes by the names of these classes and the order of their fields."""


class Paper:
    """The proof that a puzzle is NP-hard, as blocks of text and figures.

    Args:
        stamper: of a tile set that is proved and complete.
        without: the names of the rules that are dropped.
        command: the shell command that proves the set again.
        colour: false for shades of grey.
    """

    def __init__(self, stamper: Stamper, without: frozenset[str], command: str, colour: bool = True) -> None:
        self.stamper = stamper
        self.kind = stamper.kind
        self.without = without
        self.command = command
        self.colour = colour
        self.tiles = needed_tiles(stamper.tiles)
        self.has_clause = self.tiles[-1].role == "clause"
        self.has_loop = has_rule_with(self.kind, without, "loop")
        self.connects = has_rule_with(self.kind, without, "cut_off")
        self.puzzle = self.kind.title
        if without:
            noun = "rules" if len(without) > 1 else "rule"
            dropped = listed([f"“{name}”" for name in sorted(without)])
            self.puzzle += f" without the {noun} {dropped}"
        self.title = f"{self.puzzle} is NP-hard: a proof by tiles"

    def blocks(self) -> Iterator[Block]:
        """All that follows the title, with the figures numbered."""
        numbers = count(1)
        for block in self._sections():
            if isinstance(block, Figure):
                block = block._replace(caption=f"Figure {next(numbers)}. {block.caption}")
            yield block

    def _sections(self) -> Iterator[Block]:
        yield from self._puzzle()
        yield from self._theorem()
        yield from self._tiles()
        yield from self._local_facts()
        yield from self._induction()
        yield from self._reduction()
        yield from self._evidence()
        yield from self._gadgets()
        yield from self._deductions()

    def _puzzle(self) -> Iterator[Block]:
        yield Heading("1  The puzzle")
        yield Paragraph(f"A board is a rectangle of square cells. {self.kind.story.task} A solution keeps these rules:")
        yield Items([rule.text for rule in self.kind.rulebook.in_force(self.without)])

    def _theorem(self) -> Iterator[Block]:
        source = "planar 3-SAT" if self.has_clause else "planar 1-in-3-SAT"
        kept = listed(list(restrictions(self.stamper, self.tiles)))
        even_if = f" This holds even if {kept}." if kept else ""
        pitch = self.stamper.pitch
        yield Heading("2  The theorem")
        yield Paragraph(
            f"From an instance of {source} with n variables and clauses in all, one can build in polynomial time a "
            f"board of {self.puzzle} with O(n²) tiles of {pitch} by {pitch} cells, whose solutions correspond one to "
            "one to the instance's models. Both directions of the correspondence take polynomial time. So it is "
            "NP-hard to decide whether a board has a solution, #P-hard to count its solutions, and ASP-hard to find "
            f"another solution when some are given.{even_if}",
            "Theorem.",
        )
        written = "as its plug-in states them" if is_plugin(self.kind) else "above"
        yield Paragraph(
            f"A solution has a bounded number of bits for each cell. The rules {written} consist of comparisons, sums "
            "and tests of connectivity, which take polynomial time. So with just these rules the problem is in NP, "
            "and complete in all three senses. Whether they are the rules of the published puzzle is for the reader "
            "to judge.",
            "Membership.",
        )
        if not is_plugin(self.kind):
            yield Paragraph(f"{self.kind.story.theorem} See {self.kind.story.source}.", "Credit.")

    def _tiles(self) -> Iterator[Block]:
        stamper = self.stamper
        shared = ""
        if stamper.tiles.overlap:
            shared = " Its picture has one more line to the east and to the south, which it shares with the next tile."
        yield Heading("3  Tiles")
        yield Paragraph(
            f"A tile is a square of {stamper.pitch} by {stamper.pitch} cells with its "
            f"clues.{shared} Some of its sides N, E, S and W are ports, each of which carries "
            "a value, 0 or 1. A tile allows some combinations of these values, its rows, and has one stored filling "
            f"for each row. Appendix A shows the {len(self.tiles)} tiles that the proof needs, with all their "
            "fillings."
        )
        yield Paragraph(
            "A plan is a rectangle of tiles in which every port faces a port. Its board is these tiles side by side, "
            "in the frame of Figure 1. A choice gives each tile of a plan one of its rows, so that ports which face "
            "each other have the same value. Reading order goes along the rows of tiles from the top left, and "
            "takes in the pieces of the frame as if they were tiles with one filling."
        )
        caption = "The board of a single blank, and its solution. "
        if stamper.shape(1, 1) == (stamper.size, stamper.size):
            caption += "The frame is empty."
        else:
            caption += "What lies round the blank is the frame, whose sides "
            caption += "repeat for each further row and column of tiles."
        yield Figure(draw_frame(stamper), caption, share=0.6)

    def _local_facts(self) -> Iterator[Block]:
        proviso = ", leaving aside what must be connected" if self.connects or self.has_loop else ""
        facts = [
            "Nothing is broken. If T and the tiles round it hold the stored fillings of a choice, then no rule is "
            f"broken on T{proviso}.",
            "Nothing else fits. If the neighbours of T that come earlier hold the stored fillings of rows that match, "
            "then every solution has on T the stored filling of a row that matches them.",
            "Values show. Two rows of T that differ on E or on S have different fillings.",
        ]
        if self.connects:
            facts.append(
                "Nothing is apart. In the case of 1, each cell of T that must be connected is joined to such a cell "
                "of an earlier tile. In the first tile that has such cells, they are joined to each other."
            )
        if self.has_loop:
            facts.append(
                "There is one loop. In the case of 1, the lines have no fork and no dead end, so each cell is inside "
                "or outside. Every board has an inside cell. Each inside cell of T is joined to a tile that comes "
                "earlier, going down the columns from left to right; those of the first such tile are joined to each "
                "other. Each outside cell of T is joined to a tile further right, or to the space round the board."
            )
        yield Heading("4  What the machine checked")
        yield Paragraph("Let T be a tile, or a piece of the frame, on the board of any plan.", "Lemma 1.")
        yield Items(facts)
        yield Paragraph(
            "Each statement is about T and a bounded window round it. There are finitely many such windows, and "
            "whatever lies beyond one is left free. One SAT formula, made from the rules, stands for all of them, "
            "and a solver found no counterexample for any T. Statement 3 is a comparison of the stored fillings. "
            "Appendix B argues by deductions why a tile has no filling for the values that it forbids.",
            "Checked by machine.",
        )

    def _induction(self) -> Iterator[Block]:
        converse = "By 1, its stored fillings break no rule."
        if self.connects or self.has_loop:
            converse = "By 1, its stored fillings break no local rule."
        if self.connects:
            converse += " By 4 and induction in reading order, what must be connected is."
        if self.has_loop:
            converse += (
                " Their lines are disjoint closed curves, and k such curves cut the plane into k + 1 parts. By the "
                "last statement and induction, the inside is connected and not empty, and so is the outside. So k is "
                "1."
            )
        yield Heading("5  The induction")
        yield Paragraph("The solutions of a plan's board correspond one to one to the plan's choices.", "Lemma 2.")
        yield Paragraph(
            "Take a solution. By statement 2 of Lemma 1, the first tile holds a stored filling. If all tiles before "
            "T hold stored fillings that match, then by 2 so does T. So the solution is made of the stored fillings "
            f"of a choice. Conversely, take a choice. {converse} So they are a solution. Last, take two different "
            "choices, and the first tile on which they differ. Its ports N and W face earlier tiles and so agree. It "
            "therefore differs on E or S, and by 3 the two solutions differ.",
            "Proof.",
        )

    def _reduction(self) -> Iterator[Block]:
        hardest = self.tiles[-1]
        if self.has_clause:
            padding = "Fill up a short clause by repeating a literal. "
            source = (
                "An instance of planar 3-SAT is a formula with at most three literals in a clause, in which the "
                "graph that joins each clause to its variables is planar. Lichtenstein [1] reduces 3-SAT to it, and "
                "that reduction keeps the models one to one [2]."
            )
        else:
            padding = ""
            source = (
                "An instance of planar 1-in-3-SAT has clauses of three literals, of which exactly one must be true, "
                "and the graph that joins each clause to its variables is planar. 3-SAT reduces to it with the "
                "models kept one to one [2]."
            )
        yield Heading("6  The reduction")
        yield Paragraph(
            f"{source} So it is NP-complete, #P-complete and, in the sense of Yato and Seta [3], ASP-complete."
        )
        yield Paragraph(
            f"{padding}"
            "Replace each variable by a tree whose vertices have degree at most three, and which has an edge to each "
            "clause that reads it; a variable in no clause becomes a single edge. The graph stays planar and has "
            "O(n) vertices, so it has a drawing on a grid with O(n) rows and columns whose edges follow the grid "
            "lines [4]. Refine the grid by a constant factor. That leaves room to lead the edges at a vertex round "
            "to whichever sides its tile has ports on, and for every edge to run from west to east for a tile's "
            "length. Now put a tile on each point of the grid: a wire or a turn along an edge, a splitter or a free "
            f"end at a vertex of a variable's tree, the tile {hardest.label} at a clause, and the blank elsewhere. "
            "Where the clause and its tile differ in whether they negate an input, put a NOT on that edge.",
            "Proof of the theorem.",
        )
        yield Paragraph(
            "In a choice, all ports of a variable's tree have one value, and that fixes all others. The clauses' tiles "
            "have a row just if these values are a model. So the choices are the models, and by Lemma 2 they are the "
            "solutions. A model gives its solution by copying stored fillings, and is read back from them."
        )

    def _evidence(self) -> Iterator[Block]:
        tiles = self.stamper.tiles
        yield Heading("7  What to trust, and how to check again")
        yield Paragraph(
            f"Lemma 1, {rules_text(self.without)}, for all {len(tiles.tiles)} tiles of the set {tiles.name}, of which "
            "this paper shows those that it needs. That trusts the program which turns the rules into clauses, and "
            f"the SAT solver, which gave no certificate. As a test of both, {trial.BOARDS} small whole boards were "
            "solved, and had just the solutions of Lemma 2.",
            "Checked by machine:",
        )
        yield Paragraph("Lemma 2, the reduction, membership in NP, and the results that are cited.", "Argument:")
        yield Paragraph("With the Python package reductions and the same files, this checks Lemma 1 again:")
        yield Command(self.command)
        yield Heading("References")
        yield Items(
            [
                "D. Lichtenstein. Planar formulae and their uses. SIAM Journal on Computing 11(2), 1982.",
                "H. B. Hunt III, M. V. Marathe, V. Radhakrishnan and R. E. Stearns. The complexity of planar counting "
                "problems. SIAM Journal on Computing 27(4), 1998.",
                "T. Yato and T. Seta. Complexity and completeness of finding another solution and its application to "
                "puzzles. IEICE Transactions on Fundamentals E86-A(5), 2003.",
                "L. G. Valiant. Universality considerations in VLSI circuits. IEEE Transactions on Computers 30(2), "
                "1981.",
            ]
        )

    def _gadgets(self) -> Iterator[Block]:
        tint = " The cells that differ between a tile's fillings are tinted." if self.colour else ""
        yield Heading("Appendix A  The tiles")
        yield Paragraph(
            f"Each figure has the empty tile, and then its fillings. The faded rim belongs to its neighbours.{tint}"
        )
        for tile in self.tiles:
            yield self._gadget(tile)

    def _gadget(self, tile: Tile) -> Figure:
        """The figure of one tile: empty, and then with each of its fillings."""
        tiles = self.stamper.tiles
        empty = draw_tile(tiles, tile, colour=self.colour)
        size = empty.height / 15
        panels = [captioned(empty, "empty", size)]
        for row, filling in zip(tile.rows, tile.fillings):
            panels.append(captioned(draw_tile(tiles, tile, filling, row, self.colour), truth_row_text(tile, row), size))
        share = min(len(panels), _PANELS_IN_A_ROW) / _PANELS_IN_A_ROW
        return Figure(in_rows(panels, _PANELS_IN_A_ROW, size), f"{_description(tile)}.", share)

    def _deductions(self) -> Iterator[Block]:
        first = Explainer(specimen_of(self.stamper, self.tiles[-1], self.without))
        yield Heading("Appendix B  Why the other values have no filling")
        yield Paragraph(
            "Each tile stands among free ends, with values on its ports that it forbids. The cells that are the same "
            "in all its fillings are taken as given here; that they are forced is part of Lemma 1. Columns are "
            f"lettered, and rows are numbered. {key_to_steps(first.specimen.puzzle)} A small number is that of the "
            "step which settles its place."
        )
        for tile in self.tiles:
            if tile.code == BLANK:
                continue
            explainer = Explainer(specimen_of(self.stamper, tile, self.without))
            for row in explainer.specimen.painted:
                if row not in tile.rows:
                    yield from self._refutation(explainer, tile, row)

    def _refutation(self, explainer: Explainer, tile: Tile, row: TruthRow) -> Iterator[Block]:
        """Why a tile has no filling for a truth row: a figure, with the steps on its page if they fit there."""
        explanation = explainer.explain(row)
        figure = GadgetFigure(explainer, self.colour)
        board = figure.panel(figure.numbered(explanation), port_names(explanation))
        caption = f"{tile.label} with {truth_row_text(tile, row)}. {explanation.opening}"
        steps = explanation.step_texts()
        if steps:
            steps[-1] += f" {explanation.closing}"
        else:
            steps = [explanation.closing]
        line_count = sum(len(step) // _LETTERS_IN_A_LINE + 1 for step in steps)
        if line_count <= _LINES_UNDER_A_FIGURE:
            yield Figure(board, caption, share=0.7, steps=steps)
        else:
            yield Figure(board, caption, share=0.7)
            yield Items(steps)


def _description(tile: Tile) -> str:
    if not tile.ports:
        return "The blank, which has no port and one filling"
    title, equation = describe(tile.ports, tile.rows) or ("a tile", "")
    meaning = f"{tile.ports} = {tile.rows[0][0]}" if tile.role == "constant" else equation
    return f"{tile.label} is {title}, with {plural(len(tile.rows), 'row')}: {meaning}"
