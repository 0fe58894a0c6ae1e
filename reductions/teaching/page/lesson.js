// The page: its steps, the assignment, and what lights up with what.

const STEPS = ["formula", "graph", "layout", "puzzle", "play"];
const VIEWS = { formula: [], graph: ["graph"], layout: ["layout", "graph"], puzzle: ["board", "graph", "layout"], play: ["board"] };
const ARROWS = { arrowleft: [-1, 0], arrowright: [1, 0], arrowup: [0, -1], arrowdown: [0, 1] };
const OWNER = /^([vc]\d+|crossing)$/;
const ASSIGNMENTS_SHOWN = 64;

const byId = (id) => document.getElementById(id);
const every = (selector, root = document) => [...root.querySelectorAll(selector)];
const stepInAddress = () => location.hash.replace("#step-", "");

function element(name, text = "", className = "") {
  return Object.assign(document.createElement(name), { textContent: text, className });
}

const lesson = JSON.parse(byId("data").textContent);
const painted = (number) => Uint8Array.from(lesson.cells, (index) => lesson.patterns[index][number]);
const models = [...lesson.broken.keys()].filter((number) => !lesson.broken[number].length);
const bits = (number) => lesson.variables.map((_, index) => (number >> index) & 1);
const viewports = Object.fromEntries(["graph", "layout", "board"].map((id) => [id, new Viewport(byId(id), tapped)]));
const board = new Board(viewports.board.svg, lesson.puzzle, lesson.unit);
const play = new Play(lesson, board, viewports.board, painted);
let step = "formula";
let assignment = models[0] ?? 0;

function go(next) {
  step = document.body.dataset.step = STEPS.includes(next) ? next : "formula";
  for (const node of every("[data-on]")) node.hidden = !node.dataset.on.split(" ").includes(step);
  for (const button of every("[data-go]")) button.ariaCurrent = button.dataset.go === step ? "step" : null;
  for (const [id, viewport] of Object.entries(viewports)) {
    byId(id).className = VIEWS[step][0] === id ? "main" : VIEWS[step].includes(id) ? "aside" : "";
    viewport.fit();
  }
  location.replace(`#step-${step}`);
  assign(assignment);
}

function assign(number) {
  assignment = number;
  const values = bits(number);
  const failing = lesson.broken[number];
  const answer = painted(number);
  const broken = violations(lesson.puzzle, answer);
  every("#variables button").forEach((button, index) => {
    button.textContent = `${lesson.variables[index].name} = ${values[index]}`;
    button.ariaPressed = String(values[index] === 1);
  });
  for (const node of every("[data-literal]")) {
    const literal = Number(node.dataset.literal);
    node.classList.toggle("true", values[Math.abs(literal) - 1] === Number(literal > 0));
  }
  every("#clauses li").forEach((item, index) => {
    const fails = failing.includes(index);
    const rule = fails && step === "puzzle" && nearestRule(broken, lesson.clauses[index].boxes);
    for (const node of every(`.c${index}`)) node.classList.toggle("fails", fails && step !== "play");
    item.querySelector("b").textContent = `${fails ? "✗" : "✓"} C${index + 1}`;
    item.querySelector("small").textContent = rule ? `Breaks the rule: ${rule.text}` : "";
  });
  for (const button of every("#assignments button")) button.ariaCurrent = +button.value === number ? "true" : null;
  const outcome = step === "puzzle" ? `, so the board ${failing.length ? "breaks a rule" : "is solved"}` : "";
  const names = failing.map((index) => `C${index + 1}`).join(", ");
  byId("status").textContent = `${failing.length ? `${names} fail${failing.length > 1 ? "" : "s"}` : "Every clause holds"}${outcome}.`;
  byId("status").classList.toggle("fails", failing.length > 0);
  if (step === "play") return play.changed();
  board.paint(answer);
  board.blame(broken);
  board.point(null);
}

// The rule that is broken nearest to a clause's gadget. A tie goes to the rule that blames fewer cells.
function nearestRule(broken, boxes) {
  const { width } = lesson.puzzle;
  const gap = (cell, [x, y, w, h]) => {
    const [column, row] = [cell % width, Math.floor(cell / width)];
    return Math.max(x - column, column - x - w, y - row, row - y - h, 2);
  };
  const far = ({ cells }) => cells.reduce((least, cell) => Math.min(least, ...boxes.map((box) => gap(cell, box))), 1e9);
  return [...broken].sort((a, b) => far(a) - far(b) || a.cells.length - b.cells.length)[0];
}

function highlight(target) {
  const node = step === "play" ? null : target?.closest?.(".owned, .spot");
  const spot = node?.dataset.spot;
  const tags = !node ? [] : spot ? lesson.spots[spot].tags : [...node.classList].filter((tag) => OWNER.test(tag));
  for (const other of every(".owned")) other.classList.toggle("lit", tags.some((tag) => other.classList.contains(tag)));
  for (const other of every(".spot")) other.classList.toggle("here", other.dataset.spot === spot);
  document.body.classList.toggle("pointing", tags.length > 0);
}

function tapped(event, point) {
  if (step === "play") return play.tap(point);
  const node = event.target.closest(".owned, .spot");
  const tag = [...(node?.classList ?? [])].find((name) => OWNER.test(name)) ?? "";
  const spot = lesson.spots[node?.dataset.spot] ?? lesson.spots.find(({ tags }) => tags.includes(tag));
  if (tag[0] === "v") assign(assignment ^ (1 << (tag.slice(1) - 1)));
  else if (spot) openGadget(spot.figure);
}

function openGadget(key) {
  const { title, heads, rows } = lesson.figures[key];
  const line = (cell, words, className) => {
    const row = element("tr", "", className);
    row.append(...words.map((word) => element(cell, word)));
    return row;
  };
  byId("gadget-title").textContent = title;
  byId("truth").replaceChildren(
    line("th", [...heads, "fillings"]),
    ...rows.map(({ values, svg }) => line("td", [...values, svg ? 1 : "none"], svg ? "" : "forbidden")),
  );
  byId("fillings").replaceChildren();
  for (const { values, svg } of rows.filter((row) => row.svg)) {
    const panel = element("div", heads.map((head, index) => `${head}=${values[index]}`).join(" "));
    panel.insertAdjacentHTML("afterbegin", svg);
    byId("fillings").append(panel);
  }
  byId("gadget").showModal();
}

function keyPressed(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || byId("gadget").open || event.target.matches("select")) return;
  const key = event.key.toLowerCase();
  const viewport = viewports[VIEWS[step][0]];
  const turn = { n: 1, pagedown: 1, p: -1, pageup: -1 }[key];
  const variable = "1234567890".indexOf(key);
  const pressesButton = key === " " && event.target.matches("button");
  if (turn) go(STEPS[STEPS.indexOf(step) + turn] ?? step);
  else if (viewport && "+=-".includes(key)) viewport.zoom(key === "-" ? 1 / 1.5 : 1.5);
  else if (viewport && key === "f") viewport.fit();
  else if (viewport && ARROWS[key]) step === "play" ? play.move(...ARROWS[key]) : viewport.pan(...ARROWS[key]);
  else if (step !== "play" && lesson.variables[variable]) assign(assignment ^ (1 << variable));
  else if (step !== "play" || pressesButton || !play.key(key)) return;
  event.preventDefault();
}

function clauseText({ parts }, className) {
  const text = element("span", "", className);
  for (const [words, literal] of parts) {
    const part = text.appendChild(element("span", words));
    if (!literal) continue;
    part.dataset.literal = literal;
    part.style.setProperty("--colour", lesson.variables[Math.abs(literal) - 1].colour);
  }
  return text;
}

function buildFormula() {
  lesson.variables.forEach(({ colour }, index) => {
    const button = byId("variables").appendChild(element("button", "", `v${index + 1}`));
    button.style.setProperty("--colour", colour);
    button.onclick = () => assign(assignment ^ (1 << index));
  });
  lesson.clauses.forEach((clause, index) => {
    const item = byId("clauses").appendChild(element("li", "", `c${index}`));
    item.tabIndex = 0;
    item.append(element("b"), clauseText(clause), element("small"));
    byId("whole").append(index ? " ∧ " : "", clauseText(clause, `c${index}`));
  });
  const all = lesson.broken.length <= ASSIGNMENTS_SHOWN;
  for (const number of all ? lesson.broken.keys() : models.slice(0, ASSIGNMENTS_SHOWN)) {
    const works = models.includes(number);
    const button = element("button", `${works ? "✓" : "✗"} ${bits(number).join("")}`, works ? "model" : "");
    byId("assignments").append(Object.assign(button, { value: number, onclick: () => assign(number) }));
  }
  const order = lesson.variables.map(({ name }) => name).join(" ");
  byId("tally").textContent = `Settings of ${order} that work: ${models.length} of ${lesson.broken.length}.`;
}

function buildGadgets() {
  const { header } = lesson.puzzle;
  lesson.spots.forEach(({ box, square }, index) => {
    for (const [view, place] of [["board", [box[0] + header, box[1] + header, box[2], box[3]]], ["layout", square]]) {
      if (!place) continue;
      const [x, y, width, height] = place.map((length) => length * lesson.unit);
      shape("rect", "spot", viewports[view].svg, { x, y, width, height, "data-spot": index });
    }
  });
  const choices = Object.entries(lesson.figures).map(([key, { title }]) => new Option(title, key));
  byId("gadgets").append(new Option("Open a gadget, or tap one", ""), ...choices);
  byId("gadgets").onchange = ({ target }) => {
    openGadget(target.value);
    target.value = "";
  };
}

buildFormula();
buildGadgets();
for (const node of every("[class]")) {
  if ([...node.classList].some((tag) => OWNER.test(tag))) node.classList.add("owned");
}
if (lesson.link) Object.assign(byId("link"), { href: lesson.link, hidden: false });
for (const button of every("[data-go]")) button.onclick = () => go(button.dataset.go);
for (const button of every("[data-zoom]")) {
  button.onclick = () => {
    const viewport = viewports[VIEWS[step][0]];
    Number(button.dataset.zoom) ? viewport.zoom(Number(button.dataset.zoom)) : viewport.fit();
  };
}
addEventListener("pointerover", ({ target }) => highlight(target));
addEventListener("pointerout", ({ relatedTarget }) => highlight(relatedTarget));
addEventListener("focusin", ({ target }) => target.matches(":focus-visible") && highlight(target));
addEventListener("keydown", keyPressed);
addEventListener("hashchange", () => stepInAddress() !== step && go(stepInAddress()));
go(stepInAddress());
