// A gadget's panel: its truth table, and for each row the deductions, one at a time.

const INNER_COLOUR = "#444444";

class GadgetPanel {
  constructor(lesson) {
    this.lesson = lesson;
    this.dialog = byId("gadget");
    this.viewport = new Viewport(byId("why-picture"), lesson.unit);
    for (const button of every("[data-why-zoom]")) button.onclick = () => this.viewport.step(Number(button.dataset.whyZoom));
    byId("why-start").onclick = () => this.turnTo(0);
    byId("why-back").onclick = () => this.turn(-1);
    byId("why-next").onclick = () => this.turn(1);
  }

  open(spot, wires) {
    const panel = this.lesson.panels[spot.panel];
    const valueOf = ({ literal }) => Number(wires[Math.abs(literal)]) ^ (literal < 0);
    const now = spot.ports.map(valueOf).join("");
    this.why = new Map(panel.why);
    this.marks = panel.marks;
    byId("gadget-title").textContent = spot.title;
    byId("demand").textContent = spot.demand;
    byId("gadget-note").textContent = this.notes(spot).join(" ");
    this.buildTable(spot, panel, now);
    this.buildPicture(spot, panel);
    this.select(this.why.has(now) ? now : panel.why[0][0]);
    if (!this.dialog.open) this.dialog.showModal();
    this.viewport.fit();
  }

  notes({ ports }) {
    const notes = ["The picture shows this gadget on a board of its own. Pick a row to see why."];
    if (this.why.size < 2 ** ports.length) notes.push("Other rows with more than one 1 are left out.");
    if (ports.some(({ inner }) => inner)) notes.push("A name with # is an inner wire, whose value the variables fix.");
    return notes;
  }

  buildTable(spot, panel, now) {
    const head = element("tr");
    spot.ports.forEach(({ name, colour }, port) => {
      head.appendChild(element("th", `${panel.ports[port]}\n${name}`)).style.setProperty("--colour", colour);
    });
    head.append(element("th", "fillings"), element("th"));
    const lines = [...new Set([...this.why.keys(), now])].map((row) => {
      const allowed = panel.allowed.includes(row);
      const line = element("tr", "", `${allowed ? "" : "forbidden"} ${row === now ? "now" : ""}`);
      const words = [...row, allowed ? "1" : "none", row === now ? "◀ on the board" : ""];
      line.append(...words.map((word) => element("td", word)));
      line.dataset.row = row;
      if (!this.why.has(row)) return line;
      line.tabIndex = 0;
      line.onclick = line.onfocus = () => this.select(row);
      return line;
    });
    byId("truth").replaceChildren(head, ...lines);
  }

  buildPicture(spot, panel) {
    byId("why-picture").innerHTML = panel.svg;
    const svg = byId("why-picture").querySelector("svg");
    this.viewport.load();
    const colours = [...spot.ports.map(({ colour }) => colour), INNER_COLOUR];
    spot.ports.forEach(({ colour }, port) => {
      for (const node of every(`.name.v${port + 1} [stroke]`, svg)) node.setAttribute("stroke", colour);
    });
    this.signal = new Signal(svg, panel.places, colours.map((colour) => ({ tags: "", colour })), this.lesson);
  }

  // A row opens at the end of its argument, which is its filling or its contradiction.
  select(row) {
    this.frames = this.why.get(row);
    for (const line of every("#truth [data-row]")) line.setAttribute("aria-selected", line.dataset.row === row);
    this.turnTo(this.frames.length - 1);
  }

  turn(by) {
    if (this.frames[this.position + by]) this.turnTo(this.position + by);
  }

  turnTo(position) {
    const [text, values, marks] = this.frames[position];
    this.position = position;
    this.signal.show(values);
    byId("why-picture").querySelector(".emphasis").innerHTML = marks.map((number) => this.marks[number]).join("");
    byId("why-text").textContent = text;
    byId("why-count").textContent = position ? `Step ${position} of ${this.frames.length - 1}` : "Given";
  }

  // Says whether the key meant something here.
  key(key) {
    const turn = { n: 1, pagedown: 1, arrowright: 1, p: -1, pageup: -1, arrowleft: -1 }[key];
    if (turn) this.turn(turn);
    else if (key === "w" || key === "home") this.turnTo(0);
    else if ("+=-".includes(key)) this.viewport.zoom(key === "-" ? 1 / 1.5 : 1.5);
    else if (key === "f") this.viewport.fit();
    else return false;
    return true;
  }
}
