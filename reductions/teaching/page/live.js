// The live page: its address holds the formula, and the board follows as that is typed.

const TYPING_PAUSE = 80; // milliseconds
const POSING = ["problem", "k", "given"];
const FIELDS = ["formula", "to", "variant", "one_in_three", "view", "all", ...POSING]; // any other in the address is a dial's label
const DIMACS_GRAPH = /^\s*p\s+(edges?|col)\s/im;
const GIVEN_EXAMPLES = { colouring: "WA=red", "hamiltonian-cycle": "a-b=in", queens: "a=2", sudoku: "r1c2=3" };
const VIEWS = every("#views button").map(({ value }) => value);

const menu = JSON.parse(byId("data").textContent);
const editor = new Editor(byId("formula"), byId("mirror"), typed);
const viewport = new Viewport(byId("board"), menu.unit, tapped);
let values = {}; // the label of each dial by its name, once the reader has turned one
let dials = [];
let view = VIEWS[0];
let isComparing = false;
let timer;

const posing = () => (byId("problem").value ? Object.fromEntries(POSING.map((id) => [id, byId(id).value])) : {});
const order = () => ({ formula: editor.text, to: byId("to").value, variant: byId("variant").value, one_in_three: byId("one_in_three").checked, ...posing() });
const titleOf = (name) => menu.puzzles.find((puzzle) => puzzle.name === name).title;

function choose(puzzle, variant) {
  const { name, variants } = menu.puzzles.find(({ name }) => name === puzzle) ?? menu.puzzles[0];
  byId("to").value = name;
  byId("variant").replaceChildren(...Object.entries(variants).map(([value, words]) => new Option(words, value, false, value === variant)));
  byId("variant").hidden = byId("variant").length < 2;
}

// Shows the fields that a problem has, or those of a formula.
function pose({ problem: name, k, given }) {
  const problem = Object.hasOwn(menu.problems, name ?? "") ? menu.problems[name] : null;
  byId("problem").value = problem ? name : "";
  byId("k").value = k ?? "";
  byId("k-means").textContent = problem?.k ? sentence(problem.k.replace("the ", "")).slice(0, -1) : "";
  byId("k").parentNode.hidden = !problem?.k;
  Object.assign(byId("given"), { value: given ?? "", placeholder: `such as ${GIVEN_EXAMPLES[name] ?? "a=in"}` });
  for (const node of every("[data-reads]")) node.hidden = !node.dataset.reads.split(" ").includes(problem?.reads ?? "formula");
}

function followAddress() {
  const fields = new URLSearchParams(location.hash.slice(1));
  editor.text = fields.get("formula") ?? Object.values(menu.examples)[0];
  choose(fields.get("to"), fields.get("variant"));
  byId("one_in_three").checked = fields.get("one_in_three") === "true";
  view = VIEWS.includes(fields.get("view")) ? fields.get("view") : VIEWS[0];
  isComparing = fields.has("all");
  pose(Object.fromEntries(fields));
  values = Object.fromEntries([...fields].filter(([label]) => !FIELDS.includes(label)).map(([label, name]) => [name, label]));
  compile();
}

function writeAddress() {
  const fields = new URLSearchParams(order());
  for (const step of ["lesson", "play"]) byId(step).href = `lesson?${fields}#step-${step === "play" ? step : "formula"}`;
  for (const [name, label] of Object.entries(values)) fields.append(label, name);
  if (view !== VIEWS[0]) fields.set("view", view);
  if (isComparing) fields.set("all", "");
  history.replaceState(history.state, "", `#${fields}`);
  byId("replaced").hidden = !canUndo() || !history.state.wasTyped;
}

// An example or a file is a new entry in the browser's history, so Back and Undo bring back what it replaced.
function replaceText(text, posed = posing()) {
  writeAddress();
  const wasTyped = isTyped();
  const before = editor.text;
  editor.text = text;
  if (editor.text !== before) history.pushState({ text: editor.text, wasTyped }, "");
  pose(posed);
  values = {};
  return compile();
}

function isTyped() {
  const examples = [...Object.values(menu.examples), ...Object.values(menu.problems).map(({ example }) => example.formula)];
  return Boolean(editor.text.trim()) && !examples.includes(editor.text);
}

// A graph that the reader has typed stays, if the new problem takes a graph too.
function problemChosen({ target }) {
  const name = target.value;
  const before = new URLSearchParams(location.hash.slice(1)).get("problem");
  const problem = menu.problems[name];
  const typedKind = menu.problems[before]?.reads ?? (DIMACS_GRAPH.test(editor.text) ? "graph" : "formula");
  const keepsText = isTyped() && problem?.reads === typedKind;
  target.value = before ?? "";
  const text = keepsText ? editor.text : (problem?.example.formula ?? Object.values(menu.examples)[0]);
  replaceText(text, { problem: name, k: problem?.example.k });
}

const canUndo = () => history.state?.text === editor.text;

function undoKeyPressed(event) {
  if (event.key.toLowerCase() !== "z" || !(event.ctrlKey || event.metaKey) || event.shiftKey || !canUndo()) return;
  event.preventDefault();
  history.back();
}

// All that is shown or under way belongs to the formula before.
function outdate() {
  clearTimeout(timer);
  for (const channel of ["board", "verify"]) endRequest(channel);
  for (const node of every("#outcome, #saved")) node.textContent = "";
  document.body.classList.add("busy");
  byId("size").textContent = "Compiling…";
  byId("result").inert = true;
  if (isComparing) document.body.classList.add("stale");
  byId("link").removeAttribute("href");
}

function typed(isAnother) {
  if (isAnother) values = {};
  outdate();
  timer = setTimeout(compile, TYPING_PAUSE);
}

function compile() {
  outdate();
  return redraw(false);
}

function redraw(keepsZoom = true) {
  clearTimeout(timer);
  writeAddress();
  document.body.classList.add("busy");
  byId("compare").ariaPressed = String(isComparing);
  for (const button of every("#views button")) button.ariaPressed = String(button.value === view);
  for (const node of every("#stage, #key, #views, #zoom")) node.hidden = isComparing;
  byId("gallery").hidden = !isComparing;
  return isComparing ? showAllPuzzles() : showBoard(keepsZoom);
}

function showError(refusal) {
  byId("error").hidden = !refusal.error;
  byId("error").textContent = refusal.error ? sentence(refusal.error.replace(/^the formula, /, "")) : "";
  editor.markError(refusal);
}

function showReply(reply) {
  document.body.classList.remove("busy");
  document.body.classList.toggle("stale", !reply.json);
  byId("result").inert = byId("actions").inert = !reply.json;
  showError(reply);
  if (!reply.json) return;
  dials = reply.json.dials;
  showResult(reply.json, turn);
}

async function showBoard(keepsZoom) {
  const reply = await ask("board", "board", { ...order(), values, view });
  if (!reply) return;
  showReply(reply);
  if (!reply.json) return (byId("size").textContent = viewport.svg ? "This is the last board that compiled." : "");
  const { svg, instance, key, stats } = reply.json;
  const zoom = keepsZoom && !byId("board").classList.contains("whole") && viewport.box;
  byId("size").textContent = `${titleOf(stats.puzzle)}, ${stats.height} by ${stats.width}`;
  byId("instance").innerHTML = instance;
  byId("board").innerHTML = svg;
  byId("key").innerHTML = key;
  viewport.load();
  if (zoom && svg) viewport.show(zoom);
  offerActions(reply.json);
}

function offerActions({ link, suffixes }) {
  byId("link").hidden = !link;
  if (link) byId("link").href = link;
  const groups = [["The empty board", ""], ["Filled in as shown", " filled"]].map(([label, mark]) => {
    const group = Object.assign(element("optgroup"), { label });
    group.append(...suffixes.map((suffix) => new Option(menu.downloads[suffix], suffix + mark)));
    return group;
  });
  byId("download").replaceChildren(new Option("Download", ""), ...groups);
}

function fillCard(card, { json, error }) {
  card.querySelector(".hint").textContent = json ? `${json.stats.height} by ${json.stats.width}` : sentence(error);
  if (json) card.insertAdjacentHTML("afterbegin", json.svg);
}

// One after the other, on the board's own channel, so that the next keystroke ends the row.
async function showAllPuzzles() {
  const cards = menu.puzzles.map(({ name, title }) => {
    const card = element("button");
    card.append(element("strong", title), element("span", "…", "hint"));
    return Object.assign(card, { onclick: () => ((isComparing = false), choose(name), compile()) });
  });
  let hasResult = false;
  for (const [index, { name }] of menu.puzzles.entries()) {
    const reply = await ask("board", "board", { ...order(), to: name, variant: "", values, view: "small" });
    if (!reply) return;
    if (reply.is_of_formula) return showReply(reply), (byId("size").textContent = "These are the last boards that compiled.");
    if (!index) {
      byId("gallery").replaceChildren(...cards);
      byId("size").textContent = "Pick a puzzle to see it large.";
      document.body.classList.remove("stale");
      showError({});
    }
    if (reply.json && !hasResult) showReply(reply);
    hasResult ||= Boolean(reply.json);
    byId("actions").inert = true; // they need one board
    fillCard(cards[index], reply);
  }
}

// Without a label, the dial goes on to its next position.
function turn(dial, label = dial.labels[(dial.labels.indexOf(dial.label) + 1) % dial.labels.length]) {
  dial.label = label;
  values = Object.fromEntries(dials.map(({ name, label }) => [name, label]));
  redraw();
}

function tapped({ target }) {
  const tag = [...(target.closest(".name")?.classList ?? [])].find((name) => /^v\d+$/.test(name));
  const dial = tag && !byId("result").inert && dials.find(({ true_at: trueAt }) => tag.slice(1) in trueAt);
  const label = dial?.true_at?.[tag.slice(1)];
  if (dial) turn(dial, label === dial.label ? undefined : label);
}

// Each action has a channel and a line of its own, so neither ends the other.
async function act(path, line, doing, more, done) {
  line.textContent = doing;
  const reply = await ask(path, path, { ...order(), values, view, ...more });
  if (reply) line.textContent = sentence(reply.error ?? done(reply));
}

function download({ target }) {
  const [suffix, filled] = target.value.split(" ");
  const name = `${byId("to").value}${suffix}`;
  target.value = "";
  act("download", byId("saved"), `Writing ${name}…`, { suffix, filled: Boolean(filled) }, ({ blob }) => (saveAs(blob, name), `saved as ${name}`));
}

async function useFile(file) {
  const reply = file && (await ask("file", "text", file));
  if (!reply) return;
  if (!reply.json) return showError({ error: `${file.name}: ${reply.error}` });
  await replaceText(reply.json.text);
  byId("saved").textContent = reply.json.warnings.map(sentence).join(" ");
}

byId("to").append(...menu.puzzles.map(({ name, title }) => new Option(title, name)));
byId("problem").append(...Object.entries(menu.problems).map(([name, { title }]) => new Option(title, name)));
byId("examples").append(...Object.keys(menu.examples).map((title) => new Option(title)));
byId("download").append(new Option("Download", ""));
byId("examples").onchange = ({ target }) => {
  replaceText(menu.examples[target.value], {});
  target.value = "";
};
byId("to").onchange = ({ target }) => ((isComparing = false), choose(target.value), compile());
byId("variant").onchange = () => ((isComparing = false), compile());
byId("problem").onchange = problemChosen;
byId("k").oninput = byId("given").oninput = () => typed(true);
byId("one_in_three").onchange = compile;
byId("open").onclick = () => byId("file").click();
byId("file").onchange = ({ target }) => useFile(target.files[0]).then(() => (target.value = ""));
byId("undo").onclick = () => history.back();
byId("error").onclick = () => editor.goToError();
byId("solve").onclick = () => ((values = {}), redraw());
byId("compare").onclick = () => {
  isComparing = !isComparing;
  byId("gallery").replaceChildren();
  redraw(false);
};
byId("verify").onclick = () => act("verify", byId("outcome"), "Solving the board from its rules…", {}, ({ json }) => json.text);
byId("download").onchange = download;
for (const button of every("#views button")) button.onclick = () => ((view = button.value), redraw(false));
for (const button of every("[data-zoom]")) button.onclick = () => viewport.svg && viewport.step(Number(button.dataset.zoom));
addEventListener("keydown", undoKeyPressed);
addEventListener("dragover", (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
addEventListener("drop", (event) => event.dataTransfer.files.length && (event.preventDefault(), useFile(event.dataTransfer.files[0])));
addEventListener("hashchange", followAddress);
followAddress();
