"""What a class is told about a puzzle."""

from __future__ import annotations

from typing import NamedTuple


class Story(NamedTuple):
    """Whose theorem it is, what the solver has to do, and how our boards carry a truth value."""

    source: str
    theorem: str
    task: str
    signal: str

    @classmethod
    def plain(cls, title: str) -> Story:
        """For a puzzle that has no story of its own."""
        return cls(
            source="By the tiles on this page, which are proved from the rules",
            theorem=f"{title} is NP-complete.",
            task="Fill in the board so that every rule holds.",
            signal="Where a wire crosses from tile to tile, the cells can be filled in just two ways.",
        )
