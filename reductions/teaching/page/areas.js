// The outline of some cells as one SVG path, with no line between two of them.

const SIDES = [[0, -1], [1, 0], [0, 1], [-1, 0]]; // of a cell, clockwise from the top

// `corners` has the top left corner of each cell.
function areaPath(corners, side) {
  const cells = new Map(corners.map((corner) => [corner.join(), corner]));
  const onward = new Map(); // from each point of the outline, clockwise
  for (const [x, y] of cells.values()) {
    const points = [[x, y], [x + side, y], [x + side, y + side], [x, y + side], [x, y]].map(String);
    SIDES.forEach(([right, down], index) => {
      if (cells.has([x + right * side, y + down * side].join())) return;
      onward.set(points[index], [...(onward.get(points[index]) ?? []), points[index + 1]]);
    });
  }
  let path = "";
  for (const [start, next] of onward) {
    if (!next.length) continue;
    path += `M${start}`;
    for (let point = next.pop(); point; point = onward.get(point).pop()) path += `L${point}`;
    path += "z";
  }
  return path;
}
