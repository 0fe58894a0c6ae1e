// The rules of the seven puzzles, under the names that `reduce check` uses. A cell is its index in reading order.

function violations(puzzle, answer) {
  const { width, clues, regions, blocks } = puzzle;
  const all = Array.from(answer, (_, cell) => cell);
  const shaded = (cell) => answer[cell] > 0;
  const white = (cell) => !answer[cell];
  const count = (cells, test) => cells.filter(test).length;
  const column = (cell) => cell % width;
  const beside = (cell) =>
    [cell - width, column(cell) + 1 < width ? cell + 1 : -1, cell + width, column(cell) ? cell - 1 : -1].filter(
      (other) => other >= 0 && other < all.length,
    );

  function parts(inside, joined = () => true) {
    const seen = new Uint8Array(all.length);
    const found = [];
    for (const start of all) {
      if (seen[start] || !inside(start)) continue;
      const part = [start];
      seen[start] = 1;
      for (const cell of part) {
        for (const other of beside(cell)) {
          if (seen[other] || !inside(other) || !joined(cell, other)) continue;
          seen[other] = 1;
          part.push(other);
        }
      }
      found.push(part);
    }
    return found;
  }

  const sameRoom = (a, b) => regions[a] === regions[b];
  const rooms = () => parts(() => true, sameRoom);
  const cutOff = (inside) => parts(inside).sort((a, b) => b.length - a.length).slice(1);
  const pools = () =>
    all
      .filter((cell) => column(cell) + 1 < width)
      .map((cell) => [cell, cell + 1, cell + width, cell + width + 1])
      .filter((square) => square.every(shaded));

  // The stretches of a row or column on which `inside` holds.
  function stretches(inside, level) {
    return parts(inside, (a, b) => (Math.abs(a - b) === width) !== level);
  }

  function runs() {
    const headed = (cell) => (Math.floor(cell / width) + 1) * (width + 1) + column(cell) + 1;
    const open = (cell) => !blocks[cell];
    return [
      ...stretches(open, true).map((cells) => ({ cells, clue: puzzle.across[headed(cells[0]) - 1] })),
      ...stretches(open, false).map((cells) => ({ cells, clue: puzzle.down[headed(cells[0]) - width - 1] })),
    ];
  }

  function letterOf(room) {
    const cells = room.filter(shaded);
    if (cells.length !== 4) return "";
    const links = cells.map((cell) => count(beside(cell), (other) => cells.includes(other)));
    if (links.reduce((a, b) => a + b) !== 6) return "";
    const inLine = (line) => cells.map((cell) => count(cells, (other) => line(other) === line(cell)));
    const longest = Math.max(...inLine(column), ...inLine((cell) => Math.floor(cell / width)));
    return links.includes(3) ? "T" : "SLI"[longest - 2];
  }

  function twins() {
    const letters = rooms().map(letterOf);
    const letter = (cell) => shaded(cell) && letters[regions[cell]];
    return all.filter((a) => letter(a) && beside(a).some((b) => !sameRoom(a, b) && letter(a) === letter(b)));
  }

  function longLines() {
    return [true, false].flatMap((level) =>
      stretches(white, level).flatMap((line) => {
        const borders = line.map((_, i) => i).filter((i) => i && !sameRoom(line[i - 1], line[i]));
        return borders.length > 1 ? line.slice(borders[0] - 1, borders.at(-1) + 1) : [];
      }),
    );
  }

  const wall = (a, b) => answer[Math.min(a, b)] & (Math.abs(a - b) === width ? 2 : 1);
  const areas = () => parts(() => true, (a, b) => !wall(a, b));
  const clued = (cell) => clues[cell] >= 0;

  const guilty = {
    nurikabe: {
      "one-clue": () => [all.filter(clued).filter(shaded), ...parts(white).filter((i) => count(i, clued) !== 1)],
      "island-size": () => parts(white).filter((i) => i.some((cell) => clued(cell) && clues[cell] !== i.length)),
      connected: () => cutOff(shaded),
      "no-2x2": pools,
    },
    kakuro: {
      digits: () => all.filter((cell) => !blocks[cell] && white(cell)),
      distinct: () =>
        runs().map(({ cells }) => cells.filter((a) => shaded(a) && count(cells, (b) => answer[a] === answer[b]) > 1)),
      sum: () =>
        runs()
          .filter(({ cells, clue }) => clue > 0 && cells.reduce((sum, cell) => sum + answer[cell], 0) !== clue)
          .map(({ cells }) => cells),
    },
    norinori: {
      "two-per-region": () => rooms().filter((room) => count(room, shaded) !== 2),
      dominoes: () => all.filter((cell) => shaded(cell) && count(beside(cell), shaded) !== 1),
    },
    lits: {
      tetromino: () => rooms().filter((room) => !letterOf(room)),
      "no-2x2": pools,
      "no-twins": twins,
      connected: () => cutOff(shaded),
    },
    fivecells: {
      "five-cells": () => areas().filter((area) => area.length !== 5),
      "no-dead-ends": () =>
        areas().map((area) => {
          const inside = new Set(area);
          return area.filter((a) => beside(a).some((b) => b > a && wall(a, b) && inside.has(b)));
        }),
      "wall-count": () => all.filter((a) => clued(a) && 4 - count(beside(a), (b) => !wall(a, b)) !== clues[a]),
    },
    heyawake: {
      "no-adjacent": () => all.filter((cell) => shaded(cell) && beside(cell).some(shaded)),
      connected: () => cutOff(white),
      "room-count": () => rooms().filter((room) => clued(room[0]) && count(room, shaded) !== clues[room[0]]),
      "one-border": longLines,
    },
    tilepaint: {
      "whole-tiles": () => rooms().filter((tile) => count(tile, shaded) % tile.length),
      "line-count": () =>
        runs()
          .filter(({ cells, clue }) => clue >= 0 && count(cells, shaded) !== clue)
          .map(({ cells }) => cells),
    },
  }[puzzle.name];

  return puzzle.rules
    .map((rule) => ({ ...rule, cells: [...new Set(guilty[rule.name]().flat())] }))
    .filter(({ cells }) => cells.length);
}
