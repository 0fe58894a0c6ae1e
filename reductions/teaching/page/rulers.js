// The names of a board's columns and rows. They keep a size that can be read, and stay in view when it is zoomed.

const RULER_TYPE = [11, 18]; // pixels: the smallest and the largest
const OVERHANG = 0.35; // cells by which a clue on a vertex reaches beyond the board

class Ruler {
  constructor(group, unit) {
    this.group = group;
    this.unit = unit;
    this.isLevel = group.classList.contains("columns");
    const names = every("text", group).map((text) => text.textContent);
    group.replaceChildren();
    this.band = shape("rect", "", group);
    this.texts = names.map((name) => Object.assign(shape("text", "", group), { textContent: name }));
  }

  // `corner` is the top left of what is in view, on the screen. The ruler ends there, or where the board begins.
  pin(corner) {
    const matrix = this.group.getScreenCTM();
    if (!matrix?.a) return;
    const { unit, isLevel } = this;
    const [least, most] = RULER_TYPE.map((pixels) => pixels / matrix.a);
    const type = Math.min(Math.max(0.55 * unit, least), most);
    const thickness = 1.45 * type;
    const seen = corner.matrixTransform(matrix.inverse());
    const edge = isLevel ? seen.y : seen.x;
    const start = Math.max(-OVERHANG * unit, edge) - thickness;
    const [along, across, length, breadth] = isLevel ? ["x", "y", "width", "height"] : ["y", "x", "height", "width"];
    const gutter = edge > -OVERHANG * unit ? 3 * most : 0; // it hides what has left the view
    const band = { [along]: -unit, [across]: edge - gutter, [length]: (this.texts.length + 2) * unit, [breadth]: gutter };
    setAttributes(this.band, band);
    this.group.setAttribute("font-size", type);
    const stride = Math.ceil((0.85 * type) / unit); // where cells are smaller than the type, some go unnamed
    this.texts.forEach((text, index) => {
      const hasLeft = (index + 0.5) * unit < (isLevel ? seen.x : seen.y);
      const visibility = hasLeft || index % stride ? "hidden" : "inherit";
      setAttributes(text, { [along]: (index + 0.5) * unit, [across]: start + thickness / 2, visibility });
    });
  }
}
