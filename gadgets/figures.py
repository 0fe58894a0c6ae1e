"""The papers' own gadgets, rebuilt from their prose. Each is a small board, and its cells have the paper's names."""

from __future__ import annotations

import tomllib
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from gadgets.library import PAPERS
from gadgets.pictures import TileError


class PaperPort(NamedTuple):
    """A port of a paper's gadget: a cell, and what that holds for true and for false."""

    cell: str
    true: int
    false: int


@dataclass(frozen=True)
class PaperGadget:
    """One of a paper's own gadgets, as an entry of `paper.toml` gives it."""

    puzzle: str
    name: str
    number: int  # in the paper
    does: str
    fixed: str  # what the prose says of it
    chosen: str  # what the prose leaves open
    ports: dict[str, PaperPort]
    board: str  # as a plain grid


def cell_called(name: str) -> tuple[int, int]:
    """The row and column, from 0, of a cell that is named by its column's letter and its row's number.

    >>> cell_called("c12")
    (11, 2)
    """
    return int(name[1:]) - 1, ord(name[0]) - ord("a")


@cache
def figures(paper: str) -> dict[str, PaperGadget]:
    """The gadgets of one of the `PAPERS`, by name, in the order of the paper."""
    puzzle = PAPERS[paper]
    tables = tomllib.loads((files("gadgets") / puzzle / "paper.toml").read_text(encoding="utf-8"))
    for table in tables.values():
        table["ports"] = {name: PaperPort(**port) for name, port in table["ports"].items()}
    return {name: PaperGadget(puzzle, name, **table) for name, table in tables.items()}


def figure(paper: str, name: str) -> PaperGadget:
    """One gadget of a paper. Raises `TileError` if it has none of that name."""
    if name.lower() not in figures(paper):
        raise TileError(f"{paper} has no gadget {name!r}; it has {', '.join(figures(paper))}")
    return figures(paper)[name.lower()]
