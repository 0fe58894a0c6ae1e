// Pan and zoom for one picture, by mouse, touch or key. A press that does not move is passed on as a tap.

const TAP_SLACK = 6; // pixels
const ROOM = 160; // eight cells

class Viewport {
  constructor(figure, unit, onTap = () => {}) {
    this.figure = figure;
    this.unit = unit;
    this.load();
    new ResizeObserver(() => this.pinRulers()).observe(figure);

    const pointers = new Map();
    let travelled = 0;
    figure.addEventListener("pointerdown", (event) => {
      travelled = pointers.size ? Infinity : 0;
      pointers.set(event.pointerId, event);
    });
    addEventListener("pointermove", (event) => {
      const before = pointers.get(event.pointerId);
      if (!before || !this.svg || !figure.classList.contains("main")) return;
      const other = [...pointers.values()].find((pointer) => pointer !== before);
      pointers.set(event.pointerId, event);
      travelled += distance(before, event);
      if (other) this.zoom(distance(other, event) / distance(other, before) || 1, this.point(other));
      else if (travelled > TAP_SLACK) this.slide(this.point(event), this.point(before));
    });
    for (const type of ["pointerup", "pointercancel"]) addEventListener(type, (event) => pointers.delete(event.pointerId));
    // Not on pointerup: a finger's click comes later, and would press whatever the tap has opened.
    figure.addEventListener("click", (event) => travelled <= TAP_SLACK && onTap(event));
    figure.addEventListener("wheel", (event) => {
      if (!this.svg || !figure.classList.contains("main") || (this.wheelScrolls && !event.ctrlKey)) return;
      event.preventDefault();
      this.zoom(Math.exp(-event.deltaY / 400), this.point(event));
    }, { passive: false });
  }

  // Takes the picture that is now in the figure.
  load() {
    this.svg = this.figure.querySelector("svg");
    if (!this.svg) return;
    this.svg.querySelector("title")?.remove();
    this.rulers = every(".ruler", this.svg).map((group) => new Ruler(group, this.unit));
    const { width, height } = this.svg.viewBox.baseVal;
    const margin = Math.max(width, height) / 50;
    this.whole = [-margin, -margin, width + 2 * margin, height + 2 * margin];
    this.fit();
  }

  pinRulers() {
    if (!this.svg) return;
    const { left, top } = this.svg.getBoundingClientRect();
    for (const ruler of this.rulers) ruler.pin(new DOMPoint(left, top));
  }

  // The view never leaves the picture. While it shows all of it, a swipe is left to scroll the page.
  show([x, y, width, height]) {
    const [left, top, wholeWidth, wholeHeight] = this.whole;
    const within = (value, least, most) => Math.max(Math.min(value, most), least);
    this.box = [within(x, left, left + wholeWidth - width), within(y, top, top + wholeHeight - height), width, height];
    this.svg.setAttribute("viewBox", this.box.join(" "));
    this.figure.classList.toggle("whole", width > 0.999 * wholeWidth);
    this.pinRulers();
  }

  // Zooms to a shape in the picture, with some room round it.
  frame(node) {
    const { left, top, right, bottom } = node.getBoundingClientRect();
    const [from, to] = [this.point({ clientX: left, clientY: top }), this.point({ clientX: right, clientY: bottom })];
    const share = Math.min(Math.max((to.x - from.x + ROOM) / this.whole[2], (to.y - from.y + ROOM) / this.whole[3]), 1);
    const [width, height] = [share * this.whole[2], share * this.whole[3]];
    this.show([(from.x + to.x - width) / 2, (from.y + to.y - height) / 2, width, height]);
    this.figure.scrollIntoView({ block: "nearest" });
  }

  fit() {
    this.show(this.whole);
  }

  point({ clientX, clientY }) {
    return new DOMPoint(clientX, clientY).matrixTransform(this.svg.getScreenCTM().inverse());
  }

  slide(from, to) {
    const [x, y, width, height] = this.box;
    this.show([x + to.x - from.x, y + to.y - from.y, width, height]);
  }

  pan(right, down) {
    const step = Math.max(this.box[2], this.box[3]) / 10;
    this.slide({ x: 0, y: 0 }, { x: right * step, y: down * step });
  }

  // Brings a shape of the picture onto the screen.
  reveal(node) {
    const { left, top, right, bottom } = node.getBoundingClientRect();
    const point = this.point({ clientX: (left + right) / 2, clientY: (top + bottom) / 2 });
    const [x, y, width, height] = this.box;
    if (point.x < x || point.y < y || point.x > x + width || point.y > y + height) {
      this.slide({ x: x + width / 2, y: y + height / 2 }, point);
    }
    this.figure.scrollIntoView({ block: "nearest" });
  }

  // For a zoom button. A factor of 0 fits the picture.
  step(factor) {
    factor ? this.zoom(factor) : this.fit();
  }

  zoom(factor, centre) {
    const [x, y, width, height] = this.box;
    const { x: cx, y: cy } = centre ?? { x: x + width / 2, y: y + height / 2 };
    const shrink = Math.min(Math.max(1 / factor, 100 / Math.max(width, height)), this.whole[2] / width);
    this.show([cx + (x - cx) * shrink, cy + (y - cy) * shrink, width * shrink, height * shrink]);
  }
}

function distance(a, b) {
  return Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);
}
