// The page: its steps, the assignment, and what lights up with what.

const STEPS = ["formula", "graph", "layout", "puzzle", "play"];
const VIEWS = { formula: [], graph: ["graph"], layout: ["layout", "graph"], puzzle: ["board", "graph", "layout"], play: ["sheet"] };
const OWNER = /^[vcx]\d+$/;
const FILL_KEYS = { digits: "a digit fills in, 0 rubs out", choice: "Space or a digit fills in, 0 rubs out" };
const ASSIGNMENTS_SHOWN = 64;

const lesson = JSON.parse(byId("data").textContent);
const dials = new Dials(lesson.dials);
const valuesUnder = (number) => {
  const patterns = dials.lookUp(lesson.signal.patterns, number);
  return lesson.signal.patternOf.map((pattern) => patterns[pattern]).join("");
};
const failingUnder = (number) => Object.keys(lesson.broken[number]).map(Number);
const models = [...lesson.broken.keys()].filter((number) => !failingUnder(number).length);
const inWords = (number) => dials.positions(number).map(({ label }, dial) => `${dials.all[dial].name} = ${label}`);
const viewports = Object.fromEntries(["graph", "layout", "board"].map((id) => [id, new Viewport(byId(id), lesson.unit, tapped)]));
const signal = new Signal(viewports.board.svg, lesson.signal.places, lesson.signal.owners, lesson);
const marks = viewports.board.svg.querySelector(".marks"); // they lie under all that is printed
const pointedAt = shape("rect", "pointed-at", marks);
const blamed = shape("path", "blamed", marks);
const { puzzle } = lesson.play;
const solutions = models.map(valuesUnder);
const verdicts = { solved, broken: "✗ There is a mistake." };
const play = new Play({ data: lesson.play, page: lesson, figure: byId("sheet"), controls: byId("play"), key: "lesson", verdicts, solutions });
viewports.sheet = play.viewport;
const panel = new GadgetPanel(lesson);
// Where several clauses are one gadget, its name is theirs; or that of those which fail.
const sharedNames = every("main figure text").filter((text) => /^C\d+,/.test(text.textContent) && !text.closest(".name")).map((text) => [text, text.textContent.split(",")]);
let step = null;
let assignment = null;

// The address holds the step, the setting and the open gadget, so that a reload keeps them.
function address(nextStep = step, gadget = null) {
  return `#step-${nextStep}&set=${dials.spelt(assignment)}${gadget === null ? "" : `&gadget=${gadget}`}`;
}

function visit(hash) {
  if (hash !== location.hash) history.pushState({ pushed: true }, "", hash);
  followAddress();
}

function followAddress() {
  const fields = new URLSearchParams(location.hash.slice(1).replace("step-", "step="));
  const isRevisit = assignment !== null && history.state?.seen; // Back and Forward keep the flips
  const setting = isRevisit ? null : dials.read(fields.get("set") ?? "");
  showStep(STEPS.includes(fields.get("step")) ? fields.get("step") : STEPS[0]);
  showAssignment(setting ?? assignment ?? models[0] ?? 0);
  const spot = lesson.spots[fields.get("gadget")];
  history.replaceState({ ...history.state, seen: true }, "", address(step, spot ? fields.get("gadget") : null));
  if (spot) panel.open(spot, dials.lookUp(lesson.wires, assignment));
  else panel.dialog.close();
}

const go = (next) => visit(address(next));
const openGadget = (index) => visit(address(step, index));

function panelClosed() {
  if (panel.dialog.open) return;
  byId(VIEWS[step][0])?.focus({ preventScroll: true });
  if (!location.hash.includes("gadget=")) return;
  if (history.state?.pushed) history.back();
  else history.replaceState(history.state, "", address());
}

function showStep(next) {
  if (next === step) return;
  step = document.body.dataset.step = next;
  for (const node of every("[data-on]")) node.hidden = !node.dataset.on.split(" ").includes(step);
  for (const button of every("[data-go]")) button.ariaCurrent = button.dataset.go === step ? "step" : null;
  const asides = lesson.problem ? VIEWS[step].slice(1).slice(-1) : VIEWS[step];
  for (const [id, viewport] of Object.entries(viewports)) {
    byId(id).className = VIEWS[step][0] === id ? "main" : asides.includes(id) ? "aside" : "";
    viewport.fit();
  }
}

function assign(number) {
  showAssignment(number, step === "puzzle" && !matchMedia("(prefers-reduced-motion: reduce)").matches);
  history.replaceState(history.state, "", address());
}

function showAssignment(number, travels = false) {
  assignment = number;
  const values = dials.bits(number);
  lesson.variables.forEach(({ name }, index) => {
    for (const label of every(`#board .name.v${index + 1} text`)) label.textContent = `${name} = ${values[index]}`;
  });
  dials.positions(number).forEach(({ colour, isOn }, dial) => {
    const button = Object.assign(byId("variables").children[dial], { textContent: inWords(number)[dial], ariaPressed: String(isOn) });
    button.style.setProperty("--colour", colour);
  });
  showInstance(step === "play" ? null : number);
  for (const node of every("[data-literal]")) {
    const literal = Number(node.dataset.literal);
    node.classList.toggle("true", values[Math.abs(literal) - 1] === Number(literal > 0));
  }
  for (const button of every("#assignments button")) button.ariaCurrent = +button.value === number ? "true" : null;
  showFailures(failingUnder(number));

  const places = valuesUnder(number);
  travels ? signal.send(places, lesson.signal.arrival) : signal.show(places);
  const violation = play.work.broken(places).flatMap(({ cells }) => cells);
  blamed.setAttribute("d", play.area(violation));
}

// Each solution is the filling of exactly one assignment: that is the point of the reduction.
function solved(values) {
  const model = models[solutions.indexOf(values)];
  showInstance(model);
  return `✓ Solved. Your board decodes to ${inWords(model).join(", ")}, which ${lesson.problem ? "solves the problem" : "satisfies the formula"}.`;
}

// Without a setting, the problem shows only what is given.
function showInstance(number) {
  if (!lesson.problem) return;
  const { given, constants, verdicts } = lesson.problem;
  const turned = () => dials.positions(number).map(({ value }, dial) => [dials.all[dial].item, value]);
  const answer = number === null ? given : { ...constants, ...Object.fromEntries(turned()) };
  const choices = Object.entries(answer).map(([item, value]) => `.choice-${item}-${value}`);
  const faults = number === null ? [] : verdicts[number][1].map((item) => `.fault-${item}-${answer[item]}`);
  for (const node of every("#instance :is(.choice, .fault)")) node.classList.toggle("shown", [...choices, ...faults].some((it) => node.matches(it)));
}

function showFailures(failing) {
  for (const node of every("main .owned")) {
    const isClause = [...node.classList].some((tag) => failing.some((index) => tag === `c${index}`));
    node.classList.toggle("fails", isClause);
  }
  for (const [text, names] of sharedNames) {
    const failed = names.filter((name) => failing.includes(name.slice(1) - 1));
    text.textContent = (failed.length ? failed : names).join();
  }
  every("#clauses li").forEach((item, index) => {
    const rules = step === "puzzle" ? Object.entries(lesson.broken[assignment][index] ?? {}) : [];
    item.querySelector("b").textContent = `${failing.includes(index) ? "✗" : "✓"} C${index + 1}`;
    item.querySelector("div").replaceChildren(...rules.map(([name, box]) => ruleButton(name, box)));
  });
  const outcome = step === "puzzle" ? `, so the board ${failing.length ? "breaks a rule" : "is solved"}` : "";
  const names = failing.map((index) => `C${index + 1}`).join(", ");
  const cause = (lesson.problem?.verdicts[assignment][0] ?? []).map((complaint) => `: ${complaint}`).join("");
  byId("status").textContent = `${failing.length ? `${names} fail${failing.length > 1 ? "" : "s"}` : "Every clause holds"}${outcome}${cause}.`;
  byId("status").classList.toggle("fails", failing.length > 0);
  scrollWithin(byId("clauses"), byId("clauses").querySelector(".fails"));
}

function ruleButton(name, box) {
  const { text } = puzzle.rules.find((rule) => rule.name === name);
  const button = element("button", `Zoom to the broken rule: ${text}`, "rule");
  button.onclick = () => {
    const marker = shape("rect", "", marks, onBoard(box));
    viewports.board.frame(marker);
    marker.remove();
  };
  return button;
}

function inPixels(box) {
  const [x, y, width, height] = box.map((length) => length * lesson.unit);
  return { x, y, width, height };
}

function onBoard([x, y, width, height]) {
  return inPixels([x + puzzle.header, y + puzzle.header, width, height]);
}

function highlight(target) {
  const node = step === "play" || target?.matches?.(".rule") ? null : target?.closest?.(".owned, .spot");
  const spot = node?.dataset.spot;
  const tags = !node ? [] : spot ? lesson.spots[spot].tags : [...node.classList].filter((tag) => OWNER.test(tag));
  for (const other of every(".owned")) other.classList.toggle("lit", tags.some((tag) => other.classList.contains(tag)));
  for (const other of every(".spot")) other.classList.toggle("here", other.dataset.spot === spot);
  setAttributes(pointedAt, onBoard(lesson.spots[spot]?.box ?? [0, 0, 0, 0]));
  document.body.classList.toggle("pointing", tags.length > 0);
}

function tapped(event) {
  const node = event.target.closest(".owned, .spot");
  const tag = [...(node?.classList ?? [])].find((name) => OWNER.test(name)) ?? "";
  const spot = node?.dataset.spot ?? lesson.spots.findIndex(({ tags }) => tags.includes(tag));
  if (tag[0] === "v") assign(dials.flipped(assignment, Number(tag.slice(1))));
  else if (spot >= 0) openGadget(spot);
}

// Says whether the key meant something here.
function keyPressed(event) {
  const key = event.key.toLowerCase();
  if (step === "play" && play.pressed(event)) return true;
  if (event.ctrlKey || event.metaKey || event.altKey) return false;
  if (panel.dialog.open) return panel.key(key);
  const viewport = viewports[VIEWS[step][0]];
  const turn = { n: 1, pagedown: 1, p: -1, pageup: -1 }[key];
  const dial = "1234567890".indexOf(key);
  if (turn) go(STEPS[STEPS.indexOf(step) + turn] ?? step);
  else if (viewport && "+=-".includes(key)) viewport.zoom(key === "-" ? 1 / 1.5 : 1.5);
  else if (viewport && key === "f") viewport.fit();
  else if (step === "play" || (event.target.matches("select") && ARROWS[key])) return false;
  else if (viewport && ARROWS[key]) viewport.pan(...ARROWS[key]);
  else if (dials.all[dial]) assign(dials.turned(assignment, dial));
  else return false;
  return true;
}

function clauseText(parts, className) {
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
  dials.all.forEach(({ positions }, dial) => {
    const tags = positions[0].literals.map((literal) => `v${Math.abs(literal)}`);
    byId("variables").appendChild(element("button", "", tags.join(" "))).onclick = () => assign(dials.turned(assignment, dial));
  });
  lesson.clauses.forEach((clause, index) => {
    const item = byId("clauses").appendChild(element("li", "", `c${index}`));
    item.tabIndex = 0;
    item.append(element("b"), clauseText(clause), element("div"));
    byId("whole").append(index ? " ∧ " : "", clauseText(clause, `c${index}`));
  });
  const all = lesson.broken.length <= ASSIGNMENTS_SHOWN;
  for (const number of all ? lesson.broken.keys() : models.slice(0, ASSIGNMENTS_SHOWN)) {
    const works = models.includes(number);
    const button = element("button", `${works ? "✓" : "✗"} ${dials.positions(number).map(({ label }) => label).join(lesson.problem ? " " : "")}`, works ? "model" : "");
    byId("assignments").append(Object.assign(button, { value: number, onclick: () => assign(number) }));
  }
  const count = models.length === 1 ? "One setting works, so the board has one solution." : `${models.length} settings work, so the board has ${models.length} solutions.`;
  for (const node of every(".count")) node.textContent = models.length ? count : "No setting works, so the board has no solution.";
  const order = dials.all.map(({ name }) => name).join(" ");
  byId("tally").textContent = `Settings of ${order} that work: ${models.length} of ${lesson.broken.length}.`;
}

function buildGadgets() {
  const choices = new Map();
  lesson.spots.forEach(({ box, square, title }, index) => {
    shape("rect", "spot", marks.parentNode, { ...onBoard(box), "data-spot": index });
    if (square) shape("rect", "spot", viewports.layout.svg, { ...inPixels(square), "data-spot": index });
    if (!choices.has(title)) choices.set(title, new Option(title, index));
  });
  // A name stays on top, to be pointed at and flipped.
  viewports.layout.svg.append(...every(":scope > .name", viewports.layout.svg));
  byId("gadgets").append(new Option("Open a gadget, or tap one", ""), ...choices.values());
  byId("gadgets").onchange = ({ target }) => {
    const index = target.value;
    target.value = "";
    openGadget(index);
  };
}

document.body.classList.toggle("posed", Boolean(lesson.problem));
buildFormula();
buildGadgets();
for (const node of every("[class]")) {
  if ([...node.classList].some((tag) => OWNER.test(tag))) node.classList.add("owned");
}
if (lesson.link) Object.assign(byId("link"), { href: lesson.link, hidden: false });
for (const button of every("[data-go]")) button.onclick = () => go(button.dataset.go);
for (const button of every("[data-zoom]")) button.onclick = () => viewports[VIEWS[step][0]].step(Number(button.dataset.zoom));
for (const list of every("#rules, #why-rules")) list.append(...puzzle.rules.map(({ text }) => element("li", text)));
byId("fill-key").textContent = FILL_KEYS[puzzle.answer] ?? "Space fills in";
addEventListener("pointerover", ({ target }) => highlight(target));
addEventListener("pointerout", ({ relatedTarget }) => highlight(relatedTarget));
addEventListener("focusin", ({ target }) => target.matches(":focus-visible") && highlight(target));
addEventListener("keydown", (event) => keyPressed(event) && event.preventDefault());
addEventListener("popstate", followAddress);
panel.dialog.addEventListener("close", panelClosed);
followAddress();
