// Pages of commit 3d70cee kept a sheet's work under a digest of their pictures, which a new page cannot work out.

function storedKeys() {
  try {
    return Object.keys(localStorage);
  } catch {
    return [];
  }
}

// Each sheet with this title and number that such a page has kept. `boardIds` are those of our exercises.
// It `isOurs` if work on one of our boards shows that; if it has no work on any board, only the student can tell.
function earlierWork(number, boardIds) {
  const start = `reductions answers ${document.title} ${number} `;
  const sheets = storedKeys().filter((key) => key.startsWith(start) && stored(key)?.answers);
  return sheets.flatMap((key) => {
    const boards = storedKeys().filter((other) => other.startsWith(`reductions ${key} `));
    const ends = boards.map((other) => other.slice(`reductions ${key} `.length));
    const fits = ends.every((end) => boardIds.some((id, place) => end === `${place + 1} ${id}`));
    const { name, answers } = stored(key);
    const isUsed = boards.length || name || answers.some(Boolean);
    return fits && isUsed ? [{ key, name, answers, ends, isOurs: boards.length > 0 }] : [];
  });
}

function adopt({ key, name, answers, ends }, labels, newKey) {
  for (const end of ends) stored(`reductions ${newKey} ${end}`, stored(`reductions ${key} ${end}`));
  stored(newKey, { name, ...Object.fromEntries(labels.map((label, place) => [label, answers[place] ?? ""])) });
}
