// Play mode: the reader's own answer, checked by the rules and then read as an assignment.

const HOW = {
  shading: "Tap a cell to shade it. On the board, the arrows move and Space shades.",
  marks: "Tap a cell to mark it. On the board, the arrows move and Space marks.",
  digits: "Tap a cell, then a digit. On the board, the arrows move and 0 rubs out.",
  walls: "Tap a line to draw a wall. On the board, the arrows move, R draws on the right and B below.",
};

class Play {
  constructor(lesson, board, viewport, painted) {
    Object.assign(this, { lesson, board, viewport, painted, puzzle: lesson.puzzle, cell: 0 });
    this.answer = new Uint8Array(lesson.cells.length);
    byId("how").textContent = HOW[this.puzzle.mark ? "marks" : this.puzzle.answer];
    byId("rules").append(...this.puzzle.rules.map(({ text }) => element("li", text)));
    byId("check").onclick = () => this.check();
    byId("clear").onclick = () => this.changed(this.answer.fill(0));
    byId("forced").onclick = () => this.fillFixed();
    for (const digit of this.puzzle.answer === "digits" ? "1234567890" : "") {
      const button = element("button", digit === "0" ? "Rub out" : digit);
      button.onclick = () => this.key(digit);
      byId("pad").append(button);
    }
  }

  changed() {
    this.board.paint(this.answer);
    this.board.shine(this.answer);
    this.board.blame([]);
    this.board.point(this.cell);
    byId("verdict").textContent = "";
  }

  fillFixed() {
    const fixed = this.lesson.patterns.map((pattern) => new Set(pattern).size === 1);
    this.lesson.cells.forEach((index, cell) => {
      if (fixed[index]) this.answer[cell] = this.lesson.patterns[index][0];
    });
    this.changed();
  }

  tap(point) {
    const { width, height, header } = this.puzzle;
    const [x, y] = [point.x / this.lesson.unit - header, point.y / this.lesson.unit - header];
    if (x < 0 || y < 0 || x >= width || y >= height) return;
    if (this.puzzle.answer !== "walls") {
      this.cell = Math.floor(y) * width + Math.floor(x);
      this.key(" ");
    } else if (Math.abs(x - Math.round(x)) < Math.abs(y - Math.round(y))) {
      if (x < 0.5) return;
      this.cell = Math.floor(y) * width + Math.round(x) - 1;
      this.key("r");
    } else if (y >= 0.5) {
      this.cell = (Math.round(y) - 1) * width + Math.floor(x);
      this.key("b");
    }
    this.changed();
  }

  move(right, down) {
    const { width, height } = this.puzzle;
    const within = (value, size) => Math.min(Math.max(value, 0), size - 1);
    this.cell = within(Math.floor(this.cell / width) + down, height) * width + within((this.cell % width) + right, width);
    this.board.point(this.cell);
    this.viewport.reveal(this.board.corner(this.cell));
  }

  // Says whether the key meant something here.
  key(key) {
    const { answer, cell, puzzle } = this;
    const open = puzzle.open[cell]; // for walls, a bit for each edge
    if (!open) return false;
    if (puzzle.answer === "shading" && key === " ") answer[cell] ^= 1;
    else if (puzzle.answer === "digits" && /^(\d|backspace|delete)$/.test(key)) answer[cell] = Number(key) || 0;
    else if (puzzle.answer === "walls" && key === "r" && open & 1) answer[cell] ^= 1;
    else if (puzzle.answer === "walls" && key === "b" && open & 2) answer[cell] ^= 2;
    else return false;
    this.changed();
    return true;
  }

  check() {
    const broken = violations(this.puzzle, this.answer);
    const verdict = byId("verdict");
    this.board.blame(broken);
    verdict.classList.toggle("fails", broken.length > 0);
    if (broken.length) {
      verdict.textContent = ["✗ Not solved yet.", ...broken.map(({ text }) => text)].join("\n");
      return;
    }
    // Each solution is the filling of exactly one assignment: that is the point of the reduction.
    const same = (number) => this.painted(number).every((value, cell) => value === this.answer[cell]);
    const number = this.lesson.broken.findIndex((failing, number) => !Object.keys(failing).length && same(number));
    const values = this.lesson.variables.map(({ name }, index) => `${name} = ${(number >> index) & 1}`);
    verdict.textContent = `✓ Solved. Your board decodes to ${values.join(", ")}, which satisfies the formula.`;
  }
}
