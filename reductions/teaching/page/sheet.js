// The worksheet: one sheet at a time, with its boards to play and the row of answers to hand in.

// What Check says of a filling, and of a broken rule, by the type of the question.
const VERDICTS = {
  assignment: ["The board is complete. Now read off the values.", "✗ There is a mistake."],
  number: ["This is one filling. The question is how many there are.", "This is no filling."],
  formula: ["This is a filling, so its values satisfy the clause. Which values have none?", "This is no filling."],
  reason: ["This is a filling.", "That is a contradiction. Your explanation must show that every choice ends in one."],
};

const homework = JSON.parse(byId("data").textContent);
const CHOICE_KEY = `reductions sheet ${homework.sheets.map(({ code }) => code).join("")}`;
const NAME_KEY = `${CHOICE_KEY} name`; // for a name that is typed before a sheet is chosen
const sections = new Map();
const plays = new Map();
let sheet;
let seen = {}; // as last stored. If the browser refuses to store more, that must not replace what is typed

const storageKey = () => `reductions sheet ${document.title} ${sheet.number} ${sheet.code}`;
const answerFields = () => every(".answers [name]", sections.get(sheet));
const fields = () => [byId("name"), ...answerFields()];

// In quotes, and with an apostrophe where a spreadsheet would see a formula or drop a zero.
function csvCell(text) {
  return `"${(/^\s*[=+\-@']|^0\d/.test(text) ? `'${text}` : text).replaceAll('"', '""')}"`;
}

function doubts() {
  return answerFields().map(({ name, value }) => {
    const question = sheet.questions.find(({ label }) => label === name);
    return question ? doubtAbout(question, value) : value.trim() ? "" : `Your ${name} is empty.`;
  });
}

function showRow() {
  const head = ["sheet", ...fields().map(({ name }) => name), "code"];
  const row = [sheet.number, ...fields().map(({ value }) => csvCell(value.replace(/\s*\n\s*/g, " "))), sheet.code];
  const hasName = byId("name").value.trim() !== "";
  const warnings = [hasName ? "" : "Fill in your name at the top. Until then there is nothing to hand in.", ...doubts()];
  byId("doubts").replaceChildren(...warnings.filter(Boolean).map((text) => element("li", text)));
  answerFields().forEach((field, place) => (field.nextSibling.textContent = field.value.trim() && warnings[place + 1]));
  byId("ready").hidden = !hasName;
  byId("row").value = hasName ? `${head.join(",")}\n${row.join(",")}\n` : "";
  byId("save").href = `data:text/csv;charset=utf-8,${encodeURIComponent(`\ufeff${byId("row").value}`.toWellFormed())}`;
  byId("save").download = `answers-${sheet.number}.csv`;
}

// Only the field that was typed in is written, so a tab never erases what another has kept.
function typed({ name, value }) {
  stored(storageKey(), { name: byId("name").value, ...stored(storageKey()), [name]: value });
  showStored();
}

function showStored() {
  const saved = stored(storageKey()) ?? {};
  for (const field of fields()) {
    const value = saved[field.name];
    if (value !== undefined && value !== seen[field.name] && value !== field.value) field.value = value;
  }
  seen = saved;
  showRow();
}

function addField(section, kind, name, caption) {
  const label = section.querySelector(".answers").appendChild(element("label", caption, kind));
  const isProse = kind === "textarea";
  label.append(Object.assign(element(kind), { name, autocapitalize: "off", spellcheck: isProse }), element("small"));
}

function buildExercise({ title, text, svg, play }, number, parent) {
  const section = parent.appendChild(byId("exercise").content.firstElementChild.cloneNode(true));
  section.querySelector("h2").textContent = `${number}. ${title}`;
  section.querySelector("p").textContent = text;
  const figure = section.querySelector("figure");
  figure.innerHTML = svg;
  const questions = sheet.questions.filter(({ exercise }) => exercise === number);
  const [filled, broken] = VERDICTS[questions[0].type];
  const controls = section.querySelector(".controls");
  const verdicts = { solved: () => filled, broken };
  const played = play && new Play({ data: play, page: homework, figure, controls, verdicts, key: `${storageKey()} ${number}` });
  const viewport = played ? played.viewport : new Viewport(figure, homework.unit);
  viewport.wheelScrolls = true;
  plays.set(section, played);
  for (const button of every("[data-zoom]", section)) button.onclick = () => viewport.step(Number(button.dataset.zoom));
  for (const { label, prompt, type } of questions) {
    if (type === "reason") addField(section, "textarea", `explanation ${label}`, "Your explanation");
    addField(section, "input", label, `Answer ${label} (${prompt})`);
  }
}

function offerEarlierWork() {
  const found = stored(storageKey()) ? [] : earlierWork(sheet.number, sheet.exercises.map((it) => homework.exercises[it].play?.id));
  const take = (work) => adopt(work, sheet.questions.map(({ label }) => label), storageKey());
  const ours = found.find(({ isOurs }) => isOurs);
  if (ours) take(ours);
  byId("earlier").replaceChildren(...(ours ? [] : found).map((work) => {
    const button = element("button", `Use what this browser kept for a sheet ${sheet.number}: ${[work.name, ...work.answers].filter(Boolean).join("; ")}`);
    return Object.assign(button, { onclick: () => (take(work), showSheet()) });
  }));
}

function showSheet() {
  const number = new URLSearchParams(location.hash.slice(1)).get("sheet") ?? stored(CHOICE_KEY);
  sheet = homework.sheets.find((other) => other.number === number || homework.sheets.length === 1);
  byId("sheets").value = sheet?.number ?? "";
  for (const node of every("main, footer")) node.hidden = !sheet;
  byId("choose").hidden = Boolean(sheet);
  const earlyName = stored(NAME_KEY);
  if (earlyName) byId("name").value = earlyName;
  if (!sheet) return;
  stored(CHOICE_KEY, sheet.number);
  offerEarlierWork();
  if (!sections.has(sheet)) {
    const parent = byId("exercises").appendChild(element("div"));
    sections.set(sheet, parent);
    sheet.exercises.forEach((index, place) => buildExercise(homework.exercises[index], place + 1, parent));
  }
  for (const [other, parent] of sections) parent.hidden = other !== sheet;
  seen = {};
  if (earlyName) stored(storageKey(), { ...stored(storageKey()), name: earlyName });
  stored(NAME_KEY, "");
  showStored();
}

byId("sheets").append(...homework.sheets.map(({ number }) => new Option(number)));
byId("sheets").onchange = ({ target }) => (location.hash = `sheet=${target.value}`);
byId("row").onfocus = ({ target }) => target.select();
addEventListener("input", ({ target }) => target.name && (sheet ? typed(target) : stored(NAME_KEY, target.value)));
addEventListener("storage", ({ key }) => sheet && key === storageKey() && showStored());
addEventListener("hashchange", showSheet);
addEventListener("keydown", (event) => plays.get(event.target.closest("section"))?.pressed(event) && event.preventDefault());
showSheet();
