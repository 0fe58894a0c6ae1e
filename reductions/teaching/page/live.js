// The live page: its address holds the formula, and the board follows as that is typed.

const TYPING_PAUSE = 80; // milliseconds
const MOST_FAILURES_NAMED = 5;

const menu = JSON.parse(byId("data").textContent);
const editor = byId("formula");
const viewport = new Viewport(byId("board"), menu.unit, tapped);
let values = {}; // by name, once the reader has flipped a variable
let shown = null;
let isComparing = false;
let timer;

const order = () => ({ formula: editor.value, to: byId("to").value, variant: byId("variant").value, one_in_three: byId("one_in_three").checked });
const titleOf = (name) => menu.puzzles.find((puzzle) => puzzle.name === name).title;
const sizeOf = ({ puzzle, height, width }) => `${titleOf(puzzle)}, ${height} by ${width}`;
const sentence = (text) => `${text[0].toUpperCase()}${text.slice(1)}${/[.?]$/.test(text) ? "" : "."}`;

function choose(puzzle, variant) {
  const { name, variants } = menu.puzzles.find(({ name }) => name === puzzle) ?? menu.puzzles[0];
  byId("to").value = name;
  byId("variant").replaceChildren(...variants.map((text) => new Option(text, text, false, text === variant)));
  byId("variant").hidden = variants.length < 2;
}

function followAddress() {
  const fields = new URLSearchParams(location.hash.slice(1));
  editor.value = fields.get("formula") ?? Object.values(menu.examples)[0];
  choose(fields.get("to"), fields.get("variant"));
  byId("one_in_three").checked = fields.get("one_in_three") === "true";
  isComparing = fields.has("all");
  const flipped = (bit) => fields.getAll(bit).map((name) => [name, bit === "1"]);
  values = Object.fromEntries([...flipped("0"), ...flipped("1")]);
  refresh();
}

function writeAddress() {
  const fields = new URLSearchParams(order());
  for (const step of ["lesson", "play"]) byId(step).href = `lesson?${fields}#step-${step === "play" ? step : "formula"}`;
  for (const [name, value] of Object.entries(values)) fields.append(Number(value), name);
  if (isComparing) fields.set("all", "");
  history.replaceState(null, "", `#${fields}`);
}

// Lines and columns count from 1, and a column counts whole characters. Without one, the line is marked.
function showError({ error = "", line = 0, column = 0 }) {
  byId("error").textContent = error && sentence(error.replace(/^the formula, /, ""));
  editor.ariaInvalid = String(Boolean(error));
  const lines = editor.value.split("\n");
  const row = Math.min(line || (column && 1), lines.length) - 1;
  if (row < 0) return byId("mirror").replaceChildren();
  const letters = [...lines[row], " "];
  const [start, end] = column ? [Math.min(column, letters.length) - 1, column] : [0, letters.length];
  const mark = element("mark", letters.slice(start, end).join(""));
  const before = [...lines.slice(0, row), letters.slice(0, start).join("")].join("\n");
  byId("mirror").replaceChildren(before, mark, [letters.slice(end).join(""), ...lines.slice(row + 1), ""].join("\n"));
  if (document.activeElement !== editor) editor.scrollTop = mark.offsetTop - editor.clientHeight / 2;
  byId("mirror").scrollTop = editor.scrollTop;
}

async function refresh(keepsView = false) {
  clearTimeout(timer);
  writeAddress();
  if (!keepsView) endRequest("action");
  if (!keepsView) byId("outcome").textContent = "";
  byId("compare").ariaPressed = String(isComparing);
  for (const node of every("#board, #notes, [data-zoom]")) node.hidden = isComparing;
  byId("gallery").hidden = !isComparing;
  document.body.classList.add("busy");
  byId("size").textContent = "Compiling…";
  const reply = await ask("board", "board", { ...order(), values });
  if (!reply) return;
  document.body.classList.remove("busy");
  document.body.classList.toggle("stale", !reply.json);
  byId("result").inert = !reply.json;
  showError(reply);
  byId("size").textContent = reply.json ? sizeOf(reply.json.stats) : shown ? "This is the last board that compiled." : "";
  if (reply.json) showBoard(reply.json, keepsView);
  if (reply.json && isComparing) showAllPuzzles();
}

function showBoard(board, keepsView) {
  shown = board;
  const { box } = viewport;
  byId("board").innerHTML = board.svg;
  viewport.load();
  if (keepsView && box && board.svg) viewport.show(box);
  byId("notes").textContent = board.notes.join(" ");
  byId("count").textContent = [board.count, ...board.warnings.map(sentence)].join(" ");
  const names = board.failing.slice(0, MOST_FAILURES_NAMED).map((index) => `C${index + 1}`).join(", ");
  const fail = board.failing.length > MOST_FAILURES_NAMED ? "and others fail" : board.failing.length > 1 ? "fail" : "fails";
  byId("status").textContent = names ? `${names} ${fail}, so the board breaks a rule.` : "Every clause holds, so the board is solved.";
  byId("status").className = names ? "fails" : "";
  byId("solve").hidden = !names || !board.has_model;
  Object.assign(byId("link"), { hidden: !board.link, href: board.link ?? "" });
  const fails = (line) => board.failing.some((index) => line.startsWith(`C${index + 1}:`));
  byId("clauses").replaceChildren(...board.clauses.map((line) => element("li", line, fails(line) ? "fails" : "")));
  showVariables(board.variables);
}

function showVariables(variables) {
  const focused = every("#variables button").indexOf(document.activeElement);
  byId("variables").replaceChildren(...variables.map(({ name, colour, value }, index) => {
    const button = element("button", `${name} = ${Number(value)}`);
    button.style.setProperty("--colour", colour);
    return Object.assign(button, { ariaPressed: String(value), onclick: () => flip(index) });
  }));
  byId("variables").children[focused]?.focus();
}

function flip(index) {
  const variable = shown.variables[index];
  variable.value = !variable.value;
  values = Object.fromEntries(shown.variables.map(({ name, value }) => [name, value]));
  refresh(true);
}

function tapped({ target }) {
  const tag = [...(target.closest(".name")?.classList ?? [])].find((name) => /^v\d+$/.test(name));
  if (tag && !byId("result").inert) flip(tag.slice(1) - 1);
}

// One after the other, on the board's own channel, so that the next keystroke ends the row.
async function showAllPuzzles() {
  const cards = menu.puzzles.map(({ title }) => element("button", `${title}…`));
  byId("gallery").replaceChildren(...cards);
  byId("size").textContent = "Pick one to see it large.";
  for (const [index, { name, title }] of menu.puzzles.entries()) {
    cards[index].onclick = () => {
      isComparing = false;
      choose(name);
      refresh();
    };
    const reply = await ask("board", "board", { ...order(), to: name, variant: "", values });
    if (!reply) return;
    cards[index].innerHTML = reply.json?.svg ?? "";
    cards[index].append(reply.json ? sizeOf(reply.json.stats) : `${title}: ${reply.error}`);
  }
}

async function act(doing, path, more, show) {
  byId("outcome").textContent = doing;
  const reply = await ask("action", path, { ...order(), values, ...more });
  if (reply) byId("outcome").textContent = reply.error ? sentence(reply.error) : show(reply);
}

function download({ target }) {
  const [suffix, filled] = target.value.split(" ");
  const name = `${byId("to").value}${suffix}`;
  target.value = "";
  act("Writing…", "download", { suffix, filled: Boolean(filled) }, ({ blob }) => (saveAs(blob, name), `Saved as ${name}.`));
}

function useText(text) {
  editor.value = text;
  values = {};
  return refresh();
}

async function useFile(file) {
  const reply = file && (await ask("file", "text", file));
  if (!reply) return;
  if (!reply.json) return showError({ error: `${file.name}: ${reply.error}` });
  await useText(reply.json.text);
  byId("outcome").textContent = reply.json.warnings.map(sentence).join(" ");
}

byId("to").append(...menu.puzzles.map(({ name, title }) => new Option(title, name)));
byId("examples").append(...Object.keys(menu.examples).map((title) => new Option(title)));
for (const [label, mark] of [["The empty board", ""], ["Filled in as shown", " filled"]]) {
  const group = byId("download").appendChild(Object.assign(element("optgroup"), { label }));
  group.append(...menu.suffixes.map((suffix) => new Option(suffix, suffix + mark)));
}
editor.oninput = () => {
  byId("mirror").replaceChildren();
  endRequest("board");
  clearTimeout(timer);
  timer = setTimeout(refresh, TYPING_PAUSE);
};
editor.onscroll = () => (byId("mirror").scrollTop = editor.scrollTop);
byId("examples").onchange = ({ target }) => {
  useText(menu.examples[target.value]);
  target.value = "";
};
byId("to").onchange = ({ target }) => (choose(target.value), refresh());
byId("variant").onchange = byId("one_in_three").onchange = () => refresh();
byId("open").onclick = () => byId("file").click();
byId("file").onchange = ({ target }) => useFile(target.files[0]).then(() => (target.value = ""));
byId("solve").onclick = () => ((values = {}), refresh(true));
byId("compare").onclick = () => ((isComparing = !isComparing), refresh());
byId("verify").onclick = () => act("Solving the board from its rules…", "verify", {}, ({ json }) => sentence(json.text));
byId("download").onchange = download;
for (const button of every("[data-zoom]")) button.onclick = () => viewport.svg && viewport.step(Number(button.dataset.zoom));
addEventListener("dragover", (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
addEventListener("drop", (event) => event.dataTransfer.files.length && (event.preventDefault(), useFile(event.dataTransfer.files[0])));
addEventListener("hashchange", followAddress);
followAddress();
