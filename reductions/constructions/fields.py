"""Types and checks for the fields of a saved reduction. Each number in it must refer to something that exists."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Annotated

from msgspec import Meta

import gadgets
from reductions.support.errors import InputError

_LARGEST = 2**30

Integer = Annotated[int, Meta(ge=-_LARGEST, le=_LARGEST)]
Natural = Annotated[int, Meta(ge=0, le=_LARGEST)]
Positive = Annotated[int, Meta(ge=1, le=_LARGEST)]
Index = Annotated[int, Meta(ge=-1, le=_LARGEST)]  # -1 for none
Literals = tuple[Integer, ...]
Triple = tuple[Positive, Positive, Positive]
NOT_EMPTY = Meta(min_length=1)
Grid = Annotated[list[Annotated[list[Integer], NOT_EMPTY]], NOT_EMPTY]


def require_input(condition: object, cause: str) -> None:
    """Raise `InputError` with this message unless a condition holds."""
    if not condition:
        raise InputError(cause)


def require_variables(literals: Iterable[int], variables: int, place: str) -> None:
    """Refuse literals whose variables are not among the first so many. The message names their `place`."""
    require_input(
        all(0 < abs(literal) <= variables for literal in literals), f"{place} has a variable that does not exist"
    )


def require_elements(size: int, triples: Iterable[Triple]) -> None:
    """Refuse the triples of a matching problem if one has an element beyond the size of its sets."""
    require_input(all(max(triple) <= size for triple in triples), "a triple has an element that does not exist")


def tiles_in(lines: Iterable[str]) -> gadgets.TileSet:
    """Parse the tile set that a saved reduction carries as lines of text. Raises `InputError` if it is malformed."""
    try:
        return gadgets.parse("\n".join(lines))
    except gadgets.TileError as error:
        raise InputError(f"in `construction.tiles`: {error}") from None
