// Runs a puzzle's recorded rules on an answer that may be unfinished. `rules/expressions.py` lists the operations.
//
// An answer has a number for each place, plane after plane, with UNKNOWN where nothing is filled in. Each line of the
// program gives two arrays: the least and the most that each cell can have, however the answer is finished.

const UNKNOWN = -1;

function runProgram({ program, width, height, highest, answer: kind }, answer) {
  const size = width * height;

  function each(value) {
    const values = new Int32Array(size);
    for (let cell = 0; cell < size; cell++) values[cell] = value(cell);
    return values;
  }

  function shift(values, [down, right], beyond = 0) {
    return each((cell) => {
      const row = Math.floor(cell / width) + down;
      const column = (cell % width) + right;
      return row >= 0 && row < height && column >= 0 && column < width ? values[row * width + column] : beyond;
    });
  }

  // Each cell gets the first cell of its group.
  function groups(right, below) {
    const parent = each((cell) => cell);
    const root = (cell) => {
      while (parent[cell] !== cell) cell = parent[cell] = parent[parent[cell]];
      return cell;
    };
    const join = (first, second) => (parent[Math.max(first, second)] = Math.min(first, second));
    for (let cell = 0; cell < size; cell++) {
      if (right[cell] && (cell + 1) % width) join(root(cell), root(cell + 1));
      if (below[cell] && cell + width < size) join(root(cell), root(cell + width));
    }
    return each(root);
  }

  function gather(group, values, combine) {
    const results = new Int32Array(size);
    values.forEach((value, cell) => (results[group[cell]] = combine(results[group[cell]], value)));
    return each((cell) => results[group[cell]]);
  }

  const total = (group, values) => gather(group, values, (sum, value) => sum + value);
  const pairwise = (combine) => (first, second) => each((cell) => combine(first[cell], second[cell]));
  const and = pairwise((value, kept) => (kept ? value : 0));
  const or = pairwise((a, b) => a | b);
  const not = (mask) => each((cell) => !mask[cell]);
  const lessThan = pairwise((a, b) => a < b);
  const less = (a, b) => [lessThan(a[1], b[0]), lessThan(a[0], b[1])];
  const exactly = (values) => [values, values];

  // For an operation whose result grows with each input.
  const rising = (operation) => (...inputs) => {
    const detail = inputs.pop();
    const bound = (end) => operation(...inputs.map((input) => input[end]), detail);
    return inputs.every(([least, most]) => least === most) ? exactly(bound(0)) : [bound(0), bound(1)];
  };

  // Surely cut off are the cells that not even the unknown ones could join to the most others.
  function cutOff([sure, possible]) {
    const group = groups(and(possible, shift(possible, [0, 1])), and(possible, shift(possible, [1, 0])));
    const sizes = total(group, sure);
    const main = group[sizes.indexOf(sizes.reduce((a, b) => Math.max(a, b)))];
    return [each((cell) => sure[cell] && group[cell] !== main), possible];
  }

  // The lines join vertices, and each vertex has the index of the cell below it on the right.
  function loop(forks, left, top) {
    const group = groups(top[1], left[1]);
    const touched = or(or(left[0], top[0]), or(shift(left[0], [-1, 0]), shift(top[0], [0, -1])));
    const sizes = total(group, each((vertex) => touched[vertex] + left[0][vertex] + top[0][vertex]));
    const main = group[sizes.indexOf(sizes.reduce((a, b) => Math.max(a, b)))];
    const hasNoLine = !or(left[1], top[1]).includes(1);
    const apart = each((vertex) => hasNoLine || (touched[vertex] && group[vertex] !== main));
    const beside = or(apart, shift(apart, [0, 1]));
    const cells = shift(each(() => 1), [1, 1]);
    return [or(forks[0], and(or(beside, shift(beside, [1, 0])), cells)), cells];
  }

  function plane({ index, implied }) {
    const read = (unknown) => each((cell) => {
      const value = answer[index * size + cell];
      return implied[cell] || (value === UNKNOWN ? unknown : value);
    });
    return [read(kind === "digits" ? 1 : 0), read(highest)];
  }

  const operations = {
    constant: (value) => exactly(each(() => value)),
    given: exactly,
    answer: plane,
    not: ([least, most]) => (least === most ? exactly(not(least)) : [not(most), not(least)]),
    and: rising(and),
    or: rising(or),
    add: rising(pairwise((a, b) => a + b)),
    less,
    differ: (a, b) => operations.or(less(a, b), less(b, a), null),
    shift: rising(shift),
    groups: rising(groups),
    size: rising((group) => total(group, each(() => 1))),
    total: rising(total),
    largest: rising((group, values) => gather(group, values, Math.max)),
    together: rising((group, step) => pairwise((a, b) => a === b)(group, shift(group, step, -1))),
    cut_off: cutOff,
    loop,
  };

  const lines = [];
  for (const [operation, inputs, detail] of program) {
    lines.push(operations[operation](...inputs.map((line) => lines[line]), detail));
  }
  return (line) => [...Array(size).keys()].filter((cell) => lines[line][0][cell]);
}

// The rules that are broken however the answer is finished, each with its number and its cells.
function violations(puzzle, answer) {
  const cellsOf = runProgram(puzzle, answer);
  const judged = puzzle.rules.map((rule, index) => ({ ...rule, number: index + 1, cells: cellsOf(rule.line) }));
  return judged.filter(({ cells }) => cells.length);
}
