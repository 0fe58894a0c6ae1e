"""Every output format behind one function."""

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
    if found := SUFFIXES.get(Path(path).suffix.lower()):
        return found
    raise InputError(f"the suffix picks the format, and must be one of {' '.join(SUFFIXES)}", str(path))


def picture_format(path: FilePath) -> str:
    if (form := format_of(path)) not in PICTURES:
        raise InputError("a picture is written as .svg, .tex, .png or .pdf", str(path))
    return form


def require_view(view: str, forms: Iterable[str]) -> None:
    """Only a picture shows anything but the board."""
    if view not in VIEWS:
        raise InputError(f"the view must be one of {', '.join(VIEWS)}, not {quoted(str(view))}")
    if view != "board" and set(forms).isdisjoint(PICTURES):
        as_text = ". The layout as text is --format plan" * (view == "layout")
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

    A formula, a plan, a tile and a tile set can be written as pictures. For a reduction, `solution` fills the
    board in, `view` may be "layout" or "graph" in its place, and `tint` draws the signal. In place of a solution,
    `assignment` fills it in for any values, and a picture then marks what fails. With `key=False`, nothing is
    written under a picture.
    """
    require_path(path)
    require_view(view, [format_of(path)])
    style: dict[str, Any] = {"view": view, "tint": tint, "colour": colour, "key": key}
    write_files({Path(path): render(thing, format_of(path), solution=solution, assignment=assignment, **style)})


def dumps(thing: object, format: str, **options: Any) -> str | bytes:
    """What `write` would put into a file, with the same options. PNG and PDF are bytes, and all else is a string.

    `format` is one of `text`, `url`, `pzprv3`, `json`, `plan`, `stats`, `svg`, `tikz`, `png` and `pdf`, or its suffix.
    """
    require_type(format, str, "the format")
    form = SUFFIXES.get(f".{format.lower().lstrip('.')}", format.lower())
    if form not in FORMATS:
        raise InputError(f"the format must be one of {', '.join(FORMATS)}, not {quoted(format)}")
    require_view(options.get("view", "board"), [form])
    data = b"".join(render(thing, form, **options))
    return data if form in ("png", "pdf") else data.decode().removesuffix("\n" * (form == "url"))


def export(board: object, path: FilePath | None = None, *, without: Iterable[str] = (), lenient: bool = False) -> str:
    """The rules of a board, or of a reduction's, as DIMACS. With a `path`, they are written there too.

    Raises `InputError` if the clauses might have more models than the board has solutions, unless `lenient`.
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
        literals = model_of(thing.formula.values(assignment_from(assignment, thing.formula)), thing.formula.variables)
        solution = thing.paint(literals)
    if solution is not None and not solution.puzzle.same_board(board_of(thing).puzzle):
        raise InputError("the solution belongs to another board")
    if form in PICTURES:
        from reductions.formats.pictures.dispatch import draw

        return [picture(draw(thing, solution, view, tint, colour, literals, key), form)]
    board = board_of(thing, solution)
    if form == "text":
        return text_board.write(board)
    if form == "json":
        from reductions.formats import saved

        return saved.write(board, thing if isinstance(thing, Reduction) else None)
    return pzprv3_file.write(board) if form == "pzprv3" else [_url(board).encode() + b"\n"]


def picture(drawing: Drawing, form: str, slides: Sequence[Drawing] = ()) -> bytes:
    """`slides` show the same step by step. They are the pages of a PDF, and the overlays of a Beamer frame."""
    from reductions.formats.pictures import convert, svg, tikz

    if form in ("svg", "tikz"):
        return (svg.svg(drawing) if form == "svg" else tikz.document(drawing, slides)).encode()
    return convert.png(drawing) if form == "png" else convert.pdf(slides or [drawing])


def board_of(thing: object, solution: Solution | None = None) -> Board:
    if not isinstance(thing, Reduction | Puzzle | Solution):
        if not isinstance(thing, Drawable | Tile | TileSet):
            raise WrongTypeError(f"a {type(thing).__name__} cannot be written; give a reduction, a board or a solution")
        raise InputError(f"a {type(thing).__name__} can be written only as a picture: .svg, .tex, .png or .pdf")
    return Board.of(solution or (thing.puzzle if isinstance(thing, Reduction) else thing))


def _url(board: Board) -> str:
    link = url.write(*board)
    if len(link) > url.LONGEST_USABLE:
        warn(f"the URL has {len(link):,} characters, and may not open past {url.LONGEST_USABLE:,}")
    return link


def _stats(thing: object) -> dict[str, Any]:
    if isinstance(thing, Reduction):
        return thing.stats
    puzzle = board_of(thing).puzzle
    height, width = puzzle.shape
    stats = {"puzzle": puzzle.name, "without": sorted(puzzle.without), "height": height, "width": width}
    return stats | {name: int(layer.max()) + 1 for name, layer in puzzle.layers.items() if name == "regions"}
