// A board to play: taps and keys change the work, and Check says which rules are broken, and where.

const HOW = {
  shading: "A tap on a framed cell fills it in, a second rings it as empty, a third clears it.",
  choice: "Each tap on a framed cell puts the next mark in it. After the last it is ringed as empty, and then cleared. A digit puts in its mark at once.",
  lines: "A tap on a dotted edge draws a line, a second marks it as none, a third clears it.",
  digits: "Tap a framed cell, then a digit.",
  walls: "A tap on a dotted edge draws a wall, a second marks it as none, a third clears it.",
};
const ARROWS = { arrowleft: [-1, 0], arrowright: [1, 0], arrowup: [0, -1], arrowdown: [0, 1] };
const nextValue = (value, highest) => ({ "?": "1", [highest]: "0", 0: "?" })[value] ?? String(Number(value) + 1);
const RULE_COLOURS = ["#b04a00", "#6a3d9a", "#007a58", "#c2007a"];

class Play {
  // `verdicts` has the words for a broken rule, and makes those for a solution. With `solutions` there are hints.
  constructor({ data, page, figure, controls, key, verdicts, solutions }) {
    Object.assign(this, { data, figure, controls, verdicts, solutions, unit: page.unit, cursor: 0 });
    this.work = new Work(data, key);
    this.viewport = new Viewport(figure, page.unit, (event) => this.tap(event));
    const { svg } = this.viewport;
    this.signal = new Signal(svg, data.places, [{ tags: "", colour: "#0072b2" }], page);
    this.glow = shape("path", "", svg.querySelector(".glow"));
    this.layer = svg.querySelector(".marks"); // it lies under all that is printed
    this.marks = shape("g", "", this.layer);
    this.frame = shape("use", "cursor", this.layer);
    this.buildControls(page.families);
    addEventListener("storage", ({ key: changed }) => changed === this.work.key && this.show(this.work.catchUp()));
    this.show();
  }

  buildControls(families) {
    const { controls, work } = this;
    const add = (parent, text, name, action) => {
      const button = parent.appendChild(element("button", text, name));
      button.onclick = ({ detail: byPointer }) => {
        if (byPointer) this.figure.focus({ preventScroll: true }); // or Space would press it again
        action();
      };
      return button;
    };
    const pad = controls.appendChild(element("div", "", "pad buttons"));
    const { answer, highest } = this.data.puzzle;
    for (const digit of highest > 1 ? `${"123456789".slice(0, highest)}0` : "") {
      const button = add(pad, digit === "0" ? "Rub out" : digit, "", () => this.key(digit));
      const look = answer === "choice" && digit !== "0" && families[this.data.places[0]?.[3]]?.[Number(digit) + 1];
      if (look) shape("use", "", shape("svg", "", button, { viewBox: `0 0 ${this.unit} ${this.unit}` }), { href: `#look${look}` });
    }
    const buttons = controls.appendChild(element("div", "", "buttons"));
    add(buttons, "Check", "check", () => this.check());
    if (this.solutions) add(buttons, "Hint", "next", () => this.hint());
    add(buttons, "Undo", "undo", () => this.show(work.move(-1)));
    add(buttons, "Redo", "redo", () => this.show(work.move(1)));
    add(buttons, "Clear", "clear", () => this.show(work.become(work.blank)));
    this.verdict = controls.appendChild(element("div", "", "verdict"));
    this.verdict.role = "status";
    controls.append(element("p", `${HOW[this.data.puzzle.answer]} All else is given.`, "hint"));
  }

  show() {
    const { work, data } = this;
    this.signal.show(work.values);
    if (data.puzzle.glow !== null) this.glow.setAttribute("d", this.area(runProgram(data.puzzle, work.answer())(data.puzzle.glow)));
    this.controls.querySelector(".undo").disabled = !work.canMove(-1);
    this.controls.querySelector(".redo").disabled = !work.canMove(1);
    this.say("");
    this.point(this.cursor);
  }

  area(cells) {
    return areaPath(cells.map((cell) => this.corner(cell)), this.unit);
  }

  corner(cell) {
    const { offset, puzzle } = this.data;
    return [(cell % puzzle.width) + offset[0], Math.floor(cell / puzzle.width) + offset[1]].map((length) => length * this.unit);
  }

  point(place) {
    this.cursor = place;
    const { places, index, puzzle } = this.data;
    if (!places[place]) return;
    const [x, y] = places[place];
    const plane = Math.floor(index[place] / (puzzle.width * puzzle.height));
    setAttributes(this.frame, { href: `#cursor${plane}`, x: x * this.unit, y: y * this.unit });
  }

  // The place that is least far by some measure of the step to it.
  nearest([x, y], measure, reach) {
    const gaps = this.data.centres.map(([otherX, otherY]) => measure(otherX - x, otherY - y));
    const least = gaps.reduce((a, b) => Math.min(a, b), Infinity);
    return least < reach ? gaps.indexOf(least) : null;
  }

  tap({ clientX, clientY }) {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(this.layer.getScreenCTM().inverse());
    // A cell owns its square, and an edge the diamond round it. So a tap on a given place reaches no other.
    const measure = this.data.puzzle.noun === "edge" ? (a, b) => a + b : Math.max;
    const place = this.nearest([x / this.unit, y / this.unit], (right, down) => measure(Math.abs(right), Math.abs(down)), 0.501);
    this.figure.focus({ preventScroll: true });
    if (place === null) return;
    this.point(place);
    this.key(" ");
  }

  // To the next open place in a direction.
  move(right, down) {
    const measure = (x, y) => (x * right + y * down > 0 ? x * right + y * down + 2 * Math.abs(x * down + y * right) : Infinity);
    this.point(this.nearest(this.data.centres[this.cursor], measure, Infinity) ?? this.cursor);
    this.figure.focus({ preventScroll: true });
    this.viewport.reveal(this.frame);
  }

  // Says whether the key meant something here.
  pressed(event) {
    const key = event.key.toLowerCase();
    if (event.altKey || event.target.matches("input, textarea, select")) return false;
    if (key === "z" || key === "y") this.show(this.work.move(key === "y" || event.shiftKey ? 1 : -1));
    else if (event.ctrlKey || event.metaKey || !this.data.centres.length) return false;
    else if (ARROWS[key]) this.move(...ARROWS[key]);
    else if (key === "c") this.check();
    else if (key === "h" && this.solutions) this.hint();
    else return !(key === " " && event.target.matches("button")) && this.key(key);
    return true;
  }

  key(key) {
    const { answer, highest } = this.data.puzzle;
    const isDigit = highest > 1 && /^\d$/.test(key) && key <= highest;
    this.work.catchUp();
    let value;
    if (key === "backspace" || key === "delete" || (isDigit && key === "0")) value = "?";
    else if (isDigit) value = key;
    else if (key === " " && answer !== "digits") value = nextValue(this.work.values[this.cursor], highest);
    else return key === " ";
    this.show(this.work.become(this.work.changed(this.cursor, value)));
    return true;
  }

  // Each rule has a colour, in the verdict and on its cells. Its button zooms there.
  say(text, rules = [], word = "", fails = false) {
    const { verdict } = this;
    verdict.style.minHeight = `${verdict.offsetHeight}px`; // if it shrank, a scrolled page would jump
    verdict.classList.toggle("fails", fails);
    verdict.replaceChildren(element("p", text));
    this.marks.replaceChildren();
    for (const { number, text: demand, cells } of rules) {
      const colour = RULE_COLOURS[(number - 1) % RULE_COLOURS.length];
      shape("path", "mark", this.marks, { color: colour, d: this.area(cells) });
      const button = verdict.appendChild(element("button", `Rule ${number}${word}: ${demand}`, "rule"));
      button.style.color = colour;
      button.onclick = () => this.atCell(cells[0], (square) => this.viewport.frame(square));
    }
    if (text) verdict.scrollIntoView({ block: "nearest" });
  }

  // A rule's cells may lie far apart, so the view goes to one of them.
  atCell(cell, look) {
    const square = shape("path", "", this.layer, { d: this.area([cell]), fill: "none" });
    look(square);
    square.remove();
  }

  // Returns true if nothing is wrong, and there is more to fill in.
  check() {
    const { work } = this;
    const broken = work.broken();
    const finished = work.values.replaceAll("?", "0"); // not everyone marks what stays empty
    const left = [...work.values].filter((value) => value === "?").length;
    if (broken.length) {
      this.say(this.verdicts.broken, broken, " is broken", this.verdicts.broken.startsWith("✗"));
      this.atCell(broken[0].cells[0], (square) => this.viewport.reveal(square));
    } else if (!work.broken(finished).length) {
      this.say(this.verdicts.solved(finished));
    } else {
      this.say(`No rule is broken so far. Left to fill in: ${left} ${this.data.puzzle.noun}${left > 1 ? "s" : ""}.`);
      return true;
    }
    return false;
  }

  hint() {
    if (!this.check()) return;
    const { text, place, reasons } = hint(this.work, this.solutions, this.data.places[this.cursor]);
    this.say(text, reasons);
    if (place === undefined) return;
    this.point(place);
    this.viewport.reveal(this.frame);
  }
}
