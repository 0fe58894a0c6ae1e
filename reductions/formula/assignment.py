"""Models as text: DIMACS literals, a SAT solver's output, or `a=1,b=0`."""

from __future__ import annotations

import re
from collections.abc import Iterable

from reductions.errors import InputError, RejectedError, quoted
from reductions.formula.grammar import plain
from reductions.formula.model import Formula

_TRUTH = {"1": 1, "true": 1, "t": 1, "0": -1, "false": -1, "f": -1}
_PAIR = re.compile(r"\s*([^=]+?)\s*=\s*(\w+)\s*[,;]?")
_CHATTER = re.compile(r"(c|s)(\s+[^=\s].*)?|(un)?sat(isfiable)?", re.IGNORECASE)


def parse_model(text: str, formula: Formula, source: str = "the model") -> list[int]:
    """The literals in `text`, one for each variable of the formula."""
    numbers = {formula.name(variable): variable for variable in range(1, formula.variables + 1)}
    literals = []
    for number, line in enumerate(map(str.strip, text.splitlines()), 1):
        place = number * ("\n" in text.strip())
        if _CHATTER.fullmatch(line):
            if not line.lower().startswith("c") and "unsat" in line.lower():
                raise RejectedError(f"{source}: the solver reports that there is no model")
        elif "=" in line:
            if rest := _PAIR.sub("", line).strip():
                raise InputError(f"expected NAME=0 or NAME=1, found {quoted(rest)}", source, place)
            for name, value in _PAIR.findall(line):
                if name not in numbers:
                    raise InputError(f"the formula has no variable {quoted(name)}", source, place)
                if value.lower() not in _TRUTH:
                    raise InputError(f"the value of {name} must be 0 or 1, found {quoted(value)}", source, place)
                literals.append(numbers[name] * _TRUTH[value.lower()])
        else:
            for word in re.findall(r"[^\s,;\[\]]+", re.sub(r"^[vV]\b", "", plain(line))):
                if not re.fullmatch(r"[-+]?[0-9]{1,18}", word):
                    hint = "" if place or text.strip() != word else " (and no file has that name)"
                    raise InputError(f"expected a literal, found {quoted(word)}{hint}", source, place)
                literals.append(int(word))
    return model_of(formula.values(filter(None, literals)), formula.variables)


def model_of(values: Iterable[int], variables: int) -> list[int]:
    """The literals of the first variables, from truth values indexed by variable."""
    return [v if value else -v for v, value in zip(range(variables + 1), values) if v]


def model_text(model: Iterable[int]) -> str:
    return " ".join(["v", *map(str, model), "0"])
