"""The few sentences with which lessons, homework and papers introduce a puzzle."""

from __future__ import annotations

from typing import NamedTuple


class Story(NamedTuple):
    """A puzzle's introduction in a lesson.

    Args:
        source: whose theorem it is, and where it was published.
        theorem: what is proved, such as "Akari is NP-complete."
        task: what whoever solves a board has to do.
        signal: how our boards carry a truth value.
    """

    source: str
    theorem: str
    task: str
    signal: str

    @classmethod
    def plain(cls, title: str) -> Story:
        """The story of a puzzle that has none of its own."""
        return cls(
            source="By the tiles on this page, which are proved from the rules",
            theorem=f"{title} is NP-complete.",
            task="Fill in the board so that every rule holds.",
            signal="Where a wire crosses from tile to tile, the cells can be filled in just two ways.",
        )
