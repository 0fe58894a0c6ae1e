"""The saved reduction: the board, and the certificate that `decode` and `audit` work from."""

from __future__ import annotations

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from gadgets.pictures import TileError
from reductions.constructions.reduction import Reduction
from reductions.formats import schema
from reductions.formats.certificate import restored
from reductions.formula.model import Formula
from reductions.formula.network import Step
from reductions.formula.problems.encoding import ProblemFormula
from reductions.puzzles.board.puzzle import Puzzle
from reductions.puzzles.board.solution import Board, Solution
from reductions.puzzles.catalogue import puzzle_type
from reductions.puzzles.codecs.tokens import MAX_BYTES, grid_lines
from reductions.support.errors import InputError
from reductions.support.files import FilePath, read_text, require_path, source_name, write_files
from reductions.support.grid import Array, integer_grid

FORMAT = 5  # each earlier one is this with less in it
_OTHER_SUFFIXES = (".txt", ".url", ".pzprv3", ".plan", ".svg", ".tex", ".png", ".pdf", ".html")
_SNIFFED = 4096  # the characters at the start of a file among which JSON must begin


def save(reduction: Reduction, path: FilePath) -> None:
    """Write a reduction as JSON, for `load` to read.

    Raises:
        InputError: if the suffix is that of another format, or the file cannot be written.
    """
    require_path(path)
    if (suffix := Path(path).suffix.lower()) in _OTHER_SUFFIXES:
        raise InputError(f"`save` writes JSON; name it .json, or use `reductions.write` for {suffix}", str(path))
    write_files({Path(path): write(Board(reduction.puzzle), reduction)})


def write(board: Board, reduction: Reduction | None = None) -> Iterator[bytes]:
    """A board as JSON, in chunks. With a reduction, the file has its certificate too."""
    puzzle, answer = board
    document: dict[str, Any] = {"format": FORMAT, "puzzle": puzzle.name, "without": sorted(puzzle.without)}
    if reduction:
        document |= _certificate(reduction)
    layers = {name: _layer_for_json(layer) for name, layer in puzzle.layers.items()}
    document["board"] = {"height": puzzle.shape[0], "width": puzzle.shape[1], **layers}
    if answer is not None:
        document["solution"] = answer
    yield from _json(document, "")
    yield b"\n"


def _layer_for_json(layer: Array) -> Any:
    """A layer as `_json` takes it: symbols as a string for each row, a total as a number, all else as it is."""
    if layer.dtype.kind == "U":
        return layer.view(f"U{layer.shape[1]}")[:, 0].tolist()
    return layer if layer.ndim else int(layer)


def _certificate(reduction: Reduction) -> dict[str, Any]:
    """The fields of `schema.Certificate`, in the order of the file."""
    fields: dict[str, Any] = {"planar": reduction.planar}
    if reduction.plugin_rules:
        fields["rules"] = reduction.plugin_rules
    fields["formula"] = _formula_fields(reduction.formula)
    fields["steps"] = [_step_fields(step) for step in reduction.steps]
    fields["construction"] = {"kind": reduction.construction.kind, **reduction.construction.to_json()}
    return fields


def _formula_fields(formula: Formula) -> dict[str, Any]:
    fields: dict[str, Any] = {
        "variables": formula.variables,
        "names": {str(variable): name for variable, name in sorted(formula.names.items())},
        "clauses": [clause._asdict() for clause in formula.clauses],
        "helpers": [helper._asdict() for helper in formula.helpers],
        "matching": formula.matching._asdict() if formula.matching else None,
    }
    if formula.wording:
        fields["wording"] = formula.wording._asdict()
    if isinstance(formula, ProblemFormula):
        fields["problem"] = _problem_fields(formula)
    return fields


def _step_fields(step: Step) -> dict[str, Any]:
    """The fields of a step that differ from their defaults."""
    return {name: value for name, value in zip(step._fields, step) if value != Step._field_defaults.get(name)}


def _problem_fields(formula: ProblemFormula) -> dict[str, Any]:
    literals = [list(own.items()) for own in formula.literals]
    return {"name": formula.problem.name, **formula.problem.instance._asdict(), "literals": literals}


def _json(value: Any, indent: str) -> Iterator[bytes]:
    """JSON with a line for each row, clause or step, so that it can be read and compared."""
    inner = indent + " "
    if isinstance(value, np.ndarray):
        yield f"[\n{inner}[".encode()
        yield from grid_lines(value[:-1], str, ",", f"],\n{inner}[")
        yield from grid_lines(value[-1:], str, ",", f"]\n{indent}]")
    elif isinstance(value, dict) and value:
        for index, (key, item) in enumerate(value.items()):
            before = "," if index else "{"
            yield f"{before}\n{inner}{json.dumps(str(key))}: ".encode()
            yield from _json(item, inner)
        yield f"\n{indent}}}".encode()
    elif isinstance(value, list | tuple) and len(value) > 1 and not isinstance(value[0], int):
        yield ("[\n" + ",\n".join(inner + json.dumps(item) for item in value) + f"\n{indent}]").encode()
    else:
        yield json.dumps(value).encode()


def load(path: FilePath) -> Reduction:
    """Read a saved reduction. It carries its own tiles and plan, so later changes to ours do not affect it.

    Args:
        path: a .json file that `reduce`, `write` or `Reduction.save` has written.

    Returns:
        The reduction. Only its form is checked; whether it is right is for `audit` to say.

    Raises:
        InputError: if the file cannot be read, holds no reduction, is damaged, or needs a newer release.
    """
    text = read_text(path, MAX_BYTES)
    source = source_name(path)
    reduction = None
    if text[:_SNIFFED].lstrip().startswith("{"):
        reduction, _ = read(text, source)
    if reduction is None:
        raise InputError("this is not a saved reduction; `reduce --to PUZZLE INPUT -o FILE.json` writes one", source)
    return reduction


def read(text: str, source: str) -> tuple[Reduction | None, Board]:
    """Read a saved file's text. Gives its reduction, or None if it has no certificate, and its board."""
    try:
        document = json.loads(text)
    except json.JSONDecodeError as error:
        raise InputError(f"this is not a saved reduction: {error.msg}", source, error.lineno, error.colno) from None
    except (RecursionError, ValueError):
        cause = "this is not a saved reduction: it is nested too deeply or has a huge number"
        raise InputError(cause, source) from None
    try:
        version = msgspec.convert(document, schema.Version).format
        if version not in range(1, FORMAT + 1):
            raise InputError(f"format {version} needs a newer release; this one reads formats 1 to {FORMAT}", source)
        saved = msgspec.convert(document, schema.SavedBoard)
    except msgspec.ValidationError as error:
        raise InputError(f"this is not a saved reduction: {error}", source) from None
    kind = puzzle_type(saved.puzzle, source)
    try:
        puzzle = kind(without=saved.without, **_layers(saved, kind))
        answer = None if saved.solution is None else Solution(puzzle, integer_grid(saved.solution, "answers")).cells
        reduction = None
        if document.keys() & {"formula", "construction"}:
            if puzzle.layers.keys() != set(kind.layer_names):
                raise InputError("no construction has a wall inside a region, or a total")
            reduction = restored(msgspec.convert(document, schema.Certificate, str_keys=True), puzzle)
    except (msgspec.ValidationError, InputError, TileError) as error:
        raise InputError(f"the saved reduction is damaged: {error}", source) from None
    return reduction, Board(puzzle, answer)


def _layers(saved: schema.SavedBoard, kind: type[Puzzle]) -> dict[str, Any]:
    """The layers of a saved board, checked against those that its puzzle needs or may have."""
    names = [name for name in kind.given if name in kind.layer_names or name in saved.board]
    expected = msgspec.defstruct("Layers", [(name, int if name == "total" else schema.Layer) for name in names])
    try:
        return msgspec.structs.asdict(msgspec.convert(saved.board, expected))
    except msgspec.ValidationError as error:
        raise InputError(f"in `board`: {error}") from None
