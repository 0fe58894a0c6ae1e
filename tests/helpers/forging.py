"""Random changes to a saved reduction, as a forger or a bug in the compiler might make them."""

import re
from copy import deepcopy
from functools import reduce
from operator import getitem

import numpy as np

from reductions.puzzles.catalogue import PUZZLES


def places(value, path=()):
    """The path to everything in a piece of JSON."""
    yield path
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield from places(value[key], (*path, key))


def tweak(data, rng):
    """Change one number, word or list somewhere."""
    wanted = rng.choice([int, int, int, int, list, list, str])
    dull = {"line", "rule", "names", "tiles", "clause"}
    paths = [
        path for path in places(data) if path and not dull & set(path) and type(reduce(getitem, path, data)) is wanted
    ]
    if not paths:
        return
    *path, key = rng.choice(paths)
    holder = reduce(getitem, path, data)
    old = holder[key]
    if wanted is int:
        holder[key] = rng.choice([-old, -old, old + 1, old - 1, rng.randint(-4, 4)])
    elif wanted is str:
        holder[key] = rng.choice(["or", "xor", "one", "free"] if old not in ("or3", "differ") else ["or3", "differ"])
    elif old:
        first, second = rng.randrange(len(old)), rng.randrange(len(old))
        match rng.randrange(4):
            case 0:
                del old[first]
            case 1:
                old.append(deepcopy(old[first]))
            case 2:
                old[first] = deepcopy(old[second])
            case 3:
                old[first], old[second] = old[second], old[first]


def formula(document, rng):
    if rng.random() < 0.15:
        document["formula"]["clauses"].append({"literals": [rng.choice([1, -1])], "kind": "or", "line": 0})
    else:
        tweak(document["formula"], rng)


def steps(document, rng):
    tweak({"steps": document["steps"]}, rng)


def construction(document, rng):
    tweak(document["construction"], rng)


def formula_and_construction(document, rng):
    formula(document, rng)
    construction(document, rng)


def tiles(document, rng):
    """One character of a picture, a filling or a note. Sometimes the picture and its fillings change alike."""
    lines = document["construction"].get("tiles", [])
    body = next((index for index, line in enumerate(lines) if re.match("tile |piece ", line)), 0)
    for index in rng.sample([index for index in range(body, len(lines)) if lines[index]], min(len(lines), 1)):
        line = lines[index]
        if re.match("tile |piece ", line):
            for digit in rng.sample(list(re.finditer(r"\d", line)), min(len(re.findall(r"\d", line)), 1)):
                lines[index] = line[: digit.start()] + rng.choice("0123") + line[digit.end() :]
            continue
        words = line.split()
        column, source = rng.randrange(len(words[0])), rng.randrange(len(words[0]))
        for which in rng.choice([[0], [0], range(len(words)), [rng.randrange(len(words))]]):
            word = words[which]
            words[which] = word[:column] + word[source] + word[column + 1 :]
        lines[index] = "  ".join(words)


def headers(document, rng):
    lines = document["construction"].get("tiles", [])
    optional = PUZZLES[document["puzzle"]].rulebook.optional
    if optional and rng.random() < 0.7:
        document["without"] = sorted(set(document["without"]) ^ {rng.choice(optional)})
    claims = {
        "without": "+".join(document["without"]) or "nothing",
        "overlap": rng.choice("01"),
        "planes": rng.choice(["faces", "clues", "blocks down across"]),
        "name": rng.choice(["paper", "compact", "own"]),
        "port": rng.choice(["along", "through", "3,2"]),
        "longest": "9",
    }
    for key in "without", rng.choice(list(claims)):
        lines[:] = [f"{key} {claims[key]}" if line.startswith(f"{key} ") else line for line in lines]


def board(document, rng):
    name = rng.choice(PUZZLES[document["puzzle"]].layer_names)
    rows = document["board"][name]
    cells = np.array([list(row) for row in rows])
    numbered = np.argwhere(cells != -1).tolist()
    row, column = rng.choice(numbered if numbered and rng.random() < 0.7 else list(np.ndindex(cells.shape)))
    near = cells[max(row - 1, 0) : row + 2, max(column - 1, 0) : column + 2].ravel().tolist()
    if name == "symbols":
        rows[row] = rows[row][:column] + rng.choice(near) + rows[row][column + 1 :]
    else:
        rows[row][column] = rng.choice([rng.choice(near), rng.choice(near), rows[row][column] + rng.choice([1, -1])])


CHANGES = [formula, formula, steps, construction, construction, formula_and_construction, tiles, headers, board, board]
STAMPED_AGAIN = [construction, formula_and_construction, tiles, headers]
