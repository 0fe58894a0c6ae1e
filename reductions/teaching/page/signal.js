// The moving places of a picture. Each shows the look of its value, in its owner's colour.

const TRAVEL_TIME = 900; // milliseconds, for a flip to reach the end of its wire

class Signal {
  constructor(svg, places, owners, { families, unit }) {
    const groups = owners.map(({ tags, colour }) => shape("g", tags, svg.querySelector(".moving"), { color: colour }));
    this.svg = svg;
    this.nodes = places.map(([x, y, owner]) => shape("use", "", groups[owner], { x: x * unit, y: y * unit }));
    this.looks = places.map(([, , , family]) => families[family]);
    this.shown = [];
    this.wanted = [];
  }

  // `values` has a digit or a ? for each place.
  show(values) {
    this.wanted = values;
    this.advance(Infinity);
  }

  // `arrival` says when each place changes, from 0 to 1.
  send(values, arrival) {
    this.advance(Infinity);
    this.wanted = values;
    this.arrival = arrival;
    const start = (this.start = performance.now());
    const frame = () => {
      if (this.start === start && this.advance((performance.now() - start) / TRAVEL_TIME)) requestAnimationFrame(frame);
    };
    frame();
  }

  // Says whether some place has yet to change.
  advance(time) {
    let waiting = false;
    this.nodes.forEach((node, place) => {
      const value = this.wanted[place];
      if (value === this.shown[place]) return;
      if (time < this.arrival?.[place]) return (waiting = true);
      this.shown[place] = value;
      node.setAttribute("href", `#look${this.looks[place][value === "?" ? 0 : Number(value) + 1]}`);
    });
    this.svg.classList.toggle("travelling", waiting);
    return waiting;
  }
}
