// Reads a JSON list of URLs and pzprv3 texts from standard input. For each, prints what pzprjs makes of it: its
// verdict, and the board as it would save it. URLs are only parsed, never requested.
"use strict";
const pzpr = require("pzpr");

const results = JSON.parse(require("fs").readFileSync(0, "utf8")).map((text) => {
  const puzzle = new pzpr.Puzzle().open(text.trim());
  const head = pzpr.parser.parse(text.trim());
  if (head.isurl && head.pid === "fivecells") {
    // pzpr 0.10.1 keeps its default corner holes under a URL's blank runs; puzz.link clears them.
    puzzle.board.cell.each((cell) => (cell.ques = 0));
    Object.assign(new puzzle.klass.Encode(), { board: puzzle.board, outbstr: head.body }).decodePzpr();
  }
  const verdict = puzzle.check(true);
  return {
    verdict: verdict.complete ? "complete" : verdict[0],
    file: puzzle.getFileData(pzpr.parser.FILE_PZPR, {}),
    url: puzzle.getURL(pzpr.parser.URL_PZPRV3),
  };
});
console.log(JSON.stringify(results));
