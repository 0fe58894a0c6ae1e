// The worksheet: one sheet at a time, with its boards to play and the row of answers to hand in.

const homework = JSON.parse(byId("data").textContent);
const sections = new Map();
const plays = new Map();
let sheet;

const storageKey = () => `reductions answers ${document.title} ${sheet.number} ${homework.id}`;

// In quotes, and with an apostrophe where a spreadsheet would see a formula or drop a zero.
function csvCell(text) {
  return `"${(/^\s*[=+\-@']|^0\d/.test(text) ? `'${text}` : text).replaceAll('"', '""')}"`;
}

function showRow() {
  const answers = every("input", sections.get(sheet)).map((input) => input.value);
  const head = ["sheet", "name", ...sheet.questions.map(([, label]) => label), "code"];
  const code = byId("sheets").dataset.codes.split(" ")[homework.sheets.indexOf(sheet)];
  const row = [sheet.number, ...[byId("name").value, ...answers].map(csvCell), code];
  byId("row").value = `${head.join(",")}\n${row.join(",")}\n`;
  byId("save").href = `data:text/csv;charset=utf-8,${encodeURIComponent(`\ufeff${byId("row").value}`.toWellFormed())}`;
  byId("save").download = `answers-${sheet.number}.csv`;
  stored(storageKey(), { name: byId("name").value, answers });
}

function buildExercise({ title, text, svg, play }, number, parent) {
  const section = parent.appendChild(byId("exercise").content.firstElementChild.cloneNode(true));
  section.querySelector("h2").textContent = `${number}. ${title}`;
  section.querySelector("p").textContent = text;
  const figure = section.querySelector("figure");
  figure.innerHTML = svg;
  const controls = section.querySelector(".controls");
  const solved = () => "No rule is broken.";
  const played = play && new Play({ data: play, page: homework, figure, controls, solved, key: `${storageKey()} ${number}` });
  const viewport = played ? played.viewport : new Viewport(figure, () => {});
  viewport.wheelScrolls = true;
  plays.set(section, played);
  for (const button of every("[data-zoom]", section)) button.onclick = () => viewport.step(Number(button.dataset.zoom));
  for (const [, label, prompt] of sheet.questions.filter(([own]) => own === number)) {
    const field = section.querySelector(".answers").appendChild(element("label", `Answer ${label} (${prompt})`));
    Object.assign(field.appendChild(element("input")), { name: label, autocapitalize: "off", spellcheck: false });
  }
}

function showSheet() {
  const number = new URLSearchParams(location.hash.slice(1)).get("sheet") ?? stored(`reductions sheet ${homework.id}`);
  sheet = homework.sheets.find((other) => other.number === number) ?? homework.sheets[0];
  byId("sheets").value = sheet.number;
  stored(`reductions sheet ${homework.id}`, sheet.number);
  const saved = stored(storageKey());
  if (!sections.has(sheet)) {
    const parent = byId("exercises").appendChild(element("div"));
    sections.set(sheet, parent);
    sheet.exercises.forEach((index, place) => buildExercise(homework.exercises[index], place + 1, parent));
    every("input", parent).forEach((input, index) => (input.value = saved?.answers[index] ?? ""));
  }
  for (const [other, parent] of sections) parent.hidden = other !== sheet;
  byId("name").value = saved?.name || byId("name").value;
  showRow();
}

byId("sheets").append(...homework.sheets.map(({ number }) => new Option(number)));
byId("sheets").onchange = ({ target }) => (location.hash = `sheet=${target.value}`);
byId("row").onfocus = ({ target }) => target.select();
addEventListener("input", ({ target }) => target.matches("input") && showRow());
addEventListener("hashchange", showSheet);
addEventListener("keydown", (event) => plays.get(event.target.closest("section"))?.pressed(event) && event.preventDefault());
showSheet();
