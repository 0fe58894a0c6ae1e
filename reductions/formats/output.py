"""Every output format behind one function, `render`. `write`, `dumps` and `export` are the public ways in."""

from __future__ import annotations

import json
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from gadgets.tiles import Tile, TileSet
from reductions.constructions.reduction import Reduction
from reductions.formats import plan_file, pzprv3_file, text_board, url
from reductions.formula.assignment import Values, assignment_from, model_of
from reductions.puzzles.board.puzzle import Puzzle
from reductions.puzzles.board.solution import Board, Solution
from reductions.support import progress
from reductions.support.drawable import Drawable
from reductions.support.errors import InputError, WrongTypeError, quoted, require_type, warn
from reductions.support.files import FilePath, require_path, write_files

if TYPE_CHECKING:
    from reductions.formats.pictures.drawing import Drawing

SUFFIXES = {
    ".txt": "text", ".url": "url", ".pzprv3": "pzprv3", ".json": "json", ".plan": "plan",
    ".svg": "svg", ".tex": "tikz", ".png": "png", ".pdf": "pdf",
}  # fmt: skip
FORMATS = (*SUFFIXES.values(), "stats")
PICTURES = ("svg", "tikz", "png", "pdf")
VIEWS = ("board", "layout", "graph")


def format_of(path: FilePath) -> str:
    """The format that a file's suffix names. Raises `InputError` if it names none."""
    if found := SUFFIXES.get(Path(path).suffix.lower()):
        return found
    raise InputError(f"the suffix picks the format, and must be one of {' '.join(SUFFIXES)}", str(path))


def picture_format(path: FilePath) -> str:
    """The format that a file's suffix names. Raises `InputError` unless it is a picture's."""
    if (form := format_of(path)) not in PICTURES:
        raise InputError("a picture is written as .svg, .tex, .png or .pdf", str(path))
    return form


def require_view(view: str, forms: Iterable[str]) -> None:
    """Refuse a view that is unknown, or that none of the formats can show. All but "board" need a picture."""
    if view not in VIEWS:
        raise InputError(f"the view must be one of {', '.join(VIEWS)}, not {quoted(str(view))}")
    if view != "board" and set(forms).isdisjoint(PICTURES):
        as_text = ". The layout as text is --format plan" if view == "layout" else ""
        raise InputError(f"the view {view} is a picture; write it as .svg, .tex, .png or .pdf{as_text}")


def write(
    thing: object,
    path: FilePath,
    *,
    solution: Solution | None = None,
    view: str = "board",
    tint: bool = False,
    colour: bool = True,
    assignment: Values | None = None,
    key: bool = True,
) -> None:
    """Write a reduction, a board or a solution in the format that the suffix names.

    Args:
        thing: what to write. A formula, a plan, a tile and a tile set can be written too, but only as pictures.
        path: the file: .txt, .url, .pzprv3, .json, .plan, .svg, .tex, .png or .pdf.
        solution: fills the board in.
        view: what a picture of a reduction shows: "board", "layout" or "graph".
        tint: whether a picture of a reduction's board shows the signal, with each variable in its colour.
        colour: if false, a picture is in shades of grey.
        assignment: in place of a solution, any values of a reduction's variables. The board is filled in for them, and
            a picture marks what fails.
        key: if false, nothing is written under a picture, and no problem's instance is drawn beside it.

    Raises:
        InputError: if the suffix or the view is unknown, the format cannot hold the thing, the solution or the
            assignment does not belong to it, or the file cannot be written.
    """
    require_path(path)
    form = format_of(path)
    require_view(view, [form])
    style: dict[str, Any] = {"view": view, "tint": tint, "colour": colour, "key": key}
    write_files({Path(path): render(thing, form, solution=solution, assignment=assignment, **style)})


def dumps(thing: object, format: str, **options: Any) -> str | bytes:
    """What `write` would put into a file.

    Args:
        thing: as for `write`.
        format: `text`, `url`, `pzprv3`, `json`, `plan`, `stats`, `svg`, `tikz`, `png` or `pdf`, or its suffix.
        **options: the keyword arguments of `write`.

    Returns:
        Bytes for PNG and PDF, and a string for all else. A URL has no line end.

    Raises:
        InputError: if the format or the view is unknown, the format cannot hold the thing, or the solution or the
            assignment does not belong to it.
    """
    require_type(format, str, "the format")
    form = SUFFIXES.get(f".{format.lower().lstrip('.')}", format.lower())
    if form not in FORMATS:
        raise InputError(f"the format must be one of {', '.join(FORMATS)}, not {quoted(format)}")
    require_view(options.get("view", "board"), [form])
    data = b"".join(render(thing, form, **options))
    if form in ("png", "pdf"):
        return data
    text = data.decode()
    return text.removesuffix("\n") if form == "url" else text


def export(board: object, path: FilePath | None = None, *, without: Iterable[str] = (), lenient: bool = False) -> str:
    """State a board's rules as DIMACS, for another solver or a model counter.

    Args:
        board: a board, or a reduction or a solution whose board is meant.
        path: a file to which the clauses are written too.
        without: optional rules to leave out.
        lenient: whether to give only a warning if the clauses might have more models than the board has solutions.

    Returns:
        The DIMACS text. Its comments say which variable stands for which cell.

    Raises:
        InputError: if the clauses might have too many models, unless `lenient`; if `board` has no board, or a rule
            cannot be left out; or if the file cannot be written.
    """
    from reductions.formats.export import dimacs_of

    data = b"".join(dimacs_of(board_of(board).puzzle.changed(without), lenient))
    if path is not None:
        require_path(path)
        write_files({Path(path): [data]})
    return data.decode()


def render(
    thing: object,
    form: str,
    *,
    solution: Solution | None = None,
    view: str = "board",
    tint: bool = False,
    colour: bool = True,
    assignment: Values | None = None,
    key: bool = True,
) -> Iterable[bytes]:
    """The contents of a file in one format, in chunks, so that a large board need not be held as one text.

    Args:
        thing: as for `write`, as are the keyword arguments.
        form: one of `FORMATS`.

    Raises:
        InputError: if the format cannot hold the thing, or the solution or the assignment does not belong to it.
    """
    if solution is not None:
        require_type(solution, Solution, "the solution", "`encode` makes one from a model")
    progress.report("drawing" if form in PICTURES else "writing")
    if form == "stats":
        return [json.dumps(_stats(thing)).encode() + b"\n"]
    if form == "plan":
        if not isinstance(thing, Reduction):
            raise InputError("only a compiled formula has a plan")
        return plan_file.write(thing)
    literals = None
    if assignment is not None:
        if not isinstance(thing, Reduction) or solution is not None:
            raise InputError("an assignment needs a reduction, and takes the place of a solution")
        formula = thing.formula
        values = formula.values(assignment_from(assignment, formula))
        literals = model_of(values, formula.variables)
        solution = thing.paint(literals)
    if solution is not None and not solution.puzzle.same_board(board_of(thing).puzzle):
        raise InputError("the solution belongs to another board")
    if form in PICTURES:
        from reductions.formats.pictures.dispatch import draw

        drawing = draw(thing, solution, view, tint, colour, literals, key)
        return [picture(drawing, form)]
    board = board_of(thing, solution)
    if form == "text":
        return text_board.write(board)
    if form == "json":
        from reductions.formats import saved

        return saved.write(board, thing if isinstance(thing, Reduction) else None)
    if form == "pzprv3":
        return pzprv3_file.write(board)
    return [_url(board).encode() + b"\n"]


def picture(drawing: Drawing, form: str, slides: Sequence[Drawing] = ()) -> bytes:
    """A drawing as the contents of a picture file.

    Args:
        drawing: what to show.
        form: one of `PICTURES`.
        slides: the same step by step. They are the pages of a PDF, and the overlays of a Beamer frame.

    Raises:
        InputError: if the drawing is too large for the format, or PNG or PDF is asked for without the `figures` extra.
    """
    from reductions.formats.pictures import convert, svg, tikz

    if form == "svg":
        return svg.svg(drawing).encode()
    if form == "tikz":
        return tikz.document(drawing, slides).encode()
    if form == "png":
        return convert.png(drawing)
    return convert.pdf(slides or [drawing])


def board_of(thing: object, solution: Solution | None = None) -> Board:
    """The board of a reduction, a puzzle or a solution, or else that of `solution` if one is given."""
    if not isinstance(thing, Reduction | Puzzle | Solution):
        if not isinstance(thing, Drawable | Tile | TileSet):
            raise WrongTypeError(f"a {type(thing).__name__} cannot be written; give a reduction, a board or a solution")
        raise InputError(f"a {type(thing).__name__} can be written only as a picture: .svg, .tex, .png or .pdf")
    return Board.of(solution or (thing.puzzle if isinstance(thing, Reduction) else thing))


def _url(board: Board) -> str:
    """A board's link, with a warning if it may be too long to open."""
    link = url.write(*board)
    if len(link) > url.LONGEST_USABLE:
        warn(f"the URL has {len(link):,} characters, and may not open past {url.LONGEST_USABLE:,}")
    return link


def _stats(thing: object) -> dict[str, Any]:
    """What the format `stats` reports. Of a board alone, that is its puzzle, rules, size and number of regions."""
    if isinstance(thing, Reduction):
        return thing.stats
    puzzle = board_of(thing).puzzle
    height, width = puzzle.shape
    stats = {"puzzle": puzzle.name, "without": sorted(puzzle.without), "height": height, "width": width}
    if "regions" in puzzle.layers:
        stats["regions"] = int(puzzle.layers["regions"].max()) + 1
    return stats
