// Reads a JSON list of [type, seed, answers] from standard input. For each, pzprjs draws a small board with inner walls,
// and fills in each answer with helper marks. Prints every form of link and file, and the verdicts.
"use strict";
const pzpr = require("pzpr");

let state = 1;
const below = (bound) => Math.floor(((state = (state * 48271) % 2147483647) / 2147483647) * bound);
const pick = (choices) => choices[below(choices.length)];

function drawRectangles(board) {
  const [column, row] = [2 * below(board.cols), 2 * below(board.rows)];
  board.border.each((edge) => (edge.ques = Number(edge.bx === column || edge.by === row)));
}
const drawWalls = (board) => board.border.each((edge) => (edge.ques = Number(below(4) === 0)));
const DRAW = {
  nurikabe: (board) => board.cell.each((cell) => (cell.qnum = pick([-1, -1, -1, -1, -1, -1, 1, 2, 3, -2]))),
  akari: (board) => board.cell.each((cell) => (cell.qnum = pick([-1, -1, -1, -1, -1, -1, -2, 0, 1, 2]))),
  slitherlink: (board) => board.cell.each((cell) => (cell.qnum = pick([-1, -1, -1, -1, -1, -1, 0, 1, 2, 3, -2]))),
  shakashaka: (board) => board.cell.each((cell) => (cell.qnum = pick([-1, -1, -1, -1, -1, -1, -2, -2, 0, 1, 2]))),
  creek: (board) => board.cross.each((cross) => (cross.qnum = pick([-1, -1, -1, -1, -1, -1, -1, 0, 1, 2, -2]))),
  tapa: (board) => board.cell.each((cell) => (cell.qnums = pick([[], [], [], [], [], [], [], [], [2], [3], [1, 1], [2, 1]]))),
  norinori: drawWalls,
  lits: drawWalls,
  heyawake(board, isPlain) {
    (isPlain ? drawRectangles : drawWalls)(board);
    board.rebuildInfo();
    board.roommgr.components.forEach((room) => (room.top.qnum = pick([-1, -1, 0, 1, 2])));
  },
  fivecells(board) {
    board.cell.each((cell) => Object.assign(cell, { ques: 0, qnum: pick([-1, -1, -1, -1, -1, 2, 3, -2]) }));
    for (let holes = board.cell.length % 5; holes; ) {
      const cell = pick(board.cell);
      holes -= Number(cell.ques === 0);
      Object.assign(cell, { ques: 7, qnum: -1 });
    }
  },
  kakuro(board) {
    board.cell.each((cell) => (cell.ques = below(3) ? 0 : 51));
    const sum = (cell, dx, dy) => {
      const next = cell.relcell(dx, dy);
      return !next.isnull && next.ques === 0 ? 1 + (next.bx + next.by) / 2 + sum(next, dx, dy) : 0;
    };
    for (const block of [board.cell, board.excell].flatMap((cells) => Array.from(cells)).filter((cell) => cell.ques === 51)) {
      Object.assign(block, { qnum: sum(block, 2, 0) || -1, qnum2: sum(block, 0, 2) || -1 });
    }
  },
  tilepaint(board) {
    board.border.each((edge) => (edge.ques = Number(below(4) > 0)));
    for (const head of Array.from(board.excell).filter((cell) => cell.bx > 0 || cell.by > 0)) {
      head[head.bx < 0 ? "qnum" : "qnum2"] = pick([-1, -1, 1, 2]);
    }
  },
};

function fill(puzzle, answer) {
  const { board, pid } = puzzle;
  const stride = board.cols + Number(pid === "slither" || pid === "creek"); // as in Solution.cells
  const valueAt = (x, y) => answer[(y >> 1) * stride + (x >> 1)];
  if (pid === "slither") {
    board.border.each((edge) => {
      edge.line = Number(Boolean(valueAt(edge.bx, edge.by) & (edge.isVert() ? 1 : 2)));
      edge.qsub = edge.line || below(3) ? 0 : 2;
    });
  }
  board.cell.each((cell) => {
    const value = valueAt(cell.bx, cell.by);
    if (pid === "slither") return;
    if (pid === "shakashaka" && value) Object.assign(cell, { qans: 6 - value, qsub: 0 });
    else if (pid === "kakuro") cell.anum = value || -1;
    else if (pid === "fivecells") [1, 2].forEach((bit) => markEdge(cell, bit, value & bit));
    else Object.assign(cell, { qans: value, qsub: Number(!value && !below(3) && cell.qnum === -1 && !cell.qnums?.length) });
  });
  board.rebuildInfo();
}

function markEdge(cell, bit, isWall) {
  const edge = bit === 1 ? cell.adjborder.right : cell.adjborder.bottom;
  if (!edge.isnull && edge.sidecell.every((side) => !side.isnull && side.ques === 0)) {
    Object.assign(edge, { qans: Number(Boolean(isWall)), qsub: Number(!below(3)) });
  }
}

function inEveryForm(prefix, write) {
  const forms = Object.keys(pzpr.parser).filter((name) => name.startsWith(prefix) && !name.endsWith("AUTO"));
  const written = forms.flatMap((name) => {
    try {
      return [[name, write(pzpr.parser[name])]];
    } catch {
      return []; // the type has no such form
    }
  });
  return Object.fromEntries(written);
}

function drawn(type, index) {
  const [width, height] = [2 + below(3), 3 + below(2)];
  const puzzle = new pzpr.Puzzle().open(`${type}/${width}/${height}`);
  DRAW[type](puzzle.board, index % 2);
  puzzle.board.rebuildInfo();
  return puzzle;
}

const results = JSON.parse(require("fs").readFileSync(0, "utf8")).map(([type, index, answers]) => {
  state = 1 + 7919 * (index + 1);
  const puzzle = drawn(type, index);
  const links = inEveryForm("URL_", (form) => puzzle.getURL(form));
  const walls = Array.from(puzzle.board.border).filter((edge) => edge.ques === 1).length;
  const tried = answers.map((answer) => {
    fill(puzzle, answer);
    return { solved: puzzle.check(true).complete, files: inEveryForm("FILE_", (form) => puzzle.getFileData(form, {})) };
  });
  return { links, walls, tried };
});
console.log(JSON.stringify(results));
