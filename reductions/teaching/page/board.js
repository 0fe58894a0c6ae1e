// Draws an answer, and the cells that break a rule, on the picture of the empty board.

function shape(name, className, parent, attributes = {}) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", name);
  node.setAttribute("class", className);
  for (const [key, value] of Object.entries(attributes)) node.setAttribute(key, value);
  parent.append(node);
  return node;
}

class Board {
  constructor(svg, puzzle, unit) {
    Object.assign(this, { puzzle, unit });
    this.shading = shape("path", "shading", svg.querySelector(".fills"));
    this.glow = shape("path", "glow", svg.querySelector(".fills"));
    this.marks = shape("g", "marks", svg);
    shape("g", "", shape("defs", "", svg), { id: "mark" }).innerHTML = puzzle.mark ?? "";
    this.walls = shape("path", "walls", svg);
    this.digits = shape("g", "digits", svg);
    this.guilty = shape("path", "guilty", svg);
    this.cursor = shape("path", "cursor", svg);
  }

  corner(cell) {
    const { width, header } = this.puzzle;
    return { x: ((cell % width) + header) * this.unit, y: (Math.floor(cell / width) + header) * this.unit };
  }

  squares(cells, inset = 0) {
    const side = this.unit - 2 * inset;
    const square = ({ x, y }) => `M${x + inset} ${y + inset}h${side}v${side}h${-side}z`;
    return cells.map((cell) => square(this.corner(cell))).join("");
  }

  paint(answer) {
    const { unit } = this;
    const filled = [...answer.keys()].filter((cell) => answer[cell]);
    this.glow.setAttribute("d", "");
    if (this.puzzle.mark) {
      this.marks.replaceChildren();
      for (const cell of filled) shape("use", "", this.marks, { href: "#mark", ...this.corner(cell) });
    } else if (this.puzzle.answer === "shading") {
      this.shading.setAttribute("d", this.squares(filled));
    } else if (this.puzzle.answer === "walls") {
      const walls = filled.map((cell) => {
        const { x, y } = this.corner(cell);
        return (answer[cell] & 1 ? `M${x + unit} ${y}v${unit}` : "") + (answer[cell] & 2 ? `M${x} ${y + unit}h${unit}` : "");
      });
      this.walls.setAttribute("d", walls.join(""));
    } else {
      this.digits.replaceChildren();
      for (const cell of filled) {
        const { x, y } = this.corner(cell);
        shape("text", "", this.digits, { x: x + unit / 2, y: y + 0.75 * unit }).textContent = answer[cell];
      }
    }
  }

  shine(answer) {
    if (this.puzzle.glow === null) return;
    this.glow.setAttribute("d", this.squares(runProgram(this.puzzle, answer)(this.puzzle.glow)));
  }

  blame(broken) {
    this.guilty.setAttribute("d", this.squares([...new Set(broken.flatMap(({ cells }) => cells))], 2));
  }

  point(cell) {
    this.cursor.setAttribute("d", cell === null ? "" : this.squares([cell]));
  }
}
