"""A question with a short answer, and how the key spells assignments, truth tables and clauses."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from gadgets.relations import TruthRow


class Question(NamedTuple):
    """What is asked, and what the judge needs to mark it. The fields are columns of the key."""

    type: str  # assignment, yes-no, number, formula or reason
    answer: str  # a right one
    because: str = ""  # why that is right
    table: str = ""  # the gadget's truth table, as in `A B: 01 10 11`
    given: str = ""  # for a reason: the values that have no filling

    @property
    def prompt(self) -> str:
        """What form the answer should have, in words for the student."""
        if self.type == "assignment":
            return ", ".join(f"{name}=?" for name in values_in(self.answer))
        return {"yes-no": "yes or no", "number": "a number"}.get(self.type, "a clause, such as: A or not B")


def values_text(values: Iterable[tuple[str, int]]) -> str:
    """An assignment as the key spells it.

    >>> values_text([("A", 1), ("B", 0)])
    'A=1, B=0'
    """
    return ", ".join(f"{name}={value}" for name, value in values)


def values_in(text: str) -> dict[str, int]:
    """The inverse of `values_text`."""
    return {name: int(value) for name, value in re.findall(r"(.+?)=([01])(?:, |$)", text)}


def table_text(names: Sequence[str], rows: Collection[TruthRow]) -> str:
    """A truth table as the key spells it.

    >>> table_text("AB", {(1, 0), (0, 1)})
    'A B: 01 10'
    """
    spelt = ["".join(map(str, row)) for row in sorted(rows)]
    return f"{' '.join(names)}: {' '.join(spelt)}"


def table_in(text: str) -> tuple[list[str], set[TruthRow]]:
    """The names and the truth rows of a table: the inverse of `table_text`."""
    names, _, rows = text.partition(":")
    return names.split(), {tuple(map(int, row)) for row in rows.split()}


def clause_against(values: Mapping[str, int]) -> str:
    """The clause that just these values break."""
    return " or ".join(f"not {name}" if value else name for name, value in values.items())
