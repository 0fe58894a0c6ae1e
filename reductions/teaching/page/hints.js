// The next deduction: a place at which all values but one break a rule.

const PLACES_TRIED = 120;

// Those nearest to what is filled in come first.
function openPlaces({ values, data }, cursor) {
  const filled = data.places.filter((_, place) => values[place] !== "?");
  const gap = ([x, y], [otherX, otherY]) => Math.abs(x - otherX) + Math.abs(y - otherY);
  const rank = (point) => filled.reduce((least, other) => Math.min(least, gap(point, other)), 99) + gap(point, cursor) / 1e4;
  const open = data.places.map((point, place) => [rank(point), place]).filter(([, place]) => values[place] === "?");
  return open.sort((a, b) => a[0] - b[0]).map(([, place]) => place);
}

function deduction(work, places) {
  const { answer: kind, highest } = work.data.puzzle;
  const choices = kind === "digits" ? "123456789" : "0123456789".slice(0, highest + 1);
  for (const place of places.slice(0, PLACES_TRIED)) {
    const reasons = new Map();
    const left = [];
    for (const value of choices) {
      const [broken] = work.broken(work.changed(place, value));
      if (!broken && left.push(value) > 1) break;
      if (broken && !reasons.has(broken.number)) reasons.set(broken.number, broken);
    }
    if (left.length === 1) return { place, value: left[0], reasons: [...reasons.values()] };
  }
}

// The first move that left no solution. Places count in the order in which they got their present values.
function faultyMove({ values, states, position }, solutions) {
  const since = (place) => states.slice(0, position + 1).findLastIndex((state) => state[place] !== values[place]);
  const filled = [...values].flatMap((value, place) => (value === "?" ? [] : [[since(place), place]]));
  let left = solutions;
  return filled.sort((a, b) => a[0] - b[0]).find(([, place]) => {
    left = left.filter((solution) => solution[place] === values[place]);
    return !left.length;
  })[1];
}

function deadEnd(work, solutions) {
  if (!solutions.length) return { text: "This board has no solution, so no move is right. Every try ends in a broken rule." };
  const place = faultyMove(work, solutions);
  const move = `the outlined ${work.data.puzzle.noun} ${work.data.states[work.values[place]]}`;
  return { place, text: `This board cannot be completed. The move at fault is that ${move}: with your earlier moves, no solution has that.` };
}

// `solutions` has the values of each. They say what no single look at the rules shows.
function hint(work, solutions, cursor) {
  const { values, data } = work;
  const left = solutions.filter((solution) => [...values].every((value, place) => value === "?" || value === solution[place]));
  if (!left.length) return deadEnd(work, solutions);
  const places = openPlaces(work, cursor);
  const found = deduction(work, places);
  const noun = data.puzzle.noun;
  if (found) return { ...found, text: `The outlined ${noun} ${data.states[found.value]}. Otherwise this would be broken:` };
  const place = places.find((open) => left.every((solution) => solution[open] === left[0][open]));
  if (place === undefined) return { place: places[0], text: `Nothing is forced: ${left.length} solutions are left. Choose for the outlined ${noun}.` };
  const value = left[0][place];
  return { place, value, text: `The outlined ${noun} ${data.states[value]}. One look does not show it: try otherwise, and follow the rules.` };
}
