// What the live page says of the formula: its count, its variables, and which clauses hold.

const MOST_FAILURES_NAMED = 5;

const sentence = (text) => `${text[0].toUpperCase()}${text.slice(1)}${/[.?]$/.test(text) ? "" : "."}`;

function verdictOf(failing, complaints) {
  if (!failing.length) return "Every clause holds, so the board is solved.";
  const names = failing.slice(0, MOST_FAILURES_NAMED).map((index) => `C${index + 1}`).join(", ");
  const fail = failing.length > MOST_FAILURES_NAMED ? "and others fail" : failing.length > 1 ? "fail" : "fails";
  return `${names} ${fail}, so the board breaks a rule${complaints.map((complaint) => `: ${complaint}`).join("")}.`;
}

function showDials(dials, turn) {
  const focused = every("#variables button").indexOf(document.activeElement);
  byId("variables").replaceChildren(...dials.map((dial) => {
    const button = element("button", `${dial.name} = ${dial.label}`);
    button.style.setProperty("--colour", dial.colour);
    return Object.assign(button, { ariaPressed: String(dial.is_on), onclick: () => turn(dial) });
  }));
  byId("variables").children[focused]?.focus();
}

function showResult({ count, warnings, failing, complaints, clauses, dials, has_model: hasModel }, turn) {
  byId("count").textContent = [count, ...warnings.map(sentence)].join(" ");
  byId("status").textContent = verdictOf(failing, complaints);
  byId("verdict").className = failing.length ? "fails" : "";
  byId("solve").hidden = !failing.length || !hasModel;
  showDials(dials, turn);
  const names = new Set(failing.map((index) => `C${index + 1}`));
  byId("clauses").replaceChildren(...clauses.map((line) => element("li", line, names.has(line.split(":")[0]) ? "fails" : "")));
  scrollWithin(byId("clauses"), byId("clauses").querySelector(".fails"));
}
